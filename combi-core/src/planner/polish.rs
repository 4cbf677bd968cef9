//! Puts spare cells to use, by covering tuples that are one factor longer than was asked for.
//!
//! A cell is spare if other rows also hold every tuple that it is in. A complete pairwise plan
//! usually has many such cells. Giving them other values loses no pair, and can gain triples.

use crate::Model;
use crate::goal::HELD;
use crate::planned_row::PlannedRow;
use crate::search::cells::CellSearch;
use crate::tuples::Scope;
use crate::worker::Worker;

/// The steps to allow for each longer tuple. Setting up the search takes some of them, and the rest
/// are left for its moves.
const STEPS_PER_TUPLE: u64 = 12;

/// With up to this many longer tuples, the search is so cheap that it always runs.
const FEW_TUPLES: usize = 8192;

/// With more longer tuples than this, the search is skipped at every effort.
const MOST_TUPLES: usize = 4_000_000;

/// Changes `planned` to hold more of the longer tuples, if `steps` are enough to try.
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
    if let Ok(mut search) = CellSearch::new(&mut worker.aimed_at(&bonus_goal), planned.clone()) {
        search.shuns_avoided = true;
        if is_large {
            // The search normally gives up a tuple now and then, and covers it again later. Among
            // so many missing tuples it would seldom come back to that one, so here it may give up
            // none. It then runs out of good moves in about half the steps.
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
    CellSearch::new(worker, planned.to_vec()).is_ok_and(|it| it.spare_cells() >= planned.len())
}
