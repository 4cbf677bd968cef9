//! Checks that a plan reaches the test's `min_coverage`, and says what budget would if it does not.

use combi_core::{Coverage, Error, Options, Row, Space};

use super::refusal::Refusal;
use super::reserved::Division;
use super::spaces::Spaces;
use super::spec::TestSpec;
use crate::Names;
use crate::coverage::CoverageReport;
use crate::records::Origin;
use crate::text::wording;

/// A test's `min_coverage`, which applies to the whole test and to each `group`.
pub(super) struct PlanMinimum {
    percent: f64,
    /// Set if the test has an `xfail` or a marked value. Not everything in such rows counts as
    /// covered, so coverage is then counted by the same code as in the report of a run.
    report: Option<CoverageReport>,
}

impl PlanMinimum {
    pub(super) fn of(spec: &TestSpec) -> Result<Option<Self>, Error> {
        let Some(percent) = spec.min_coverage else {
            return Ok(None);
        };
        let report = if spec.expectations.is_empty() {
            None
        } else {
            let record = spec.record(Origin::default());
            Some(CoverageReport::new(record, Vec::new())?)
        };
        Ok(Some(Self { percent, report }))
    }

    /// The first scope in which `rows` would earn too little even if all of them passed, and what
    /// they would earn there.
    pub(super) fn first_shortfall(&self, space: &Space, rows: &[Row]) -> Option<(usize, Coverage)> {
        let earned = (0..space.scopes().len()).map(|scope| match &self.report {
            Some(report) => report.earned(scope, rows),
            None => space.coverage(scope, rows),
        });
        earned.enumerate().find(|(_, it)| !it.reaches(self.percent))
    }

    /// Refuses `rows`, which were planned with `options`, unless they reach the minimum.
    pub(super) fn enforce(
        &self,
        names: &Names,
        spaces: &Spaces,
        options: &Options,
        rows: &[Row],
    ) -> Result<(), Refusal> {
        let Some((scope, earned)) = self.first_shortfall(&spaces.whole, rows) else {
            return Ok(());
        };
        let percent = self.percent;
        let remedy = match budget_for(percent, spaces, options) {
            Ok(Some(rows)) => &format!("`budget = {rows}` would reach it"),
            _ if options.candidates.is_some() => "even all the candidates would not reach it",
            _ if !spaces.expectations.xfail.is_empty() => {
                "what only `xfail` rows hold stays in the total, and is not covered"
            }
            _ => "no budget within the limit of rows would reach it",
        };
        let mut covered = wording::coverage(earned);
        if scope > 0 {
            let group = spaces.whole.scopes()[scope].factors.iter();
            let group: Vec<_> = group.map(|&it| names.factor(it).to_owned()).collect();
            covered += &format!(" of the group {}", wording::list(&group, 6));
        }
        let rows = wording::count(rows.len(), "row");
        Err(Refusal::BelowMinimum(format!(
            "with {rows} the plan covers {covered}, less than {percent}%; {remedy}"
        )))
    }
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
