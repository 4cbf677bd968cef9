//! Which regions of code each row of a pool runs.

use std::collections::BTreeSet;
use std::mem;

use super::row_set::RowSet;
use crate::Row;

/// The index in [`Profiles::groups`] of the group that holds the regions that no row reaches.
const UNREACHED: usize = 0;

/// A pool of rows, with the regions of code that each was seen to run.
///
/// Regions are only numbers here, and could as well stand for lines or requirements. Most regions
/// always run together with others, so each such *group* is stored once, with a bit for each row.
#[derive(Clone, Debug)]
pub struct Profiles {
    rows: Vec<Row>,
    pub(super) recorded: RowSet,
    groups: Vec<RegionGroup>,
    /// For each region, its place in `groups`.
    group_of: Vec<u32>,
}

/// Regions that exactly the same rows reach.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegionGroup {
    pub(super) holders: RowSet,
    /// How many regions it has.
    pub(super) size: usize,
}

impl Profiles {
    /// A pool of distinct rows, none of which has run yet.
    pub fn new(rows: Vec<Row>) -> Self {
        let unreached = RegionGroup {
            holders: RowSet::empty(rows.len()),
            size: 0,
        };
        Self {
            recorded: RowSet::empty(rows.len()),
            groups: vec![unreached],
            group_of: Vec::new(),
            rows,
        }
    }

    /// The inverse of [`groups`](Self::groups). A row that is in no group has not been recorded.
    ///
    /// # Panics
    ///
    /// If the pool has no such row.
    pub fn of_groups(
        rows: Vec<Row>,
        groups: impl IntoIterator<Item = (Vec<usize>, impl IntoIterator<Item = usize>)>,
    ) -> Self {
        let mut this = Self::new(rows);
        for (regions, indices) in groups {
            let mut holders = RowSet::empty(this.rows.len());
            for index in indices {
                assert!(index < this.rows.len(), "the pool has no row {index}");
                holders.insert(index);
                this.recorded.insert(index);
            }
            if holders.is_empty() {
                continue;
            }
            for &region in &regions {
                let known = this.group_of.len().max(region + 1);
                this.group_of.resize(known, UNREACHED as u32);
                this.group_of[region] = this.groups.len() as u32;
            }
            let size = regions.len();
            this.groups.push(RegionGroup { holders, size });
        }
        let unreached = this.group_of.iter().filter(|&&it| it == UNREACHED as u32);
        this.groups[UNREACHED].size = unreached.count();
        this
    }

    /// Notes that the row at `index` in the pool ran `regions`. Only such rows are ever chosen.
    ///
    /// # Panics
    ///
    /// If the pool has no such row.
    pub fn record(&mut self, index: usize, regions: impl IntoIterator<Item = usize>) {
        assert!(index < self.rows.len(), "the pool has no row {index}");
        self.recorded.insert(index);
        let mut regions = Vec::from_iter(regions);
        if !regions.is_sorted_by(|a, b| a < b) {
            regions = Vec::from_iter(BTreeSet::from_iter(regions));
        }
        if let Some(&last) = regions.last()
            && last >= self.group_of.len()
        {
            self.groups[UNREACHED].size += last + 1 - self.group_of.len();
            self.group_of.resize(last + 1, UNREACHED as u32);
        }

        let mut reached = vec![0; self.groups.len()];
        for &region in &regions {
            reached[self.group_of[region] as usize] += 1;
        }
        // A group that the row ran only in part splits, and that part becomes a new group.
        let mut successors = Vec::from_iter(0..reached.len() as u32);
        for (place, &size) in reached.iter().enumerate().filter(|(_, size)| **size > 0) {
            let group = &mut self.groups[place];
            if size == group.size && place != UNREACHED {
                group.holders.insert(index);
            } else if !group.holders.contains(index) {
                group.size -= size;
                let mut holders = group.holders.clone();
                holders.insert(index);
                successors[place] = self.groups.len() as u32;
                self.groups.push(RegionGroup { holders, size });
            }
        }
        if self.groups.len() > reached.len() {
            for &region in &regions {
                self.group_of[region] = successors[self.group_of[region] as usize];
            }
        }
    }

    /// Treats `region` as reached by no row, for example because it turned out to run only by
    /// chance.
    pub fn forget(&mut self, region: usize) {
        if let Some(place) = self.group_of.get_mut(region) {
            self.groups[mem::replace(place, UNREACHED as u32) as usize].size -= 1;
            self.groups[UNREACHED].size += 1;
        }
    }

    /// The pool.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The regions that any of `rows` was seen to run, in order.
    pub fn reached_by(&self, rows: &[Row]) -> Vec<usize> {
        let rows = BTreeSet::from_iter(rows);
        let chosen = self.rows_where(|row| rows.contains(row));
        let groups = self.groups.iter();
        let is_reached: Vec<bool> = groups.map(|it| it.holders.meets(&chosen)).collect();
        let regions = 0..self.group_of.len();
        regions
            .filter(|&region| is_reached[self.group_of[region] as usize])
            .collect()
    }

    /// All that was recorded, in brief: each group of regions that run together, with the indices
    /// of the rows that run it.
    pub fn groups(&self) -> impl Iterator<Item = (Vec<usize>, impl Iterator<Item = usize>)> {
        let mut members = vec![Vec::new(); self.groups.len()];
        for (region, &place) in self.group_of.iter().enumerate() {
            members[place as usize].push(region);
        }
        let groups = members.into_iter().zip(&self.groups).skip(UNREACHED + 1);
        groups
            .filter(|(regions, _)| !regions.is_empty())
            .map(|(regions, group)| (regions, group.holders.iter()))
    }

    /// The groups that some row reaches. They are sorted, so that a choice does not depend on the
    /// order in which the rows were recorded.
    pub(super) fn reached_groups(&self) -> Vec<&RegionGroup> {
        self.groups_of(0..self.group_of.len())
    }

    /// The same, for only the groups that hold one of `regions`.
    pub(super) fn groups_of(&self, regions: impl IntoIterator<Item = usize>) -> Vec<&RegionGroup> {
        let places = regions.into_iter().filter_map(|it| self.group_of.get(it));
        let mut places = BTreeSet::from_iter(places.map(|&place| place as usize));
        places.remove(&UNREACHED);
        let mut groups: Vec<_> = places.into_iter().map(|it| &self.groups[it]).collect();
        groups.sort_unstable();
        groups
    }

    /// The index of `row` in the pool, if it has been recorded.
    pub(super) fn index_of(&self, row: &Row) -> Option<usize> {
        self.recorded.iter().find(|&index| self.rows[index] == *row)
    }

    pub(super) fn rows_where(&self, holds: impl Fn(&Row) -> bool) -> RowSet {
        let mut set = RowSet::empty(self.rows.len());
        let holding = (0..self.rows.len()).filter(|&index| holds(&self.rows[index]));
        holding.for_each(|index| set.insert(index));
        set
    }
}
