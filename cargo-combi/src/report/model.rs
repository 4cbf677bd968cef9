//! What a report says as a whole, in any format.

use std::collections::{BTreeMap, BTreeSet};

use combi_formats::coverage::tally;
use combi_formats::records::Outcome;
use combi_formats::text::wording::count;

use super::absent::Absentees;
use super::function::{FunctionReport, Status, label};
use super::gate::Gate;
use super::module::{Module, Sum};
use super::run::RunInfo;
use crate::command_result::CommandResult;

pub(crate) struct Report {
    /// By path.
    pub(super) functions: Vec<FunctionReport>,
    /// For each run-time matrix with several callers among the functions, their total.
    pub(super) totals: Vec<FunctionReport>,
    pub(super) modules: Vec<Module>,
    pub(super) absentees: Vec<Absentees>,
    pub(super) runs: Vec<RunInfo>,
    /// Every run came from `cargo combi test`, which also declares the binaries that did not run.
    pub(super) whole: bool,
    /// Signs that records are lacking. Any of them could hide a failure.
    pub(crate) gaps: Vec<String>,
    /// Messages about journals that a `cargo combi test` run left unfinished. Unlike `gaps`, these
    /// fail the report only if a minimum of coverage is set, since a test may kill a child process
    /// on purpose.
    pub(super) doubts: Vec<String>,
    /// Notes from `--changed` about the map of rows to code that it used.
    pub(super) remarks: Vec<String>,
    pub(super) gate: Gate,
    /// The test runner reported a failure. It may come from an ordinary test, even if every row
    /// passed.
    pub(super) tests_failed: bool,
}

impl Report {
    pub(super) fn result(&self) -> CommandResult {
        CommandResult::failed_if(!self.errors().is_empty())
    }

    /// The matrix totals and then the functions, as a report lists them. Unless `full` is set, a
    /// matrix's callers that are complete and have no known failures are left out, since its total
    /// covers them.
    pub(super) fn listed(&self, full: bool) -> Vec<&FunctionReport> {
        let totals = self.totals.iter().filter_map(FunctionReport::as_total);
        let callers: BTreeSet<usize> = totals.flat_map(|it| it.callers.clone()).collect();
        let is_listed = |(index, function): &(usize, &FunctionReport)| {
            full || !callers.contains(index) || !function.is_unremarkable()
        };
        let functions = self.functions.iter().enumerate().filter(is_listed);
        self.totals.iter().chain(functions.map(|it| it.1)).collect()
    }

    /// The reasons for which the command fails.
    pub(super) fn errors(&self) -> Vec<String> {
        let mut errors = Vec::new();
        let failed = self.functions.iter().filter(|it| it.coverage().failed());
        let failed_extra = self.functions.iter().filter(|it| it.has_failed_extra_row());
        if let failed @ 1.. = failed.count() {
            errors.push(format!("rows failed in {}", count(failed, "function")));
        } else if let failed @ 1.. = failed_extra.count() {
            errors.push(format!(
                "extra rows failed in {}",
                count(failed, "function")
            ));
        } else if self.tests_failed {
            errors.push("no row failed, but the test run did".to_owned());
        } else if self.is_blank() {
            errors.push("there are no records of any test".to_owned());
        }
        errors.extend(self.gaps.iter().cloned());
        let over = self.modules.iter().filter(|module| module.is_over_budget());
        errors.extend(over.map(|module| format!("mod {} is over its budget", module.name)));
        if let Some(minimum) = self.gate.minimum
            && (self.functions.is_empty() || !self.is_intact())
        {
            errors.push(format!(
                "the records are empty or incomplete, so {minimum} is missed"
            ));
        }
        errors.extend(self.functions.iter().flat_map(|it| it.misses.clone()));
        errors.extend(self.absentees.iter().filter_map(|it| it.miss(self.gate)));
        errors
    }

    /// Whether no record is known to be lacking.
    pub(super) fn is_intact(&self) -> bool {
        self.gaps.is_empty() && self.doubts.is_empty()
    }

    /// Nothing has run, or the latest run ended before its tests began.
    fn is_blank(&self) -> bool {
        !self.whole && self.functions.is_empty() && self.modules.is_empty()
    }

    fn rows_that(&self, outcome: Outcome) -> usize {
        let functions = self.functions.iter();
        functions.map(|it| it.coverage().rows_that(outcome)).sum()
    }

    /// `3 functions: 74 rows passed, 1 failed; 150 of 160 pairs (93.7%)`.
    pub(super) fn overview(&self) -> String {
        let Some(coverage) = Sum::of(&self.functions).describe() else {
            return "no budgeted function was recorded".to_owned();
        };
        let mut subject = count(self.functions.len(), "function");
        if self.runs.len() > 1 {
            subject += &format!(" in {} runs", self.runs.len());
        }
        let rows = tally("row", |outcome| self.rows_that(outcome));
        format!("{subject}: {rows}; {coverage}")
    }

    /// What the reader should know of the records themselves.
    pub(super) fn notes(&self) -> Vec<String> {
        const PARTIAL: &str = "cannot know that the run is whole: only `cargo combi test` \
            learns of the binaries and tests that never started";
        let partial = (!self.whole && !self.is_blank()).then(|| PARTIAL.to_owned());
        let notes = self.remarks.iter().chain(&self.doubts).cloned();
        notes.chain(partial).collect()
    }

    /// Says that the minimum was met, if there is one and it was.
    pub(super) fn success(&self) -> Option<String> {
        let minimum = self.gate.minimum?;
        let rows = self
            .functions
            .iter()
            .flat_map(|it| self.gate.excused(it.coverage()));
        let mut excused = vec![
            (rows.filter(|&is_excused| is_excused).count(), "ignored row"),
            (
                self.absentees.iter().map(|it| it.tests.len()).sum(),
                "ignored test",
            ),
        ];
        excused.retain(|&(number, _)| number > 0);
        let excused: Vec<String> = excused
            .into_iter()
            .map(|(n, noun)| count(n, noun))
            .collect();
        let exception = match excused.join(" and ") {
            words if words.is_empty() => words,
            words => format!(", but for {words}"),
        };
        (self.result() == CommandResult::Passed)
            .then(|| format!("every function and group reaches {minimum}{exception}"))
    }
}

/// `195 functions: 5 partial, 190 complete`.
pub(super) fn statuses(functions: &[&FunctionReport]) -> String {
    let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
    for function in functions {
        *counts.entry(function.status()).or_default() += 1;
    }
    let part = |(status, number): (Status, usize)| format!("{number} {}", label(status.name()));
    let parts: Vec<String> = counts.into_iter().map(part).collect();
    let mut text = format!(
        "{}: {}",
        count(functions.len(), "function"),
        parts.join(", ")
    );
    if let known @ 1.. = functions
        .iter()
        .filter(|it| it.has_known_failures())
        .count()
    {
        text += &format!("; {known} with known failures");
    }
    text
}
