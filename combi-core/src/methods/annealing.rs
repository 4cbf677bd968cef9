//! Simulated annealing for complete arrays, after Cohen, Gibbons, Mugridge and Colbourn.
//!
//! A binary search proposes a number of rows. That many random rows are then changed one cell at a
//! time, accepting fewer and fewer bad changes (*cooling*), until they miss no tuple or the steps
//! run out. The rows are left in no useful order, as in the publication.

use super::Task;
use super::pack::pack;
use super::theory::power;
use crate::planned_row::PlannedRow;
use crate::tuples::Grid;
use crate::worker::Worker;
use crate::{Cell, Error};

/// A temperature T is kept as e^(−1/T), the chance of taking a move that loses one tuple, so that
/// no decision needs `exp`. These stages take T from about 0.6 to 0.1.
const FIRST_CHANCE: f64 = 0.2;
const COOLING: f64 = 0.88;
const STAGES: u64 = 64;

const STEPS_TO_PACK_A_TUPLE: u64 = 500;

pub(super) fn extend(
    worker: &mut Worker<'_>,
    task: &mut Task,
    planned: &mut Vec<PlannedRow>,
) -> Result<(), Error> {
    let goal = worker.goal;
    task.foresee(goal.fewest_rows(), Task::STEPS_PER_ROW)?;
    task.foresee(goal.tuples(), STEPS_TO_PACK_A_TUPLE)?;

    // A quickly packed complete plan is the upper end of the binary search. It is also the answer
    // if constraints block every move.
    let fixed = planned.clone();
    pack(worker, planned, usize::MAX)?;
    task.spend(planned.len() as u64 * Task::STEPS_PER_ROW)?;
    let mut fewest = goal.fewest_rows().max(fixed.len()).max(1);
    while fewest < planned.len() && !worker.monitor.cancelled() {
        let (size, mut start) = (fewest.midpoint(planned.len()), fixed.clone());
        worker.pad(&mut start, size)?;
        match Cooling::new(worker, start).cool(2 * task.search_steps) {
            Some(complete) => *planned = complete,
            None => fewest = size + 1,
        }
    }
    Ok(())
}

struct Cooling<'w, 'a> {
    worker: &'w mut Worker<'a>,
    planned: Vec<PlannedRow>,
    /// The same rows, as ids.
    rows: Vec<Vec<usize>>,
    /// By tuple index: how many rows hold it. An unwanted tuple starts at 1, so that it never
    /// counts as missing.
    holders: Vec<u32>,
    missing: usize,
    no_rows: Grid,
    scratch: Vec<u64>,
}

impl<'w, 'a> Cooling<'w, 'a> {
    fn new(worker: &'w mut Worker<'a>, planned: Vec<PlannedRow>) -> Self {
        let (goal, ids) = (worker.goal, &worker.goal.space.ids);
        let rows: Vec<_> = planned.iter().map(|entry| ids.of_row(&entry.row)).collect();
        let mut holders: Vec<_> = goal
            .weights()
            .iter()
            .map(|&it| u32::from(it == 0))
            .collect();
        let no_rows = Grid::new(ids, []);
        for scope in &goal.scopes {
            for row in &rows {
                scope.visit_row(&no_rows, row, |index| holders[index] += 1);
            }
        }
        Self {
            missing: holders.iter().filter(|&&it| it == 0).count(),
            scratch: vec![0; crate::Model::MAX_STRENGTH * no_rows.words],
            worker,
            planned,
            rows,
            holders,
            no_rows,
        }
    }

    /// The rows, if they become complete within `steps`.
    fn cool(mut self, steps: u64) -> Option<Vec<PlannedRow>> {
        let (end, mut chance) = (self.worker.deadline(steps), FIRST_CHANCE);
        for stages_left in (0..STAGES).rev() {
            let deadline = end - steps / STAGES * stages_left;
            while self.missing > 0
                && self
                    .worker
                    .may_continue(deadline, self.planned.len(), self.missing)
            {
                self.try_move(chance);
            }
            chance *= COOLING;
        }
        (self.missing == 0).then_some(self.planned)
    }

    /// Tries another value in a random cell. A change that loses n more tuples than it wins is
    /// accepted with probability `chance` to the power n (the Metropolis rule), and any other
    /// always.
    fn try_move(&mut self, chance: f64) {
        let (goal, random) = (self.worker.goal, &mut self.worker.random);
        let levels = goal.space.model().levels();
        let (row, factor) = (random.below(self.planned.len()), random.below(levels.len()));
        let entry = &mut self.planned[row];
        let shift = 1 + random.below(levels[factor] - 1);
        let cell = Cell::new(factor, (entry.row[factor] + shift) % levels[factor]);
        self.worker.steps += 30 + 6 * goal.rules.threats(cell) as u64;
        if levels[factor] == 1
            || entry.locked[factor]
            || !goal.rules.allows_change(&mut entry.row, cell)
        {
            return;
        }
        let id = goal.space.ids.of(cell);
        let (lost, won) = self.exchange(row, factor, id, false);
        let draw = (self.worker.random.bits() >> 11) as f64 / (1_u64 << 53) as f64;
        if lost <= won || draw < power(chance, lost - won) {
            self.exchange(row, factor, id, true);
            self.missing = self.missing + lost - won;
            (self.rows[row][factor], self.planned[row].row[factor]) = (id, cell.value);
        }
    }

    /// Counts the tuples that are lost and won if a cell takes the value `id`. With `commit`, it
    /// also updates `holders`.
    fn exchange(&mut self, row: usize, factor: usize, id: usize, commit: bool) -> (usize, usize) {
        let (cells, holders) = (self.rows[row].as_slice(), self.holders.as_mut_slice());
        let (mut lost, mut won, steps) = (0, 0, &mut self.worker.steps);
        for scope in &self.worker.goal.scopes {
            let (walked, everyone) = ((cells, Some(factor)), self.no_rows.everyone());
            scope.walk_row(
                &self.no_rows,
                walked,
                everyone,
                &mut self.scratch,
                &mut |run| {
                    let (old, new) = (run.pivot_ranks[cells[factor]], run.pivot_ranks[id]);
                    let (length, mut at) = (run.factors.len(), 0);
                    while at < length {
                        let base = run.base + run.ranks[cells[run.factors[at]]];
                        lost += (holders[base + old] == 1) as usize;
                        won += (holders[base + new] == 0) as usize;
                        if commit {
                            holders[base + old] -= 1;
                            holders[base + new] += 1;
                        }
                        at += 1;
                    }
                    *steps += 15 + length as u64;
                },
            );
        }
        (lost, won)
    }
}
