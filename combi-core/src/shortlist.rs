//! Chooses from a list of rows, always taking the one that adds the most coverage.
//!
//! This is Algorithm 1 of Cohen, Pavan and Vinodchandran. A row can only become less useful as
//! others are taken, and from that it follows that the first B rows taken cover at least 63% (1 −
//! 1/e) of what the best B rows of the list do.

use crate::Row;
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::tuples::{Grid, RowRun};

/// A list of rows, each with the weight that it would add to those taken so far.
///
/// When a tuple is covered, its weight is subtracted from every listed row that holds it. So a
/// row's gain never has to be computed again from scratch.
#[derive(Clone)]
pub(crate) struct Shortlist<'a> {
    goal: &'a Goal<'a>,
    grid: Grid,
    /// By tuple index: the goal's weight, or 0 once a row that is taken holds the tuple.
    uncovered: Vec<u16>,
    /// By row: the weight that it would add. It is negative once the row is taken.
    gains: Vec<i64>,
}

impl<'a> Shortlist<'a> {
    pub(crate) fn new(goal: &'a Goal<'a>, rows: &[Row]) -> Self {
        let grid = Grid::new(&goal.space.ids, rows);
        let (weights, no_rows) = (goal.weights(), Grid::new(&goal.space.ids, []));
        let whole_weight = |row: &Vec<usize>| {
            let mut total = 0;
            for scope in &goal.scopes {
                scope.visit_row(&no_rows, row, |index| total += weights[index] as i64);
            }
            total
        };
        let gains = match goal.weight_of_any_row() {
            Some(weight) => vec![weight; rows.len()],
            None => grid.rows.iter().map(whole_weight).collect(),
        };
        Self {
            goal,
            grid,
            uncovered: weights.to_vec(),
            gains,
        }
    }

    /// A list of `rows`, in which whatever `planned` hold counts as covered already.
    pub(crate) fn after(goal: &'a Goal<'a>, rows: &[Row], planned: &[PlannedRow]) -> Self {
        let mut shortlist = Self::new(goal, rows);
        for entry in planned {
            shortlist.cover(&entry.row);
        }
        shortlist
    }

    /// What `row` would add, unless it is taken.
    #[cfg(feature = "tune")]
    pub(crate) fn gain(&self, row: usize) -> Option<i64> {
        Some(self.gains[row]).filter(|&gain| gain >= 0)
    }

    /// Of the rows that are `eligible`, the first that adds the most.
    pub(crate) fn best(&self, eligible: impl Fn(usize) -> bool) -> Option<usize> {
        let gains = self.gains.as_slice();
        let (mut best, mut most, mut row) = (None, -1, 0);
        while row < gains.len() {
            if gains[row] > most && eligible(row) {
                (best, most) = (Some(row), gains[row]);
            }
            row += 1;
        }
        best
    }

    /// Takes the best rows in turn: at most `most`, and while they add at least `least_gain`.
    pub(crate) fn take_best(&mut self, most: usize, least_gain: i64) -> Vec<usize> {
        let mut taken = Vec::new();
        while taken.len() < most
            && let Some(row) = self
                .best(|_| true)
                .filter(|&row| self.gains[row] >= least_gain)
        {
            self.take(row);
            taken.push(row);
        }
        taken
    }

    pub(crate) fn take(&mut self, row: usize) {
        if self.gains[row] > 0 {
            self.cover_ids(&self.grid.rows[row].clone());
        }
        self.gains[row] = -1;
    }

    /// Counts a row as taken, whether or not it is on the list.
    pub(crate) fn cover(&mut self, row: &[usize]) {
        self.cover_ids(&self.goal.space.ids.of_row(row));
    }

    /// Covers the tuples of a row that is given as ids (see `tuples::Ids`).
    fn cover_ids(&mut self, row: &[usize]) {
        let (grid, uncovered) = (&self.grid, self.uncovered.as_mut_slice());
        let gains = self.gains.as_mut_slice();
        let (masks, words) = (grid.masks.as_slice(), grid.words);
        for scope in &self.goal.scopes {
            let (mut scratch, everyone) = (vec![0; scope.strength * words], grid.everyone());
            scope.walk_row(grid, (row, None), everyone, &mut scratch, &mut |run| {
                let &RowRun {
                    mut factors,
                    holders,
                    ranks,
                    base,
                    ..
                } = run;
                while let [factor, rest @ ..] = factors {
                    let id = row[*factor];
                    let weight = &mut uncovered[base + ranks[id]];
                    if *weight > 0 {
                        let mut word = 0;
                        while word < words {
                            let mut rows = holders[word] & masks[id * words + word];
                            while rows != 0 {
                                gains[word * 64 + rows.trailing_zeros() as usize] -= *weight as i64;
                                rows &= rows - 1;
                            }
                            word += 1;
                        }
                        *weight = 0;
                    }
                    factors = rest;
                }
            });
        }
    }
}
