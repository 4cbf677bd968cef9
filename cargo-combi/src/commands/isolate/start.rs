//! The rows that the search starts from: those of the latest run, or else the planned ones, run now.
//!
//! The latest run's outcomes cost nothing, but they may no longer hold. The code may have changed
//! since, and those rows may have shared a process. So every row that an answer depends on is run
//! again, and the recorded outcomes are all dropped as soon as one result differs.

use std::collections::BTreeMap;

use anyhow::Result;
use combi_core::{Constraint, Row};
use combi_formats::records::{Mark, Outcome};
use combi_formats::text::wording::count;

use super::runner::RowRunner;
use crate::function::{Function, PastRow};
use crate::shrink::cells::{differences, holding};
use crate::shrink::{Cause, Trial};
use crate::terminal::output;

/// Once this many planned rows have run and one has failed, the search has enough to go on.
const ENOUGH_ROWS: usize = 64;

/// The most failing rows of the latest run that are run again, either to check one cause or in
/// addition to the planned rows.
const RECORDED_FAILURES_TRIED: usize = 4;

/// Which rows may run, and which of those tell the search anything. Each field is a condition on a
/// row.
pub(super) struct RowFilter {
    /// The row's combination of types and consts exists in this build.
    compiled: Constraint,
    /// It holds a value with `#[ignore]`, and the user did not ask for those.
    ignored: Constraint,
    /// The row is expected to fail, by `xfail` or `#[should_panic]`. Its test fails when its body
    /// passes, so its result cannot be compared with those of other rows.
    inverted: Constraint,
}

impl RowFilter {
    pub(super) fn new(function: &Function, with_ignored: bool) -> Self {
        let expectations = &function.plan.expectations;
        let mut ignored = Vec::new();
        let mut inverted: Vec<_> = expectations
            .xfail
            .iter()
            .map(|it| it.when.clone())
            .collect();
        for (cell, mark) in &expectations.marks {
            match mark {
                Mark::ShouldPanic(_) => inverted.push(holding(&[*cell])),
                Mark::Ignore if with_ignored => {}
                Mark::Ignore => ignored.push(holding(&[*cell])),
            }
        }
        Self {
            compiled: function.runnable(),
            ignored: Constraint::any(ignored),
            inverted: Constraint::any(inverted),
        }
    }

    /// Holds in the rows that may run and should pass.
    pub(super) fn ordinary(&self) -> Constraint {
        Constraint::all([
            self.compiled.clone(),
            !self.ignored.clone(),
            !self.inverted.clone(),
        ])
    }

    fn may_run(&self, row: &Row) -> bool {
        self.compiled.holds(row) && !self.ignored.holds(row)
    }

    /// The first few rows that failed in the latest run, and may run now.
    fn first_failures<'a>(&self, past: &'a [PastRow]) -> impl Iterator<Item = &'a Row> {
        let failed = past
            .iter()
            .filter(|it| it.outcome.is_failure() && self.may_run(&it.row));
        failed.map(|it| &it.row).take(RECORDED_FAILURES_TRIED)
    }
}

#[derive(Default)]
pub(super) struct StartingRows {
    /// The results of the rows that are expected to pass.
    pub(super) known: Vec<(Row, Trial)>,
    /// The rows that should have failed in a known way, and did not.
    pub(super) surprises: Vec<Row>,
    pub(super) ran_inverted_rows: bool,
}

impl StartingRows {
    /// The latest run's rows and any `given` one, if that run has both failing and passing rows.
    pub(super) fn from_records(
        filter: &RowFilter,
        past: &[PastRow],
        given: Option<&Row>,
        runner: &mut RowRunner<'_>,
    ) -> Result<Option<Self>> {
        let (mut recorded, mut to_run) = (BTreeMap::new(), Vec::from_iter(given));
        for PastRow { row, outcome, .. } in past.iter().filter(|it| filter.may_run(&it.row)) {
            if filter.inverted.holds(row) {
                to_run.extend(outcome.is_failure().then_some(row));
            } else if outcome.is_failure() {
                recorded.insert(row.clone(), Trial::Fails);
            } else if *outcome == Outcome::Passed {
                recorded.entry(row.clone()).or_insert(Trial::Passes);
            }
        }
        let first_that = |trial| {
            recorded
                .iter()
                .find(|it| *it.1 == trial)
                .map(|it| it.0.clone())
        };
        let (Some(failing), Some(_)) = (first_that(Trial::Fails), first_that(Trial::Passes)) else {
            return Ok(None);
        };
        let rows = count(recorded.len(), "row");
        output::status(
            "Starting",
            format_args!("from the {rows} of the latest run"),
        );
        runner.expect(recorded.clone());
        // If the bug has been fixed since, this shows it at once.
        runner.rerun(&failing)?;

        let mut start = Self {
            known: recorded.into_iter().collect(),
            ..Self::default()
        };
        for row in to_run {
            start.add(filter, row.clone(), runner.rerun(row)?);
        }
        Ok(Some(start))
    }

    /// Runs any `given` row, a few that failed in the latest run, and the planned ones.
    pub(super) fn by_running(
        function: &Function,
        filter: &RowFilter,
        past: &[PastRow],
        given: Option<Row>,
        runner: &mut RowRunner<'_>,
    ) -> Result<Self> {
        let mut rows = Vec::from_iter(given);
        for row in filter.first_failures(past).chain(&function.plan.rows) {
            if !rows.contains(row) {
                rows.push(row.clone());
            }
        }
        if let ignored @ 1.. = rows.extract_if(.., |row| filter.ignored.holds(row)).count() {
            let rows = count(ignored, "ignored row");
            output::note(format!(
                "leaving out {rows}, which `-- --include-ignored` runs"
            ));
        }
        let (all, name) = (count(rows.len(), "row"), function.name());
        output::status("Running", format_args!("the {all} of {name}, each alone"));

        let mut start = Self::default();
        for (done, row) in rows.iter().enumerate() {
            if done >= ENOUGH_ROWS && start.rows_that(Trial::Fails) > 0 {
                output::note(format!(
                    "{done} of {all} are enough to go on; a fault that only the others hold is not named"
                ));
                break;
            }
            start.add(
                filter,
                row.clone(),
                runner.run_planned(row, done, rows.len())?,
            );
        }
        Ok(start)
    }

    fn add(&mut self, filter: &RowFilter, row: Row, trial: Trial) {
        if !filter.inverted.holds(&row) {
            return self.known.push((row, trial));
        }
        self.ran_inverted_rows = true;
        if trial == Trial::Fails && !self.surprises.contains(&row) {
            self.surprises.push(row);
        }
    }

    pub(super) fn rows_that(&self, trial: Trial) -> usize {
        self.known.iter().filter(|it| it.1 == trial).count()
    }

    /// Re-runs a few of the recorded failures that each cause explains, choosing rows that differ
    /// from each other as much as possible. If the bug has been partly fixed since the run, one of
    /// them may now pass, which gives an `Outdated` error.
    pub(super) fn check_recorded_failures(
        &self,
        causes: &[Cause],
        runner: &mut RowRunner<'_>,
    ) -> Result<()> {
        for cause in causes {
            let holds_cause = holding(&cause.cells);
            let mut failed: Vec<&Row> = self
                .known
                .iter()
                .filter(|it| it.1 == Trial::Fails)
                .map(|it| &it.0)
                .collect();
            failed.retain(|row| holds_cause.holds(row));
            let mut tried = vec![&cause.row];
            for _ in 0..RECORDED_FAILURES_TRIED {
                let distance = |row: &&Row| tried.iter().map(|it| differences(it, row).len()).min();
                let Some(farthest) = failed
                    .iter()
                    .copied()
                    .max_by_key(distance)
                    .filter(|it| !tried.contains(it))
                else {
                    break;
                };
                runner.rerun(farthest)?;
                tried.push(farthest);
            }
        }
        Ok(())
    }
}
