//! Covers as much as the rows can, by weighted tabu search.
//!
//! Each turn samples a few *open* tuples, which no row holds, and makes the best move that covers
//! one of them, even if that loses more than it wins. A cell that has just changed is *tabu*, and
//! may not change again at once. When no move gains, one of the tuples is given more weight, so
//! that the search does not keep leaving the same ones open.

use super::CellSearch;
use super::moves::ROWS_PER_LEAP;

/// The open tuples that one move chooses among.
const SAMPLES: usize = 16;

/// About one move in this many is a leap, which puts a whole tuple in a random row, even if
/// changing one cell would do.
const MOVES_PER_LEAP: usize = 60;

/// Larger models leap less often, since a leap there uncovers more tuples. The moves between leaps
/// are at least the number of tuples divided by this.
const TUPLES_PER_LATER_LEAP: usize = 5000;

/// A tuple grows heavier by this many eighths of its own weight.
const STRESS: u16 = 1;

/// Added weight is halved after `STRESSES_PER_RELAXATION` additions. That takes a pass over all
/// tuples, so it also waits until the search has spent `STEPS_PER_RELAXED_TUPLE` steps per tuple.
const STRESSES_PER_RELAXATION: usize = 1000;
const STEPS_PER_RELAXED_TUPLE: u64 = 50;

impl CellSearch<'_, '_> {
    /// Searches until the deadline, or until no rows could be better.
    pub(crate) fn tabu(&mut self, deadline: u64) {
        let tuples = self.worker.goal.tuples();
        let moves_per_leap = MOVES_PER_LEAP.max(tuples / TUPLES_PER_LATER_LEAP);
        let (mut stresses, mut relaxed_at) = (0, self.worker.steps);
        while self.may_continue(deadline) && self.scores.open.len() > 0 {
            let (open, mut best, mut position) = (self.scores.open.len(), None, 0);
            let first = self.worker.random.below(open);
            for sample in 0..SAMPLES.min(open) {
                position = if open <= SAMPLES {
                    (first + sample) % open
                } else {
                    self.worker.random.below(open)
                };
                self.consider(position, &mut best);
            }
            if best.is_none_or(|it| it.price <= 0) {
                self.scores.stress(position, STRESS);
                stresses += 1;
            }
            match best {
                Some(best) if best.price < -self.most_loss => {}
                Some(best) if self.worker.random.below(moves_per_leap) > 0 => {
                    self.set(best.row, best.id)
                }
                _ => self.leap_at_random(position),
            }
            self.note();
            if stresses > STRESSES_PER_RELAXATION
                && self.worker.steps - relaxed_at > STEPS_PER_RELAXED_TUPLE * tuples as u64
            {
                self.scores.relax();
                (stresses, relaxed_at) = (0, self.worker.steps);
            }
        }
    }

    fn leap_at_random(&mut self, position: usize) {
        let (count, random) = (self.planned.len(), &mut self.worker.random);
        let rows: Vec<_> = (0..ROWS_PER_LEAP.min(count))
            .map(|_| random.below(count))
            .collect();
        self.leap(position, &rows, 0, self.most_loss);
    }
}
