//! How large a model may be, checked before anything large is allocated.

use crate::{Error, Model, ceilings};

/// The most that planning may take on. Past these it would not end in reasonable time or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Rows in a plan.
    pub rows: usize,
    /// Tuples in a model and its groups, impossible ones included.
    pub tuples: u64,
    /// The cost of one pass over a plan. It is the number of rows times the tuples in one row, or
    /// times a 64th of all the model's tuples if that is more.
    pub work: u64,
    /// Dead ends that the constraint solver may meet in one job. Its other work is converted to
    /// dead ends, and counts against this limit too.
    pub conflicts: u64,
    /// Whether to accept a comparison that can overflow, and treat it as false where it does. The
    /// model in a stored run record may have one.
    allows_overflow: bool,
}

impl Limits {
    /// For a planner that is compiled without optimisation, as in a macro or a `build.rs`.
    pub const MACRO: Self = Self {
        rows: 1_000,
        tuples: 30_000_000,
        work: 50_000_000,
        conflicts: 20_000,
        allows_overflow: false,
    };

    /// [`MACRO`](Self::MACRO), with room for the rows of a nightly run.
    pub const MACRO_OVERRIDDEN: Self = Self {
        rows: 10_000,
        ..Self::MACRO
    };

    /// For an optimised planner.
    pub const COMMAND: Self = Self {
        rows: 65_535,
        tuples: 300_000_000,
        work: 5_000_000_000,
        conflicts: 500_000,
        allows_overflow: false,
    };

    /// For measuring a plan that was already made: no limit on rows or work, and no check for
    /// overflow.
    pub const NONE: Self = Self {
        rows: usize::MAX,
        work: u64::MAX,
        allows_overflow: true,
        ..Self::COMMAND
    };

    /// Values in a model, over all its factors.
    pub const VALUES: usize = ceilings::VALUES;

    pub(crate) fn check_model(&self, model: &Model) -> Result<(), Error> {
        let values: u128 = model.levels().iter().map(|&level| level as u128).sum();
        if values > Self::VALUES as u128 {
            return Err(Error::TooManyValues { values });
        }
        if !self.allows_overflow {
            model.check_overflow()?;
        }
        let (tuples, limit) = (count_tuples(model, |level| level), self.tuples);
        if tuples > limit.into() {
            return Err(Error::TooManyTuples { tuples, limit });
        }
        Ok(())
    }

    /// Checks a plan of `rows` rows, or of at least so many unless `exact`.
    pub(crate) fn check_rows(&self, model: &Model, rows: u128, exact: bool) -> Result<(), Error> {
        if rows > self.rows as u128 {
            let limit = self.rows;
            return Err(Error::TooManyRows { rows, exact, limit });
        }
        self.check_work(rows.saturating_mul(work_per_row(model)))
    }

    /// The most rows that a plan of `model` may have.
    pub(crate) fn most_rows(&self, model: &Model) -> usize {
        (u128::from(self.work) / work_per_row(model)).min(self.rows as u128) as usize
    }

    /// Checks a list of rows to choose from, each of which is stored and scored.
    pub(crate) fn check_pool(&self, model: &Model, rows: usize) -> Result<(), Error> {
        const COST_OF_STORING: u128 = 100;
        self.check_work((rows as u128).saturating_mul(count_sets(model) + COST_OF_STORING))
    }

    fn check_work(&self, work: u128) -> Result<(), Error> {
        let limit = self.work;
        if work > limit.into() {
            return Err(Error::TooMuchWork { work, limit });
        }
        Ok(())
    }
}

/// The work that one row adds to a pass over a plan. A pass either visits each tuple of the row, or
/// visits every tuple of the model and handles 64 rows at once as bits. This is the larger cost.
fn work_per_row(model: &Model) -> u128 {
    // The pair search handles many of a row's pairs at once, as bits, so it is charged a 16th.
    let walked = count_sets(model)
        / if model.is_constrained_pairwise() {
            16
        } else {
            1
        };
    walked.max(count_tuples(model, |level| level) / 64).max(1)
}

/// The sets of factors to cover, which is the number of tuples in one row.
pub(crate) fn count_sets(model: &Model) -> u128 {
    count_tuples(model, |_| 1)
}

fn count_tuples(model: &Model, size: fn(usize) -> usize) -> u128 {
    let levels = model.levels();
    let all = choices(model.strength(), levels.iter().map(|&it| size(it)));
    model.groups().iter().fold(all, |total, group| {
        let sizes = group.factors.iter().map(|&factor| size(levels[factor]));
        total.saturating_add(choices(group.strength, sizes))
    })
}

/// The ways to take one item from each of `strength` different piles of these sizes.
pub(crate) fn choices(strength: usize, sizes: impl Iterator<Item = usize>) -> u128 {
    let mut ways = vec![0_u128; strength + 1];
    ways[0] = 1;
    for size in sizes {
        for taken in (1..=strength).rev() {
            ways[taken] = ways[taken].saturating_add(ways[taken - 1].saturating_mul(size as u128));
        }
    }
    ways[strength]
}
