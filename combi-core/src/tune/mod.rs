//! Choosing rows by the code that they run.
//!
//! A *pool* is many rows that have each been run once, and their [`Profiles`] say which regions of
//! code each reached. The [`picker`] takes rows from it as [`shortlist`](crate::shortlist) does, with
//! [`targets`] to cover as well as tuples. [`swaps`] replace rows of a full budget, and [`choice`]
//! puts these steps in order. [`change`] picks a few more rows for code that has changed.
//!
//! A *region* is a span of source that runs as a whole.

mod change;
mod choice;
mod conditions;
mod picker;
mod profiles;
mod row_set;
mod swaps;
mod targets;

use choice::Chooser;
use picker::RowPicker;
pub use profiles::Profiles;

use crate::goal::Goal;
use crate::{Budget, Cell, Error, Options, Plan, Row, Space};

/// The plan from which [`Space::retune`] starts, and what must stay true of it.
#[derive(Clone, Copy, Default)]
pub struct Baseline<'a> {
    /// The present rows. One is replaced only if that lets the plan reach more regions. If there
    /// are none, the rows are chosen afresh.
    pub rows: &'a [Row],
    /// Those of `rows` that should be replaced, even if that gains nothing.
    pub unwanted: &'a [Row],
    /// Rows that the plan must have, whatever they reach.
    pub required: &'a [Row],
    /// The rows of two plans that are being merged. They are preferred to others of the pool, and
    /// a plan without a budget becomes as small as they allow.
    pub spare: &'a [Row],
    /// Says whether some rows cover enough tuples. Tuning tries to satisfy it, but if it finds no
    /// rows that do, it returns a plan that falls short.
    #[allow(clippy::type_complexity, reason = "an alias would only hide it")]
    pub covers_enough: Option<&'a dyn Fn(&[Row]) -> bool>,
}

impl Baseline<'_> {
    /// The present rows that may stay.
    fn wanted(&self) -> Vec<Row> {
        let rows = self.rows.iter().filter(|row| !self.unwanted.contains(row));
        rows.cloned().collect()
    }

    fn accepts(&self, rows: &[Row]) -> bool {
        self.covers_enough.is_none_or(|is_enough| is_enough(rows))
    }
}

impl Space {
    /// Chooses the rows of a pool that run the most code, in the most ways, and cover many tuples.
    ///
    /// It takes the budget, the pins and the seed from `options`. Pins and every value come first,
    /// as in [`plan`](Self::plan), which also adds any rows that the pool lacks. Given back as
    /// [`Options::kept`], the rows stay as they are.
    ///
    /// ```
    /// use combi_core::{Budget, Limits, Model, Options, Profiles, Space};
    ///
    /// let space = Space::new(Model::new([3; 4]), Limits::NONE)?;
    /// let pool = space.plan(&Options::new(Budget::All))?.rows;
    /// let mut profiles = Profiles::new(pool.clone());
    /// for (index, row) in pool.iter().enumerate() {
    ///     // Only one row of the 81 runs region 1.
    ///     profiles.record(index, [usize::from(row == &[2, 0, 1, 2])]);
    /// }
    ///
    /// let plan = space.tune(&profiles, &Options::new(Budget::Rows(4)))?;
    /// assert!(plan.rows.contains(&vec![2, 0, 1, 2]));
    /// # Ok::<(), combi_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan) with the pool as its candidates.
    pub fn tune(&self, profiles: &Profiles, options: &Options) -> Result<Plan, Error> {
        self.retune(profiles, options, Baseline::default())
    }

    /// As [`tune`](Self::tune), but it starts from the `baseline`, and changes as few of its rows
    /// as it can to reach more regions. Given its own result as the baseline, it changes nothing.
    ///
    /// # Errors
    ///
    /// As [`tune`](Self::tune), or if the required rows and the pins exceed the budget.
    pub fn retune(
        &self,
        profiles: &Profiles,
        options: &Options,
        baseline: Baseline<'_>,
    ) -> Result<Plan, Error> {
        let goal = Goal::new(self)?;
        let chooser = self.chooser(&goal, profiles, options, baseline)?;
        self.plan_chosen(&chooser, options.budget)
    }

    /// A budget at which [`tune`](Self::tune) reaches every region that the pool does. It is the
    /// least that a greedy search finds, so fewer rows might.
    ///
    /// # Errors
    ///
    /// As [`tune`](Self::tune).
    pub fn budget_for_regions(
        &self,
        profiles: &Profiles,
        options: &Options,
    ) -> Result<usize, Error> {
        let goal = Goal::new(self)?;
        let chooser = self.chooser(&goal, profiles, options, Baseline::default())?;
        let regions = profiles.reached_by(profiles.rows()).len();
        let is_enough = |budget| {
            // Try the greedy rows first, since swaps are slow. If they reach every region and run
            // every value, the full plan will reach every region too.
            let greedy = choice::fill(&chooser.locked(budget, &[])?, budget);
            if greedy.reaches_all_regions() && self.unused_values(&greedy.rows).is_empty() {
                return Ok(true);
            }
            let plan = self.plan_chosen(&chooser, Budget::Rows(budget))?;
            Ok::<_, Error>(profiles.reached_by(&plan.rows).len() == regions)
        };
        // Start from a greedy cover. Swaps may save rows, and running every value may take more.
        let locked = chooser.locked(0, &[])?;
        let least = locked.rows.len().max(1);
        let mut budget = locked.reach_all_regions().rows.len().max(1);
        while budget > least && is_enough(budget - 1)? {
            budget -= 1;
        }
        while !is_enough(budget)? {
            budget += 1;
        }
        Ok(budget)
    }

    fn chooser<'a>(
        &self,
        goal: &'a Goal<'a>,
        profiles: &'a Profiles,
        options: &Options,
        baseline: Baseline<'a>,
    ) -> Result<Chooser<'a>, Error> {
        self.checked(&Options {
            candidates: Some(profiles.rows().to_vec()),
            ..Options::default()
        })?;
        Ok(Chooser {
            options: self.checked(options)?,
            empty: RowPicker::new(goal, profiles, options.seed),
            baseline,
        })
    }

    /// Hands the chosen rows to the planner, which adds any that the pool was too small to give.
    fn plan_chosen(&self, chooser: &Chooser<'_>, budget: Budget) -> Result<Plan, Error> {
        let rows = chooser.rows(budget)?;
        if let Some(budget) = budget.rows().filter(|&budget| budget < rows.len()) {
            return Err(Error::TooManyPins {
                pin: budget,
                budget,
            });
        }
        self.plan(&Options {
            kept: rows.iter().map(|row| Cell::of_row(row)).collect(),
            pins: chooser.options.pins.clone(),
            seed: chooser.options.seed,
            ..Options::new(budget)
        })
    }
}
