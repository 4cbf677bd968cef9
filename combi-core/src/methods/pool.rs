//! The two methods of Cohen, Pavan and Vinodchandran that draw on a pool of random rows.
//!
//! With one seed both see the same pool. GreedyBCA takes its best rows, and RAND its first.

use std::collections::BTreeSet;

use super::pack::pack;
use super::uncovered::Uncovered;
use super::{Task, theory};
use crate::limits::count_sets;
use crate::planned_row::{PlannedRow, rows_of};
use crate::shortlist::Shortlist;
use crate::worker::Worker;
use crate::{Error, Limits, Model, Row};

/// After this many useless draws one after another, the method stops drawing.
const PATIENCE: usize = 1000;

/// How many random rows `greedy_bca` and `random` draw. By default δ is 2^-30.
///
/// ```
/// use combi_core::{Model, Pool};
///
/// let model = Model::new([3; 4]);
/// assert_eq!(Pool::default().size(&model), 232);
/// assert_eq!(Pool::with_delta(0.01).unwrap().size(&model), 87);
/// assert_eq!(Pool::with_size(1000).unwrap().size(&model), 1000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    size: Option<usize>,
    delta: f64,
}

impl Default for Pool {
    fn default() -> Self {
        Self {
            size: None,
            delta: 1.0 / f64::from(1 << 30),
        }
    }
}

impl Pool {
    /// Exactly `size` draws, which must not be 0.
    pub fn with_size(size: usize) -> Option<Self> {
        (size > 0).then(|| Self {
            size: Some(size),
            ..Self::default()
        })
    }

    /// Enough draws to hold every tuple but for a chance of `delta`, which must be between 0 and 1.
    pub fn with_delta(delta: f64) -> Option<Self> {
        (0.0 < delta && delta < 1.0).then_some(Self { size: None, delta })
    }

    /// The number of draws for `model`: as stated, or by [`theory::pool_size`].
    pub fn size(self, model: &Model) -> usize {
        self.size
            .unwrap_or_else(|| theory::pool_size(model, self.delta))
    }

    /// GreedyBCA: Algorithm 1 on the pool.
    pub(super) fn take_best(
        self,
        worker: &mut Worker<'_>,
        task: &mut Task,
        planned: &mut Vec<PlannedRow>,
    ) -> Result<(), Error> {
        let space = worker.goal.space;
        let size = self.size(space.model());
        task.foresee(size, steps_per_draw(space.model()))?;
        // Whatever the limits, the pool has to fit in memory.
        let cost_of_storing = 2000 + 10 * space.ids.count() as u64;
        let memory = Task::new(None, 0, Limits::NONE).within(1 << 32);
        memory.foresee(size, cost_of_storing)?;

        let (mut pool, mut seen) = (Vec::new(), BTreeSet::from_iter(rows_of(planned)));
        for _ in 0..size {
            let row = draw(worker, task)?;
            if seen.insert(row.clone()) {
                pool.push(row);
            }
            if worker.monitor.cancelled() {
                break;
            }
        }
        let mut shortlist = Shortlist::after(worker.goal, &pool, planned);
        let least_gain = i64::from(task.budget.is_none());
        while task.wants_more_than(planned.len())
            && let [row] = shortlist.take_best(1, least_gain)[..]
        {
            planned.push(PlannedRow::free(pool[row].clone()));
            task.spend(pool.len() as u64)?;
            if worker.monitor.cancelled() {
                break;
            }
        }
        finish(worker, task, planned)
    }

    /// RAND: takes random rows in the order drawn, without repeats. If the pool has a stated size,
    /// it draws no more than that.
    ///
    /// It skips a row that holds no tuple that the goal wants. With no budget, it also skips one
    /// that adds nothing to the plan so far.
    pub(super) fn take_first(
        self,
        worker: &mut Worker<'_>,
        task: &mut Task,
        planned: &mut Vec<PlannedRow>,
    ) -> Result<(), Error> {
        let mut uncovered = Uncovered::new(worker.goal);
        let mut seen = BTreeSet::from_iter(rows_of(planned));
        for entry in planned.iter() {
            uncovered.cover(&entry.row);
        }
        let (mut draws_left, mut wasted) = (self.size.unwrap_or(usize::MAX), 0);
        while task.wants_more_than(planned.len()) && draws_left > 0 && wasted < PATIENCE {
            let row = draw(worker, task)?;
            (draws_left, wasted) = (draws_left - 1, wasted + 1);
            let is_of_use = match task.budget {
                Some(_) => uncovered.was_wanted(&row),
                None if uncovered.is_empty() => break,
                None => uncovered.cover(&row),
            };
            if is_of_use && seen.insert(row.clone()) {
                planned.push(PlannedRow::free(row));
                wasted = 0;
            }
            if worker.monitor.cancelled() {
                break;
            }
        }
        finish(worker, task, planned)
    }
}

fn draw(worker: &mut Worker<'_>, task: &mut Task) -> Result<Row, Error> {
    let row = worker.solver.random_row()?;
    task.settle(worker, steps_per_draw(worker.goal.space.model()))?;
    Ok(row)
}

fn steps_per_draw(model: &Model) -> u64 {
    500 + 3 * count_sets(model) as u64
}

/// With no budget, adds what chance never drew, such as tuples that constraints make rare.
fn finish(
    worker: &mut Worker<'_>,
    task: &Task,
    planned: &mut Vec<PlannedRow>,
) -> Result<(), Error> {
    match task.budget {
        Some(_) => Ok(()),
        None => pack(worker, planned, worker.goal.space.limits.rows),
    }
}
