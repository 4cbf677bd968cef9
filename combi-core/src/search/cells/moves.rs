//! The two ways to cover an open tuple: a change of one cell, and a leap.
//!
//! A row that holds all but one of the tuple's values covers it by changing one cell. There may be
//! no such row, or constraints may forbid the change. A *leap* puts the whole tuple in a row, and
//! lets the solver change whatever else it must to keep the row valid.

use super::CellSearch;
use crate::{Cell, Row};

/// For this many moves, a changed cell is *tabu*: it may not change again. Otherwise the best move
/// would often be to undo the last one.
pub(super) const TENURE: u64 = 2;

/// How many rows are compared when choosing where to leap.
pub(super) const ROWS_PER_LEAP: usize = 3;

/// A move in which `row` takes the value numbered `id`.
#[derive(Clone, Copy)]
pub(super) struct CellMove {
    pub(super) row: usize,
    pub(super) id: usize,
    /// The weight that it wins, which is negative for a loss.
    pub(super) price: i64,
    /// The number of the move in which this cell last changed. Of two moves with the same price,
    /// the one whose cell changed longer ago wins.
    changed_at: u64,
}

impl CellSearch<'_, '_> {
    /// Looks at every allowed one-cell change that covers the open tuple at `position`, and
    /// replaces `best` whenever one is better.
    pub(super) fn consider(&mut self, position: usize, best: &mut Option<CellMove>) {
        let (tuple, ids) = (self.scores.open.all[position], &self.worker.goal.space.ids);
        let (factors, length, mut at) = (ids.factors(), tuple.length as usize, 0);
        while at < length {
            let (id, mut word) = (tuple.ids[at] as usize, 0);
            let factor = ids.factor_of[id];
            while word < self.scores.grid.words {
                let mut rows = self.scores.grid.near(&tuple.ids, length, at, word);
                self.worker.steps += 15 + 5 * u64::from(rows.count_ones());
                while rows != 0 {
                    let row = word * 64 + rows.trailing_zeros() as usize;
                    rows &= rows - 1;
                    let price = self.scores.price(row, id);
                    if matches!(best, Some(best) if price < best.price) {
                        continue;
                    }
                    let changed_at = self.changed_at[row * factors + factor];
                    let is_better =
                        best.is_none_or(|it| price > it.price || changed_at < it.changed_at);
                    if is_better && changed_at + TENURE < self.moves && self.may_set(row, id) {
                        *best = Some(CellMove {
                            row,
                            id,
                            price,
                            changed_at,
                        });
                    }
                }
                word += 1;
            }
            at += 1;
        }
    }

    /// Puts the open tuple at `position` in whichever of `rows` gains most by it, unless that loses
    /// more than `most_loss`.
    ///
    /// A leap's price is estimated as the sum of its cells' prices. If it changes several cells,
    /// that leaves out the tuple itself, for which `bonus` is added.
    pub(super) fn leap(&mut self, position: usize, rows: &[usize], bonus: i64, most_loss: i64) {
        let (space, open) = (self.worker.goal.space, self.scores.open.all[position]);
        let tuple: Vec<_> = open
            .ids()
            .iter()
            .map(|&id| space.ids.cell(id.into()))
            .collect();
        let mut best: Option<(i64, usize, Row)> = None;
        for &row in rows {
            let (entry, solver) = (&self.planned[row], &mut self.worker.solver);
            let mut changed = entry.row.clone();
            let is_placed = solver.try_place(&tuple, &mut changed, &entry.locked);
            self.worker.steps += solver.take_steps() + 100 + 4 * changed.len() as u64;
            let model = space.model();
            if !is_placed
                || self.shuns_avoided && model.avoids(&changed) && !model.avoids(&entry.row)
            {
                continue;
            }
            let (mut price, mut cells) = (0, 0);
            for (factor, &value) in changed.iter().enumerate() {
                if value != entry.row[factor] {
                    price += self
                        .scores
                        .price(row, space.ids.of(Cell::new(factor, value)));
                    cells += 1;
                }
            }
            if cells > 1 {
                price += bonus;
            }
            if best.as_ref().is_none_or(|best| price > best.0) {
                best = Some((price, row, changed));
            }
        }
        self.worker.steps += 100;
        if let Some((price, row, changed)) = best
            && price >= -most_loss
        {
            self.replace(row, &changed);
        }
    }
}
