//! The planner's only source of random numbers.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A named generator with sampling of our own, since rand's may change between its releases.
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..end`, for an `end` of at most 2^32.
    pub(crate) fn below(&mut self, end: usize) -> usize {
        (((self.0.next_u64() >> 32) * end as u64) >> 32) as usize
    }

    /// A number that passes x with a chance of about 2^-x. It is linear between the powers of two,
    /// since `ln` may differ from one platform to another.
    pub(crate) fn exponential(&mut self) -> f64 {
        let bits = self.bits();
        f64::from((bits as u32).trailing_zeros()) + (bits >> 32) as f64 / (1_u64 << 32) as f64
    }

    /// The numbers `0..length` in a random order.
    pub(crate) fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut items: Vec<_> = (0..length).collect();
        for last in (1..length).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}
