//! Makes a later round run as many values as the first round does.
//!
//! A later round is planned for the tuples that earlier ones missed, and those may leave out a
//! value altogether. But a run of that round alone should still try every value.

use super::job::in_order;
use super::{distinct, pins};
use crate::goal::Goal;
use crate::planned_row::{PlannedRow, rows_of};
use crate::search::cells::CellSearch;
use crate::worker::Worker;
use crate::{Algorithm, Error, Monitor, Options};

/// However small a round's share of the effort, each value gets this many steps.
const STEPS_PER_VALUE: u64 = 2000;

pub(super) struct EveryValue<'a> {
    /// The rows of the first round.
    pub(super) first: &'a [PlannedRow],
    pub(super) options: &'a Options,
    pub(super) monitor: &'a dyn Monitor,
}

impl EveryValue<'_> {
    /// Changes `planned`, a later round, to run as many values as the first round while still
    /// covering some of the tuples that are `left`. If that fails it returns `planned` unchanged,
    /// since the cycle has to cover everything in the end.
    ///
    /// `step_divisor` is the round's, as in a [`Job`](super::job::Job).
    pub(super) fn restore(
        &self,
        left: &[Goal<'_>],
        planned: Vec<PlannedRow>,
        step_divisor: u64,
    ) -> Result<Vec<PlannedRow>, Error> {
        let space = left[0].space;
        let unused = |planned: &[PlannedRow]| space.unused_values(&rows_of(planned)).len();
        let allowed = unused(self.first);
        // The user's candidates cannot be changed, and a published method's rows must stay as that
        // method made them.
        let may_change =
            self.options.algorithm == Algorithm::Auto && self.options.candidates.is_none();
        if !may_change || unused(&planned) <= allowed {
            return Ok(planned);
        }

        // First try changing this round's rows, which keeps most of its tuples. Failing that, start
        // from the first round's rows: they have the values already, and the search gives up none.
        for start in [&planned[..], self.first] {
            let Some(start) = self.with_only_pins_locked(&left[0], start)? else {
                continue;
            };
            let mut rows = Vec::new();
            for goal in left {
                rows.extend(self.improved(goal, &start, step_divisor)?);
            }
            let adds_a_tuple = |goal: &Goal<'_>| goal.shortfall(&rows) < goal.shortfall(&[]);
            if rows.len() == planned.len()
                && unused(&rows) <= allowed
                && left.iter().any(adds_a_tuple)
            {
                return Ok(rows);
            }
        }
        Ok(planned)
    }

    /// A copy of `planned` in which only the pins' cells are locked, or `None` if some pin has no
    /// row in it.
    fn with_only_pins_locked(
        &self,
        goal: &Goal<'_>,
        planned: &[PlannedRow],
    ) -> Result<Option<Vec<PlannedRow>>, Error> {
        let mut rows: Vec<_> = rows_of(planned).into_iter().map(PlannedRow::free).collect();
        let mut worker = Worker::new(goal, self.options.seed, self.monitor);
        pins::place(&mut worker, &self.options.pins, &mut rows)?;
        Ok((rows.len() == planned.len()).then_some(rows))
    }

    /// Those of `rows` that the goal's rules allow, changed to run more values and then to cover more.
    fn improved(
        &self,
        goal: &Goal<'_>,
        rows: &[PlannedRow],
        step_divisor: u64,
    ) -> Result<Vec<PlannedRow>, Error> {
        let mut rows = rows.to_vec();
        rows.retain(|entry| goal.rules.allows(&entry.row));
        let count = rows.len();
        if count == 0 {
            return Ok(rows);
        }
        let steps = (self.options.effort.steps(goal) / step_divisor)
            .max(STEPS_PER_VALUE * goal.space.ids.count() as u64);
        let values_first = goal.with_values_first();
        let mut worker = Worker::new(&values_first, self.options.seed, self.monitor);
        let mut rows = match CellSearch::new(&mut worker, rows) {
            Ok(mut search) => {
                search.shuns_avoided = true;
                let deadline = search.worker.deadline(steps);
                search.tabu(deadline);
                search.finish()
            }
            Err(rows) => rows,
        };
        distinct::fill(&mut worker, &mut rows, count)?;
        Ok(in_order(goal, rows))
    }
}
