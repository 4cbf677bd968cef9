//! Shows how a greedy method arrives at a row.

use super::row::Filler;
use super::{Engine, Greedy};
use crate::goal::Goal;
use crate::methods::Task;
use crate::plan::Unwatched;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Cell, Error, Row, Space};

/// One step in filling a row. Its figures are in the model's weights, to about four digits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The factor that was filled, and the value that it took.
    pub cell: Cell,
    /// The weight of the uncovered tuples that the factor is in.
    pub factor_weight: f64,
    /// The score of each value of the factor. There are none if values are chosen at random.
    pub scores: Vec<f64>,
}

impl Greedy {
    /// Shows, factor by factor, how this method would fill one candidate for the row after `rows`.
    ///
    /// ```
    /// use combi_core::{Cell, Greedy, Limits, Model, Space};
    ///
    /// let space = Space::new(Model::new([2, 2]), Limits::MACRO)?;
    /// let steps = Greedy::DDA.explain(&space, &[vec![0, 0]])?;
    /// // Of the two pairs of the first value, one is left.
    /// assert_eq!(steps[0].scores, [0.5, 1.0]);
    /// assert_eq!(steps[0].cell, Cell::new(0, 1));
    /// # Ok::<(), combi_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the space is too large for the method, or the solver gives up.
    #[inline] // Compiled only where it is called, and so not in every build of the macro.
    pub fn explain(self, space: &Space, rows: &[Row]) -> Result<Vec<Decision>, Error> {
        let goal = Goal::new(space)?;
        let mut worker = Worker::new(&goal, 0, &Unwatched);
        let mut task = Task::new(None, 0, space.limits);
        let Engine {
            mut uncovered,
            scale,
            weighted_share,
            ..
        } = Engine::new(self, &mut worker, &mut task)?;
        for row in rows.iter().filter(|row| space.model().allows(row)) {
            uncovered.cover(row);
        }
        let start = PlannedRow::free(worker.solver.random_row()?);
        let filler = Filler::new(self, &uncovered, weighted_share, start, &mut worker.steps);
        let mut decisions = Vec::new();
        filler.fill(&mut worker, None, &mut |cell, scores| {
            let scores = scores.map_or(&[][..], |all| &all[space.ids.of_factor(cell.factor)]);
            decisions.push(Decision {
                cell,
                factor_weight: filler.factor_weights[cell.factor] * scale,
                scores: scores.iter().map(|score| score * scale).collect(),
            });
        })?;
        Ok(decisions)
    }
}
