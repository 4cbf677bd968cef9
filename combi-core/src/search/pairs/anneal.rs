//! Covers the most pairs in a fixed number of rows, by simulated annealing.
//!
//! A search that took only moves that gain would soon be stuck. Annealing also takes a move that
//! loses, if the loss is below a random tolerance. The tolerance is scaled by a *temperature* that
//! falls to zero, so the search roams at first and settles at the end.
//!
//! Running every value comes before any pair: no move is taken that leaves more values unused.

use super::search::PairSearch;
use super::start::{self, RowStyle};
use crate::Error;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;

/// How many rows are compared as places for an *open* pair, which is one that no row holds.
const NEARBY_ROWS: usize = 8;

/// Extends or trims `start` to `budget` rows, and improves them for `steps`.
pub(crate) fn budgeted(
    worker: &mut Worker<'_>,
    start: &[PlannedRow],
    budget: usize,
    steps: u64,
) -> Result<Vec<PlannedRow>, Error> {
    let (goal, reduced) = (worker.goal, worker.goal.space.reduced());
    let (mut planned, _) = start::greedy(worker, start, RowStyle::Filled, budget, u64::MAX)?;
    worker.pad(&mut planned, budget)?;
    let mut search = PairSearch::new(worker, planned, reduced.weights.clone());
    while search.planned.len() > budget && search.drop_row().is_some() {}

    let is_unused = |id: &usize| goal.every_value && search.tally.uses[*id] == 0;
    let unused = (0..reduced.weights.len()).filter(is_unused).collect();
    let mut annealer = Annealer { search, unused };
    let rows = annealer.run(steps);
    let mut planned = annealer.search.planned;
    for (entry, held) in planned.iter_mut().zip(&rows) {
        entry.row = reduced.row_of(held);
    }
    Ok(planned)
}

/// How many of the model's values no row holds, and the weight of the missing pairs. Less is
/// better, and the weight only breaks ties.
type Shortfall = (usize, i64);

/// How many more values a move runs, and the weight that it wins. The weight only breaks ties.
type Gain = (i64, i64);

struct Annealer<'w, 'a> {
    search: PairSearch<'w, 'a>,
    /// The values that no row holds, if the goal asks for every one.
    unused: Vec<usize>,
}

impl Annealer<'_, '_> {
    /// Anneals for `steps`, and gives the best rows that it saw on the way.
    fn run(&mut self, steps: u64) -> Vec<Box<[u64]>> {
        let (mut best, mut best_rows) = (self.shortfall(), self.search.tally.rows.clone());
        if (self.search.planned.iter()).all(|it| !it.locked.contains(&false)) {
            return best_rows;
        }
        // The temperature starts near the median loss of a move. Late in the search it is below the
        // weight of one pair, and it ends at zero.
        let (hot, cool) = (
            0.7 * self.median_loss(),
            0.5 * self.search.reduced.unit as f64,
        );
        let (deadline, floor) = (self.search.deadline(steps), self.floor());
        let mut changed_rows = Vec::new();
        while best > floor && self.search.tally.missing > 0 && self.search.may_continue(deadline) {
            let left = (deadline - self.search.worker.steps) as f64 / steps as f64;
            let temperature = (hot * left * left + cool) * left;
            let tolerance = temperature * self.search.worker.random.exponential();
            if !self.choose(tolerance as i64) {
                continue;
            }
            self.make();
            if !changed_rows.contains(&self.search.chosen.row) {
                changed_rows.push(self.search.chosen.row);
            }
            if self.shortfall() < best {
                best = self.shortfall();
                for row in changed_rows.drain(..) {
                    best_rows[row].copy_from_slice(&self.search.tally.rows[row]);
                }
            }
        }
        best_rows
    }

    /// A lower bound on the shortfall. The search ends if it gets there.
    fn floor(&self) -> Shortfall {
        let (goal, rows) = (self.search.worker.goal, self.search.planned.len());
        if goal.is_weighted || goal.is_partial() {
            return (0, 0);
        }
        // The count of unused values is about the model's own factors, so it holds only if the
        // reduced model has merged and dropped none of them.
        let is_whole = self.search.reduced.numbering.ids.factors() == goal.space.ids.factors();
        let levels = goal.space.possible_levels();
        let unused = levels.iter().map(|it| it.saturating_sub(rows)).sum();
        (
            if is_whole { unused } else { 0 },
            goal.least_shortfall(rows) / goal.unit,
        )
    }

    /// What a typical random change of one cell loses.
    fn median_loss(&mut self) -> f64 {
        let mut losses = Vec::new();
        for _ in 0..50 {
            if self.search.propose_flip() {
                losses.push(-self.search.price(i64::MAX).min(0));
            }
        }
        losses.sort_unstable();
        losses.get(losses.len() / 2).map_or(0.0, |&it| it as f64)
    }

    fn shortfall(&self) -> Shortfall {
        let merged = &self.search.reduced.merged;
        let unused = self.unused.iter().map(|&id| merged[id].len()).sum();
        (unused, self.search.tally.missing)
    }

    /// Chooses a move that runs more values, or as many and loses at most `tolerance`.
    ///
    /// Four times in ten, it tries changing a random cell. Otherwise it tries to cover an open pair
    /// or an unused value: one time in a random row, and five times in the best of the rows that
    /// need the fewest changes. It returns whether it found an acceptable move.
    fn choose(&mut self, tolerance: i64) -> bool {
        let (search, too_little) = (&mut self.search, (0, -tolerance - 1));
        let (kind, mut best) = (search.worker.random.below(10), too_little);
        if kind < 4 {
            if search.propose_flip() {
                consider(search, &mut best);
            }
            return best > too_little;
        }
        let random = &mut search.worker.random;
        let wanted = if self.unused.is_empty() || random.below(4) > 0 {
            search.tally.random_open(random)
        } else {
            // A single value is asked for as a pair of itself.
            [self.unused[random.below(self.unused.len())]; 2]
        };
        let any_row = random.below(search.planned.len());
        if kind > 4 {
            search.propose_nearby(wanted, NEARBY_ROWS, |search| consider(search, &mut best));
        } else if search.propose(any_row, &wanted) {
            consider(search, &mut best);
        }
        best > too_little
    }

    fn make(&mut self) {
        let search = &mut self.search;
        search.make();
        if search.worker.goal.every_value {
            self.unused
                .extend(search.chosen.changes.iter().map(|[old, _]| old));
            self.unused.retain(|&id| search.tally.uses[id] == 0);
        }
    }
}

/// If the search's proposal gains more than `best`, makes it the chosen move and updates `best`.
fn consider(search: &mut PairSearch<'_, '_>, best: &mut Gain) {
    let (uses, merged) = (&*search.tally.uses, &*search.reduced.merged);
    let (mut changes, mut values) = (search.mover.proposal.changes.as_slice(), 0);
    while let [[old, new], rest @ ..] = changes
        && search.worker.goal.every_value
    {
        values += if uses[*new] == 0 {
            merged[*new].len() as i64
        } else {
            0
        };
        values -= if uses[*old] == 1 {
            merged[*old].len() as i64
        } else {
            0
        };
        changes = rest;
    }
    if values >= best.0 {
        let price = search.price(if values > best.0 { i64::MAX } else { -best.1 });
        if values > best.0 || price > best.1 {
            *best = (values, price);
            search.choose();
        }
    }
}
