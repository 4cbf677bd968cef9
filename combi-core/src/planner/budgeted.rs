//! The most coverage in a fixed number of rows.

use super::lanes::{LANES, race};
use crate::construct::Start;
use crate::explicit::Shortlist;
use crate::limits::count_sets;
use crate::planned_row::{PlannedRow, push_chosen, rows_of};
use crate::search::climb::climb;
use crate::search::{Deficit, Search};
use crate::worker::Worker;
use crate::{Effort, Error, Row, construct};

/// Extends `fixed` to `budget` rows, from Algorithm 1 and from each construction that fits.
pub(super) fn plan(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    budget: usize,
    steps: u64,
) -> Result<Vec<PlannedRow>, Error> {
    let deadline = worker.deadline(steps);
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

    if let Some(sample) = worker.goal.sample(budget) {
        starts.sort_by_cached_key(|start| sample.shortfall(start));
        starts.truncate(1);
    }

    // Each start gets a short trial, and the best goes on.
    let trial = steps / 5 / starts.len() as u64;
    let mut tried: Vec<(Deficit, Vec<PlannedRow>)> = Vec::new();
    for mut start in starts {
        run_every_value(worker, &mut start, trial);
        let mut search = match Search::new(worker, start) {
            Ok(search) => search,
            Err(mut start) => {
                climb(worker, &mut start, None, deadline);
                return Ok(start);
            }
        };
        let deadline = search.worker.deadline(trial);
        search.tabu(deadline);
        let deficit = search.best_deficit();
        if search.is_done() && tried.iter().all(|plan| deficit < plan.0) {
            return Ok(search.finish());
        }
        tried.push((deficit, search.finish()));
    }
    let best = tried.into_iter().min_by_key(|plan| plan.0);
    let (_, best) = best.expect("Algorithm 1 always gives a start");
    Ok(improved(worker, best, steps * 4 / 5).1)
}

/// Goes on from a plan in every lane, and takes the best.
pub(super) fn race_on(worker: &mut Worker<'_>, planned: Vec<PlannedRow>) -> Vec<PlannedRow> {
    let steps = Effort::Thorough.steps(worker.goal) / 2 / LANES as u64;
    race(worker, |worker| improved(worker, planned.clone(), steps))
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
    if !worker.goal.every_value {
        return;
    }
    let values = worker.goal.values();
    let mut worker = worker.aimed_at(&values);
    let deadline = worker.deadline(steps.max(2000 * values.tuples() as u64));
    *planned = match Search::new(&mut worker, std::mem::take(planned)) {
        Ok(mut search) => {
            search.tabu(deadline);
            search.finish()
        }
        Err(mut planned) => {
            climb(&mut worker, &mut planned, None, deadline);
            planned
        }
    };
}

fn improved(
    worker: &mut Worker<'_>,
    planned: Vec<PlannedRow>,
    steps: u64,
) -> (Option<Deficit>, Vec<PlannedRow>) {
    let mut search = match Search::new(worker, planned) {
        Ok(search) => search,
        Err(planned) => return (None, planned),
    };
    let deadline = search.worker.deadline(steps);
    search.tabu(deadline);
    (Some(search.best_deficit()), search.finish())
}
