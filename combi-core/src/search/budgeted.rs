//! The most coverage in a fixed number of rows.

use super::cells::{CellSearch, Deficit};
use super::kind::SearchKind;
use super::lanes::{LANES, race};
use super::{construct, pairs};
use crate::explicit::Shortlist;
use crate::limits::count_sets;
use crate::planned_row::{PlannedRow, push_chosen, rows_of};
use crate::search::construct::Start;
use crate::worker::Worker;
use crate::{Effort, Error, Row};

/// Extends `fixed` to `budget` rows, from a greedy start and from each construction that fits.
///
/// `complete` is a complete plan that holds `fixed` and has too many rows, if one is at hand.
pub(crate) fn plan(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    complete: Option<&[PlannedRow]>,
    budget: usize,
    steps: u64,
) -> Result<Vec<PlannedRow>, Error> {
    let goal = worker.goal;
    let engine = SearchKind::of(goal);
    if engine != SearchKind::Cells {
        // A complete plan that is not much too large is a better start than a greedy one.
        let start = complete.filter(|it| it.len() <= 2 * budget && fixed.len() < budget);
        let start = start.unwrap_or(fixed);
        if engine == SearchKind::Pairs {
            return pairs::budgeted(worker, start, budget, steps);
        }
        let annealed = pairs::budgeted(worker, start, budget, steps * 2 / 3)?;
        return Ok(improved(worker, annealed, steps / 2));
    }
    worker.deadline(steps);
    let pool = random_pool(worker, budget, steps)?;
    let mut starts = vec![filled(worker, fixed.to_vec(), &pool, budget)];
    if fixed.iter().all(|entry| entry.is_pinned) && fixed.len() < budget {
        for Start { mut planned, .. } in construct::direct(worker, fixed, 2 * budget, Some(budget))?
        {
            if planned.len() > budget {
                let rows: Vec<Row> = rows_of(&planned.split_off(fixed.len()));
                planned = filled(worker, planned, &rows, budget);
            }
            worker.pad(&mut planned, budget)?;
            starts.push(planned);
        }
    }
    if let Some(sample) = goal.sample(budget) {
        starts.sort_by_cached_key(|start| sample.shortfall(start));
        starts.truncate(1);
    }

    // Each start gets a short trial, and the best goes on.
    let trial = steps / 5 / starts.len() as u64;
    let mut best: Option<(Deficit, Vec<PlannedRow>)> = None;
    for mut start in starts {
        run_every_value(worker, &mut start, trial);
        let mut search = match CellSearch::new(worker, start) {
            Ok(search) => search,
            Err(start) => return Ok(improved_by_sample(worker, start, steps)),
        };
        let deadline = search.worker.deadline(trial);
        search.tabu(deadline);
        let deficit = search.best_deficit();
        if best.as_ref().is_none_or(|best| deficit < best.0) {
            if search.is_done() {
                return Ok(search.finish());
            }
            best = Some((deficit, search.finish()));
        }
    }
    let (_, best) = best.expect("Algorithm 1 always gives a start");
    Ok(improved(worker, best, steps * 4 / 5))
}

/// Goes on from a plan in every lane, and takes the best.
pub(crate) fn race_on(worker: &mut Worker<'_>, planned: Vec<PlannedRow>) -> Vec<PlannedRow> {
    let (goal, budget) = (worker.goal, planned.len());
    let engine = SearchKind::of(goal);
    let steps = Effort::Thorough.steps(goal) / 2 / LANES as u64;
    race(worker, |worker| {
        let mut rows = planned.clone();
        if engine != SearchKind::Cells {
            // If the solver gives up, the plan stands.
            rows = pairs::budgeted(worker, &rows, budget, steps).unwrap_or(rows);
        }
        if engine != SearchKind::Pairs {
            rows = improved(worker, rows, steps);
        }
        (Deficit::of(goal, &rows), rows)
    })
}

/// `planned`, and the best of `pool` by Algorithm 1, up to `budget` rows.
fn filled(
    worker: &Worker<'_>,
    mut planned: Vec<PlannedRow>,
    pool: &[Row],
    budget: usize,
) -> Vec<PlannedRow> {
    let wanted = budget - planned.len();
    let taken = if (1..pool.len()).contains(&wanted) {
        let sample = worker.goal.sample(budget);
        Shortlist::after(sample.as_ref().unwrap_or(worker.goal), pool, &planned)
            .take_best(wanted, 0)
    } else {
        (0..wanted).collect()
    };
    push_chosen(&mut planned, pool, &taken);
    planned
}

/// As many random rows as a twentieth of the steps can draw and score, and at least the budget.
fn random_pool(worker: &mut Worker<'_>, budget: usize, steps: u64) -> Result<Vec<Row>, Error> {
    let steps_per_row = 1000 + 5 * count_sets(worker.goal.space.model()) as u64;
    let (mut pool, mut spent) = (Vec::new(), steps_per_row);
    while pool.len() < budget || (pool.len() < 1000 && spent <= steps / 20) {
        pool.push(worker.solver.random_row()?);
        spent += steps_per_row + worker.solver.take_steps();
    }
    Ok(pool)
}

/// Changes `planned` to hold as many values as they can. The search then never gives one up.
fn run_every_value(worker: &mut Worker<'_>, planned: &mut Vec<PlannedRow>, steps: u64) {
    if worker.goal.every_value {
        let values = worker.goal.values();
        let steps = steps.max(2000 * values.tuples() as u64);
        *planned = improved(
            &mut worker.aimed_at(&values),
            std::mem::take(planned),
            steps,
        );
    }
}

fn improved(worker: &mut Worker<'_>, planned: Vec<PlannedRow>, steps: u64) -> Vec<PlannedRow> {
    match CellSearch::new(worker, planned) {
        Ok(mut search) => {
            let deadline = search.worker.deadline(steps);
            search.tabu(deadline);
            search.finish()
        }
        Err(planned) => planned,
    }
}

/// Improves rows that miss too many tuples for the search to list, by a random share of them.
fn improved_by_sample(
    worker: &mut Worker<'_>,
    planned: Vec<PlannedRow>,
    steps: u64,
) -> Vec<PlannedRow> {
    const MOST_LISTED: i64 = 1_500_000;
    let mut thinned = worker.goal.clone();
    let one_in = (thinned.shortfall(&planned) / thinned.unit / MOST_LISTED + 1) as usize;
    for index in 0..thinned.tuples() {
        if worker.random.below(one_in) > 0 {
            thinned.strike(index);
        }
    }
    improved(&mut worker.aimed_at(&thinned), planned, steps)
}
