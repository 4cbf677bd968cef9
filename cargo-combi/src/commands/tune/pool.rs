//! The rows to try, in an order of which any start is well spread.

use std::collections::HashSet;

use anyhow::Result;
use combi_core::{Algorithm, Budget, Effort, Limits, Options, Row, Space};

use crate::function::Function;

/// Rows that differ in one factor show whether it matters. At most one in this many is added for that.
const ROWS_PER_NEIGHBOUR: usize = 5;

pub(super) struct Pool {
    pub(super) rows: Vec<Row>,
    /// These are all the rows that could run.
    pub(super) is_whole: bool,
}

impl Pool {
    /// The function's own rows, and other rows of `ordinary` up to `size`: first some that hold
    /// the pins and every tuple, then neighbours of its own, and then random ones.
    pub(super) fn new(
        function: &Function,
        ordinary: &Space,
        options: &Options,
        size: usize,
    ) -> Result<Self> {
        let model = ordinary.model().clone().require(function.runnable());
        let space = Space::new(model, Limits::NONE)?;
        let is_valid = |row: &Row| space.model().allows(row);
        let mut own = function.plan.rows.clone();
        own.retain(is_valid);
        let size = size.max(own.len());
        let available = space.count_rows(size + 1);
        let plan = |budget, algorithm| {
            let mut planning = Options::new(budget);
            (planning.algorithm, planning.effort) = (algorithm, Effort::Quick);
            planning.seed = options.seed;
            space.plan(&planning).map(|plan| plan.rows)
        };

        let mut rows = own.clone();
        for pin in &options.pins {
            rows.extend(space.nearest_valid(pin, &function.plan.rows[0])?);
        }
        if function
            .plan
            .facts
            .complete_budget
            .is_some_and(|rows| rows <= size / 2)
        {
            rows.extend(plan(Budget::Complete, Algorithm::Auto)?);
        }
        let neighbours = neighbours(&own, space.model().levels()).filter(is_valid);
        let neighbours: Vec<Row> = neighbours.take(size / ROWS_PER_NEIGHBOUR).collect();
        // Neighbours add little variety, so they wait until half of the pool has run.
        let random = plan(Budget::Rows(size), Algorithm::Random)?;
        let (early, late) = random.split_at(random.len() / 2);
        rows.extend([early, &neighbours, late].concat());
        if available <= size {
            rows.extend(plan(Budget::All, Algorithm::Auto)?);
        }

        let mut seen = HashSet::new();
        rows.retain(|row| seen.insert(row.clone()));
        rows.truncate(size);
        Ok(Self {
            rows,
            is_whole: available <= size,
        })
    }
}

/// Each of `rows`, with each factor in turn moved to its next value.
fn neighbours(rows: &[Row], levels: &[usize]) -> impl Iterator<Item = Row> {
    rows.iter().flat_map(move |row| {
        (0..row.len()).map(move |factor| {
            let mut neighbour = row.clone();
            neighbour[factor] = (row[factor] + 1) % levels[factor];
            neighbour
        })
    })
}
