//! Covers the most that a fixed number of rows can.
//!
//! A *start* is a first set of rows for a search to improve. The pair search anneals one start. The
//! cell search has several: the best rows of a random pool, and each construction (a ready-made
//! array) that fits. Each gets a short trial, and the best one gets the remaining steps.

use super::cells::{CellSearch, Deficit};
use super::kind::SearchKind;
use super::lanes::{LANES, race};
use super::{construct, pairs};
use crate::limits::count_sets;
use crate::planned_row::{PlannedRow, push_chosen, rows_of};
use crate::search::construct::Start;
use crate::shortlist::Shortlist;
use crate::worker::Worker;
use crate::{Effort, Error, Row};

/// A complete plan or a construction is cut down to make a start only if it has at most this many
/// times the budget's rows.
const MOST_OVERSIZE: usize = 2;

/// The trials of all starts together get the steps divided by this.
const TRIAL_PARTS: u64 = 5;

/// The pool of random rows gets the steps divided by `POOL_PARTS`. It has at most `LARGEST_POOL`
/// rows, unless the budget is larger.
const POOL_PARTS: u64 = 20;
const LARGEST_POOL: usize = 1000;

/// Extends `fixed` to `budget` rows, in about `steps`.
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
    // A complete plan that is not much too large is often a better start than a greedy one.
    let complete = complete.filter(|it| it.len() <= MOST_OVERSIZE * budget && fixed.len() < budget);
    if engine != SearchKind::Cells {
        let start = complete.unwrap_or(fixed);
        if engine == SearchKind::Pairs {
            return pairs::budgeted(worker, start, budget, steps);
        }
        // The pair search gets two thirds of `steps`, and the cell search then gets half of
        // `steps`. Together that is a little over the allowance.
        let annealed = pairs::budgeted(worker, start, budget, steps * 2 / 3)?;
        return Ok(improved(worker, annealed, steps / 2));
    }
    worker.deadline(steps);
    let pool = random_pool(worker, budget, steps)?;
    let mut starts = vec![filled(worker, fixed.to_vec(), &pool, budget)];
    if fixed.iter().all(|entry| entry.is_pinned) && fixed.len() < budget {
        let most_rows = MOST_OVERSIZE * budget;
        for Start { mut planned, .. } in construct::direct(worker, fixed, most_rows, Some(budget))?
        {
            if planned.len() > budget {
                let rows: Vec<Row> = rows_of(&planned.split_off(fixed.len()));
                planned = filled(worker, planned, &rows, budget);
            }
            worker.pad(&mut planned, budget)?;
            starts.push(planned);
        }
    }
    if let Some(complete) = complete
        && goal.is_above_pairs()
    {
        let (required, optional): (Vec<_>, Vec<_>) =
            complete.iter().cloned().partition(|it| !it.is_optional());
        starts.push(filled(worker, required, &rows_of(&optional), budget));
    }
    // A vast model has no time for trials, so a sample of its tuples picks the start.
    if let Some(sample) = goal.sample(budget) {
        starts.sort_by_cached_key(|start| sample.shortfall(start));
        starts.truncate(1);
    }

    let trial = steps / TRIAL_PARTS / starts.len() as u64;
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
    let (_, best) = best.expect("the pool always gives a start");
    Ok(improved(
        worker,
        best,
        steps * (TRIAL_PARTS - 1) / TRIAL_PARTS,
    ))
}

/// For the thorough effort: continues from `planned` in several independent searches (*lanes*), and
/// returns the best result.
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

/// Fills `planned` up to `budget` rows from `pool`, always with the row that adds most.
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

/// As many random rows as the pool's part of `steps` can draw and score, and at least the budget.
fn random_pool(worker: &mut Worker<'_>, budget: usize, steps: u64) -> Result<Vec<Row>, Error> {
    let steps_per_row = 1000 + 5 * count_sets(worker.goal.space.model()) as u64;
    let (mut pool, mut spent) = (Vec::new(), steps_per_row);
    while pool.len() < budget || (pool.len() < LARGEST_POOL && spent <= steps / POOL_PARTS) {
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
            if search.worker.goal.is_above_pairs() {
                // The tabu search gains faster at first, and weighting keeps gaining after it
                // levels off. So each gets half the steps.
                search.tabu(deadline - steps / 2);
                search.cover_by_weighting(deadline);
            } else {
                search.tabu(deadline);
            }
            search.finish()
        }
        Err(planned) => planned,
    }
}

/// Improves rows that miss more tuples than the search can list, by aiming at a random share of the
/// tuples.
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
