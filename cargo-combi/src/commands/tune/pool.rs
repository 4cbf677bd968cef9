//! The pool: the rows that tuning tries. They are ordered so that the first ones are already
//! varied, since the time limit may stop the run at any point.
//!
//! The pool is the rows that are planned now, and a sample. The sample must not depend on those
//! rows: otherwise `--check` would try rows that `tune` never did, and could fail right after it.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use combi_core::{Algorithm, Budget, Effort, Limits, Options, Row, Space};
use combi_formats::test_plan::OrdinaryPart;

use crate::function::Function;
use crate::shrink::cells::{cells_of, holding};

/// A neighbour is a copy of a sampled row with one factor changed, which shows whether that factor
/// matters. At most one row in this many is a neighbour.
const ROWS_PER_NEIGHBOUR: usize = 5;

/// The number of sampled rows that get such neighbours.
const ROWS_WITH_NEIGHBOURS: usize = 25;

pub(super) struct RowPool {
    pub(super) rows: Vec<Row>,
    /// How many of the first `rows` are in the present plan or the kept file. Tuning needs all of
    /// them to have run.
    pub(super) known: usize,
    /// Whether `rows` holds every row that could run, and not just a sample.
    pub(super) is_whole: bool,
}

impl RowPool {
    /// Those of the `known` rows that are ordinary and can run, and a sample of about `size`.
    pub(super) fn new(
        function: &Function,
        ordinary: &OrdinaryPart,
        mut known: Vec<Row>,
        size: usize,
    ) -> Result<Self> {
        let model = ordinary.space.model();
        let runnable = Space::new(model.clone().require(function.runnable()), Limits::NONE)?;
        let mut seen = HashSet::new();
        known.retain(|row| runnable.model().allows(row) && seen.insert(row.clone()));
        let is_whole = runnable.count_rows(size + 1) <= size;

        let sampled = if is_whole || function.plan.compiled_in.is_empty() {
            sample(&runnable, &ordinary.options, size)?
        } else {
            sample_by_types(function, ordinary, &known, size)?
        };
        let new = sampled.into_iter().filter(|row| seen.insert(row.clone()));
        Ok(Self {
            known: known.len(),
            rows: known.into_iter().chain(new).collect(),
            is_whole,
        })
    }
}

/// Up to `size` rows, mostly random. First comes a row for each pin (a combination that every plan
/// must hold). If the first half of the random rows misses a pair, or whatever size of combination
/// the test asks for, a plan that covers them all comes next, if it might fit.
fn sample(space: &Space, options: &Options, size: usize) -> Result<Vec<Row>> {
    let plan = |budget, algorithm| {
        let mut planning = Options::new(budget);
        planning.algorithm = algorithm;
        planning.effort = Effort::Quick;
        planning.seed = options.seed;
        space.plan(&planning).map(|plan| plan.rows)
    };
    let random = plan(Budget::Rows(size), Algorithm::Random)?;
    let mut rows = Vec::new();
    for pin in &options.pins {
        rows.extend(space.nearest_valid(pin, &random[0])?);
    }
    if space.count_rows(size + 1) <= size {
        rows.extend(random);
        rows.extend(plan(Budget::All, Algorithm::Auto)?);
    } else {
        // Neighbours add little variety, so they wait until half of the pool has run.
        let (early, late) = random.split_at(random.len() / 2);
        if !space.coverage(0, early).is_complete() && fits_in(space, size / 2) {
            rows.extend(plan(Budget::Complete, Algorithm::Auto)?);
        }
        let centres = &early[..early.len().min(ROWS_WITH_NEIGHBOURS)];
        let near = neighbours(centres, space.model().levels());
        let near = near.filter(|row| space.model().allows(row));
        rows.extend_from_slice(early);
        rows.extend(near.take(size / ROWS_PER_NEIGHBOUR));
        rows.extend_from_slice(late);
    }
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(row.clone()));
    rows.truncate(size);
    Ok(rows)
}

/// Whether a plan that covers every tuple might fit in `rows` rows. At strength 2, for example, it
/// needs at least a row for each pair of values of the two largest factors.
fn fits_in(space: &Space, rows: usize) -> bool {
    let mut levels = space.model().levels().to_vec();
    levels.sort_unstable();
    let largest = levels.iter().rev().take(space.model().strength());
    largest.fold(1, |product: usize, &it| product.saturating_mul(it)) <= rows
}

/// A sample for a function that varies types or consts. Only the combinations of those that its
/// plan uses were compiled. Each is sampled separately, so that its sample stays the same if tuning
/// drops another combination.
fn sample_by_types(
    function: &Function,
    ordinary: &OrdinaryPart,
    known: &[Row],
    size: usize,
) -> Result<Vec<Row>> {
    let plan = &function.plan;
    let levels = plan.compiled_in.iter().map(|&it| plan.model.levels()[it]);
    let possible = levels.fold(1, usize::saturating_mul);
    // The most combinations that a plan is expected to use. They share `size` equally. Without a
    // budget, the cap leaves each about ten rows or more.
    let most = match ordinary.options.budget {
        Budget::Rows(rows) => possible.min(rows),
        _ => possible.min(size.div_ceil(10)),
    };

    let mut samples = Vec::new();
    for types in BTreeSet::from_iter(known.iter().map(|it| cells_of(it, &plan.compiled_in))) {
        let model = ordinary.space.model().clone().require(holding(&types));
        let space = Space::new(model, Limits::NONE)?;
        samples.extend((0..).zip(sample(&space, &ordinary.options, size.div_ceil(most))?));
    }
    // Interleave the samples, so that every combination is tried early.
    samples.sort_by_key(|&(turn, _): &(usize, _)| turn);
    Ok(samples.into_iter().map(|(_, row)| row).collect())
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
