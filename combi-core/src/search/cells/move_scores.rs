//! Keeps the price of every one-cell change up to date, so that the search can look it up.
//!
//! A change gives one factor of one row another value. Its *price* is the weight of the tuples that
//! it newly covers, minus the weight of those that it uncovers, so higher is better. A tuple is
//! *open* if it is wanted and no row holds it. An *id* numbers a value among those of all factors,
//! and a *run* is a batch of tuples that differ in only one value.
//!
//! There are two tables. A cell's *loss* is the weight of the tuples that include the cell and that
//! no other row holds. A row's *gain* for a value is the weight of the open tuples that the row
//! would cover by taking that value. A price is the new value's gain minus the old cell's loss, so
//! it takes two look-ups. Making a change takes one pass over the row's tuples that include the
//! cell.

use std::ops::ControlFlow;

use super::losses::{Change, Losses};
use super::open::{Open, OpenTuples};
use super::row_sets::RowSets;
use crate::goal::Goal;
use crate::tuples::{Grid, Holders};

/// `MoveScores::new` gives up if more than `MAX_OPEN` tuples are open, or if the table of gains
/// (rows times ids) would have more than `MAX_GAINS` entries. Each limit is about 100 MB.
const MAX_OPEN: usize = 2_000_000;
const MAX_GAINS: usize = 12_000_000;

/// Looking at each tuple of a run costs the run's length times the words in a bit mask of rows. Up
/// to this cost, that is faster than using [`RowSets`]. With at most 64 rows it always is.
const SHORT_RUN: usize = 32;

pub(super) struct MoveScores<'a> {
    goal: &'a Goal<'a>,
    /// By tuple index: the goal's weight, without what `stress` has added.
    weights: &'a [u16],
    pub(super) grid: Grid,
    /// The same rows as bit sets of ids. They are kept only if there are over 64 rows and the
    /// strength is above 2.
    row_sets: Option<RowSets>,
    pub(super) open: OpenTuples,
    /// The weight of the open tuples, by the goal's own weights.
    pub(super) shortfall: i64,
    gains: Box<[i64]>,
    losses: Losses,
    /// The number of ids, and so of gains in a row.
    width: usize,
    scratch: Vec<u64>,
}

impl<'a> MoveScores<'a> {
    pub(super) fn new(goal: &'a Goal<'a>, grid: Grid) -> Option<Self> {
        let (width, factors) = (goal.space.ids.count(), goal.space.ids.factors());
        if grid.rows.len() * width > MAX_GAINS {
            return None;
        }
        let mut scores = Self {
            goal,
            weights: goal.weights(),
            open: OpenTuples::new(width),
            shortfall: 0,
            gains: Box::default(),
            losses: Losses {
                weights: goal.weights().into(),
                table: Box::default(),
                width: factors + 1,
                orphans: Vec::new(),
                steps: 0,
            },
            width,
            scratch: vec![0; (crate::Model::MAX_STRENGTH + 2) * grid.words],
            row_sets: (goal.is_above_pairs() && grid.words > 1).then(|| RowSets::new(&grid, width)),
            grid,
        };
        scores.recount(MAX_OPEN).then_some(scores)
    }

    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.losses.steps)
    }

    /// A tuple's weight, with what the search has added.
    pub(super) fn weight(&self, tuple: &Open) -> i64 {
        self.losses.weights[tuple.index as usize].into()
    }

    pub(super) fn steps_to_recount(&self) -> u64 {
        (self.weights.len() * (3 + self.grid.words)) as u64
    }

    /// The gains of `row`, indexed by id.
    pub(super) fn gains(&self, row: usize) -> &[i64] {
        &self.gains[row * self.width..(row + 1) * self.width]
    }

    /// The losses of `row`, indexed by factor.
    pub(super) fn losses(&self, row: usize) -> &[i64] {
        &self.losses.table[row * self.losses.width..(row + 1) * self.losses.width - 1]
    }

    /// The weight that would be won, or lost if negative, were `row` to take the value `id`.
    pub(super) fn price(&self, row: usize, id: usize) -> i64 {
        let factor = self.goal.space.ids.factor_of[id];
        self.gains[row * self.width + id] - self.losses.table[row * self.losses.width + factor]
    }

    /// Gives one cell the value `id`, and updates both tables.
    pub(super) fn set(&mut self, row: usize, factor: usize, id: usize) {
        let old = self.grid.rows[row][factor];
        self.approach(row, old, -1);
        self.approach(row, id, 1);
        self.walk(row, Some(factor), &[(old, -1), (id, 1)]);
        self.grid.set(row, factor, id);
        if let Some(sets) = &mut self.row_sets {
            sets.toggle(row, old);
            sets.toggle(row, id);
        }
        self.adopt_orphans();
        self.losses.steps += 150;
    }

    /// Removes a row, and moves the last one to its place.
    pub(super) fn swap_remove(&mut self, row: usize) {
        // The last id is the blank, a placeholder that every row holds. Leaving it, with no pivot,
        // takes all the row's tuples away.
        self.walk(row, None, &[(self.width - 1, -1)]);
        self.grid.swap_remove(row);
        let last = self.grid.rows.len();
        if let Some(sets) = &mut self.row_sets {
            sets.copy(last, row);
        }
        for (table, width) in [
            (&mut self.gains, self.width),
            (&mut self.losses.table, self.losses.width),
        ] {
            table.copy_within(last * width..(last + 1) * width, row * width);
        }
        self.adopt_orphans();
    }

    /// Makes the open tuple at `position` heavier, by `eighths` eighths of its weight in the goal.
    /// The search then has more reason to cover it.
    pub(super) fn stress(&mut self, position: usize, eighths: u16) {
        let tuple = self.open.all[position];
        let weight = &mut self.losses.weights[tuple.index as usize];
        let extra = self.weights[tuple.index as usize]
            .div_ceil(8)
            .saturating_mul(eighths)
            .min(u16::MAX - *weight);
        *weight += extra;
        self.credit(&tuple, extra.into());
    }

    /// Halves the weight that `stress` has added to each tuple, and rebuilds the tables.
    pub(super) fn relax(&mut self) {
        let (weights, own) = (&mut *self.losses.weights, self.weights);
        let mut index = 0;
        while index < own.len() {
            weights[index] = own[index] + (weights[index] - own[index]) / 2;
            index += 1;
        }
        self.recount(usize::MAX);
    }

    /// Rebuilds both tables and the list of open tuples from the rows. Returns `false`, and leaves
    /// them unfinished, if more than `most_open` tuples are open.
    fn recount(&mut self, most_open: usize) -> bool {
        self.losses.steps += self.steps_to_recount();
        let (grid, losses) = (&self.grid, &mut self.losses);
        let factor_of = &*self.goal.space.ids.factor_of;
        losses.table = vec![0; grid.rows.len() * losses.width].into();
        let (weights, table) = (&*losses.weights, &mut *losses.table);
        for scope in &self.goal.scopes {
            scope.try_walk(grid, &mut |run| {
                let mut at = 0;
                while at < run.ids.len() {
                    let (id, weight) = (run.ids[at], weights[run.start + at] as i64);
                    match grid.holders(run.holders, id) {
                        Holders::None if weight > 0 => {
                            let mut tuple = Open::new(run.start + at);
                            tuple.push(id);
                            run.shared.iter().for_each(|&id| tuple.push(id));
                            losses.orphans.push(tuple);
                        }
                        Holders::Only(row) => {
                            table[row * losses.width + factor_of[id]] += weight;
                            let mut shared = run.shared;
                            while let [id, rest @ ..] = shared {
                                table[row * losses.width + factor_of[*id]] += weight;
                                shared = rest;
                            }
                        }
                        Holders::None | Holders::Several => {}
                    }
                    at += 1;
                }
                if losses.orphans.len() > most_open {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        if losses.orphans.len() > most_open {
            return false;
        }
        self.gains = vec![0; grid.rows.len() * self.width].into();
        (self.open, self.shortfall) = (OpenTuples::new(self.width), 0);
        self.adopt_orphans();
        self.losses.orphans.shrink_to_fit();
        true
    }

    /// Updates the gains of `row` as it takes (`sign` is 1) or leaves (-1) the value `id`.
    ///
    /// That brings the row one value nearer to each open tuple with `id`, or takes it one further
    /// away. A tuple that the row then holds whole is open no more.
    fn approach(&mut self, row: usize, id: usize, sign: i64) {
        let mut remaining = self.open.with[id].len();
        self.losses.steps += 5 * remaining as u64;
        while remaining > 0 {
            match self.credit_until_closed(row, id, sign, &mut remaining) {
                Some(position) => {
                    let tuple = self.open.remove(position);
                    self.shortfall -= self.weights[tuple.index as usize] as i64;
                    self.credit(&tuple, -(self.losses.weights[tuple.index as usize] as i64));
                }
                None => break,
            }
        }
    }

    /// Goes through the first `remaining` open tuples that include `id`. If the row lacks exactly
    /// one of a tuple's other values, its gain for that value changes by the tuple's weight times
    /// `sign`. If it lacks none, taking `id` covers the tuple: this then stops and returns the
    /// tuple's position, for the caller to remove it.
    ///
    /// It goes from the end of the list, because removing that tuple moves the last one into its
    /// place.
    fn credit_until_closed(
        &mut self,
        row: usize,
        id: usize,
        sign: i64,
        remaining: &mut usize,
    ) -> Option<usize> {
        let (all, list) = (
            self.open.all.as_slice(),
            self.open.with.as_slice()[id].as_slice(),
        );
        let (cells, factor_of) = (
            self.grid.rows.as_slice()[row].as_slice(),
            &*self.goal.space.ids.factor_of,
        );
        let (gains, weights) = (&mut *self.gains, &*self.losses.weights);
        while *remaining > 0 {
            *remaining -= 1;
            let tuple = &all[list[*remaining] as usize];
            let (mut lacking, mut lacked, mut at) = (0, 0, 0);
            while at < tuple.length as usize {
                let other = tuple.ids[at] as usize;
                if other != id && cells[factor_of[other]] != other {
                    lacking += 1;
                    lacked = other;
                }
                at += 1;
            }
            match lacking {
                0 => return Some(list[*remaining] as usize),
                1 => {
                    gains[row * self.width + lacked] += sign * weights[tuple.index as usize] as i64
                }
                _ => {}
            }
        }
        None
    }

    /// Updates the losses as `row` changes its value of the factor `pivot`. Each of `changes` is an
    /// id and a sign: -1 to leave that value, or 1 to take it. With no pivot, the change applies to
    /// all the row's tuples.
    fn walk(&mut self, row: usize, pivot: Option<usize>, changes: &[(usize, i64)]) {
        let (grid, losses) = (&self.grid, &mut self.losses);
        let (others, scratch) = self.scratch.split_at_mut(grid.words);
        let (rivals, scratch) = scratch.split_at_mut(grid.words);
        others.copy_from_slice(grid.everyone());
        others[row / 64] ^= 1 << (row % 64);
        let (cells, factor) = (grid.rows[row].as_slice(), pivot.unwrap_or(losses.width - 1));
        let factor_of = &*self.goal.space.ids.factor_of;
        for scope in &self.goal.scopes {
            // `RowSets` needs a run to cover consecutive factors. A group may skip factors, so only
            // a scope of all factors can use it.
            let is_whole = scope.factors.len() == losses.width - 1;
            let row_sets = if is_whole {
                self.row_sets.as_ref()
            } else {
                None
            };
            scope.walk_row(grid, (cells, pivot), others, scratch, &mut |run| {
                let mut changes = changes;
                while let &[(id, sign), ref rest @ ..] = changes {
                    grid.narrow(run.holders, id, rivals);
                    let change = Change {
                        row,
                        cells,
                        factor,
                        id,
                        sign,
                    };
                    match row_sets {
                        Some(sets) if run.factors.len() * grid.words > SHORT_RUN => {
                            losses.tally_by_sets(sets, factor_of, run, rivals, &change)
                        }
                        _ => losses.tally(grid, run, rivals, &change),
                    }
                    changes = rest;
                }
            });
        }
    }

    /// Moves the orphans, the tuples that have just lost their last holder, into the list of open
    /// tuples, and adds their weights to the shortfall and the gains.
    fn adopt_orphans(&mut self) {
        while let Some(tuple) = self.losses.orphans.pop() {
            self.shortfall += self.weights[tuple.index as usize] as i64;
            self.credit(&tuple, self.losses.weights[tuple.index as usize] as i64);
            self.open.insert(tuple);
        }
    }

    /// Adds `weight` to the gain of every change that would cover `tuple`.
    fn credit(&mut self, tuple: &Open, weight: i64) {
        let (ids, length, gains) = (&tuple.ids, tuple.length as usize, &mut *self.gains);
        let (mut steps, mut at) = (20, 0);
        while at < length {
            let mut word = 0;
            while word < self.grid.words {
                let mut rows = self.grid.near(ids, length, at, word);
                while rows != 0 {
                    gains[(word * 64 + rows.trailing_zeros() as usize) * self.width
                        + ids[at] as usize] += weight;
                    rows &= rows - 1;
                    steps += 1;
                }
                steps += 10;
                word += 1;
            }
            at += 1;
        }
        self.losses.steps += steps;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::{Limits, Model, Space};

    /// The model is large enough that masks of rows and sets of ids both take several words, and
    /// its group skips factors.
    #[test]
    fn the_tables_match_a_recount_after_any_changes() {
        let levels = [vec![2; 22], vec![9, 3, 7], vec![2; 4]].concat();
        let model = Model::new(levels.clone()).with_strength(3);
        let space = Space::new(model.group(4, [0, 5, 22, 23, 27]), Limits::MACRO).unwrap();
        let (goal, mut random) = (Goal::new(&space).unwrap(), Random::new(0));
        let mut random_row = |_| levels.iter().map(|&it| random.below(it)).collect();
        let rows: Vec<_> = (0..140).map(&mut random_row).collect();
        let mut scores = MoveScores::new(&goal, Grid::new(&space.ids, &rows)).unwrap();
        assert!(scores.row_sets.is_some());

        for turn in 1..=300 {
            let row = random.below(scores.grid.rows.len());
            let id = random.below(space.ids.count() - 1);
            let factor = space.ids.factor_of[id];
            if turn % 20 == 0 {
                scores.swap_remove(row);
            } else if scores.grid.rows[row][factor] != id {
                scores.set(row, factor, id);
            }
        }
        let fresh = MoveScores::new(&goal, scores.grid.clone()).unwrap();
        assert!(fresh.shortfall > 0);
        assert_eq!(scores.shortfall, fresh.shortfall);
        for row in 0..fresh.grid.rows.len() {
            assert_eq!(scores.losses(row), fresh.losses(row));
            assert_eq!(scores.gains(row), fresh.gains(row));
        }
    }
}
