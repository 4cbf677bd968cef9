//! A first complete plan for the cell search to shrink.

use crate::Error;
use crate::limits::count_sets;
use crate::methods::{Task, ipog, pack};
use crate::planned_row::PlannedRow;
use crate::shortlist::Shortlist;
use crate::worker::Worker;

/// `fixed`, and more rows that complete them.
///
/// # Errors
///
/// If that takes more than `most_rows` rows.
pub(crate) fn start(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    most_rows: usize,
) -> Result<Vec<PlannedRow>, Error> {
    if worker.goal.is_above_pairs()
        && let Ok(planned) = by_ipog(worker, fixed)
    {
        if planned.len() > most_rows {
            let (rows, limit) = (most_rows as u128 + 1, most_rows);
            return Err(Error::TooManyRows {
                rows,
                exact: false,
                limit,
            });
        }
        return Ok(planned);
    }
    // Random rows do well enough for pairs, and stand in where IPOG passes its limit of steps.
    from_pool(worker, fixed, most_rows)
}

/// The plan of the method `ipog`, which the search can then only improve on.
///
/// IPOG lays out the tuples of the largest factors first, and fits the others around them. Where
/// some tuples are far rarer than others, random rows are mostly wasted on the common ones.
fn by_ipog(worker: &mut Worker<'_>, fixed: &[PlannedRow]) -> Result<Vec<PlannedRow>, Error> {
    let mut planned = fixed.to_vec();
    let mut task = Task::new(None, 0, worker.goal.space.limits);
    ipog::extend(worker, &mut task, &mut planned)?;
    // IPOG locks each cell that it decides. Only the fixed rows' own locks are to stay.
    for (row, entry) in planned.iter_mut().enumerate() {
        match fixed.get(row) {
            Some(original) => entry.locked.clone_from(&original.locked),
            None => entry.locked.fill(false),
        }
    }
    Ok(planned)
}

/// Takes the best of some random rows for as long as they add many tuples, and then packs the other
/// tuples into new rows.
fn from_pool(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    most_rows: usize,
) -> Result<Vec<PlannedRow>, Error> {
    let (goal, model) = (worker.goal, worker.goal.space.model());
    let pool = worker.random_rows((3 * goal.fewest_rows()).max(8).min(most_rows / 4))?;
    // Stop taking random rows once they add less than a packed row would. That is estimated as
    // twice the number of tuples that fit in a row without sharing a factor.
    let packed_gain = (2 * model.levels().len() / model.strength()).min(count_sets(model) as usize);
    let (mut planned, mut shortlist) = (fixed.to_vec(), Shortlist::after(goal, &pool, fixed));
    while let [row] = shortlist.take_best(1, packed_gain as i64 * goal.unit)[..] {
        planned.push(PlannedRow::free(pool[row].clone()));
        worker.steps += 4 * count_sets(model) as u64;
        if !worker.may_continue(u64::MAX, planned.len(), 0) {
            break;
        }
    }
    drop(shortlist);
    pack(worker, &mut planned, most_rows)?;
    Ok(planned)
}
