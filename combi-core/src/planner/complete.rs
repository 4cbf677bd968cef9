//! As few rows as cover everything: start complete, then drop a row and repair, again and again.
//!
//! Each effort goes on from where the one below it ended, so more effort never gives more rows.

use super::lanes::{LANES, race};
use crate::construct::Start;
use crate::explicit::Shortlist;
use crate::goal::Goal;
use crate::limits::count_sets;
use crate::planned_row::PlannedRow;
use crate::search::Search;
use crate::search::pack::pack;
use crate::worker::Worker;
use crate::{Effort, Error, Model, Row, Space, construct, pairs};

/// A start that misses more tuples is not worth searching from.
const MOST_MISSING_AT_A_START: i64 = 50_000;

/// A search for a small complete plan. Its worker's goal should have no priorities.
pub(super) struct Shrinker<'a> {
    worker: Worker<'a>,
    /// The pins and kept rows, which every plan starts with.
    fixed: Vec<PlannedRow>,
    /// The smallest complete plan so far.
    pub(super) best: Vec<PlannedRow>,
    /// A plan that fits this ends the search.
    budget: Option<usize>,
    /// It is proven that no fewer rows are complete.
    pub(super) fewest_rows: usize,
}

impl<'a> Shrinker<'a> {
    /// Makes the quick plan, which may stop once it fits `budget`.
    pub(super) fn new(
        worker: Worker<'a>,
        fixed: &[PlannedRow],
        budget: Option<usize>,
        most_rows: usize,
    ) -> Result<Self, Error> {
        let mut this = Self {
            fewest_rows: worker.goal.fewest_rows(),
            worker,
            fixed: fixed.to_vec(),
            best: fixed.to_vec(),
            budget,
        };
        this.start(most_rows)?;
        this.stage(Effort::Quick)?;
        Ok(this)
    }

    pub(super) fn continue_to(&mut self, effort: Effort) -> Result<(), Error> {
        if effort != Effort::Quick {
            self.stage(Effort::Normal)?;
        }
        if effort == Effort::Thorough {
            self.race()?;
        }
        Ok(())
    }

    /// So few rows end the search.
    fn enough(&self) -> usize {
        self.fewest_rows.max(self.budget.unwrap_or(0))
    }

    fn is_done(&self) -> bool {
        self.best.len() <= self.enough() || self.worker.monitor.cancelled()
    }

    /// Algorithm 1 on a random pool while its rows add more than packed ones would; then packing.
    fn start(&mut self, most_rows: usize) -> Result<(), Error> {
        let (goal, model) = (self.worker.goal, self.worker.goal.space.model());
        if pairs::suits(goal) {
            self.best = pairs::complete(&mut self.worker, &self.fixed, most_rows.saturating_mul(2))
                .map_err(|error| past(most_rows, error))?;
            return Ok(());
        }
        let pool = self
            .worker
            .random_rows((3 * goal.fewest_rows()).max(8).min(most_rows / 2))?;
        let packed_gain =
            (2 * model.levels().len() / model.strength()).min(count_sets(model) as usize);
        let mut shortlist = Shortlist::after(goal, &pool, &self.fixed);
        while let [row] = shortlist.take_best(1, packed_gain as i64 * goal.unit)[..] {
            self.best.push(PlannedRow::free(pool[row].clone()));
            self.worker.steps += 4 * count_sets(model) as u64;
            if !self.worker.may_continue(u64::MAX, self.best.len(), 0) {
                break;
            }
        }
        drop(shortlist);
        // The search trims a packed plan by much, so that may start above the limit.
        pack(
            &mut self.worker,
            &mut self.best,
            most_rows.saturating_mul(2),
        )
        .map_err(|error| past(most_rows, error))
    }

    fn stage(&mut self, effort: Effort) -> Result<(), Error> {
        let goal = self.worker.goal;
        let steps = effort.shrinking_steps(goal, self.best.len());
        if pairs::suits(goal) {
            self.shrink(steps);
        } else {
            self.shrink(steps / 4);
            if !self.is_done() {
                let starts =
                    construct::direct(&mut self.worker, &self.fixed, self.best.len() - 1, None)?;
                self.try_starts(starts, steps / 4)?;
            }
            self.shrink(steps / 2);
        }
        // Under a budget that is far too small, a bound would decide nothing.
        if self
            .budget
            .is_none_or(|budget| self.best.len() <= 2 * budget)
        {
            self.prove(effort.steps(goal) / if pairs::suits(goal) { 4 } else { 16 });
        }
        Ok(())
    }

    /// Raises the lower bound, from the best plan so far.
    fn prove(&mut self, steps: u64) {
        let goal = self.worker.goal;
        if pairs::applies(goal)
            && self.best.len() > self.fewest_rows
            && !self.worker.monitor.cancelled()
        {
            // Its own worker leaves the search the same, whether or not this runs.
            let mut prover = Worker::new(goal, self.best.len() as u64, self.worker.monitor);
            let proven = pairs::fewest_rows(&mut prover, &self.best, steps);
            self.fewest_rows = self.fewest_rows.max(proven);
        }
    }

    /// Takes the first of `starts` that the search can complete in fewer rows than the best.
    fn try_starts(&mut self, starts: Vec<Start>, steps: u64) -> Result<(), Error> {
        let sizes = self.worker.goal.fewest_rows()..self.best.len();
        let mut attempts = starts.clone();
        attempts.retain(|start| sizes.contains(&start.planned.len()));
        // A start for only some of the factors may need more rows for the others.
        if let Some(mut start) = starts
            .into_iter()
            .last()
            .filter(|it| it.planned.len() + 1 < sizes.end)
        {
            self.worker.pad(&mut start.planned, sizes.end - 1)?;
            attempts.push(start);
        }
        let steps = steps / attempts.len().max(1) as u64;
        if let Some(complete) = attempts
            .into_iter()
            .find_map(|it| completed(&mut self.worker, it, steps))
        {
            self.best = complete;
        }
        Ok(())
    }

    fn shrink(&mut self, steps: u64) {
        if !self.is_done() {
            let (enough, best) = (self.enough(), std::mem::take(&mut self.best));
            self.best = shrunk(&mut self.worker, best, enough, steps);
        }
    }

    /// Every lane starts each heat from the smallest plan that any has found.
    fn race(&mut self) -> Result<(), Error> {
        const HEATS: u64 = 2;
        let steps = Effort::Thorough.steps(self.worker.goal);
        let by_pairs = pairs::suits(self.worker.goal);
        self.shrink(if by_pairs { steps } else { steps / 8 });
        self.prove(steps / 32);
        if !by_pairs && !self.is_done() && self.fixed.iter().all(|entry| entry.is_pinned) {
            let starts = construct::searched(
                &mut self.worker,
                &self.fixed,
                self.best.len() - 1,
                steps / 5,
                subplan,
            )?;
            self.try_starts(starts, steps / 16)?;
        }
        self.shrink(steps / 8);
        for _ in 0..HEATS {
            if self.is_done() {
                break;
            }
            let (best, enough, steps) =
                (&self.best, self.enough(), steps / 2 / HEATS / LANES as u64);
            self.best = race(&mut self.worker, |worker| {
                let planned = shrunk(worker, best.clone(), enough, steps);
                (planned.len(), planned)
            });
        }
        Ok(())
    }
}

/// The error of a start that was allowed more rows than `limit`, in terms of that limit.
fn past(limit: usize, error: Error) -> Error {
    match error {
        Error::TooManyRows { .. } => Error::TooManyRows {
            rows: limit as u128 + 1,
            exact: false,
            limit,
        },
        other => other,
    }
}

/// Fits the other factors to the built ones first, so as not to wreck those, and then frees all.
fn completed(
    worker: &mut Worker<'_>,
    Start { mut planned, built }: Start,
    steps: u64,
) -> Option<Vec<PlannedRow>> {
    let optional: Vec<_> = (0..planned.len())
        .filter(|&row| planned[row].is_optional())
        .collect();
    let is_partial = built.len() < worker.goal.space.ids.factors();
    for &row in &optional {
        built
            .iter()
            .for_each(|&factor| planned[row].locked[factor] = true);
    }
    let hopeless = MOST_MISSING_AT_A_START * worker.goal.unit;
    let mut search = Search::new(worker, planned).ok()?;
    if search.best_deficit().weight > hopeless {
        return None;
    }
    let deadline = search.worker.deadline(steps);
    if is_partial {
        search.tabu(deadline - steps / 2);
    }
    optional.into_iter().for_each(|row| search.unlock(row));
    search.tabu(deadline);
    (search.best_deficit().weight == 0).then(|| search.finish())
}

/// A small complete array for a part of the model, without its constraints.
fn subplan(
    worker: &mut Worker<'_>,
    levels: &[usize],
    strength: usize,
    steps: u64,
) -> Result<Vec<Row>, Error> {
    let limits = worker.goal.space.limits;
    let space = Space::new(Model::new(levels.to_vec()).with_strength(strength), limits)?;
    let goal = Goal::new(&space)?;
    let mut shrinker = Shrinker::new(worker.aimed_at(&goal), &[], None, usize::MAX)?;
    shrinker.shrink(steps);
    Ok(crate::planned_row::rows_of(&shrinker.best))
}

fn shrunk(
    worker: &mut Worker<'_>,
    mut complete: Vec<PlannedRow>,
    enough: usize,
    steps: u64,
) -> Vec<PlannedRow> {
    if pairs::suits(worker.goal) {
        return pairs::shrunk(worker, complete, enough, steps);
    }
    let Ok(mut search) = Search::new(worker, complete.clone()) else {
        return complete;
    };
    let deadline = search.worker.deadline(steps);
    while complete.len() > enough && search.drop_row() {
        search.tabu(deadline);
        if search.best_deficit().weight > 0 {
            break;
        }
        complete = search.planned().to_vec();
        if !search.worker.may_continue(deadline, complete.len(), 0) {
            break;
        }
    }
    complete
}
