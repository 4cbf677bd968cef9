//! Sets of a pool's rows, as bits.

use std::iter;

/// Some of the rows of a pool, by their indices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RowSet(Box<[u64]>);

impl RowSet {
    pub(super) fn empty(pool_size: usize) -> Self {
        Self(vec![0; pool_size.div_ceil(64)].into())
    }

    pub(super) fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Whether some row is in both sets.
    pub(super) fn meets(&self, other: &Self) -> bool {
        iter::zip(&self.0, &other.0).any(|(a, b)| a & b != 0)
    }

    pub(super) fn intersect_with(&mut self, other: &Self) {
        iter::zip(&mut self.0, &other.0).for_each(|(a, b)| *a &= b);
    }

    /// As `iter().nth(n)`, but it skips whole words.
    pub(super) fn nth(&self, mut n: usize) -> Option<usize> {
        for (at, &word) in self.0.iter().enumerate() {
            match n.checked_sub(word.count_ones() as usize) {
                Some(rest) => n = rest,
                None => return (at * 64..).filter(|&row| self.contains(row)).nth(n),
            }
        }
        None
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            iter::successors(nonzero(word), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| at * 64 + bits.trailing_zeros() as usize)
        })
    }

    /// Counts how many of `sets` hold each row. The count may come in parts: `add` is called with a
    /// row and a number, and a row's numbers sum to its count.
    ///
    /// Visiting every member of every set would be the main cost of tuning a large program. So the
    /// sets are added as binary numbers are, for 64 rows at a time. Summing them in twos leaves one
    /// set of the rows whose count is odd, and half as many sets of carries, each worth double.
    pub(super) fn count_members(sets: &[&Self], mut add: impl FnMut(usize, i64)) {
        let mut sum = |sets: &[&Self], worth: i64| {
            let mut odd = sets[0].clone();
            let (pairs, left_over) = sets[1..].as_chunks();
            let mut carries: Vec<_> = pairs.iter().map(|[a, b]| odd.add(a, b)).collect();
            carries.retain(|carry| !carry.is_empty());
            for set in iter::once(&odd).chain(left_over.iter().copied()) {
                set.iter().for_each(|row| add(row, worth));
            }
            carries
        };
        if sets.is_empty() {
            return;
        }
        let (mut carries, mut worth) = (sum(sets, 1), 2);
        while !carries.is_empty() {
            carries = sum(&Vec::from_iter(&carries), worth);
            worth *= 2;
        }
    }

    /// Adds two sets to this one, bit by bit, and gives the rows that carry.
    fn add(&mut self, a: &Self, b: &Self) -> Self {
        let words = iter::zip(&mut self.0, iter::zip(&a.0, &b.0));
        let carries = words.map(|(sum, (a, b))| {
            let carry = (a & b) | (*sum & (a ^ b));
            *sum ^= a ^ b;
            carry
        });
        Self(carries.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nth_member_is_found_across_words() {
        let mut set = RowSet::empty(300);
        let members = [0, 5, 63, 64, 200, 299];
        members.into_iter().for_each(|row| set.insert(row));
        assert_eq!(Vec::from_iter((0..10).filter_map(|n| set.nth(n))), members);
    }

    #[test]
    fn members_are_counted_as_they_would_be_one_by_one() {
        let multiples = |of: usize| {
            let mut set = RowSet::empty(200);
            (0..200).step_by(of).for_each(|row| set.insert(row));
            set
        };
        for number in 0..40 {
            let sets: Vec<_> = (1..=number).map(multiples).collect();
            let mut counts = [0; 200];
            RowSet::count_members(&Vec::from_iter(&sets), |row, some| counts[row] += some);
            for (row, count) in counts.into_iter().enumerate() {
                let divisors = (1..=number).filter(|of| row % of == 0);
                assert_eq!(count, divisors.count() as i64);
            }
        }
    }
}
