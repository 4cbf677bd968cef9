//! Replaces avoided rows by ordinary ones, wherever that loses no coverage.
//!
//! An avoided row is valid, but the user would rather not run it: it may be slow, for example.

use crate::Error;
use crate::logic::Solver;
use crate::planned_row::PlannedRow;
use crate::search::cells::CellSearch;
use crate::worker::Worker;

/// Tries to change each avoided row into the nearest ordinary one. That uncovers some tuples, so
/// the change stands only if a short search covers as much again with the other rows.
pub(super) fn reduce(
    worker: &mut Worker<'_>,
    planned: &mut Vec<PlannedRow>,
    steps: u64,
) -> Result<(), Error> {
    let space = worker.goal.space;
    let mut avoided: Vec<_> = (0..planned.len())
        .filter(|&it| space.model().avoids(&planned[it].row))
        .collect();
    if avoided.is_empty() || !space.model().masks.is_empty() {
        return Ok(());
    }
    let rules = space.unavoided_rules()?;
    let mut solver = Solver::new(&rules, worker.random.bits());
    let Ok(mut search) = CellSearch::new(worker, planned.clone()) else {
        return Ok(());
    };
    search.shuns_avoided = true;
    // A row that is the only holder of few tuples is the easiest to replace, so those go first.
    avoided.sort_by_cached_key(|&row| search.worth(row));
    let steps = steps / avoided.len() as u64;
    for row in avoided {
        let mut ordinary = search.planned()[row].clone();
        if space.model().avoids(&ordinary.row)
            && solver.mend(&mut ordinary.row, &ordinary.locked)?
        {
            search.try_with(row, ordinary, steps);
        }
    }
    *planned = search.finish();
    Ok(())
}
