//! How many rows a function needs, and how much coverage each would add. A module uses this to
//! divide its budget of tests among its functions.

use combi_core::{Budget, Effort, Error, Limits, Options, Row, Space};

use super::minimum;
use super::reserved::{Division, spends_whole_budget};
use super::spaces::Spaces;
use super::spec::TestSpec;

/// A gain is a fraction of all the tuples, in billionths, so that comparing two is exact.
const WHOLE: u64 = 1_000_000_000;

/// A function's demand for rows. It follows from the source alone, so that no share depends on the
/// environment.
#[derive(Clone, Debug)]
pub struct RowDemand {
    /// The rows that it must have: one, or its pins, or as many as its `min_coverage` takes.
    pub least: usize,
    /// About how many rows it takes for every value to run at least once.
    pub every_value: usize,
    /// The most rows that it can use.
    pub most: usize,
    /// What its first row adds to its coverage, then its second, and so on. Empty if it takes no
    /// share.
    pub gains: Vec<usize>,
    /// Its actual number of tests, if a `COMBI_` variable changed that from what the source asks
    /// for.
    pub overridden: Option<usize>,
}

impl RowDemand {
    /// The demand of a function that takes no share.
    pub fn exactly(tests: usize) -> Self {
        Self {
            least: tests,
            every_value: tests,
            most: tests,
            gains: Vec::new(),
            overridden: None,
        }
    }

    /// Whether the module decides its number of rows.
    pub fn takes_share(&self) -> bool {
        !self.gains.is_empty()
    }
}

/// The demand of a function in a module that has `limit` rows to share.
pub(super) fn measure(spec: &TestSpec, spaces: &Spaces, limit: usize) -> Result<RowDemand, Error> {
    let least = match spec.min_coverage {
        // A minimum that no budget reaches is reported later, when the function is planned.
        Some(percent) => minimum::budget_for(percent, spaces, &spec.options)?.unwrap_or(0),
        None => 0,
    };
    let Some(division) = Division::of(spaces, &spec.options)? else {
        return estimate(&spaces.whole, &spec.options, limit, least);
    };
    // The reserved rows must run and gain nothing, so they come before all the others.
    let reserved = division.reserved.len();
    let least = least.saturating_sub(reserved);
    let searched = estimate(division.space, &division.options, limit, least)?;
    Ok(RowDemand {
        least: reserved + searched.least,
        every_value: reserved + searched.every_value,
        most: reserved + searched.most,
        gains: [vec![0; reserved], searched.gains].concat(),
        overridden: None,
    })
}

/// Estimates the demand from one quick plan, since planning at every possible share would be slow.
/// A plan's rows come most valuable first, so its first N rows approximate the plan for a share of
/// N.
fn estimate(
    space: &Space,
    written: &Options,
    limit: usize,
    least: usize,
) -> Result<RowDemand, Error> {
    let least = least.max(written.pins.len()).max(1);
    let largest_share = limit.min(Limits::MACRO.rows).max(least);
    let mut trial = written.clone();
    trial.effort = Effort::Quick;
    trial.kept.clear();

    // Rows beyond a complete plan gain nothing, so a complete plan tells all there is to know, and
    // is usually far shorter than the largest share. Plan the largest share itself in two cases:
    // when a complete plan would be longer, and when only planning shows how many rows get used.
    let spends_all = spends_whole_budget(written);
    let may_complete = spends_all && fewest_complete_rows(space) <= largest_share;
    let rows = match may_complete.then(|| space.plan(&trial)) {
        Some(Ok(complete)) => complete.rows,
        Some(Err(_)) | None => plan_at(space, &mut trial, largest_share)?,
    };
    let most = if spends_all {
        space.count_rows(largest_share)
    } else {
        rows.len()
    };
    Ok(RowDemand {
        least: least.min(most),
        every_value: rows_for_every_value(space, &mut trial, &rows)?,
        most,
        gains: gains(space, &rows),
        overridden: None,
    })
}

fn plan_at(space: &Space, trial: &mut Options, rows: usize) -> Result<Vec<Row>, Error> {
    trial.budget = Budget::Rows(rows.max(trial.pins.len()));
    Ok(space.plan(trial)?.rows)
}

/// A lower bound on the rows that cover every tuple. Each combination of the largest factors needs
/// a row of its own. To cover the pairs of factors with 5, 4 and 2 values takes at least 5 × 4
/// rows, constraints aside.
fn fewest_complete_rows(space: &Space) -> usize {
    let mut levels = space.model().levels().to_vec();
    let mut product = 1_usize;
    for _ in 0..space.model().strength() {
        let largest = levels.iter_mut().max().expect("a model has factors");
        product = product.saturating_mul(std::mem::replace(largest, 1));
    }
    product
}

/// Roughly the smallest budget that runs every value. With a small budget the planner favours
/// running each value over covering tuples. So it may need fewer rows for that than a prefix of the
/// longer plan, `rows`, does.
fn rows_for_every_value(space: &Space, trial: &mut Options, rows: &[Row]) -> Result<usize, Error> {
    // No budget can do with fewer rows than the largest factor has possible values.
    let mut possible = space.model().levels().to_vec();
    for cell in space.impossible_values() {
        possible[cell.factor] -= 1;
    }
    let mut count = possible.into_iter().max().unwrap_or(1);

    let never_run = space.unused_values(rows).len();
    let misses_values = |rows: &[Row]| space.unused_values(rows).len() > never_run;
    while count < rows.len()
        && misses_values(&rows[..count])
        && misses_values(&plan_at(space, trial, count)?)
    {
        // Each step runs the planner again, so take larger steps (about 6%) as the count grows.
        count += 1 + count / 16;
    }
    Ok(count)
}

/// What each row adds to those before it. The whole test and each of its groups weigh the same.
fn gains(space: &Space, rows: &[Row]) -> Vec<usize> {
    let mut gains = vec![0; rows.len()];
    let scopes = space.scopes().len();
    for scope in 0..scopes {
        let all = space.coverage(scope, rows).feasible.max(1) * scopes as u64;
        let mut before = 0;
        for (gain, covered) in gains.iter_mut().zip(space.curve(scope, rows)) {
            *gain += ((covered - before) * WHOLE / all) as usize;
            before = covered;
        }
    }
    // Pins and weights can put a row with a small gain before one with a large gain. The module
    // hands out rows in order, so raise each gain to the largest that follows it. Otherwise the
    // small gain would keep the function from getting the better row.
    for row in (1..gains.len()).rev() {
        gains[row - 1] = gains[row - 1].max(gains[row]);
    }
    gains
}
