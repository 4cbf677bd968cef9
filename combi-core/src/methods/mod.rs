//! The published methods. Each follows its publication, and so may leave budget unspent.

mod annealing;
mod greedy;
pub(crate) mod ipog;
mod pack;
mod pool;
mod rest;
mod task;
pub mod theory;
mod uncovered;

pub use greedy::{Candidates, Decision, FactorOrder, Greedy, TieBreak, ValueChoice};
pub(crate) use pack::pack;
pub use pool::Pool;
pub(crate) use task::Task;

use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Algorithm, Cell, Error, Options};

/// Extends `planned`, which are the pins and kept rows, to the task's budget or a complete plan.
///
/// A method that has to build a whole plan at once, such as IPOG, may exceed the budget. The caller
/// then cuts the plan short.
pub(crate) fn extend(
    options: &Options,
    worker: &mut Worker<'_>,
    task: &mut Task,
    planned: &mut Vec<PlannedRow>,
) -> Result<(), Error> {
    let layers = match options.algorithm {
        Algorithm::Auto => unreachable!("the default planner is no published method"),
        Algorithm::GreedyBca => return options.pool.take_best(worker, task, planned),
        Algorithm::Random => return options.pool.take_first(worker, task, planned),
        Algorithm::Ipog => return ipog::extend(worker, task, planned),
        Algorithm::Annealing => return annealing::extend(worker, task, planned),
        Algorithm::Aetg => Greedy::AETG,
        Algorithm::Tcg => Greedy::TCG,
        Algorithm::Dda => Greedy::DDA,
        Algorithm::Prioritized => Greedy::PRIORITIZED,
        Algorithm::Greedy(layers) => layers,
    };
    layers.extend(worker, task, planned)
}

/// Locks `cells` into a row, changing its free cells as the rules need, unless they forbid it.
fn try_lock(
    worker: &mut Worker<'_>,
    entry: &mut PlannedRow,
    cells: &[Cell],
) -> Result<bool, Error> {
    if let &[cell] = cells
        && !entry.locked[cell.factor]
        && worker.goal.rules.allows_change(&mut entry.row, cell)
    {
        worker.steps += 6 * worker.goal.rules.threats(cell) as u64;
        entry.row[cell.factor] = cell.value;
    } else if !worker.solver.place(cells, &mut entry.row, &entry.locked)? {
        return Ok(false);
    }
    entry.lock(cells);
    Ok(true)
}
