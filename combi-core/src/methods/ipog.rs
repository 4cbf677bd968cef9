//! IPOG, of Lei, Kacker, Kuhn, Okun and Lawrence: the plan grows by one factor at a time.
//!
//! Factors come largest first. Each is given a value in the rows so far (horizontal growth), and
//! the tuples that this leaves out go into open cells or new rows (vertical growth). A cell is
//! open, the paper's "don't care", while its row has not locked it.

use std::cmp::Reverse;

use super::uncovered::Uncovered;
use super::{Task, try_lock};
use crate::planned_row::PlannedRow;
use crate::tuples::Grid;
use crate::worker::Worker;
use crate::{Cell, Error};

pub(crate) fn extend(
    worker: &mut Worker<'_>,
    task: &mut Task,
    planned: &mut Vec<PlannedRow>,
) -> Result<(), Error> {
    let (goal, levels) = (worker.goal, worker.goal.space.model().levels());
    task.foresee(goal.fewest_rows(), Task::STEPS_PER_ROW)?;
    task.spend(20 * goal.tuples() as u64 + (levels.len() as u64).pow(2))?;
    let mut order: Vec<_> = (0..levels.len()).collect();
    order.sort_by_cached_key(|&factor| Reverse(levels[factor]));

    let mut growth = Growth {
        worker,
        task,
        uncovered: Uncovered::new(goal),
        planned,
    };
    for row in 0..growth.planned.len() {
        let entry = &mut growth.planned[row];
        if entry.origin.is_some() {
            entry.locked.fill(true);
        }
        growth.cover(row, None);
    }
    for (done, tuples) in growth.tuples_by_turn(&order).into_iter().enumerate() {
        growth.widen(order[done])?;
        growth.lengthen(&order[..=done], &tuples)?;
        growth
            .uncovered
            .report(growth.worker.monitor, growth.planned.len());
        if growth.is_cancelled() {
            break;
        }
    }
    Ok(())
}

struct Growth<'g, 'a> {
    worker: &'g mut Worker<'a>,
    task: &'g mut Task,
    uncovered: Uncovered<'a>,
    planned: &'g mut Vec<PlannedRow>,
}

impl Growth<'_, '_> {
    /// For each factor of `order`, the indices of the tuples in which it is the factor that comes
    /// latest in `order`.
    fn tuples_by_turn(&self, order: &[usize]) -> Vec<Vec<u32>> {
        let (goal, ids) = (self.worker.goal, &self.worker.goal.space.ids);
        let mut turn_of = vec![0; ids.count()];
        for (turn, &factor) in order.iter().enumerate() {
            turn_of[ids.of_factor(factor)].fill(turn);
        }
        let mut turns = vec![Vec::new(); order.len()];
        for scope in &goal.scopes {
            scope.walk(&Grid::new(ids, []), &mut |run| {
                let shared = run.shared.iter().fold(0, |last, &id| turn_of[id].max(last));
                for (index, &id) in (run.start..).zip(run.ids) {
                    turns[turn_of[id].max(shared)].push(index as u32);
                }
            });
        }
        turns
    }

    /// Horizontal growth: each row takes the value that covers most, if any covers something.
    fn widen(&mut self, factor: usize) -> Result<(), Error> {
        let goal = self.worker.goal;
        let (ids, level) = (&goal.space.ids, goal.space.model().levels()[factor]);
        let sets = crate::limits::count_sets(goal.space.model()) as usize;
        let partners = sets * goal.scopes[0].strength / ids.factors();
        for row in 0..self.planned.len() {
            if self.planned[row].locked[factor] || self.is_cancelled() {
                continue;
            }
            self.pay(10 * ids.factors() + (level + 2) * (partners + 10))?;
            let entry = &mut self.planned[row];
            let mut gains = self
                .uncovered
                .gains(&ids.of_row(&entry.row), factor, &known(entry));
            while let Some(value) = take_greatest(&mut gains) {
                if try_lock(self.worker, entry, &[Cell::new(factor, value)])? {
                    self.cover(row, Some(factor));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Vertical growth: each uncovered tuple goes into the first row that has room for it.
    fn lengthen(&mut self, factors: &[usize], tuples: &[u32]) -> Result<(), Error> {
        let has_room = |entry: &PlannedRow| factors.iter().any(|&factor| !entry.locked[factor]);
        let mut roomy: Vec<_> = (0..self.planned.len()).collect();
        roomy.retain(|&row| has_room(&self.planned[row]));
        for &index in tuples {
            if self.uncovered.weights[index as usize] == 0 || self.is_cancelled() {
                continue;
            }
            let tuple = self.uncovered.goal.tuple(index as usize);
            let row = self.row_for(&tuple, &roomy)?;
            for cell in &tuple {
                self.cover(row, Some(cell.factor));
            }
            match (roomy.binary_search(&row), has_room(&self.planned[row])) {
                (Ok(position), false) => drop(roomy.remove(position)),
                (Err(position), true) => roomy.insert(position, row),
                _ => {}
            }
        }
        Ok(())
    }

    /// Locks `tuple` into the first of `rows` that can take it, or else into a new row.
    fn row_for(&mut self, tuple: &[Cell], rows: &[usize]) -> Result<usize, Error> {
        self.pay(500 + 10 * rows.len())?;
        let (planned, mut rows) = (self.planned.as_mut_slice(), rows);
        while let &[row, ref rest @ ..] = rows {
            if !planned[row].clashes_with(tuple) && try_lock(self.worker, &mut planned[row], tuple)?
            {
                return Ok(row);
            }
            rows = rest;
        }
        self.task.spend(Task::STEPS_PER_ROW)?;
        let entry = PlannedRow::holding(tuple, &mut self.worker.solver)?;
        self.planned
            .push(entry.expect("a wanted tuple is feasible"));
        Ok(self.planned.len() - 1)
    }

    fn cover(&mut self, row: usize, pivot: Option<usize>) {
        let entry = &self.planned[row];
        let ids = self.worker.goal.space.ids.of_row(&entry.row);
        self.uncovered.cover_part(&ids, pivot, &known(entry));
    }

    fn pay(&mut self, steps: usize) -> Result<(), Error> {
        self.task.settle(self.worker, steps as u64)
    }

    fn is_cancelled(&self) -> bool {
        !self.planned.is_empty() && self.worker.monitor.cancelled()
    }
}

/// Whether each factor is locked, and then `true` for the [imaginary last one](crate::tuples::Ids).
fn known(entry: &PlannedRow) -> Vec<bool> {
    [&entry.locked, &[true][..]].concat()
}

/// Zeroes the first of the greatest numbers and gives its position, unless all are zero.
fn take_greatest(numbers: &mut [u64]) -> Option<usize> {
    let (mut best, mut at) = (0, 1);
    while at < numbers.len() {
        if numbers[at] > numbers[best] {
            best = at;
        }
        at += 1;
    }
    (std::mem::take(&mut numbers[best]) > 0).then_some(best)
}
