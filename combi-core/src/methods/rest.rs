//! Plans the remaining rows after some have run, perhaps with new weights. Bryce and Colbourn call
//! this *regeneration*.

use crate::{Budget, Cell, Error, Options, Plan, Row, Space};
use std::collections::BTreeSet;

impl Space {
    /// Plans the rows to run after `done`, under this space's weights, strength and constraints.
    ///
    /// The budget, [`Plan::rows`] and [`Plan::complete_budget`] count only the new rows, while the
    /// plan's coverage includes `done`. A row of `done` that is not valid here earns nothing, and a
    /// pin that one of them holds is met.
    ///
    /// ```
    /// use combi_core::{Limits, Model, Options, Space};
    ///
    /// let space = Space::new(Model::new([2, 2]), Limits::MACRO)?;
    /// let rest = space.plan_rest(&[vec![0, 0], vec![1, 1], vec![0, 1]], &Options::default())?;
    /// assert_eq!(rest.rows, [[1, 0]]);
    /// assert!(rest.coverage[0].is_complete());
    /// # Ok::<(), combi_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan), or if a row of `done` does not have one value of each factor.
    pub fn plan_rest(&self, done: &[Row], options: &Options) -> Result<Plan, Error> {
        done.iter()
            .try_for_each(|row| self.model().check_row(row))?;
        let mut seen = BTreeSet::new();
        let done: Vec<_> = done
            .iter()
            .filter(|row| self.model().allows(row) && seen.insert(row.to_vec()))
            .collect();

        // The rows that have run become pins. A pin that one of them holds becomes that row.
        let mut whole = options.clone();
        let holder = |pin: &[Cell]| done.iter().find(|row| Cell::all_in(pin, row));
        let pins = options.pins.iter();
        whole.pins = done.iter().map(|row| Cell::of_row(row)).collect();
        whole
            .pins
            .extend(pins.map(|pin| holder(pin).map_or(pin.clone(), |row| Cell::of_row(row))));
        if let Some(candidates) = &mut whole.candidates {
            candidates.extend(done.iter().copied().cloned());
        }
        if let Budget::Rows(rows @ 1..) = &mut whole.budget {
            *rows = rows.saturating_add(done.len());
        }

        let mut plan = self
            .plan(&whole)
            .map_err(|error| renumbered(error, done.len()))?;
        plan.rows.retain(|row| !seen.contains(row));
        plan.complete_budget = plan.complete_budget.map(|it| it.saturating_sub(done.len()));
        Ok(plan)
    }
}

/// Corrects the pin numbers and budget in an error, since the caller does not know of the `added`
/// pins and rows.
fn renumbered(mut error: Error, added: usize) -> Error {
    match &mut error {
        Error::ForbiddenPin { pin, .. } | Error::PinNotInCandidates { pin } => *pin -= added,
        Error::TooManyPins { pin, budget } => (*pin, *budget) = (*pin - added, *budget - added),
        _ => {}
    }
    error
}
