//! Covers open tuples above strength 2, by weighting those that are hard to place.
//!
//! At such strengths a needless loss is expensive: one change can uncover dozens of tuples, which
//! take as many moves to cover again. So, unlike the [tabu search](super::tabu), this makes a move
//! only if it wins as much weight as it loses. A tuple that cannot be covered at a gain grows
//! heavier, until it can. The hard tuples thus end up heavy and stay covered, while the easy ones
//! move around them.

use super::CellSearch;
use super::moves::{ROWS_PER_LEAP, TENURE};

/// A tuple grows heavier by this many eighths of its own weight.
const STRESS: u16 = 3;

/// When every one-cell change would lose weight, about one turn in this many tries a leap, which
/// puts the whole tuple in one row.
const REFUSALS_PER_LEAP: usize = 4;

/// The most rows to look through for each place to leap to.
const MOST_ROWS_SCANNED: usize = 1000;

/// Added weight is halved after `STRESSES_PER_RELAXATION` additions, so that it stays below
/// `u16::MAX`. That takes a pass over all tuples, so it also waits until the search has done the
/// work of `PASSES_PER_RELAXATION` passes.
const STRESSES_PER_RELAXATION: usize = 20_000;
const PASSES_PER_RELAXATION: u64 = 10;

impl CellSearch<'_, '_> {
    /// Searches until the deadline, or until no rows could be better.
    pub(crate) fn cover_by_weighting(&mut self, deadline: u64) {
        let (mut stresses, mut relaxed_at) = (0, self.worker.steps);
        while self.may_continue(deadline) && self.scores.open.len() > 0 {
            let (position, mut best) = (self.worker.random.below(self.scores.open.len()), None);
            self.consider(position, &mut best);
            // A move that wins exactly what it loses also adds weight. Otherwise two tuples could
            // keep displacing each other for ever.
            if best.is_none_or(|it| it.price <= 0) {
                self.scores.stress(position, STRESS);
                stresses += 1;
            }
            match best {
                Some(best) if best.price >= 0 => self.set(best.row, best.id),
                Some(_) if self.worker.random.below(REFUSALS_PER_LEAP) > 0 => {}
                _ => self.leap_cheaply(position),
            }
            self.note();
            self.worker.steps += 100;
            if stresses > STRESSES_PER_RELAXATION
                && self.worker.steps - relaxed_at
                    > PASSES_PER_RELAXATION * self.scores.steps_to_recount()
            {
                self.scores.relax();
                (stresses, relaxed_at) = (0, self.worker.steps);
            }
        }
    }

    /// Leaps to a row that has little to lose.
    ///
    /// A large plan often has a row that could give up its values of all the tuple's factors at no
    /// loss, but that needs several changes to hold the tuple. One-cell changes would miss that
    /// row, and only uncover one tuple for another.
    fn leap_cheaply(&mut self, position: usize) {
        let open = self.scores.open.all[position];
        let rows: Vec<_> = (0..ROWS_PER_LEAP)
            .map(|_| self.cheapest_row(open.ids()))
            .collect();
        self.leap(position, &rows, self.scores.weight(&open), 0);
    }

    /// Of a random stretch of rows, the one whose cells lose least by taking the values `tuple`.
    fn cheapest_row(&mut self, tuple: &[u16]) -> usize {
        let (ids, rows) = (
            &self.worker.goal.space.ids,
            self.scores.grid.rows.as_slice(),
        );
        let (factors, changed_at) = (ids.factors(), self.changed_at.as_slice());
        let first = self.worker.random.below(rows.len());
        let count = (rows.len() / ROWS_PER_LEAP + 1).min(MOST_ROWS_SCANNED);
        let (mut best, mut best_price, mut row, mut turn) = (first, i64::MIN, first, 0);
        while turn < count {
            let (cells, mut price, mut is_tabu, mut rest) = (rows[row].as_slice(), 0, false, tuple);
            while let &[id, ref later @ ..] = rest {
                let factor = ids.factor_of[id as usize];
                if cells[factor] != id as usize {
                    price += self.scores.price(row, id as usize);
                    is_tabu |= changed_at[row * factors + factor] + TENURE >= self.moves;
                }
                rest = later;
            }
            if price > best_price && !is_tabu {
                (best, best_price) = (row, price);
            }
            row = if row + 1 < rows.len() { row + 1 } else { 0 };
            turn += 1;
        }
        self.worker.steps += (4 * tuple.len() * count) as u64;
        best
    }
}
