//! The rows of a published method, and the budget at which it would be complete.

use super::job::Job;
use super::partial_plan::PartialPlan;
use super::{distinct, keep};
use crate::methods::{self, Task};
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Algorithm, Error};

/// The most steps to spend on a plan that is made only to tell the user what budget would be
/// complete.
const STEPS_FOR_ADVICE: u64 = 50_000_000;

impl Job<'_> {
    /// Plans by the options' published method, with none of the default planner's improvements.
    pub(super) fn follow_publication(self, fixed: &[PlannedRow]) -> Result<PartialPlan, Error> {
        let Some(budget) = self.options.budget.rows() else {
            self.check_complete_is_possible()?;
            return Ok(PartialPlan::of(self.run_method(fixed, None, u64::MAX)?));
        };
        let start = keep::trimmed(self.goal, fixed, budget);
        let mut planned = self.run_method(&start, Some(budget), u64::MAX)?;
        // Some methods always build a complete plan, whose size is then the budget to advise. For
        // the others that takes a second run.
        let complete_budget = if self.monitor.cancelled() {
            None
        } else if planned.len() > budget && start.len() == fixed.len() {
            Some(planned.len())
        } else if self.can_afford_complete()
            && !self.goal.is_met_by(&planned[..budget.min(planned.len())])
        {
            self.complete_budget(fixed)
        } else {
            None
        };
        planned.truncate(budget);
        Ok(PartialPlan {
            complete_budget,
            ..PartialPlan::of(planned)
        })
    }

    fn complete_budget(self, fixed: &[PlannedRow]) -> Option<usize> {
        let size = self.run_method(fixed, None, STEPS_FOR_ADVICE).ok()?.len();
        // Under a budget, most methods give the first rows of their complete plan, so its size is
        // sure to be enough. The two that draw on a pool may give other rows, so check those.
        if matches!(
            self.options.algorithm,
            Algorithm::GreedyBca | Algorithm::Random
        ) {
            let planned = self.run_method(fixed, Some(size), STEPS_FOR_ADVICE).ok()?;
            return self.goal.is_met_by(&planned).then_some(size);
        }
        (!self.monitor.cancelled()).then_some(size)
    }

    fn run_method(
        self,
        fixed: &[PlannedRow],
        budget: Option<usize>,
        most_steps: u64,
    ) -> Result<Vec<PlannedRow>, Error> {
        let Self { goal, options, .. } = self;
        let search_steps = self.steps(options.effort.steps(goal));
        let mut task = Task::new(budget, search_steps, goal.space.limits)
            .divided_by(self.step_divisor.unwrap_or(1))
            .within(most_steps);
        let mut worker = Worker::new(goal, options.seed, self.monitor);
        let mut planned = fixed.to_vec();
        methods::extend(options, &mut worker, &mut task, &mut planned)?;
        distinct::drop_repeats(&mut planned);
        Ok(planned)
    }
}
