//! From options to a plan.
//!
//! 1. The options are checked against the model, here and in [`pins`] and [`candidates`].
//! 2. [`rounds`] decides which tuples this plan is to cover: all of them, or those that earlier
//!    rounds missed.
//! 3. [`masking`] divides the work in two if some values mask the rest of their row.
//! 4. A [`job`] plans the rows for each part. It places the [kept](keep) rows and the pins, and has
//!    the [`search`](crate::search) or a [`published`] method add the rest.
//! 5. What the rows cover is counted afresh by [`Space::coverage`], which trusts nothing that a
//!    search says.

mod avoid;
mod candidates;
mod distinct;
mod every_value;
mod job;
mod keep;
mod masking;
mod partial_plan;
mod pins;
mod polish;
mod published;
mod rounds;
mod symmetry;
mod unedited;
mod variation;

use crate::plan::Unwatched;
use crate::space::Bounds;
use crate::{Budget, Error, Monitor, Options, Plan, Space};

impl Space {
    /// Plans rows.
    ///
    /// The default planner's priorities are, in order: obey the constraints, hold the pins, leave
    /// kept rows unchanged, run every value, cover the greatest weight of tuples, use few avoided
    /// rows, and cover tuples of one more factor than the strength.
    ///
    /// # Errors
    ///
    /// If the options do not fit the model, or ask for more than the [`Limits`](crate::Limits).
    pub fn plan(&self, options: &Options) -> Result<Plan, Error> {
        self.plan_with(options, &Unwatched)
    }

    /// [`plan`](Self::plan), watched by a `monitor` that may end it early.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn plan_with(&self, options: &Options, monitor: &dyn Monitor) -> Result<Plan, Error> {
        let options = self.checked(options)?;
        let (partial, cycle) = rounds::plan(self, &options, monitor)?;
        // Only the first round of a cycle follows the kept rows. If that round is the whole cycle,
        // later round numbers get other rows, for variety.
        let is_first_round =
            cycle.is_none_or(|it| it.position == 0 && (it.length > 1 || options.round == Some(0)));
        let kept = (is_first_round && !options.kept.is_empty())
            .then(|| keep::changes(&options.kept, &partial.planned));
        let rows = crate::planned_row::rows_of(&partial.planned);
        self.limits
            .check_rows(self.model(), rows.len() as u128, true)?;

        let coverage: Vec<_> = (0..self.scopes().len())
            .map(|scope| self.coverage(scope, &rows))
            .collect();
        let is_short = coverage.iter().any(|it| !it.is_complete());
        let cancelled = monitor.cancelled();
        let complete_budget = if is_short && !cancelled {
            partial.complete_budget
        } else {
            None
        };
        let bounds = &self.bounds;
        Ok(Plan {
            most_possible: bounds[0].most_covered(rows.len()),
            fewest_rows: (bounds.iter().map(Bounds::fewest_rows))
                .fold(partial.fewest_rows, usize::max),
            complete_budget,
            cancelled,
            rows,
            coverage,
            kept,
            cycle,
        })
    }

    /// A small budget at which these options cover at least `percent` of every scope, found by
    /// planning. It is `None` if none within the limits does.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn budget_for(&self, percent: f64, options: &Options) -> Result<Option<usize>, Error> {
        let most = self.count_rows(self.limits.most_rows(self.model()));
        let mut options = Options {
            round: None,
            ..options.clone()
        };
        let mut reaches = |rows: usize| {
            options.budget = Budget::Rows(rows);
            Ok(self
                .plan(&options)?
                .coverage
                .iter()
                .all(|it| it.reaches(percent)))
        };

        // Start at the least budget that the bounds allow, and go up in doubling strides until one
        // is enough. Then bisect between that one and the last that was too small.
        let bounds = &self.bounds;
        let Some(mut enough) =
            (1..=most).find(|&rows| bounds.iter().all(|it| it.at_best(rows).reaches(percent)))
        else {
            return Ok(None);
        };
        let (mut too_few, mut stride) = (enough - 1, 1);
        let mut is_enough = |rows| match reaches(rows) {
            Err(Error::TooManyPins { .. }) => Ok(false),
            other => other,
        };
        while !is_enough(enough)? {
            if enough == most {
                return Ok(None);
            }
            too_few = enough;
            enough = most.min(enough + stride);
            stride *= 2;
        }
        while too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            if is_enough(middle)? {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        Ok(Some(enough))
    }

    /// Checks that the options fit the model and the limits. Gives them back with each pin's cells
    /// sorted, and without repeated pins or candidates.
    pub(crate) fn checked(&self, options: &Options) -> Result<Options, Error> {
        let model = self.model();
        match options.budget {
            Budget::Rows(0) => return Err(Error::ZeroBudget),
            Budget::Rows(rows) => {
                // A budget above the limit is harmless if the model has few enough rows anyway.
                let available = match &options.candidates {
                    Some(candidates) => candidates.len(),
                    None => self.count_rows(rows.min(self.limits.rows.saturating_add(1))),
                };
                let rows = if available > self.limits.rows {
                    rows
                } else {
                    rows.min(available)
                };
                self.limits.check_rows(model, rows as u128, true)?;
            }
            Budget::Complete | Budget::All => {}
        }
        options
            .kept
            .iter()
            .try_for_each(|cells| model.check_cells(cells))?;
        let pins = pins::checked(self, options)?;
        let candidates = options
            .candidates
            .as_ref()
            .map(|rows| candidates::checked(self, rows, &options.pins));
        Ok(Options {
            pins,
            candidates: candidates.transpose()?,
            kept: options.kept.clone(),
            ..*options
        })
    }
}
