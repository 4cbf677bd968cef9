//! As few rows as cover everything: start complete, then drop a row and repair, again and again.
//!
//! Each effort goes on from where the one below it ended, so more effort never gives more rows.

use super::kind::SearchKind;
use super::lanes::{LANES, race};
use super::{cells, construct, pairs};
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::search::construct::Start;
use crate::worker::Worker;
use crate::{Effort, Error, Model, Row, Space};

/// A search that makes a complete plan smaller, until it has enough rows or the steps are spent.
type Shrink = fn(&mut Worker<'_>, Vec<PlannedRow>, usize, u64) -> Vec<PlannedRow>;

/// A search for a small complete plan. Its worker's goal should have no priorities.
pub(crate) struct Shrinker<'a> {
    worker: Worker<'a>,
    /// The pins and kept rows, which every plan starts with.
    fixed: Vec<PlannedRow>,
    /// The smallest complete plan so far.
    pub(crate) best: Vec<PlannedRow>,
    /// A plan that fits this ends the search.
    budget: Option<usize>,
    /// It is proven that no fewer rows are complete.
    pub(crate) fewest_rows: usize,
}

impl<'a> Shrinker<'a> {
    /// Makes the quick plan, which may stop once it fits `budget`.
    pub(crate) fn new(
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

    pub(crate) fn continue_to(&mut self, effort: Effort) -> Result<(), Error> {
        if effort != Effort::Quick {
            self.stage(Effort::Normal)?;
        }
        if effort == Effort::Thorough {
            self.be_thorough()?;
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

    fn start(&mut self, most_rows: usize) -> Result<(), Error> {
        // The search trims a first plan by much, so that may start above the limit.
        let (worker, room) = (&mut self.worker, most_rows.saturating_mul(2));
        let start = match SearchKind::of(worker.goal) {
            SearchKind::Cells => cells::start(worker, &self.fixed, room),
            SearchKind::Pairs | SearchKind::Both => pairs::complete(worker, &self.fixed, room),
        };
        self.best = start.map_err(|error| match error {
            Error::TooManyRows { .. } => Error::TooManyRows {
                rows: most_rows as u128 + 1,
                exact: false,
                limit: most_rows,
            },
            other => other,
        })?;
        Ok(())
    }

    fn stage(&mut self, effort: Effort) -> Result<(), Error> {
        let goal = self.worker.goal;
        let steps = effort.shrinking_steps(goal, self.best.len());
        match SearchKind::of(goal) {
            SearchKind::Cells => {
                self.shrink(cells::shrunk, steps / 4);
                if !self.is_done() {
                    let starts = construct::direct(
                        &mut self.worker,
                        &self.fixed,
                        self.best.len() - 1,
                        None,
                    )?;
                    self.try_starts(starts, steps / 4)?;
                }
                self.shrink(cells::shrunk, steps / 2);
                self.prove(effort.steps(goal) / 16);
            }
            SearchKind::Pairs => {
                self.shrink(pairs::shrunk, steps);
                self.prove(effort.steps(goal) / 4 + 12 * (self.best.len() as u64).pow(2));
            }
            SearchKind::Both => {
                self.shrink(pairs::shrunk, steps / 2);
                self.prove(steps / 8);
                self.shrink(cells::shrunk, steps / 2);
            }
        }
        Ok(())
    }

    /// Raises the lower bound, from the best plan so far.
    fn prove(&mut self, steps: u64) {
        let goal = self.worker.goal;
        // Under a budget that is far too small, a bound would decide nothing.
        if self
            .budget
            .is_none_or(|budget| self.best.len() <= 2 * budget)
            && self.best.len() > self.fewest_rows
            && pairs::applies(goal)
            && !self.worker.monitor.cancelled()
        {
            // A separate worker, so that proving the bound uses none of the search's random numbers
            // or steps.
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
            .find_map(|it| cells::completed(&mut self.worker, it, steps))
        {
            self.best = complete;
        }
        Ok(())
    }

    fn shrink(&mut self, shrunk: Shrink, steps: u64) {
        if !self.is_done() {
            let (enough, best) = (self.enough(), std::mem::take(&mut self.best));
            self.best = shrunk(&mut self.worker, best, enough, steps);
        }
    }

    fn be_thorough(&mut self) -> Result<(), Error> {
        let goal = self.worker.goal;
        let (engine, steps) = (SearchKind::of(goal), Effort::Thorough.steps(goal));
        if engine == SearchKind::Pairs {
            // Each row of a large plan needs one long search, more than it needs several short ones.
            self.shrink(pairs::shrunk, steps.min(20_000_000_000));
            self.prove(steps.min(4_000_000_000) / 8);
            if goal.tuples() <= 5_000_000 {
                self.race(pairs::shrunk, steps / 2);
            }
            return Ok(());
        }
        let first = if engine == SearchKind::Both {
            pairs::shrunk
        } else {
            cells::shrunk
        };
        self.shrink(first, steps / 8);
        self.prove(steps / 64);
        if !self.is_done() && self.fixed.iter().all(|entry| entry.is_pinned) {
            let most_rows = self.best.len() - 1;
            let starts =
                construct::searched(&mut self.worker, &self.fixed, most_rows, steps / 5, subplan)?;
            self.try_starts(starts, steps / 16)?;
        }
        self.shrink(cells::shrunk, steps / 8);
        self.race(first, steps / 4);
        self.race(cells::shrunk, steps / 4);
        Ok(())
    }

    /// Every lane starts from the smallest plan so far, with its share of `steps`.
    fn race(&mut self, shrunk: Shrink, steps: u64) {
        if !self.is_done() {
            let (best, enough) = (&self.best, self.enough());
            self.best = race(&mut self.worker, |worker| {
                let planned = shrunk(worker, best.clone(), enough, steps / LANES as u64);
                (planned.len(), planned)
            });
        }
    }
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
    shrinker.shrink(cells::shrunk, steps);
    Ok(crate::planned_row::rows_of(&shrinker.best))
}
