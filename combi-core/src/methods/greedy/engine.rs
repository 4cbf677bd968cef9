//! Builds one plan a row at a time. For each row it builds some candidates, and keeps the one that
//! newly covers the most weight.

use super::row::Filler;
use super::{Candidates, Greedy};
use crate::limits::count_sets;
use crate::methods::Task;
use crate::methods::uncovered::Uncovered;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Cell, Error, Row};

pub(super) struct Engine<'e, 'a> {
    layers: Greedy,
    worker: &'e mut Worker<'a>,
    task: &'e mut Task,
    pub(super) uncovered: Uncovered<'a>,
    /// Multiplying a goal's whole-number weight by this gives the weight as the user stated it.
    pub(super) scale: f64,
    /// The share that `ValueChoice::WeightedDensity` gives each value of a factor that is not
    /// filled yet (see `value_scores`). It is 1 over the largest total weight of the tuples that
    /// any one factor is in.
    pub(super) weighted_share: f64,
}

impl<'e, 'a> Engine<'e, 'a> {
    pub(super) fn new(
        layers: Greedy,
        worker: &'e mut Worker<'a>,
        task: &'e mut Task,
    ) -> Result<Self, Error> {
        task.spend(Task::STEPS_PER_ROW + 3 * worker.goal.tuples() as u64)?;
        let uncovered = Uncovered::new(worker.goal);
        // The goal's weights are the user's, scaled to whole numbers. Comparing the two for the
        // heaviest tuple recovers the scale. If a value has several weights, the last counts.
        let (tuple, weight) = uncovered.heaviest();
        let weights = &worker.goal.space.model().weights;
        let stated = |cell| weights.iter().rfind(|it| it.0 == cell).map(|it| it.1);
        let product: f64 = tuple.into_iter().filter_map(stated).product();
        let scale = product / f64::from(weight.max(1));
        let heaviest_factor = uncovered.by_factor().into_iter().fold(1.0, f64::max) * scale;
        Ok(Self {
            layers,
            worker,
            task,
            uncovered,
            scale,
            // A score adds terms that are multiplied by this share to terms that are not. Outside
            // this range, the smaller terms would be lost to rounding.
            weighted_share: (1.0 / heaviest_factor).clamp(1e-6, 1e3),
        })
    }

    pub(super) fn extend(mut self, planned: &mut Vec<PlannedRow>) -> Result<(), Error> {
        self.complete_pins(planned)?;
        while !self.uncovered.is_empty() && self.task.wants_more_than(planned.len()) {
            let mut row = self.best_row(&[])?;
            // A row that adds nothing would be built again and again. Build one around a missing
            // tuple instead.
            if !self.uncovered.cover(&row) {
                self.worker.steps += self.uncovered.weights.len() as u64;
                row = self.best_row(&self.uncovered.heaviest().0)?;
                self.uncovered.cover(&row);
            }
            planned.push(PlannedRow::free(row));
            self.uncovered.report(self.worker.monitor, planned.len());
            if self.worker.monitor.cancelled() {
                break;
            }
        }
        Ok(())
    }

    /// Counts the rows that the plan starts with (pins and kept rows) as covered. A pin may give
    /// only some factors a value, and the method then chooses the rest of its row.
    fn complete_pins(&mut self, planned: &mut [PlannedRow]) -> Result<(), Error> {
        let is_open = |entry: &PlannedRow| {
            entry.origin.is_none() && entry.is_pinned && entry.locked.contains(&false)
        };
        for entry in planned.iter().filter(|it| !is_open(it)) {
            self.uncovered.cover(&entry.row);
        }
        for at in 0..planned.len() {
            if !is_open(&planned[at]) {
                continue;
            }
            let pin = planned[at].locked_cells();
            // If the model has avoided rows, a first pass runs under rules that forbid them, and
            // perhaps no allowed row holds the pin. Such a pin is left for the second pass, which
            // allows avoided rows.
            if self
                .worker
                .solver
                .nearest(&pin, &planned[at].row)?
                .is_some()
            {
                let row = self.best_row(&pin)?;
                if planned.iter().all(|entry| entry.row != row) {
                    planned[at].row = row;
                }
                planned[at].locked.fill(true);
                self.uncovered.cover(&planned[at].row);
            }
        }
        Ok(())
    }

    /// Builds the candidates for one row, each holding `cells`, and returns the one that newly
    /// covers the most weight. The earliest wins a tie. Some valid row must hold `cells`.
    fn best_row(&mut self, cells: &[Cell]) -> Result<Row, Error> {
        let (layers, worker) = (self.layers, &mut *self.worker);
        let model = worker.goal.space.model();
        let start =
            PlannedRow::holding(cells, &mut worker.solver)?.expect("the cells are feasible");
        let filler = Filler::new(
            layers,
            &self.uncovered,
            self.weighted_share,
            start,
            &mut worker.steps,
        );
        worker.steps += Task::STEPS_PER_ROW + 2 * count_sets(model) as u64;

        let mut best: Option<(f64, Row)> = None;
        for number in 0..layers.count_candidates(model.levels()) {
            let first_value = (layers.candidates == Candidates::PerValue).then_some(number);
            if let Some(rival) = filler.fill(worker, first_value, &mut |_, _| ())?
                && best.as_ref().is_none_or(|(gain, _)| rival.gain() > *gain)
            {
                best = Some((rival.gain(), rival.entry.row));
            }
            self.task.settle(worker, 100)?;
            if best.is_some() && worker.monitor.cancelled() {
                break;
            }
        }
        if let Some((_, row)) = best {
            return Ok(row);
        }
        // With `Candidates::PerValue`, candidate n must give value n to the factor that it fills
        // first, and every candidate failed to. Build one without that requirement.
        let unforced = filler.fill(worker, None, &mut |_, _| ())?;
        Ok(unforced.expect("a valid row can be filled").entry.row)
    }
}
