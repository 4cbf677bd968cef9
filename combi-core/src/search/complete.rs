//! Covers everything in as few rows as it can.
//!
//! It starts from any complete plan, drops a row, and searches until the other rows cover what that
//! one held. Then it drops another. On the way it tries constructions that have fewer rows, and
//! tries to prove that no fewer rows can do, which ends the search early.
//!
//! Each effort goes on from where the one below it ended, so more effort never gives more rows.

use super::kind::SearchKind;
use super::lanes::{LANES, race};
use super::{cells, construct, pairs};
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::search::construct::Start;
use crate::worker::Worker;
use crate::{Effort, Error, Model, Row, Space};

/// A share of a stage's steps: `OneIn(4)` is a quarter.
#[derive(Clone, Copy)]
struct OneIn(u64);

impl OneIn {
    fn of(self, steps: u64) -> u64 {
        steps / self.0
    }
}

// A quick or normal stage of the cell search shrinks, tries the constructions, and shrinks again.
// Shrinking comes first so that only constructions that would beat it are tried.
const BEFORE_CONSTRUCTIONS: OneIn = OneIn(4);
const FOR_CONSTRUCTIONS: OneIn = OneIn(4);
const AFTER_CONSTRUCTIONS: OneIn = OneIn(2);

/// The share of each search, when both the pair search and the cell search work on a model.
const FOR_EACH_SEARCH: OneIn = OneIn(2);

// The share for proving a lower bound on the rows, after each kind of search. The proof succeeds
// most often under tight constraints, where the pair search is used, so it gets most there.
const PROOF_AFTER_CELLS: OneIn = OneIn(16);
const PROOF_AFTER_BOTH: OneIn = OneIn(8);
const PROOF_AFTER_PAIRS: OneIn = OneIn(4);

/// After the pair search, the proof also gets this many steps times the square of the number of
/// rows, since it compares a pair from each row with a pair from every other row.
const PROOF_STEPS_PER_TWO_ROWS: u64 = 12;

// The thorough stage shrinks, searches for constructions and completes them, shrinks again, and
// ends with two *races*, in which several independent searches compete. The pair search needs no
// constructions, and has one race.
const THOROUGH_SHRINK: OneIn = OneIn(8);
const THOROUGH_TABU: OneIn = OneIn(4);
const THOROUGH_PROOF: OneIn = OneIn(64);
const THOROUGH_FIND_CONSTRUCTIONS: OneIn = OneIn(5);
const THOROUGH_COMPLETE_CONSTRUCTIONS: OneIn = OneIn(16);
const THOROUGH_RACE: OneIn = OneIn(4);
const THOROUGH_PAIRS_PROOF: OneIn = OneIn(8);
const THOROUGH_PAIRS_RACE: OneIn = OneIn(2);

// The most that the thorough pair search spends, however large the model.
const MOST_STEPS_TO_SHRINK_PAIRS: u64 = 20_000_000_000;
const MOST_STEPS_TO_PROVE_PAIRS: u64 = 500_000_000;
const MOST_PAIRS_TO_RACE: usize = 5_000_000;

/// A search that makes a complete plan smaller. Its last two arguments are the number of rows at
/// which to stop, and the most steps to spend.
type Shrink = fn(&mut Worker<'_>, Vec<PlannedRow>, usize, u64) -> Vec<PlannedRow>;

/// A search for a small complete plan. Its worker's goal should have no priorities.
pub(crate) struct Shrinker<'a> {
    worker: Worker<'a>,
    /// The pins and kept rows, which every plan starts with.
    fixed: Vec<PlannedRow>,
    /// The smallest complete plan so far.
    pub(crate) best: Vec<PlannedRow>,
    /// The search ends as soon as its plan has at most this many rows.
    budget: Option<usize>,
    /// It is proven that no fewer rows are complete.
    pub(crate) fewest_rows: usize,
}

impl<'a> Shrinker<'a> {
    /// Makes the quick plan, which may stop once it fits `budget`.
    pub(crate) fn new(
        worker: Worker<'a>,
        fixed: &[PlannedRow],
        budget: Option<usize>,
        most_rows: usize,
    ) -> Result<Self, Error> {
        let mut this = Self {
            fewest_rows: worker.goal.fewest_rows(),
            worker,
            fixed: fixed.to_vec(),
            best: fixed.to_vec(),
            budget,
        };
        this.start(most_rows)?;
        this.stage(Effort::Quick)?;
        Ok(this)
    }

    /// Goes on from the quick plan, through the stages up to that of `effort`.
    pub(crate) fn continue_to(&mut self, effort: Effort) -> Result<(), Error> {
        if effort != Effort::Quick {
            self.stage(Effort::Normal)?;
        }
        if effort == Effort::Thorough {
            self.be_thorough()?;
        }
        Ok(())
    }

    /// The number of rows at which the search ends: the lower bound, or the budget.
    fn enough(&self) -> usize {
        self.fewest_rows.max(self.budget.unwrap_or(0))
    }

    fn is_done(&self) -> bool {
        self.best.len() <= self.enough() || self.worker.monitor.cancelled()
    }

    fn start(&mut self, most_rows: usize) -> Result<(), Error> {
        // The search often removes many rows from a first plan, so the first plan may have up to
        // twice `most_rows`.
        let (worker, room) = (&mut self.worker, most_rows.saturating_mul(2));
        let start = match SearchKind::of(worker.goal) {
            SearchKind::Cells => cells::start(worker, &self.fixed, room),
            SearchKind::Pairs | SearchKind::Both => pairs::complete(worker, &self.fixed, room),
        };
        self.best = start.map_err(|error| match error {
            Error::TooManyRows { .. } => Error::TooManyRows {
                rows: most_rows as u128 + 1,
                exact: false,
                limit: most_rows,
            },
            other => other,
        })?;
        Ok(())
    }

    /// Spends the steps of the quick or the normal effort.
    fn stage(&mut self, effort: Effort) -> Result<(), Error> {
        let goal = self.worker.goal;
        let steps = effort.shrinking_steps(goal, self.best.len());
        match SearchKind::of(goal) {
            SearchKind::Cells => {
                self.shrink(cells::shrunk, BEFORE_CONSTRUCTIONS.of(steps));
                if !self.is_done() {
                    let starts = construct::direct(
                        &mut self.worker,
                        &self.fixed,
                        self.best.len() - 1,
                        None,
                    )?;
                    self.try_starts(starts, FOR_CONSTRUCTIONS.of(steps))?;
                }
                self.shrink(cells::shrunk, AFTER_CONSTRUCTIONS.of(steps));
                self.prove(PROOF_AFTER_CELLS.of(effort.steps(goal)));
            }
            SearchKind::Pairs => {
                self.shrink(pairs::shrunk, steps);
                let for_rows = PROOF_STEPS_PER_TWO_ROWS * (self.best.len() as u64).pow(2);
                self.prove(PROOF_AFTER_PAIRS.of(effort.steps(goal)) + for_rows);
            }
            SearchKind::Both => {
                self.shrink(pairs::shrunk, FOR_EACH_SEARCH.of(steps));
                self.prove(PROOF_AFTER_BOTH.of(steps));
                self.shrink(cells::shrunk, FOR_EACH_SEARCH.of(steps));
            }
        }
        Ok(())
    }

    /// Tries to raise the lower bound. Only constrained pairwise models have such a proof.
    fn prove(&mut self, steps: u64) {
        let goal = self.worker.goal;
        // Under a budget that is far too small, a bound would decide nothing.
        if self
            .budget
            .is_none_or(|budget| self.best.len() <= 2 * budget)
            && self.best.len() > self.fewest_rows
            && pairs::applies(goal)
            && !self.worker.monitor.cancelled()
        {
            // A separate worker, so that proving the bound uses none of the search's random numbers
            // or steps.
            let mut prover = Worker::new(goal, self.best.len() as u64, self.worker.monitor);
            let proven = pairs::fewest_rows(&mut prover, &self.best, steps);
            self.fewest_rows = self.fewest_rows.max(proven);
        }
    }

    /// Takes the first of `starts` that the search can complete in fewer rows than the best.
    fn try_starts(&mut self, starts: Vec<Start>, steps: u64) -> Result<(), Error> {
        let sizes = self.worker.goal.fewest_rows()..self.best.len();
        let mut attempts = starts.clone();
        attempts.retain(|start| sizes.contains(&start.planned.len()));
        // A construction for only some of the factors may need more rows for the others. So also
        // try the largest one with random rows added, up to one fewer than the best plan has.
        if let Some(mut start) = starts
            .into_iter()
            .last()
            .filter(|it| it.planned.len() + 1 < sizes.end)
        {
            self.worker.pad(&mut start.planned, sizes.end - 1)?;
            attempts.push(start);
        }
        let steps = steps / attempts.len().max(1) as u64;
        if let Some(complete) = attempts
            .into_iter()
            .find_map(|it| cells::completed(&mut self.worker, it, steps))
        {
            self.best = complete;
        }
        Ok(())
    }

    fn shrink(&mut self, shrunk: Shrink, steps: u64) {
        if !self.is_done() {
            let (enough, best) = (self.enough(), std::mem::take(&mut self.best));
            self.best = shrunk(&mut self.worker, best, enough, steps);
        }
    }

    fn be_thorough(&mut self) -> Result<(), Error> {
        let goal = self.worker.goal;
        let (engine, steps) = (SearchKind::of(goal), Effort::Thorough.steps(goal));
        if engine == SearchKind::Pairs {
            // Each row of a large plan needs one long search, more than it needs several short ones.
            self.shrink(pairs::shrunk, steps.min(MOST_STEPS_TO_SHRINK_PAIRS));
            self.prove(
                THOROUGH_PAIRS_PROOF
                    .of(steps)
                    .min(MOST_STEPS_TO_PROVE_PAIRS),
            );
            if goal.tuples() <= MOST_PAIRS_TO_RACE {
                self.race(pairs::shrunk, THOROUGH_PAIRS_RACE.of(steps));
            }
            return Ok(());
        }
        let first = if engine == SearchKind::Both {
            pairs::shrunk
        } else {
            cells::shrunk
        };
        self.shrink(first, THOROUGH_SHRINK.of(steps));
        if goal.is_above_pairs() {
            // Weighting does better on most models. But with a few factors of equal size, a long
            // tabu search tends to find regular patterns of rows, which cover more.
            self.shrink(cells::shrunk_by_tabu, THOROUGH_TABU.of(steps));
        }
        self.prove(THOROUGH_PROOF.of(steps));
        // A construction has room for pins, but not for kept rows.
        if !self.is_done() && self.fixed.iter().all(|entry| entry.is_pinned) {
            let most_rows = self.best.len() - 1;
            let to_find = THOROUGH_FIND_CONSTRUCTIONS.of(steps);
            let starts =
                construct::searched(&mut self.worker, &self.fixed, most_rows, to_find, subplan)?;
            self.try_starts(starts, THOROUGH_COMPLETE_CONSTRUCTIONS.of(steps))?;
        }
        self.shrink(cells::shrunk, THOROUGH_SHRINK.of(steps));
        self.race(first, THOROUGH_RACE.of(steps));
        self.race(cells::shrunk, THOROUGH_RACE.of(steps));
        Ok(())
    }

    /// Shrinks the best plan in every lane, each with its share of `steps`, and keeps the smallest.
    fn race(&mut self, shrunk: Shrink, steps: u64) {
        if !self.is_done() {
            let (best, enough) = (&self.best, self.enough());
            self.best = race(&mut self.worker, |worker| {
                let planned = shrunk(worker, best.clone(), enough, steps / LANES as u64);
                (planned.len(), planned)
            });
        }
    }
}

/// A small complete plan for factors of these `levels`, without constraints. Some constructions
/// build on such plans.
fn subplan(
    worker: &mut Worker<'_>,
    levels: &[usize],
    strength: usize,
    steps: u64,
) -> Result<Vec<Row>, Error> {
    let limits = worker.goal.space.limits;
    let space = Space::new(Model::new(levels.to_vec()).with_strength(strength), limits)?;
    let goal = Goal::new(&space)?;
    let mut shrinker = Shrinker::new(worker.aimed_at(&goal), &[], None, usize::MAX)?;
    shrinker.shrink(cells::shrunk, steps);
    Ok(crate::planned_row::rows_of(&shrinker.best))
}
