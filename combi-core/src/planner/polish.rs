//! Spends the cells that no tuple depends on, on tuples of one more factor.

use crate::Model;
use crate::goal::HELD;
use crate::planned_row::PlannedRow;
use crate::search::Search;
use crate::tuples::Scope;
use crate::worker::Worker;

/// Setting up the search takes about this many steps a tuple, which must leave some for moves.
const STEPS_PER_TUPLE: u64 = 12;

/// Up to this many longer tuples, the search is cheap enough to run whatever it may find.
const FEW_TUPLES: usize = 8192;

const MOST_TUPLES: usize = 4_000_000;

pub(super) fn polish(worker: &mut Worker<'_>, planned: &mut Vec<PlannedRow>, mut steps: u64) {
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
    let affordable = ((steps / STEPS_PER_TUPLE) as usize).clamp(FEW_TUPLES, MOST_TUPLES);
    let is_large = longer.indices.len() > FEW_TUPLES;
    if longer.indices.len() > affordable || is_large && !has_spare_cells(worker, planned) {
        return;
    }
    let bonus_goal = goal.holding_on_to(planned, &longer);
    if let Ok(mut search) = Search::new(&mut worker.aimed_at(&bonus_goal), planned.clone()) {
        search.shuns_avoided = true;
        if is_large {
            // Among so many missing tuples, a held one that is given up is seldom found again.
            // So the search keeps them all, and then levels off in half the steps.
            search.most_loss = i64::from(HELD / 2);
            steps /= 2;
        }
        let deadline = search.worker.deadline(steps);
        search.tabu(deadline);
        let polished = search.finish();
        if goal.shortfall(&polished) <= goal.shortfall(planned) {
            *planned = polished;
        }
    }
}

/// Whether there is a spare cell for each row, on average. Fewer are not worth a search.
fn has_spare_cells(worker: &mut Worker<'_>, planned: &[PlannedRow]) -> bool {
    Search::new(worker, planned.to_vec()).is_ok_and(|it| it.spare_cells() >= planned.len())
}
