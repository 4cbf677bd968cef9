//! Plans the rows for one goal, by whichever method the options ask for.
//!
//! The kept rows and the pins are placed first, and are called the *fixed* rows. The default
//! planner then searches for the others, and improves the result in three ways that lose no
//! coverage: it replaces avoided rows, puts spare cells to use, and replaces repeated rows.

use super::partial_plan::PartialPlan;
use super::polish::polish;
use super::{avoid, candidates, distinct, keep, pins};
use crate::goal::Goal;
use crate::logic::ValidRows;
use crate::planned_row::{PlannedRow, push_chosen};
use crate::search::{SearchKind, Shrinker, budgeted};
use crate::shortlist::Shortlist;
use crate::worker::Worker;
use crate::{Algorithm, Budget, Effort, Error, Monitor, Options, Row};

/// Beside a budgeted plan, a quick complete one is made, to tell the user what budget would cover
/// everything. It is given up if it needs more rows than this.
const MOST_ROWS_ASIDE: usize = 10_000;

/// That quick complete plan is not tried if the model has more tuples than this, unless the fast
/// pair search would make it.
const MOST_TUPLES_ASIDE: usize = 300_000;

/// When the cell search makes that plan, the solver's limit on dead ends is divided by this.
const PATIENCE_DIVISOR_ASIDE: u64 = 20;

/// A plan that misses at most this many tuples is nearly complete.
const NEAR_MISS: i64 = 4;

/// The pair search can close a wider gap, so it may miss one more pair for every this many pairs in
/// the model.
const PAIRS_PER_FURTHER_MISS: i64 = 10_000;

/// Above strength 2, the cell search may likewise miss one more tuple for every this many rows.
const ROWS_PER_FURTHER_MISS: i64 = 4;

/// What to plan, and how hard to try.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) goal: &'a Goal<'a>,
    pub(super) options: &'a Options,
    pub(super) monitor: &'a dyn Monitor,
    /// Set for every round of a cycle but the first. All of a cycle's rounds are planned to find
    /// one of them, so each gets only its usual number of steps divided by this.
    pub(super) step_divisor: Option<u64>,
}

impl Job<'_> {
    pub(super) fn plan(self) -> Result<PartialPlan, Error> {
        let Self { goal, options, .. } = self;
        if let Some(rows) = &options.candidates {
            return Ok(candidates::choose(goal, options, rows));
        }
        let mut worker = Worker::new(goal, options.seed, self.monitor);
        let mut fixed = keep::place(&mut worker, &options.kept)?;
        pins::place(&mut worker, &options.pins, &mut fixed)?;
        distinct::separate(goal, &mut fixed)?;

        let mut partial = if let Some(every_row) = self.every_row_if_wanted()? {
            let planned = distinct::with_all(fixed, every_row);
            PartialPlan::of(planned)
        } else if options.algorithm == Algorithm::Auto {
            self.search(&mut worker, &fixed)?
        } else {
            return self.follow_publication(&fixed);
        };
        partial.planned = in_order(goal, partial.planned);
        Ok(partial)
    }

    /// All valid rows, if the budget asks for them or has room for them.
    fn every_row_if_wanted(self) -> Result<Option<Vec<Row>>, Error> {
        let space = self.goal.space;
        let most = match self.options.budget {
            Budget::Rows(rows) if self.options.algorithm == Algorithm::Auto => rows,
            Budget::Rows(_) | Budget::Complete => return Ok(None),
            Budget::All => usize::MAX,
        };
        let rows = ValidRows::new(
            self.goal.rules,
            &[],
            most.min(space.limits.most_rows(space.model()))
                .saturating_add(1),
        )?;
        if rows.count() > most as u128 && self.options.budget != Budget::All {
            return Ok(None);
        }
        space
            .limits
            .check_rows(space.model(), rows.count(), rows.exact)?;
        Ok(Some(rows.iter().collect()))
    }

    /// The default planner.
    fn search(self, worker: &mut Worker<'_>, fixed: &[PlannedRow]) -> Result<PartialPlan, Error> {
        let Self { goal, options, .. } = self;
        let flat = goal.flattened();
        // The search for a complete plan has a worker of its own. Its random numbers then do not
        // depend on the budget, so it goes through the same plans under every budget.
        let mut aside = Worker::new(flat.as_ref().unwrap_or(goal), !options.seed, self.monitor);
        let mut partial = match options.budget.rows() {
            None => {
                self.check_complete_is_possible()?;
                let most_rows = goal.space.limits.most_rows(goal.space.model());
                let mut shrinker = Shrinker::new(aside, fixed, None, most_rows)?;
                shrinker.continue_to(options.effort)?;
                PartialPlan {
                    fewest_rows: shrinker.fewest_rows,
                    ..PartialPlan::of(shrinker.best)
                }
            }
            Some(budget) => {
                if SearchKind::of(goal) == SearchKind::Cells {
                    aside.solver.patience /= PATIENCE_DIVISOR_ASIDE;
                }
                let shrinker = self
                    .can_afford_complete()
                    .then(|| Shrinker::new(aside, fixed, Some(budget), MOST_ROWS_ASIDE).ok());
                self.spend(worker, fixed, budget, shrinker.flatten())?
            }
        };

        let steps = self.steps(options.effort.steps(goal));
        avoid::reduce(worker, &mut partial.planned, steps / 2)?;
        polish(
            worker,
            &mut partial.planned,
            self.steps(options.effort.polish_steps(goal)),
        );
        match options.budget {
            Budget::Rows(budget) => distinct::fill(worker, &mut partial.planned, budget)?,
            Budget::Complete | Budget::All => distinct::drop_repeats(&mut partial.planned),
        }
        Ok(partial)
    }

    /// Plans exactly `budget` rows. The `shrinker` has a quick complete plan, if one was
    /// affordable.
    ///
    /// If that plan fits the budget, it is the answer. If not, its size is the budget to advise.
    /// The advice is sure to work: given that many rows or more, the planner makes the same
    /// complete plan again, and then it fits.
    fn spend(
        self,
        worker: &mut Worker<'_>,
        fixed: &[PlannedRow],
        budget: usize,
        mut shrinker: Option<Shrinker<'_>>,
    ) -> Result<PartialPlan, Error> {
        let options = self.options;
        let fitting = |shrinker: &Option<Shrinker<'_>>| {
            let complete = shrinker.as_ref().filter(|it| it.best.len() <= budget);
            complete.map(|it| it.best.clone())
        };
        let mut planned = match fitting(&shrinker) {
            Some(complete) => complete,
            None => self.search_at(
                worker,
                fixed,
                shrinker.as_ref().map(|it| &it.best[..]),
                budget,
            )?,
        };
        let complete_budget = shrinker.as_ref().map(|it| it.best.len());
        // If the budgeted plan is nearly complete, a complete plan of that size may well exist. So
        // shrink the complete plan further, in case it comes to fit.
        if let Some(shrinker) = &mut shrinker
            && shrinker.best.len() > budget
            && shrinker.fewest_rows <= budget
            && self.is_near_miss(&planned, shrinker.best.len())
        {
            // If the solver gives up, the best so far stands.
            let _ = shrinker.continue_to(options.effort);
        }
        if let Some(complete) = fitting(&shrinker) {
            planned = complete;
        }
        worker.pad(&mut planned, budget)?;
        Ok(PartialPlan {
            planned,
            complete_budget,
            fewest_rows: shrinker.map_or(0, |it| it.fewest_rows),
        })
    }

    /// Whether `planned` miss so little that a longer search might find a complete plan of their
    /// size. The smallest one so far has `complete` rows.
    fn is_near_miss(self, planned: &[PlannedRow], complete: usize) -> bool {
        let goal = self.goal;
        let mut most_missing = NEAR_MISS;
        if SearchKind::of(goal) != SearchKind::Cells {
            most_missing += goal.tuples() as i64 / PAIRS_PER_FURTHER_MISS;
        } else if complete > planned.len() + planned.len() / 4 + 1 {
            // The cell search seldom takes more than a fifth off a quick plan.
            return false;
        } else if goal.is_above_pairs() {
            most_missing += planned.len() as i64 / ROWS_PER_FURTHER_MISS;
        }
        (1..=most_missing * goal.unit).contains(&goal.shortfall(planned))
    }

    /// Searches for the best `budget` rows, where no complete plan is known to fit.
    fn search_at(
        self,
        worker: &mut Worker<'_>,
        fixed: &[PlannedRow],
        complete: Option<&[PlannedRow]>,
        budget: usize,
    ) -> Result<Vec<PlannedRow>, Error> {
        let Self { goal, options, .. } = self;
        // A thorough search goes on from the result of a normal one, so it is never worse.
        let first_effort = if options.effort == Effort::Quick {
            Effort::Quick
        } else {
            Effort::Normal
        };
        let steps = self.steps(first_effort.steps(goal));
        let mut planned = budgeted::plan(
            worker,
            &keep::trimmed(goal, fixed, budget),
            complete,
            budget,
            steps,
        )?;
        if !options.kept.is_empty() {
            keep::repair(worker, &options.kept, &mut planned, steps);
        } else if options.effort == Effort::Thorough && self.step_divisor.is_none() {
            planned = budgeted::race_on(worker, planned);
        }
        Ok(planned)
    }

    /// This job's part of an allowance of steps.
    pub(super) fn steps(self, whole: u64) -> u64 {
        whole / self.step_divisor.unwrap_or(1)
    }

    /// Refuses at once if even the lower bound on a complete plan is past the limits.
    pub(super) fn check_complete_is_possible(self) -> Result<(), Error> {
        let space = self.goal.space;
        space
            .limits
            .check_rows(space.model(), self.goal.fewest_rows() as u128, false)
    }

    /// Whether a quick complete plan costs little enough to make beside a budgeted one.
    pub(super) fn can_afford_complete(self) -> bool {
        let is_pair_search = || {
            self.options.algorithm == Algorithm::Auto
                && SearchKind::of(self.goal) == SearchKind::Pairs
        };
        self.step_divisor.is_none()
            && self.goal.fewest_rows() <= MOST_ROWS_ASIDE
            && (self.goal.tuples() <= MOST_TUPLES_ASIDE || is_pair_search())
    }
}

/// Orders a plan: the kept rows as they were, then the pins, and then always the row that adds
/// most. A run that is cut short has then covered as much as it could.
pub(super) fn in_order(goal: &Goal<'_>, planned: Vec<PlannedRow>) -> Vec<PlannedRow> {
    let (mut ordered, mut rows) = (Vec::new(), Vec::new());
    for entry in planned {
        if entry.is_optional() {
            rows.push(entry.row)
        } else {
            ordered.push(entry)
        }
    }
    crate::planned_row::sort_by_origin(&mut ordered);
    let sample = goal.sample(rows.len());
    let mut shortlist = Shortlist::after(sample.as_ref().unwrap_or(goal), &rows, &ordered);
    let ranked = shortlist.take_best(usize::MAX, 0);
    push_chosen(&mut ordered, &rows, &ranked);
    ordered
}
