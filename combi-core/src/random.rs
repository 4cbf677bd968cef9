//! The planner's only source of random numbers.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A fixed algorithm, with our own code for ranges and shuffles. The rand crate's may change
/// between its releases, which would change plans.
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

    /// A random number that exceeds x with a probability of about 2^-x. The probability is exact at
    /// whole x and linear in between, which avoids `ln`: that may differ between platforms.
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
