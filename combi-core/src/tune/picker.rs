//! Taking rows from a pool one at a time, always the one that adds the most.
//!
//! A row's score blends the weight of its new tuples with that of its [`Targets`].

use std::rc::Rc;

use super::profiles::Profiles;
use super::targets::Targets;
use crate::goal::Goal;
use crate::random::Random;
use crate::shortlist::Shortlist;
use crate::{Cell, Row, Space};

/// In a row's score, all the tuples together are worth this many tenths of all the targets
/// together.
const TUPLE_TENTHS: i128 = 4;

/// The most times that [`RowPicker::improve`] looks for a better row. Large plans gain little by
/// it.
const SWAP_TRIALS: usize = 100;

/// What rows are compared by first. Their blended score then breaks ties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    Nothing,
    NewRegions,
    NewTuples,
}

/// The rows taken so far, and what each other row of the pool would add.
#[derive(Clone)]
pub(super) struct RowPicker<'a> {
    pub(super) space: &'a Space,
    pub(super) profiles: &'a Profiles,
    pub(super) rows: Vec<Row>,
    /// Each row's index in the pool. A row that was not recorded has none, and earns nothing.
    pub(super) indices: Vec<Option<usize>>,
    /// This many rows at the start must stay.
    pub(super) locked: usize,
    pub(super) targets: Targets<'a>,
    /// The rows that may be taken, in the seeded order that breaks ties.
    pub(super) candidates: Vec<usize>,
    tuples: Shortlist<'a>,
    /// `tuples` before any row was taken.
    all_tuples: Rc<Shortlist<'a>>,
    tuple_weight: i64,
}

impl<'a> RowPicker<'a> {
    pub(super) fn new(goal: &'a Goal<'a>, profiles: &'a Profiles, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut candidates = random.permutation(profiles.rows().len());
        candidates.retain(|&index| profiles.recorded.contains(index));
        let tuples = Shortlist::new(goal, profiles.rows());
        Self {
            space: goal.space,
            profiles,
            rows: Vec::new(),
            indices: Vec::new(),
            locked: 0,
            targets: Targets::of_all_regions(profiles, &mut random),
            candidates,
            all_tuples: Rc::new(tuples.clone()),
            tuples,
            tuple_weight: goal.weights().iter().map(|&it| i64::from(it)).sum(),
        }
    }

    pub(super) fn reaches_all_regions(&self) -> bool {
        self.targets.missed_regions() == 0
    }

    /// Takes this very row, whether or not the pool has it, unless it is taken already.
    pub(super) fn add(&mut self, row: &Row) {
        if !self.rows.contains(row) {
            self.insert(self.rows.len(), row.clone(), self.profiles.index_of(row));
        }
    }

    /// Takes the row at `index` in the pool, and puts it at `place` among the others.
    pub(super) fn take(&mut self, place: usize, index: usize) {
        self.insert(place, self.profiles.rows()[index].clone(), Some(index));
    }

    fn insert(&mut self, place: usize, row: Row, index: Option<usize>) {
        if let Some(index) = index {
            self.tuples.take(index);
            self.targets.hit(index);
        }
        self.rows.insert(place, row);
        self.indices.insert(place, index);
    }

    /// Gives back the row at `place`, and says what its index in the pool is.
    pub(super) fn remove(&mut self, place: usize) -> Option<usize> {
        self.rows.remove(place);
        let index = self.indices.remove(place)?;
        self.targets.release(index);
        self.tuples = Shortlist::clone(&self.all_tuples);
        for &other in self.indices.iter().flatten() {
            self.tuples.take(other);
        }
        Some(index)
    }

    /// Does `work` as if the pool held only `rows`.
    pub(super) fn among(mut self, rows: &[Row], work: impl FnOnce(Self) -> Self) -> Self {
        let (all, pool) = (self.candidates.clone(), self.profiles.rows());
        self.candidates.retain(|&index| rows.contains(&pool[index]));
        Self {
            candidates: all,
            ..work(self)
        }
    }

    /// Takes the best `eligible` row, and says whether there was one. If a factor's unused values
    /// need every row that is left of the `budget`, holding those values comes before all else.
    pub(super) fn take_best(
        &mut self,
        priority: Priority,
        budget: usize,
        eligible: impl Fn(usize) -> bool,
    ) -> bool {
        let pool = self.profiles.rows();
        let urgent = self.urgent_values(budget.saturating_sub(self.rows.len()));
        let rank = |&index: &usize| {
            let first = match priority {
                Priority::Nothing => 0,
                Priority::NewRegions => self.targets.new_regions[index],
                Priority::NewTuples => self.new_tuples(index),
            };
            let values = urgent.iter().filter(|it| it.is_in(&pool[index])).count();
            (values, first, self.is_welcome(index), self.score(index))
        };
        let best = self.untaken().filter(|&it| eligible(it)).max_by_key(rank);
        best.inspect(|&best| self.take(self.rows.len(), best))
            .is_some()
    }

    /// Takes rows until there are `budget`, or the pool has no more.
    pub(super) fn fill(mut self, priority: Priority, budget: usize) -> Self {
        while self.rows.len() < budget && self.take_best(priority, budget, |_| true) {}
        self
    }

    /// Takes rows for as long as any adds a region.
    pub(super) fn reach_all_regions(mut self) -> Self {
        while self.untaken().any(|it| self.targets.new_regions[it] > 0) {
            self.take_best(Priority::NewRegions, usize::MAX, |_| true);
        }
        self
    }

    /// Takes rows for as long as any adds a tuple.
    pub(super) fn cover_all_tuples(mut self) -> Self {
        while self.untaken().any(|index| self.new_tuples(index) > 0) {
            self.take_best(Priority::NewTuples, usize::MAX, |_| true);
        }
        self
    }

    /// Swaps each unlocked row in turn for the best of the pool that loses no value and leaves as
    /// many regions reached. This helps because an early row was chosen before the later ones, which
    /// may cover much of what it was chosen for.
    pub(super) fn improve(mut self) -> Self {
        let pool = self.profiles.rows();
        let places = self.locked..self.rows.len();
        let mut unchanged = 0;
        for place in places.clone().cycle().take(SWAP_TRIALS) {
            let needed = self.values_only_in(&[place]);
            let old = self.remove(place);
            let old = old.expect("an unlocked row was taken from the pool");

            let regions = &self.targets.new_regions;
            let loses_nothing = |&index: &usize| {
                regions[index] >= regions[old] && Cell::all_in(&needed, &pool[index])
            };
            let merit = |&index: &usize| (self.is_welcome(index), self.score(index));
            let best = self.untaken().filter(loses_nothing).max_by_key(merit);
            let new = best.filter(|best| merit(best) > merit(&old)).unwrap_or(old);
            self.take(place, new);

            unchanged = if new == old { unchanged + 1 } else { 0 };
            if unchanged == places.len() {
                break;
            }
        }
        self
    }

    /// The candidates that have not been taken.
    pub(super) fn untaken(&self) -> impl Iterator<Item = usize> {
        let candidates = self.candidates.iter().copied();
        candidates.filter(|&index| self.tuples.gain(index).is_some())
    }

    /// The weight of the tuples that a row of the pool would add.
    pub(super) fn new_tuples(&self, index: usize) -> i64 {
        self.tuples.gain(index).unwrap_or(0)
    }

    /// What a row of the pool would add, in targets and tuples together. Each side is multiplied by
    /// the other's total, which compares their shares without dividing.
    pub(super) fn score(&self, index: usize) -> i128 {
        let targets = i128::from(self.targets.gains[index]) * i128::from(self.tuple_weight);
        let tuples = i128::from(self.new_tuples(index));
        10 * targets + TUPLE_TENTHS * tuples * i128::from(self.targets.whole_weight.max(1))
    }

    /// Whether a row of the pool is not avoided, or else reaches a new region. Such rows are
    /// preferred.
    fn is_welcome(&self, index: usize) -> bool {
        self.targets.new_regions[index] > 0
            || !self.space.model().avoids(&self.profiles.rows()[index])
    }

    /// The values that would no longer run without the rows at `places`.
    pub(super) fn values_only_in(&self, places: &[usize]) -> Vec<Cell> {
        let others = (0..self.rows.len()).filter(|place| !places.contains(place));
        let is_elsewhere = |cell: &Cell| others.clone().any(|it| cell.is_in(&self.rows[it]));
        let held = places.iter().flat_map(|&it| Cell::of_row(&self.rows[it]));
        held.filter(|cell| !is_elsewhere(cell)).collect()
    }

    /// The unused values that cannot wait: those of each factor that has at least `room` unused
    /// values, where `room` is the number of rows still to be taken.
    fn urgent_values(&self, room: usize) -> Vec<Cell> {
        let unused = self.space.unused_values(&self.rows);
        let by_factor = unused.chunk_by(|a, b| a.factor == b.factor);
        by_factor
            .filter(|values| values.len() >= room)
            .flatten()
            .copied()
            .collect()
    }
}
