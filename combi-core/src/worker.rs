//! What one thread of planning carries: its goal, solver, random numbers and count of steps.

use crate::goal::Goal;
use crate::logic::Solver;
use crate::planned_row::PlannedRow;
use crate::random::Random;
use crate::{Error, Monitor, Progress, Row};

/// How often the monitor hears from a search.
const STEPS_PER_REPORT: u64 = 1 << 21;

pub(crate) struct Worker<'a> {
    pub(crate) goal: &'a Goal<'a>,
    pub(crate) solver: Solver<'a>,
    pub(crate) random: Random,
    pub(crate) monitor: &'a dyn Monitor,
    /// A step is about one turn of an innermost loop. Counting them, and not time, is what makes
    /// plans the same on every machine.
    pub(crate) steps: u64,
    /// The steps that this worker is expected to take, for the monitor.
    pub(crate) allowance: u64,
    next_report: u64,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(goal: &'a Goal<'a>, seed: u64, monitor: &'a dyn Monitor) -> Self {
        let mut random = Random::new(seed);
        let solver = Solver::new(goal.rules, random.bits());
        Self {
            goal,
            solver,
            random,
            monitor,
            steps: 0,
            allowance: 0,
            next_report: 0,
        }
    }

    /// A worker on another goal, seeded from this one.
    pub(crate) fn aimed_at<'b>(&mut self, goal: &'b Goal<'b>) -> Worker<'b>
    where
        'a: 'b,
    {
        Worker::new(goal, self.random.bits(), self.monitor)
    }

    /// The value that the step count will have after `steps` more. A search stops there.
    pub(crate) fn deadline(&mut self, steps: u64) -> u64 {
        self.allowance = self.allowance.max(self.steps + steps);
        self.steps + steps
    }

    /// Whether a search may go on: it is before its `deadline`, and has not been cancelled. Now and
    /// then this also tells the monitor the search's `rows` and `missing` tuples.
    pub(crate) fn may_continue(&mut self, deadline: u64, rows: usize, missing: usize) -> bool {
        if self.steps >= self.next_report {
            if self.monitor.cancelled() {
                return false;
            }
            let done = (self.steps as f64 / self.allowance.max(1) as f64).min(1.0);
            self.monitor.progress(Progress {
                done,
                rows,
                missing: missing as u64,
            });
            self.next_report = self.steps + STEPS_PER_REPORT;
        }
        self.steps < deadline
    }

    /// Adds random rows to `planned`, up to `size`.
    pub(crate) fn pad(&mut self, planned: &mut Vec<PlannedRow>, size: usize) -> Result<(), Error> {
        while planned.len() < size {
            planned.push(PlannedRow::free(self.solver.random_row()?));
        }
        Ok(())
    }

    /// Random valid rows, not always distinct.
    pub(crate) fn random_rows(&mut self, count: usize) -> Result<Vec<Row>, Error> {
        (0..count).map(|_| self.solver.random_row()).collect()
    }
}
