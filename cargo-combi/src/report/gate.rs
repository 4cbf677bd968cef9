//! The minimum that each function must reach.

use std::fmt;

use anyhow::Result;
use combi_core::Row;
use combi_formats::coverage::{CoverageReport, ScopeCoverage, values};
use combi_formats::records::{Mark, Outcome};
use combi_formats::text::wording;

use super::unused::UnusedValues;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Gate {
    /// Fail unless each function and group passed this percentage of its tuples, or with `planned`
    /// ran every row and every value, and passed every tuple that the rows hold
    #[arg(long = "min-coverage", value_name = "P", value_parser = Minimum::parse)]
    pub(crate) minimum: Option<Minimum>,

    /// Do not hold `#[ignore]`d tests against the minimum
    #[arg(long)]
    pub(crate) allow_ignored: bool,

    /// Let `planned` accept a budget so short that some values are in no row
    #[arg(long)]
    pub(crate) allow_unused_values: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Minimum {
    Percent(f64),
    Planned,
}

impl Gate {
    /// Each way in which the function called `name` falls short.
    pub(super) fn misses(
        &self,
        name: &str,
        coverage: &CoverageReport,
        unused: Option<&UnusedValues>,
    ) -> Result<Vec<String>> {
        let Some(minimum) = self.minimum else {
            return Ok(Vec::new());
        };
        let (plan, excused) = (coverage.plan(), self.excused(coverage));
        if excused.contains(&true) && !excused.contains(&false) {
            return Ok(Vec::new());
        } else if !coverage.ran() {
            let remedy = if plan.written.ignored {
                "; it is ignored, which `--allow-ignored` accepts"
            } else {
                ""
            };
            return Ok(vec![format!(
                "{name} was not run, so it misses the minimum{remedy}"
            )]);
        }

        // The gate alone counts excused rows as passed. The figures that it prints do not.
        let outcomes = excused.iter().zip(coverage.outcomes());
        let outcomes = outcomes.map(|(&excused, &it)| if excused { Outcome::Passed } else { it });
        let lenient = excused
            .contains(&true)
            .then(|| CoverageReport::new(plan.clone(), outcomes.collect()))
            .transpose()?;
        let judged = lenient.as_ref().unwrap_or(coverage);
        let scopes = judged.scopes().iter();
        let short = scopes.filter(|scope| !minimum.is_met_by(scope));
        let miss = |scope: &ScopeCoverage| {
            let scope = &coverage.scopes()[scope.index];
            let (title, passed) = (scope.title(name), wording::coverage(scope.passed));
            match minimum {
                Minimum::Percent(_) => format!("{title} passed {passed}, below {minimum}"),
                Minimum::Planned => {
                    let planned = scope.planned.covered;
                    format!("{title} passed {passed}, below the {planned} planned")
                }
            }
        };
        let mut misses: Vec<_> = short.map(miss).collect();
        if minimum != Minimum::Planned {
            return Ok(misses);
        }
        // `planned` also requires every row to run. A pinned or `xfail` row matters even if other
        // rows cover all its tuples.
        for (outcome, verb) in [(Outcome::NotRun, "run"), (Outcome::Unconfirmed, "confirm")] {
            let rows = judged.rows_that(outcome);
            if rows > 0 && misses.is_empty() {
                let rows = wording::count(rows, "planned row");
                misses.push(format!("{name} did not {verb} {rows}"));
            }
        }
        misses.extend(unused.and_then(|unused| self.unused_miss(name, coverage, unused)));
        Ok(misses)
    }

    fn unused_miss(
        &self,
        name: &str,
        coverage: &CoverageReport,
        unused: &UnusedValues,
    ) -> Option<String> {
        let plan = coverage.plan();
        let mut cells = unused.cells.clone();
        if self.allow_ignored {
            cells.retain(|&cell| !plan.expectations.marks.contains(&(cell, Mark::Ignore)));
        }
        (!self.allow_unused_values && !cells.is_empty()).then(|| {
            format!(
                "{name} has no row with {}; {}, or `--allow-unused-values` accepts this",
                values(&plan.names, &cells),
                unused.remedy
            )
        })
    }

    /// For each row, whether it may be left unrun.
    pub(super) fn excused(&self, coverage: &CoverageReport) -> Vec<bool> {
        let plan = coverage.plan();
        let is_excused = |(row, &outcome): (&Row, &Outcome)| {
            self.allow_ignored && outcome == Outcome::NotRun && plan.is_ignored(row)
        };
        let rows = plan.rows.iter().zip(coverage.outcomes());
        rows.map(is_excused).collect()
    }
}

impl Minimum {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("planned") {
            return Ok(Self::Planned);
        }
        let percent = percentage(text).map_err(|reason| format!("{reason}, or else `planned`"));
        percent.map(Self::Percent)
    }

    fn is_met_by(self, scope: &ScopeCoverage) -> bool {
        match self {
            Self::Percent(percent) => scope.passed.reaches(percent),
            Self::Planned => scope.passed.covered >= scope.planned.covered,
        }
    }
}

impl fmt::Display for Minimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(f, "the minimum of {percent}%"),
            Self::Planned => write!(f, "the planned coverage"),
        }
    }
}

/// A minimum of coverage, with or without its `%`.
pub(crate) fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    wording::minimum(number).map_err(str::to_owned)
}
