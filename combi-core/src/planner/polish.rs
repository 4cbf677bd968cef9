//! Spends the cells that no tuple depends on, on tuples of one more factor.

use crate::planned_row::PlannedRow;
use crate::search::Search;
use crate::search::climb::climb;
use crate::tuples::Scope;
use crate::worker::Worker;

pub(super) fn polish(worker: &mut Worker<'_>, planned: &mut Vec<PlannedRow>, steps: u64) {
    let (goal, ids) = (worker.goal, &worker.goal.space.ids);
    let strength = goal.space.model().strength();
    if strength == ids.factors() {
        return;
    }
    let longer = Scope::new(
        ids,
        (0..ids.factors()).collect(),
        strength + 1,
        goal.space.tuples(),
    );
    // Tabu search does better than climbing, where its table of scores is cheap enough to set up.
    let Some(goal) = goal.holding_on_to(planned, &longer) else {
        let deadline = worker.deadline(steps);
        return climb(worker, planned, Some(&longer), deadline);
    };
    if let Ok(mut search) = Search::new(&mut worker.aimed_at(&goal), planned.clone()) {
        search.shuns_avoided = true;
        let deadline = search.worker.deadline(steps);
        search.tabu(deadline);
        *planned = search.finish();
    }
}
