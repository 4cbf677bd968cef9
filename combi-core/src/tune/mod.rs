//! Choosing rows by the code that they run.
//!
//! This is the Explicit BCA of [`explicit`](crate::explicit), with more to cover than tuples.

mod profiles;
mod selection;
mod targets;

use std::cmp::Reverse;

pub use profiles::Profiles;
use selection::{Priority, Selection};

use crate::goal::Goal;
use crate::{Budget, Cell, Error, Options, Plan, Space};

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
        let goal = Goal::new(self)?;
        let pinned = pinned(&goal, profiles, options)?;
        self.tune_from(&pinned, options.budget, options)
    }

    fn tune_from(
        &self,
        pinned: &Selection<'_>,
        budget: Budget,
        options: &Options,
    ) -> Result<Plan, Error> {
        let start = pinned.clone();
        let chosen = match budget {
            Budget::Rows(budget) => within(start, budget).improve(pinned),
            Budget::Complete => start.reach_all_regions().cover_all_tuples().rows,
            Budget::All => start.rows,
        };
        self.plan(&Options {
            kept: chosen.iter().map(|row| Cell::of_row(row)).collect(),
            pins: options.pins.clone(),
            seed: options.seed,
            ..Options::new(budget)
        })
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
        let pinned = pinned(&goal, profiles, options)?;
        let regions = profiles.reached_by(profiles.rows()).len();
        let is_enough = |budget| {
            // Swaps are slow and lose no region, and rows with every value need no repair.
            let greedy = within(pinned.clone(), budget);
            if greedy.reaches_all_regions() && self.unused_values(&greedy.rows).is_empty() {
                return Ok(true);
            }
            let plan = self.tune_from(&pinned, Budget::Rows(budget), options)?;
            Ok::<_, Error>(profiles.reached_by(&plan.rows).len() == regions)
        };
        // From a greedy cover, swaps may save rows, and running every value may take some more.
        let mut budget = pinned.clone().reach_all_regions().rows.len().max(1);
        while budget > pinned.rows.len().max(1) && is_enough(budget - 1)? {
            budget -= 1;
        }
        while !is_enough(budget)? {
            budget += 1;
        }
        Ok(budget)
    }
}

/// A selection with a row for each pin: the best of the pool that holds it, or else any.
fn pinned<'a>(
    goal: &'a Goal<'a>,
    profiles: &'a Profiles,
    options: &Options,
) -> Result<Selection<'a>, Error> {
    let space = goal.space;
    let as_candidates = Options {
        candidates: Some(profiles.rows().to_vec()),
        ..Options::default()
    };
    space.checked(&as_candidates)?;
    let mut pins = space.checked(options)?.pins;
    // A longer pin fits fewer rows, so it chooses first.
    pins.sort_by_cached_key(|pin| Reverse(pin.len()));

    let mut selection = Selection::new(goal, profiles, options.seed);
    for pin in &pins {
        let holds = |row: &Vec<usize>| pin.iter().all(|cell| cell.is_in(row));
        if !selection.take_best(Priority::NewRegions, usize::MAX, holds)
            && let Some(row) = space.nearest_valid(pin, &profiles.rows()[0])?
        {
            selection.add(row);
        }
    }
    Ok(selection)
}

/// The blended score may pass over a small region. It gives way if that is all that keeps the
/// budget from reaching every one.
fn within(start: Selection<'_>, budget: usize) -> Selection<'_> {
    let blended = start.clone().fill(Priority::Nothing, budget);
    if blended.reaches_all_regions() {
        return blended;
    }
    let thorough = start.fill(Priority::NewRegions, budget);
    if thorough.reaches_all_regions() {
        thorough
    } else {
        blended
    }
}
