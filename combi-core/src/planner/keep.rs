//! Updates a kept plan after its model was edited, changing as few rows as it can.
//!
//! A kept row that is still valid is locked, so the search leaves it alone. It is unlocked for only
//! two reasons: to run a value that no row has, or to make a plan complete again that was complete
//! before the edit. It is never changed just because the search could do better, so kept rows also
//! outlast changes to the planner.

use std::cmp::Reverse;

use crate::goal::Goal;
use crate::planned_row::{PlannedRow, rows_of};
use crate::search::cells::CellSearch;
use crate::shortlist::Shortlist;
use crate::tuples::Grid;
use crate::worker::Worker;
use crate::{Cell, Error, Kept};

/// A planned row for each kept one. One that is now invalid becomes the nearest valid row.
pub(super) fn place(worker: &mut Worker<'_>, kept: &[Vec<Cell>]) -> Result<Vec<PlannedRow>, Error> {
    let mut planned = Vec::new();
    for (origin, cells) in kept.iter().enumerate() {
        let entry = match PlannedRow::holding(cells, &mut worker.solver)? {
            Some(entry) => entry,
            None => {
                let mut entry = PlannedRow::free(worker.solver.random_row()?);
                cells
                    .iter()
                    .for_each(|cell| entry.row[cell.factor] = cell.value);
                worker.solver.mend(&mut entry.row, &entry.locked)?;
                for cell in cells {
                    entry.locked[cell.factor] = cell.is_in(&entry.row);
                }
                entry
            }
        };
        planned.push(PlannedRow {
            origin: Some(origin),
            ..entry
        });
    }
    Ok(planned)
}

/// The pinned rows, and the most valuable others that `budget` has room for.
pub(super) fn trimmed(goal: &Goal<'_>, planned: &[PlannedRow], budget: usize) -> Vec<PlannedRow> {
    if planned.len() <= budget {
        return planned.to_vec();
    }
    let mut shortlist = Shortlist::new(goal, &rows_of(planned));
    let mut chosen: Vec<_> = (0..planned.len())
        .filter(|&it| planned[it].is_pinned)
        .collect();
    chosen.iter().for_each(|&row| shortlist.take(row));
    chosen.append(&mut shortlist.take_best(budget - chosen.len(), 0));
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|row| planned[row].clone()).collect()
}

/// Changes a few kept rows after an edit of the model. If the kept plan was complete, it tries to
/// make it complete again. Otherwise, or if that fails, it tries to get every value into some row.
pub(super) fn repair(
    worker: &mut Worker<'_>,
    kept: &[Vec<Cell>],
    planned: &mut Vec<PlannedRow>,
    steps: u64,
) {
    let goal = worker.goal;
    if goal.fewest_rows() <= planned.len()
        && kept.len() <= planned.len()
        && !goal.is_met_by(planned)
        && were_complete(goal, kept)
        && let Some(repaired) = loosened(worker, planned, steps).filter(|it| goal.is_met_by(it))
    {
        *planned = repaired;
        return;
    }
    let values = goal.values();
    if let Some(repaired) = loosened(&mut worker.aimed_at(&values), planned, steps) {
        *planned = repaired;
    }
}

/// Whether the kept plan was complete before the edit, as far as its rows tell: every tuple that it
/// misses has a value that is in none of its rows, and so is presumably new.
fn were_complete(goal: &Goal<'_>, kept: &[Vec<Cell>]) -> bool {
    let ids = &goal.space.ids;
    let row_ids = |cells: &Vec<Cell>| {
        cells
            .iter()
            .map(|&it| ids.of(it))
            .chain([ids.count() - 1])
            .collect()
    };
    let grid = Grid::of_ids(ids, kept.iter().map(row_ids).collect());
    let is_new = |&id: &usize| grid.first_holder(grid.everyone(), id).is_none();
    let mut were_complete = true;
    goal.visit_missing(&grid, |scope, index| {
        were_complete = were_complete && scope.tuple(index).iter().any(is_new);
    });
    were_complete
}

/// Gets closer to the worker's goal by changing few kept rows, or gives `None` if it cannot.
///
/// It unlocks one row at a time, the most promising first, and searches after each. Once the goal
/// is met, it tries to put each unlocked row back as it was, since some were not needed after all.
fn loosened(
    worker: &mut Worker<'_>,
    planned: &[PlannedRow],
    steps: u64,
) -> Option<Vec<PlannedRow>> {
    let mut search = CellSearch::new(worker, planned.to_vec()).ok()?;
    let steps = steps / planned.len().min(16) as u64;
    let give_up = search.worker.deadline(32 * steps);
    let (before, mut unlocked) = (search.best_deficit(), Vec::new());
    while !search.is_done() && search.worker.steps < give_up {
        let is_candidate =
            |&row: &usize| !planned[row].is_pinned && search.planned()[row].locked.contains(&true);
        let candidates = (0..planned.len()).filter(is_candidate);
        // Prefer a row that the edit has already changed, since changing it again does not add to
        // the number of changed rows.
        let is_intact = |row: usize| !planned[row].locked.contains(&false);
        let rank = |&row: &usize| {
            (
                is_intact(row),
                Reverse(search.promise(row)),
                search.worth(row),
            )
        };
        let Some(row) = candidates.min_by_key(rank) else {
            break;
        };
        search.unlock(row);
        unlocked.push(row);
        // Unlocking the first few rows is seldom enough, and many may be needed, so each search is
        // short.
        let deadline = search.worker.deadline(steps / 4);
        search.tabu(deadline);
        search.rewind();
    }
    if search.best_deficit() >= before {
        return None;
    }
    for &row in &unlocked {
        search.try_with(
            row,
            planned[row].clone(),
            8 * steps / unlocked.len().max(8) as u64,
        );
    }
    Some(search.finish())
}

/// How the plan differs from the kept rows.
pub(super) fn changes(kept: &[Vec<Cell>], planned: &[PlannedRow]) -> Kept {
    // A factor that no kept row has is new, and filling it in does not count as a change. If only
    // some rows lack a factor, their value was removed from the model, and they do count as
    // changed.
    let mut old_factors: Vec<_> = kept.iter().flatten().map(|cell| cell.factor).collect();
    old_factors.sort_unstable();
    old_factors.dedup();
    let mut changes = Kept::default();
    for entry in planned {
        let stands =
            |cells: &[Cell]| cells.len() == old_factors.len() && Cell::all_in(cells, &entry.row);
        match entry.origin {
            Some(origin) if stands(&kept[origin]) => changes.unchanged += 1,
            Some(_) => changes.changed += 1,
            None => changes.added += 1,
        }
    }
    changes.dropped = kept.len() - changes.unchanged - changes.changed;
    changes
}
