//! Small complete plans by the cell search: from a larger one, or from a construction.

use super::CellSearch;
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::search::construct::Start;
use crate::worker::Worker;

/// A start that misses more tuples is not worth searching from.
const MOST_MISSING_AT_A_START: i64 = 50_000;

/// A way to choose moves, which searches until a deadline or until no tuple is open.
type Strategy = fn(&mut CellSearch<'_, '_>, u64);

const TABU: Strategy = |search, deadline| search.tabu(deadline);
const WEIGHTING: Strategy = |search, deadline| search.cover_by_weighting(deadline);

fn strategy_for(goal: &Goal<'_>) -> Strategy {
    if goal.is_above_pairs() {
        WEIGHTING
    } else {
        TABU
    }
}

/// The rows of a construction, if `steps` of search make them complete.
///
/// A construction may have columns for only some factors. Those are locked for half the steps, so
/// that fitting the other factors around them does not wreck them.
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
    let strategy = strategy_for(worker.goal);
    let hopeless = MOST_MISSING_AT_A_START * worker.goal.unit;
    let mut search = CellSearch::new(worker, planned).ok()?;
    if search.best_deficit().weight > hopeless {
        return None;
    }
    let deadline = search.worker.deadline(steps);
    if is_partial {
        strategy(&mut search, deadline - steps / 2);
    }
    optional.into_iter().for_each(|row| search.unlock(row));
    strategy(&mut search, deadline);
    (search.best_deficit().weight == 0).then(|| search.finish())
}

/// Drops the least useful row of `complete`, covers again what only that held, and repeats.
///
/// Stops when the `steps` are spent or the plan is down to `enough` rows, and returns the last plan
/// that was complete.
pub(crate) fn shrunk(
    worker: &mut Worker<'_>,
    complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    shrunk_by(strategy_for(worker.goal), worker, complete, enough, steps)
}

/// As [`shrunk`], but by the tabu search at any strength.
pub(crate) fn shrunk_by_tabu(
    worker: &mut Worker<'_>,
    complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    shrunk_by(TABU, worker, complete, enough, steps)
}

fn shrunk_by(
    strategy: Strategy,
    worker: &mut Worker<'_>,
    mut complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    let Ok(mut search) = CellSearch::new(worker, complete.clone()) else {
        return complete;
    };
    let deadline = search.worker.deadline(steps);
    while complete.len() > enough
        && let Some(dropped) = search.drop_row()
    {
        strategy(&mut search, deadline);
        if search.best_deficit().weight > 0 {
            break;
        }
        complete.swap_remove(dropped);
        for (entry, now) in complete.iter_mut().zip(search.planned()) {
            entry.row.copy_from_slice(&now.row);
        }
        if !search.worker.may_continue(deadline, complete.len(), 0) {
            break;
        }
    }
    complete
}
