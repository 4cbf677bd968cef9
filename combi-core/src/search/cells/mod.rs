//! The cell search, which serves any goal, and mostly improves rows by one cell at a time.
//!
//! Say that no row holds the pair `(os = mac, tls = on)`. Such a tuple is *open*. Any row with
//! `os = mac` could cover it by changing `tls`, and any with `tls = on` by changing `os`. Each of
//! those moves wins some open tuples, and loses those that only the old cell held. The difference
//! is its *price*.
//!
//! - [`move_scores`] keeps the price of every such move up to date, with [`open`], [`losses`] and
//!   [`row_sets`].
//! - [`moves`] finds the moves that cover an open tuple.
//! - [`tabu`] and [`weighting`] choose among them. The second is for strengths above 2.
//! - [`CellSearch`] holds the rows, keeps them valid, and remembers the best so far.
//! - [`mod@start`] makes a first complete plan, and [`shrink`] makes it smaller.

mod losses;
mod move_scores;
mod moves;
mod open;
mod row_sets;
mod shrink;
mod start;
mod tabu;
mod weighting;

use move_scores::MoveScores;
pub(super) use shrink::{completed, shrunk, shrunk_by_tabu};
pub(super) use start::start;

use crate::goal::Goal;
use crate::planned_row::{PlannedRow, grid_of, rows_of};
use crate::tuples::Holders;
use crate::worker::Worker;
use crate::{Cell, Row};

/// How far rows are from their goal: the number of values that no row holds, and then the weight of
/// the open tuples. Less is better. The weight matters only if the numbers of values are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Deficit {
    unused_values: usize,
    pub(crate) weight: i64,
}

impl Deficit {
    /// The deficit of any rows, counted afresh.
    pub(crate) fn of(goal: &Goal<'_>, planned: &[PlannedRow]) -> Self {
        let space = goal.space;
        let unused = space.unused_values(&rows_of(planned)).len() + space.impossible_values().len();
        Self {
            unused_values: if goal.every_value { unused } else { 0 },
            weight: goal.shortfall(planned),
        }
    }
}

/// Rows under search.
pub(crate) struct CellSearch<'w, 'a> {
    pub(crate) worker: &'w mut Worker<'a>,
    scores: MoveScores<'a>,
    planned: Vec<PlannedRow>,
    unused_values: usize,
    /// If set, no move may turn a row that is not avoided into one that is.
    pub(crate) shuns_avoided: bool,
    /// No move is made that loses more weight than this.
    pub(crate) most_loss: i64,
    /// A lower bound on the open weight. The search ends if it gets there.
    floor: i64,
    best: Best,
    /// For each cell, the move in which it last changed.
    changed_at: Vec<u64>,
    moves: u64,
}

/// The best rows that the search has seen.
struct Best {
    deficit: Deficit,
    rows: Vec<Row>,
    /// The rows that have changed since, and for each row whether it is one of them.
    changed: Vec<usize>,
    is_changed: Box<[bool]>,
}

impl<'w, 'a> CellSearch<'w, 'a> {
    /// Gives the rows back if a table of scores for them would be too large.
    pub(crate) fn new(
        worker: &'w mut Worker<'a>,
        planned: Vec<PlannedRow>,
    ) -> Result<Self, Vec<PlannedRow>> {
        let (goal, ids) = (worker.goal, &worker.goal.space.ids);
        let Some(mut scores) = MoveScores::new(goal, grid_of(ids, &planned)) else {
            return Err(planned);
        };
        worker.steps += scores.take_steps();
        let deficit = Deficit {
            unused_values: 0,
            weight: 0,
        };
        let mut search = Self {
            worker,
            scores,
            unused_values: 0,
            shuns_avoided: false,
            most_loss: i64::MAX,
            floor: 0,
            best: Best {
                deficit,
                rows: rows_of(&planned),
                changed: Vec::new(),
                is_changed: vec![false; planned.len()].into(),
            },
            changed_at: vec![0; planned.len() * ids.factors()],
            moves: moves::TENURE,
            planned,
        };
        search.start_over();
        Ok(search)
    }

    /// Forgets the best rows so far, and takes the present ones as the best.
    fn start_over(&mut self) {
        let ids = 0..self.worker.goal.space.ids.count();
        self.unused_values = ids.filter(|&id| self.is_unused(id)).count();
        self.floor = self.worker.goal.least_shortfall(self.planned.len());
        self.keep_as_best();
    }

    /// Takes the present rows as the best, copying only those that have changed.
    fn keep_as_best(&mut self) {
        self.best.deficit = self.deficit();
        while let Some(row) = self.best.changed.pop() {
            self.best.rows[row].copy_from_slice(&self.planned[row].row);
            self.best.is_changed[row] = false;
        }
    }

    pub(crate) fn planned(&self) -> &[PlannedRow] {
        &self.planned
    }

    pub(crate) fn best_deficit(&self) -> Deficit {
        self.best.deficit
    }

    pub(crate) fn is_done(&self) -> bool {
        self.best.deficit.weight <= self.floor
    }

    /// Goes back to the best rows so far.
    pub(crate) fn rewind(&mut self) {
        for row in 0..self.planned.len() {
            self.replace(row, &self.best.rows[row].clone());
        }
    }

    /// The best rows so far.
    pub(crate) fn finish(mut self) -> Vec<PlannedRow> {
        for (entry, row) in self.planned.iter_mut().zip(self.best.rows) {
            entry.row = row;
        }
        self.planned
    }

    /// The weight that only this row covers, counted once for each of a tuple's factors.
    pub(crate) fn worth(&self, row: usize) -> i64 {
        self.scores.losses(row).iter().sum()
    }

    /// The number of cells that no tuple depends on.
    pub(crate) fn spare_cells(&self) -> usize {
        let losses = (0..self.planned.len()).flat_map(|row| self.scores.losses(row));
        losses.filter(|&&loss| loss == 0).count()
    }

    /// The best price of any one-cell change to this row that covers an open tuple, ignoring locks.
    /// It is `None` if no such change covers one.
    pub(crate) fn promise(&self, row: usize) -> Option<i64> {
        let gains = self.scores.gains(row).iter().enumerate();
        gains
            .filter(|(_, gain)| **gain > 0)
            .map(|(id, _)| self.scores.price(row, id))
            .max()
    }

    /// Removes the optional row that is worth least, if there is one, and gives its position. The
    /// last row takes its place.
    pub(crate) fn drop_row(&mut self) -> Option<usize> {
        let optional = (0..self.planned.len()).filter(|&row| self.planned[row].is_optional());
        let row = optional.min_by_key(|&row| self.worth(row))?;
        self.keep_as_best();
        self.best.rows.swap_remove(row);
        self.planned.swap_remove(row);
        self.scores.swap_remove(row);
        // Above strength 2 a large plan drops hundreds of rows. Each is charged fewer steps, so
        // that dropping them does not use up the search's allowance.
        let steps_per_cell = if self.worker.goal.is_above_pairs() {
            1
        } else {
            4
        };
        self.worker.steps +=
            self.scores.take_steps() + steps_per_cell * self.changed_at.len() as u64;
        self.start_over();
        Some(row)
    }

    /// Lets the search change all of a row.
    pub(crate) fn unlock(&mut self, row: usize) {
        self.planned[row].locked.fill(false);
    }

    /// Replaces `row` of the best plan by `entry`, and searches for `steps`. If the plan is then
    /// worse than before, it undoes the replacement.
    pub(crate) fn try_with(&mut self, row: usize, entry: PlannedRow, steps: u64) {
        self.rewind();
        let (before, deficit) = (self.planned.clone(), self.best.deficit);
        self.replace(row, &entry.row);
        self.planned[row] = entry;
        self.start_over();
        self.floor = deficit.weight;
        let deadline = self.worker.deadline(steps);
        self.tabu(deadline);
        if self.best.deficit > deficit {
            for (row, entry) in before.iter().enumerate() {
                self.replace(row, &entry.row);
            }
            self.planned = before;
            self.start_over();
        }
        self.rewind();
    }

    fn may_continue(&mut self, deadline: u64) -> bool {
        !self.is_done()
            && self
                .worker
                .may_continue(deadline, self.planned.len(), self.scores.open.len())
    }

    fn deficit(&self) -> Deficit {
        let unused_values = if self.worker.goal.every_value {
            self.unused_values
        } else {
            0
        };
        Deficit {
            unused_values,
            weight: self.scores.shortfall,
        }
    }

    fn is_unused(&self, id: usize) -> bool {
        let grid = &self.scores.grid;
        grid.first_holder(grid.everyone(), id).is_none()
    }

    /// Whether a row may take the value `id`. It must stay valid, and may give up the plan's last
    /// use of a value only for a value that is unused.
    fn may_set(&mut self, row: usize, id: usize) -> bool {
        let (goal, grid) = (self.worker.goal, &self.scores.grid);
        let cell = goal.space.ids.cell(id);
        let old = grid.rows[row][cell.factor];
        let costs_a_value = goal.every_value
            && matches!(grid.holders(grid.everyone(), old), Holders::Only(_))
            && !self.is_unused(id);
        !costs_a_value && self.accepts(row, cell)
    }

    /// Whether `row` may take `cell`: the factor is not locked, the row stays valid, and it does
    /// not become avoided against `shuns_avoided`.
    fn accepts(&mut self, row: usize, cell: Cell) -> bool {
        let (goal, entry) = (self.worker.goal, &mut self.planned[row]);
        self.worker.steps += 30 + 6 * goal.rules.threats(cell) as u64;
        !entry.locked[cell.factor]
            && goal.rules.allows_change(&mut entry.row, cell)
            && !(self.shuns_avoided && goal.space.model().becomes_avoided(&entry.row, cell))
    }

    /// Changes one cell. The row has to be valid again by the next [`note`](Self::note).
    fn set(&mut self, row: usize, id: usize) {
        let ids = &self.worker.goal.space.ids;
        let cell = ids.cell(id);
        let old = self.scores.grid.rows[row][cell.factor];
        self.unused_values -= usize::from(self.is_unused(id));
        self.scores.set(row, cell.factor, id);
        self.unused_values += usize::from(self.is_unused(old));
        self.worker.steps += self.scores.take_steps();

        self.planned[row].row[cell.factor] = cell.value;
        if !self.best.is_changed[row] {
            self.best.is_changed[row] = true;
            self.best.changed.push(row);
        }
        self.changed_at[row * ids.factors() + cell.factor] = self.moves;
    }

    fn replace(&mut self, row: usize, values: &[usize]) {
        for (factor, &value) in values.iter().enumerate() {
            if self.planned[row].row[factor] != value {
                self.set(row, self.worker.goal.space.ids.of(Cell::new(factor, value)));
            }
        }
    }

    /// Ends a move, and keeps the rows if they are the best so far.
    fn note(&mut self) {
        self.moves += 1;
        if self.deficit() < self.best.deficit {
            self.keep_as_best();
        }
    }
}
