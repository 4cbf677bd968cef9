//! Spends the cells that no tuple depends on, on tuples of one more factor.

use crate::Model;
use crate::planned_row::PlannedRow;
use crate::search::Search;
use crate::tuples::Scope;
use crate::worker::Worker;

/// Setting up the search takes about this many steps a tuple, which must leave some for moves.
const STEPS_PER_TUPLE: u64 = 12;

const MOST_TUPLES: usize = 4_000_000;

pub(super) fn polish(worker: &mut Worker<'_>, planned: &mut Vec<PlannedRow>, steps: u64) {
    let (goal, ids) = (worker.goal, &worker.goal.space.ids);
    let strength = goal.space.model().strength() + 1;
    if strength > ids.factors().min(Model::MAX_STRENGTH) {
        return;
    }
    let longer = Scope::new(
        ids,
        (0..ids.factors()).collect(),
        strength,
        goal.space.tuples(),
    );
    let affordable = ((steps / STEPS_PER_TUPLE) as usize).clamp(8192, MOST_TUPLES);
    if longer.indices.len() > affordable {
        return;
    }
    let bonus_goal = goal.holding_on_to(planned, &longer);
    if let Ok(mut search) = Search::new(&mut worker.aimed_at(&bonus_goal), planned.clone()) {
        search.shuns_avoided = true;
        let deadline = search.worker.deadline(steps);
        search.tabu(deadline);
        let polished = search.finish();
        if goal.shortfall(&polished) <= goal.shortfall(planned) {
            *planned = polished;
        }
    }
}
