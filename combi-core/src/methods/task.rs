//! How far a published method is to go, and the limit that keeps it from running for hours.

use crate::logic::Solver;
use crate::worker::Worker;
use crate::{Error, Limits};

/// Steps for each unit of [`Limits::work`]: about ten seconds in a macro.
const STEPS_PER_WORK: u64 = 20;

/// A solver gives up after so many dead ends in its whole life, and these methods ask it millions
/// of easy questions. So it is replaced at this age, and the task's limit bounds the total.
const STEPS_PER_SOLVER: u64 = 5_000_000;

/// The budget of one run of a method, and the steps that it has spent.
pub(crate) struct Task {
    /// The rows that are wanted, or `None` for a complete plan.
    pub(super) budget: Option<usize>,
    /// The steps that the effort grants to a search.
    pub(super) search_steps: u64,
    spent: u64,
    limit: u64,
    solver_age: u64,
}

impl Task {
    /// What a stored row is charged. It is far above the time taken, so that it bounds memory.
    pub(super) const STEPS_PER_ROW: u64 = 20_000;

    pub(crate) fn new(budget: Option<usize>, search_steps: u64, limits: Limits) -> Self {
        Self {
            budget,
            search_steps,
            spent: 0,
            solver_age: 0,
            limit: limits.work.saturating_mul(STEPS_PER_WORK),
        }
    }

    /// The same task, to be given up after `steps`.
    pub(crate) fn within(mut self, steps: u64) -> Self {
        self.limit = self.limit.min(steps);
        self
    }

    /// The same task with a lower limit, so that `tasks` of them take at most four times the
    /// limit of one.
    pub(crate) fn divided_by(mut self, tasks: u64) -> Self {
        self.limit /= tasks.div_ceil(4);
        self
    }

    pub(super) fn wants_more_than(&self, rows: usize) -> bool {
        self.budget.is_none_or(|budget| rows < budget)
    }

    /// Fails if `times` times `steps` more steps would pass the limit. It spends nothing.
    pub(super) fn foresee(&self, times: usize, steps: u64) -> Result<(), Error> {
        let ahead = steps.saturating_mul(times as u64);
        let (steps, limit) = (self.spent.saturating_add(ahead), self.limit);
        if steps > limit {
            return Err(Error::MethodTooSlow { steps, limit });
        }
        Ok(())
    }

    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Error> {
        self.foresee(1, steps)?;
        self.spent += steps;
        Ok(())
    }

    /// Spends `steps`, and those that the worker and its solver have counted since the last time.
    pub(super) fn settle(&mut self, worker: &mut Worker<'_>, steps: u64) -> Result<(), Error> {
        let solving = worker.solver.take_steps();
        self.solver_age += solving;
        if self.solver_age > STEPS_PER_SOLVER {
            worker.solver = Solver::new(worker.goal.rules, worker.random.bits());
            self.solver_age = 0;
        }
        self.spend(steps + solving + std::mem::take(&mut worker.steps))
    }
}
