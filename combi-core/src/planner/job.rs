//! The rows for one goal, by whichever method the options ask for.

use super::complete::Shrinker;
use super::engine::SearchKind;
use super::partial_plan::PartialPlan;
use super::polish::polish;
use super::{avoid, budgeted, candidates, distinct, keep, pins};
use crate::explicit::Shortlist;
use crate::goal::Goal;
use crate::logic::ValidRows;
use crate::planned_row::{PlannedRow, push_chosen};
use crate::worker::Worker;
use crate::{Algorithm, Budget, Effort, Error, Monitor, Options, Row};

/// The largest complete plan that is made beside a budgeted one.
const MOST_ROWS_ASIDE: usize = 10_000;

/// What to plan, and how hard to try.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) goal: &'a Goal<'a>,
    pub(super) options: &'a Options,
    pub(super) monitor: &'a dyn Monitor,
    /// For a later round of a cycle, the divisor of its allowance of steps.
    pub(super) one_of: Option<u64>,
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

    fn search(self, worker: &mut Worker<'_>, fixed: &[PlannedRow]) -> Result<PartialPlan, Error> {
        let Self { goal, options, .. } = self;
        let flat = goal.flattened();
        // This worker's seed does not depend on the budget, so neither does the size it reaches.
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
                // Under a budget a complete plan is an extra, and not worth much solving.
                if SearchKind::of(goal) == SearchKind::Cells {
                    aside.solver.patience /= 20;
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

    /// Plans under a budget. If the `shrinker`'s complete plan fits, that is the answer. If not, its
    /// size is the budget to advise: with that many rows or more, the same plan is made and fits.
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
        // The budgeted plan is nearly complete, so shrink the complete plan further: it may fit the
        // budget.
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

    /// Whether the rows miss so little that a longer search might make as many complete.
    fn is_near_miss(self, planned: &[PlannedRow], complete: usize) -> bool {
        let goal = self.goal;
        let (is_in_reach, most_missing) = match SearchKind::of(goal) != SearchKind::Cells {
            true => (true, 4 + goal.tuples() as i64 / 10_000),
            false => (complete <= planned.len() + planned.len() / 4 + 1, 4),
        };
        is_in_reach && (1..=most_missing * goal.unit).contains(&goal.shortfall(planned))
    }

    fn search_at(
        self,
        worker: &mut Worker<'_>,
        fixed: &[PlannedRow],
        complete: Option<&[PlannedRow]>,
        budget: usize,
    ) -> Result<Vec<PlannedRow>, Error> {
        let Self { goal, options, .. } = self;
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
        } else if options.effort == Effort::Thorough && self.one_of.is_none() {
            planned = budgeted::race_on(worker, planned);
        }
        Ok(planned)
    }

    pub(super) fn steps(self, whole: u64) -> u64 {
        whole / self.one_of.unwrap_or(1)
    }

    pub(super) fn check_complete_is_possible(self) -> Result<(), Error> {
        let space = self.goal.space;
        space
            .limits
            .check_rows(space.model(), self.goal.fewest_rows() as u128, false)
    }

    /// Whether a quick complete plan costs little enough to make beside a budgeted one.
    pub(super) fn can_afford_complete(self) -> bool {
        const MOST_TUPLES: usize = 300_000;

        let (tuples, rows) = (self.goal.tuples(), self.goal.fewest_rows());
        self.one_of.is_none()
            && rows <= MOST_ROWS_ASIDE
            && (tuples <= MOST_TUPLES
                || self.options.algorithm == Algorithm::Auto
                    && SearchKind::of(self.goal) == SearchKind::Pairs)
    }
}

/// Kept rows in their old order, then pins, then the rest by what each adds.
fn in_order(goal: &Goal<'_>, planned: Vec<PlannedRow>) -> Vec<PlannedRow> {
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
