//! A set of tuple indices.

use std::ops::Range;

/// It grows on insertion, so the empty set of an unconstrained model takes no memory.
#[derive(Clone, Default)]
pub(crate) struct Bits(Vec<u64>);

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut bits = Self::default();
        indices.into_iter().for_each(|index| bits.insert(index));
        bits
    }
}

impl Bits {
    pub(crate) fn contains(&self, index: usize) -> bool {
        let words = self.0.as_slice();
        index / 64 < words.len() && words[index / 64] >> (index % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, index: usize) {
        if index / 64 >= self.0.len() {
            self.0.resize(index / 64 + 1, 0);
        }
        self.0.as_mut_slice()[index / 64] |= 1 << (index % 64);
    }

    /// Inserts `start + n` for each member `n` of `offsets` that is below `length`.
    pub(crate) fn insert_shifted(&mut self, start: usize, offsets: &Self, length: usize) {
        self.0
            .resize(self.0.len().max((start + length) / 64 + 2), 0);
        for (offset, ones) in offsets.words(0..length) {
            let (word, shifted) = ((start + offset) / 64, u128::from(ones) << (start % 64));
            self.0[word] |= shifted as u64;
            self.0[word + 1] |= (shifted >> 64) as u64;
        }
    }

    pub(crate) fn remove(&mut self, index: usize) {
        if let Some(word) = self.0.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    /// The number of members within `range`.
    pub(crate) fn count(&self, range: Range<usize>) -> usize {
        self.words(range).map(|it| it.1.count_ones() as usize).sum()
    }

    /// Visits the members within `range`, ascending.
    pub(crate) fn visit(&self, range: Range<usize>, mut visit: impl FnMut(usize)) {
        for (start, mut ones) in self.words(range) {
            while ones != 0 {
                visit(start + ones.trailing_zeros() as usize);
                ones &= ones - 1;
            }
        }
    }

    /// The words that overlap `range`, cut to it, each with the index of its first bit.
    fn words(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let below = |end: usize| if end < 64 { (1 << end) - 1 } else { u64::MAX };
        (range.start / 64..range.end.div_ceil(64).min(self.0.len())).map(move |word| {
            let start = word * 64;
            let within = below(range.end - start) & !below(range.start.saturating_sub(start));
            (start, self.0[word] & within)
        })
    }
}
