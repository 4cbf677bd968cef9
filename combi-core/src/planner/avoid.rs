//! As few avoided rows as lose no coverage.

use crate::Error;
use crate::logic::Solver;
use crate::planned_row::PlannedRow;
use crate::search::Search;
use crate::worker::Worker;

/// Makes each avoided row an ordinary one, and keeps that if the search can win back what it held.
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
    let Ok(mut search) = Search::new(worker, planned.clone()) else {
        return Ok(());
    };
    search.shuns_avoided = true;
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
