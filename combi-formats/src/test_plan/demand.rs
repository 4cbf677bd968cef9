//! How many rows a function needs, and what each would gain: the input to sharing a module's
//! budget.

use combi_core::{Algorithm, Budget, Effort, Error, Limits, Options, Row, Space};

/// Gains are fractions of all tuples, in billionths, so that comparing them is exact.
const WHOLE: u64 = 1_000_000_000;

/// A function's demand for rows, as it was written, so that shares do not depend on the environment.
#[derive(Clone, Debug)]
pub struct RowDemand {
    /// The rows that it must have: one, its pins, or what its `min_coverage` takes.
    pub least: usize,
    /// The rows with which every value runs.
    pub every_value: usize,
    /// The rows that it can use.
    pub most: usize,
    /// What each row adds to its coverage. Empty if it takes no share.
    pub gains: Vec<usize>,
    /// The tests that it has become, if the environment decided that.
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

    /// Estimates the gains from one quick plan, whose rows come most valuable first. The function
    /// must have `least` rows, and its module has `limit`.
    pub(super) fn measure(
        space: &Space,
        written: &Options,
        limit: usize,
        least: usize,
    ) -> Result<Self, Error> {
        let least = least.max(written.pins.len()).max(1);
        let cap = limit.min(Limits::MACRO.rows).max(least);
        let mut trial = written.clone();
        trial.effort = Effort::Quick;
        trial.kept.clear();
        // Rows beyond a complete plan gain nothing, so only a method that may leave its budget
        // unspent, or a model that no share could complete, is planned at the cap.
        let spends_all = written.algorithm == Algorithm::Auto && written.candidates.is_none();
        let complete = (spends_all && widest_tuple(space) <= cap).then(|| space.plan(&trial).ok());
        let rows = match complete.flatten() {
            Some(plan) => plan.rows,
            None => plan_at(space, &mut trial, cap)?,
        };
        let most = if spends_all {
            space.count_rows(cap)
        } else {
            rows.len()
        };
        let every_value = rows_for_every_value(space, &mut trial, &rows)?;
        Ok(Self {
            least: least.min(most),
            every_value,
            most,
            gains: gains(space, &rows),
            overridden: None,
        })
    }

    /// Adds rows at the front that must run and gain nothing.
    pub(super) fn after(mut self, rows: usize) -> Self {
        for count in [&mut self.least, &mut self.every_value, &mut self.most] {
            *count += rows;
        }
        self.gains.splice(..0, vec![0; rows]);
        self
    }
}

fn plan_at(space: &Space, trial: &mut Options, rows: usize) -> Result<Vec<Row>, Error> {
    trial.budget = Budget::Rows(rows.max(trial.pins.len()));
    Ok(space.plan(trial)?.rows)
}

/// The combinations of the largest factors, each of which needs a row of its own.
fn widest_tuple(space: &Space) -> usize {
    let (mut levels, mut product) = (space.model().levels().to_vec(), 1usize);
    for _ in 0..space.model().strength() {
        let largest = levels.iter_mut().max().expect("a model has factors");
        product = product.saturating_mul(std::mem::replace(largest, 1));
    }
    product
}

/// The least budget that runs every value. A short plan puts values first, so it may need fewer
/// rows for them than the start of `rows` does.
fn rows_for_every_value(space: &Space, trial: &mut Options, rows: &[Row]) -> Result<usize, Error> {
    let never_run = space.unused_values(rows).len();
    let impossible = space.impossible_values();
    let possible = |(factor, level): (usize, &usize)| {
        level
            - impossible
                .iter()
                .filter(|cell| cell.factor == factor)
                .count()
    };
    let mut count = space
        .model()
        .levels()
        .iter()
        .enumerate()
        .map(possible)
        .max()
        .unwrap_or(1);
    while count < rows.len()
        && space.unused_values(&rows[..count]).len() > never_run
        && space.unused_values(&plan_at(space, trial, count)?).len() > never_run
    {
        count += 1 + count / 16;
    }
    Ok(count)
}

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
    // Pins and weights can put a poor row before a good one, which must not hide it.
    for row in (1..gains.len()).rev() {
        gains[row - 1] = gains[row - 1].max(gains[row]);
    }
    gains
}
