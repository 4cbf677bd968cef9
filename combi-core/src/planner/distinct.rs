//! Makes sure that no two rows of a plan are equal, since a repeat would waste a test.

use std::cmp::Reverse;

use crate::goal::Goal;
use crate::logic::{Rules, Solver, ValidRows};
use crate::planned_row::{PlannedRow, rows_of};
use crate::worker::Worker;
use crate::{Error, Row};
use std::collections::BTreeSet;

/// How many random rows to draw for each row that is missing, before going through all valid rows
/// in order.
const DRAWS: usize = 20;

/// Keeps the first of equal rows.
pub(super) fn drop_repeats(planned: &mut Vec<PlannedRow>) {
    let mut seen = BTreeSet::new();
    planned.retain(|entry| seen.insert(entry.row.clone()));
}

/// Makes the kept and pinned rows distinct. A repeat gets other values in its unlocked cells. If no
/// such row is left, it is merged with its twin, which then serves for both.
pub(super) fn separate(goal: &Goal<'_>, planned: &mut Vec<PlannedRow>) -> Result<(), Error> {
    let mut seen = BTreeSet::new();
    // A row with more locked cells has fewer alternatives, so it is handled first.
    let mut by_freedom: Vec<_> = (0..planned.len()).collect();
    by_freedom.sort_by_cached_key(|&it| Reverse(planned[it].locked_cells().len()));
    let mut merged = Vec::new();
    for (done, &index) in by_freedom.iter().enumerate() {
        if seen.contains(&planned[index].row) {
            let others =
                ValidRows::new(goal.rules, &planned[index].locked_cells(), seen.len() + 1)?;
            let Some(other) = others.iter().find(|row| !seen.contains(row)) else {
                let repeat = planned[index].clone();
                let twin = by_freedom[..done]
                    .iter()
                    .find(|&&it| planned[it].row == repeat.row);
                let twin = &mut planned[*twin.expect("a seen row is in the plan")];
                twin.lock(&repeat.locked_cells());
                twin.is_pinned |= repeat.is_pinned;
                merged.push(index);
                continue;
            };
            planned[index].row = other;
        }
        seen.insert(planned[index].row.clone());
    }
    merged.sort_unstable();
    merged.dedup();
    while let Some(index) = merged.pop() {
        planned.remove(index);
    }
    Ok(())
}

/// `planned`, followed by those of `rows` that are not already in it.
pub(super) fn with_all(mut planned: Vec<PlannedRow>, rows: Vec<Row>) -> Vec<PlannedRow> {
    planned.extend(rows.into_iter().map(PlannedRow::free));
    drop_repeats(&mut planned);
    planned
}

/// Replaces repeats by new rows, to `budget` in all. Avoided rows are the last resort.
pub(super) fn fill(
    worker: &mut Worker<'_>,
    planned: &mut Vec<PlannedRow>,
    budget: usize,
) -> Result<(), Error> {
    planned.sort_by_cached_key(|entry| usize::from(entry.is_optional()));
    drop_repeats(planned);
    let goal = worker.goal;
    if planned.len() < budget && !goal.space.model().avoided.is_empty() {
        fill_within(
            &goal.space.unavoided_rules()?,
            worker.random.bits(),
            planned,
            budget,
        )?;
    }
    fill_within(goal.rules, worker.random.bits(), planned, budget)
}

/// Adds new rows that `rules` allow, up to `budget` in all. It draws random ones first, and then
/// goes through the valid rows in order, so that it finds even the last few.
fn fill_within(
    rules: &Rules,
    seed: u64,
    planned: &mut Vec<PlannedRow>,
    budget: usize,
) -> Result<(), Error> {
    if planned.len() >= budget {
        return Ok(());
    }
    let valid = ValidRows::new(rules, &[], budget)?;
    let mut solver = Solver::new(rules, seed);
    let mut seen = BTreeSet::from_iter(rows_of(planned));
    let draws = if valid.count() == 0 {
        0
    } else {
        DRAWS * (budget - planned.len())
    };
    for row in (0..draws)
        .map(|_| solver.random_row())
        .chain(valid.iter().map(Ok))
    {
        let row = row?;
        if seen.insert(row.clone()) {
            planned.push(PlannedRow::free(row));
        }
        if planned.len() == budget {
            break;
        }
    }
    Ok(())
}
