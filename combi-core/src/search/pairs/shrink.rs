//! Makes a complete pairwise plan smaller: drops a row, covers again what only it held, and
//! repeats.
//!
//! A move is made only if it wins as much weight as it loses. If an open pair has no such move, its
//! weight goes up, until covering it is worth what that uncovers. The pairs that are hard to place
//! thus end up heavy and stay covered, while the easy ones move around them.

use std::collections::VecDeque;

use super::search::PairSearch;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;

/// After each turn, this many random changes of a cell are tried, and made if they lose nothing.
/// That varies the cells that no pair depends on, which opens up new moves.
const FLIPS: usize = 2;

/// A complete plan with as few rows as `steps` can make of `complete`. It stops at `enough`.
pub(crate) fn shrunk(
    worker: &mut Worker<'_>,
    complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    let reduced = worker.goal.space.reduced();
    let values = reduced.weights.len();
    let search = PairSearch::new(worker, complete, vec![1; values].into());
    let mut planned = search.planned.clone();
    let mut descent = Descent {
        search,
        recent: VecDeque::new(),
        // With many rows, each gets fewer moves. So a move is protected for longer, and weights
        // grow faster.
        tenure: (planned.len() / 16).clamp(3, 8),
        stress_share: if planned.len() > 100 { 2 } else { 4 },
    };
    let mut best = descent.search.tally.rows.clone();
    let deadline = descent.search.deadline(steps);
    // Give up once removing a single row has taken this many steps.
    let patience = (steps / 6).max(100_000_000);
    while best.len() > enough.max(1)
        && let Some(dropped) = descent.search.drop_row()
        && descent.cover(deadline.min(descent.search.worker.steps + patience))
    {
        best.clone_from(&descent.search.tally.rows);
        planned.swap_remove(dropped);
    }
    for (entry, held) in planned.iter_mut().zip(&best) {
        entry.row = reduced.row_of(held);
    }
    planned
}

struct Descent<'w, 'a> {
    search: PairSearch<'w, 'a>,
    /// The pair that each of the last few turns covered, if any, and in which row. No move may undo
    /// these, or the search would go back and forth between two plans.
    recent: VecDeque<Option<(usize, [usize; 2])>>,
    /// For how many turns a move is protected.
    tenure: usize,
    /// Each time that no move can cover a pair, its extra weight grows by 1, plus the extra weight
    /// divided by this.
    stress_share: i64,
}

impl Descent<'_, '_> {
    /// Searches until every pair is covered again, and says whether that was before the deadline.
    fn cover(&mut self, deadline: u64) -> bool {
        self.recent.clear();
        while self.search.may_continue(deadline) {
            if self.search.tally.missing == 0 {
                return true;
            }
            let pair = self
                .search
                .tally
                .random_open(&mut self.search.worker.random);
            let is_covered = self.choose(pair);
            if is_covered {
                self.search.make();
            } else {
                self.search.tally.stress(pair, self.stress_share);
            }
            self.recent.truncate(self.tenure);
            (self.recent).push_front(is_covered.then_some((self.search.chosen.row, pair)));
            for _ in 0..FLIPS {
                if self.search.propose_flip() && self.search.price(0) >= 0 {
                    self.search.choose();
                    self.search.make();
                }
            }
        }
        false
    }

    /// Chooses the best move that covers `pair` and loses nothing, if there is one.
    fn choose(&mut self, pair: [usize; 2]) -> bool {
        let (rows, recent) = (self.search.planned.len(), &*self.recent.make_contiguous());
        let mut best = -1;
        self.search
            .propose_nearby(pair, (rows / 4).clamp(16, 64), |search| {
                let proposal = &search.mover.proposal;
                let undoes = |turn: &Option<(usize, [usize; 2])>| match turn {
                    Some((row, pair)) if *row == proposal.row => {
                        proposal.changes.iter().any(|[old, _]| pair.contains(old))
                    }
                    _ => false,
                };
                if !recent.iter().any(undoes) {
                    let price = search.price(-best - 1);
                    if price > best {
                        best = price;
                        search.choose();
                    }
                }
            });
        best >= 0
    }
}
