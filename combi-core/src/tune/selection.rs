//! Algorithm 1 on a pool, with a row's score taken from both its tuples and its [`Targets`].

use super::profiles::Profiles;
use super::targets::Targets;
use crate::explicit::Shortlist;
use crate::goal::Goal;
use crate::random::Random;
use crate::{Cell, Row, Space};

/// All the tuples together weigh this many tenths of all the targets.
const TUPLE_TENTHS: i128 = 4;

/// The most times that a row is held against the pool for a swap. Large plans gain little by it.
const SWAP_TRIALS: usize = 50;

/// What counts before a row's blended score.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    Nothing,
    NewRegions,
    NewTuples,
}

/// The rows taken so far, and what each other row of the pool would add.
#[derive(Clone)]
pub(super) struct Selection<'a> {
    pub(super) rows: Vec<Row>,
    space: &'a Space,
    profiles: &'a Profiles,
    tuples: Shortlist<'a>,
    tuple_weight: i64,
    targets: Targets<'a>,
    /// The recorded rows, in the seeded order that breaks ties.
    candidates: Vec<usize>,
}

impl<'a> Selection<'a> {
    pub(super) fn new(goal: &'a Goal<'a>, profiles: &'a Profiles, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut candidates = random.permutation(profiles.rows().len());
        candidates.retain(|&index| profiles.recorded.contains(index));
        Self {
            rows: Vec::new(),
            space: goal.space,
            profiles,
            tuples: Shortlist::new(goal, profiles.rows()),
            tuple_weight: goal.weights().iter().map(|&it| i64::from(it)).sum(),
            targets: Targets::new(profiles, &mut random),
            candidates,
        }
    }

    pub(super) fn reaches_all_regions(&self) -> bool {
        self.targets.are_all_regions_reached()
    }

    /// Takes a row from outside the pool.
    pub(super) fn add(&mut self, row: Row) {
        if !self.rows.contains(&row) {
            self.tuples.cover(&row);
            self.rows.push(row);
        }
    }

    /// Takes the best `eligible` row, and says whether there was one. No plan has more than `budget`
    /// rows, so values that would otherwise never run come before all else.
    pub(super) fn take_best(
        &mut self,
        priority: Priority,
        budget: usize,
        eligible: impl Fn(&Row) -> bool,
    ) -> bool {
        let pool = self.profiles.rows();
        let urgent = self.urgent_values(budget.saturating_sub(self.rows.len()));
        let rank = |index: usize| {
            let tuples = self.tuples.gain(index).filter(|_| eligible(&pool[index]))?;
            let (row, regions) = (&pool[index], self.targets.new_regions[index]);
            let first = match priority {
                Priority::Nothing => 0,
                Priority::NewRegions => regions,
                Priority::NewTuples => tuples,
            };
            let values = urgent.iter().filter(|cell| cell.is_in(row)).count();
            Some(((values, first, self.merit(index, tuples)), index))
        };
        let ranked = self.candidates.iter().filter_map(|&index| rank(index));
        let Some((_, best)) = ranked.max_by_key(|&(rank, _)| rank) else {
            return false;
        };
        self.tuples.take(best);
        self.targets.hit(best);
        self.rows.push(pool[best].clone());
        true
    }

    /// Takes rows until there are `budget`, or the pool has no more.
    pub(super) fn fill(mut self, priority: Priority, budget: usize) -> Self {
        while self.rows.len() < budget && self.take_best(priority, budget, |_| true) {}
        self
    }

    pub(super) fn reach_all_regions(mut self) -> Self {
        while !self.reaches_all_regions()
            && self.take_best(Priority::NewRegions, usize::MAX, |_| true)
        {}
        self
    }

    /// Takes rows for as long as any adds a tuple.
    pub(super) fn cover_all_tuples(mut self) -> Self {
        while (self.candidates.iter()).any(|&index| self.tuples.gain(index) > Some(0)) {
            self.take_best(Priority::NewTuples, usize::MAX, |_| true);
        }
        self
    }

    /// Swaps each row taken since `start`, in turn, for the best of the pool that loses no value and
    /// leaves as many regions reached. An early row was chosen blind to what the later ones cover.
    pub(super) fn improve(mut self, start: &Self) -> Vec<Row> {
        let pool = self.profiles.rows();
        let places = start.rows.len()..self.rows.len();
        let mut unchanged = 0;
        for place in places.clone().cycle().take(SWAP_TRIALS) {
            let unused = self.space.unused_values(&self.rows);
            let row = self.rows.remove(place);
            let old = pool.iter().position(|it| *it == row);
            let old = old.expect("only a pin takes a row from outside the pool");
            self.targets.release(old);
            self.tuples = start.tuples.clone();
            self.rows.iter().for_each(|row| self.tuples.cover(row));
            let mut needed = self.space.unused_values(&self.rows);
            needed.retain(|cell| !unused.contains(cell));

            let regions = &self.targets.new_regions;
            let loses_nothing = |&index: &usize| {
                regions[index] >= regions[old]
                    && needed.iter().all(|cell| cell.is_in(&pool[index]))
                    && !self.rows.contains(&pool[index])
            };
            let merit = |&index: &usize| Some(self.merit(index, self.tuples.gain(index)?));
            let rivals = self.candidates.iter().copied().filter(loses_nothing);
            let best = rivals.max_by_key(merit);
            let new = best.filter(|best| merit(best) > merit(&old)).unwrap_or(old);
            self.targets.hit(new);
            self.rows.insert(place, pool[new].clone());

            unchanged = if new == old { unchanged + 1 } else { 0 };
            if unchanged == places.len() {
                break;
            }
        }
        self.rows
    }

    /// Whether a row that adds `tuples` is welcome, and then its blended score. One that the model
    /// avoids is welcome only for a new region.
    fn merit(&self, index: usize, tuples: i64) -> (bool, i128) {
        let is_avoided = self.space.model().avoids(&self.profiles.rows()[index]);
        let blended = 10 * i128::from(self.targets.gains[index]) * i128::from(self.tuple_weight)
            + TUPLE_TENTHS * i128::from(tuples) * i128::from(self.targets.whole_weight.max(1));
        (self.targets.new_regions[index] > 0 || !is_avoided, blended)
    }

    /// The unused values of each factor that has at least as many of them as there is `room` for.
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
