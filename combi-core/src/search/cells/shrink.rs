//! Complete plans by the cell search.

use super::CellSearch;
use super::pack::pack;
use crate::Error;
use crate::explicit::Shortlist;
use crate::limits::count_sets;
use crate::planned_row::PlannedRow;
use crate::search::construct::Start;
use crate::worker::Worker;

/// A start that misses more tuples is not worth searching from.
const MOST_MISSING_AT_A_START: i64 = 50_000;

/// A first plan of at most `most_rows` rows: Algorithm 1 on a random pool, while its rows add more
/// than packed ones would, and then packing.
pub(crate) fn start(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    most_rows: usize,
) -> Result<Vec<PlannedRow>, Error> {
    let (goal, model) = (worker.goal, worker.goal.space.model());
    let pool = worker.random_rows((3 * goal.fewest_rows()).max(8).min(most_rows / 4))?;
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

/// The rows of a construction, if `steps` of search make them complete.
///
/// It fits the other factors to the built ones first, so as not to wreck those, and then frees all.
pub(crate) fn completed(
    worker: &mut Worker<'_>,
    Start { mut planned, built }: Start,
    steps: u64,
) -> Option<Vec<PlannedRow>> {
    let optional: Vec<_> = (0..planned.len())
        .filter(|&row| planned[row].is_optional())
        .collect();
    let is_partial = built.len() < worker.goal.space.ids.factors();
    for &row in &optional {
        built
            .iter()
            .for_each(|&factor| planned[row].locked[factor] = true);
    }
    let hopeless = MOST_MISSING_AT_A_START * worker.goal.unit;
    let mut search = CellSearch::new(worker, planned).ok()?;
    if search.best_deficit().weight > hopeless {
        return None;
    }
    let deadline = search.worker.deadline(steps);
    if is_partial {
        search.tabu(deadline - steps / 2);
    }
    optional.into_iter().for_each(|row| search.unlock(row));
    search.tabu(deadline);
    (search.best_deficit().weight == 0).then(|| search.finish())
}

/// A complete plan with as few rows as `steps` can make of `complete`. It stops at `enough`.
pub(crate) fn shrunk(
    worker: &mut Worker<'_>,
    mut complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    let Ok(mut search) = CellSearch::new(worker, complete.clone()) else {
        return complete;
    };
    let deadline = search.worker.deadline(steps);
    while complete.len() > enough && search.drop_row() {
        search.tabu(deadline);
        if search.best_deficit().weight > 0 {
            break;
        }
        complete = search.planned().to_vec();
        if !search.worker.may_continue(deadline, complete.len(), 0) {
            break;
        }
    }
    complete
}
