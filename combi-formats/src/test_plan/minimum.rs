//! Holds a plan to the test's `min_coverage`, and says what would reach it.

use combi_core::{Coverage, Error, Options, Row, Space};

use super::refusal::Refusal;
use super::reserved::Division;
use super::spaces::Spaces;
use super::spec::TestSpec;
use crate::coverage::CoverageReport;
use crate::records::Origin;
use crate::text::wording;

/// A scope (the whole test, or one `group`) that the rows cover too little of.
pub(super) struct Shortfall {
    scope: usize,
    covered: Coverage,
    minimum: f64,
}

/// Refuses `rows`, which were planned with `options`, unless they reach the minimum in every scope.
pub(super) fn enforce(
    spec: &TestSpec,
    spaces: &Spaces,
    options: &Options,
    rows: &[Row],
) -> Result<(), Refusal> {
    let Some(shortfall) = first_shortfall(spec, &spaces.whole, rows)? else {
        return Ok(());
    };
    let minimum = shortfall.minimum;
    let remedy = match budget_for(minimum, spaces, options) {
        Ok(Some(rows)) => &format!("`budget = {rows}` would reach it"),
        _ if options.candidates.is_some() => "even all the candidates would not reach it",
        _ if !spec.expectations.xfail.is_empty() => {
            "what only `xfail` rows hold stays in the total, and is not covered"
        }
        _ => "no budget within the limit of rows would reach it",
    };
    let mut covered = wording::coverage(shortfall.covered);
    if shortfall.scope > 0 {
        let group = spaces.whole.scopes()[shortfall.scope].factors.iter();
        let names: Vec<_> = group.map(|&it| spec.names.factor(it).to_owned()).collect();
        covered += &format!(" of the group {}", wording::list(&names, 6));
    }
    let rows = wording::count(rows.len(), "row");
    Err(Refusal::BelowMinimum(format!(
        "with {rows} the plan covers {covered}, less than {minimum}%; {remedy}"
    )))
}

/// The first scope in which `rows` would earn less than the minimum, even if all of them passed.
pub(super) fn first_shortfall(
    spec: &TestSpec,
    space: &Space,
    rows: &[Row],
) -> Result<Option<Shortfall>, Error> {
    let Some(minimum) = spec.min_coverage else {
        return Ok(None);
    };
    let scopes = 0..space.scopes().len();
    let coverage: Vec<Coverage> = if spec.expectations.is_empty() {
        scopes.map(|scope| space.coverage(scope, rows)).collect()
    } else {
        // Some rows earn less than they hold, so count as a report of the run will.
        let report = CoverageReport::new(spec.record(Origin::default()), Vec::new())?;
        scopes.map(|scope| report.earned(scope, rows)).collect()
    };
    let scope = coverage.iter().position(|it| !it.reaches(minimum));
    Ok(scope.map(|scope| Shortfall {
        scope,
        covered: coverage[scope],
        minimum,
    }))
}

/// A small budget whose plan covers `percent` of all the tuples, if there is one.
pub(super) fn budget_for(
    percent: f64,
    spaces: &Spaces,
    options: &Options,
) -> Result<Option<usize>, Error> {
    let Some(division) = Division::of(spaces, options)? else {
        return spaces.whole.budget_for(percent, options);
    };
    // The searched rows can hold only some of the tuples, so they must cover more of those. If they
    // can hold 80 of 100, then 60% of all the tuples is 75% of theirs.
    let tuples = |space: &Space| space.coverage(0, &[]).feasible as f64;
    let percent = percent * tuples(&spaces.whole) / tuples(division.space);
    if percent > 100.0 {
        return Ok(None);
    }
    let searched = division.space.budget_for(percent, &division.options)?;
    Ok(searched.map(|rows| rows + division.reserved.len()))
}
