//! Which source regions each row of a pool runs.

use std::collections::BTreeSet;
use std::iter;

use crate::Row;

/// A pool of rows, with the regions of code that each was seen to run. It takes a bit for each row
/// and reached region.
///
/// Regions are only numbers here, and could as well stand for lines or requirements.
#[derive(Clone, Debug)]
pub struct Profiles {
    rows: Vec<Row>,
    pub(super) recorded: RowSet,
    /// The rows that reach each region, if any does.
    pub(super) holders: Vec<Option<RowSet>>,
}

impl Profiles {
    /// A pool of distinct rows, none of which has run yet.
    pub fn new(rows: Vec<Row>) -> Self {
        Self {
            recorded: RowSet::empty(rows.len()),
            holders: Vec::new(),
            rows,
        }
    }

    /// Notes that the row at `index` in the pool ran `regions`. Only such rows are ever chosen.
    ///
    /// # Panics
    ///
    /// If the pool has no such row.
    pub fn record(&mut self, index: usize, regions: impl IntoIterator<Item = usize>) {
        assert!(index < self.rows.len(), "the pool has no row {index}");
        self.recorded.insert(index);
        for region in regions {
            if region >= self.holders.len() {
                self.holders.resize(region + 1, None);
            }
            self.holders[region]
                .get_or_insert_with(|| RowSet::empty(self.rows.len()))
                .insert(index);
        }
    }

    /// The pool.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The regions that any of `rows` was seen to run, in order.
    pub fn reached_by(&self, rows: &[Row]) -> Vec<usize> {
        let rows = BTreeSet::from_iter(rows.to_vec());
        let chosen = self.rows_where(|row| rows.contains(row));
        let is_reached = |&region: &usize| {
            let holders = self.holders[region].as_ref();
            holders.is_some_and(|it| it.meets(&chosen))
        };
        (0..self.holders.len()).filter(is_reached).collect()
    }

    pub(super) fn rows_where(&self, holds: impl Fn(&Row) -> bool) -> RowSet {
        let mut set = RowSet::empty(self.rows.len());
        let holding = (0..self.rows.len()).filter(|&index| holds(&self.rows[index]));
        holding.for_each(|index| set.insert(index));
        set
    }
}

/// Some of the rows of a pool, by their indices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RowSet(Box<[u64]>);

impl RowSet {
    fn empty(pool_size: usize) -> Self {
        Self(vec![0; pool_size.div_ceil(64)].into())
    }

    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn meets(&self, other: &Self) -> bool {
        iter::zip(&self.0, &other.0).any(|(a, b)| a & b != 0)
    }

    pub(super) fn intersection(&self, other: &Self) -> Self {
        Self(iter::zip(&self.0, &other.0).map(|(a, b)| a & b).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            iter::successors(nonzero(word), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| at * 64 + bits.trailing_zeros() as usize)
        })
    }
}
