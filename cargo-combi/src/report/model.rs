//! What a report says as a whole, in any format.

use std::time::Duration;

use combi_formats::coverage::tally;
use combi_formats::wording::count;
use indicatif::HumanDuration;

use super::function::Function;
use super::module::Module;
use crate::verdict::Verdict;

/// The age below which a run is surely the one that the reader has in mind.
const FRESH: Duration = Duration::from_secs(10);

pub(crate) struct Report {
    /// By path.
    pub(super) functions: Vec<Function>,
    pub(super) modules: Vec<Module>,
    pub(super) runs: usize,
    /// Every run came from `cargo combi test`, which declares the binaries that did not run too.
    pub(super) whole: bool,
    /// Signs that records are lacking.
    pub(crate) gaps: Vec<String>,
    pub(super) minimum: Option<f64>,
    /// The test runner failed, which it may do for a test that is no row.
    pub(super) tests_failed: bool,
    /// Of a run that was taken only for being the latest. A failed build leaves no later one.
    pub(crate) age: Option<Duration>,
}

impl Report {
    pub(super) fn verdict(&self) -> Verdict {
        if self.objections().is_empty() {
            Verdict::Passed
        } else {
            Verdict::Failed
        }
    }

    /// The reasons for which the command fails.
    pub(super) fn objections(&self) -> Vec<String> {
        let mut objections = Vec::new();
        let failed = self
            .functions
            .iter()
            .filter(|function| function.account.failed())
            .count();
        if failed > 0 {
            objections.push(format!("rows failed in {}", count(failed, "function")));
        } else if self.tests_failed {
            objections.push("no row failed, but the test run did".to_owned());
        } else if self.is_blank() {
            objections.push("there are no records of any test".to_owned());
        }
        let over = self.modules.iter().filter(|module| module.is_over_budget());
        objections.extend(over.map(|module| format!("mod {} is over its budget", module.name)));
        if let Some(minimum) = self.minimum {
            if self.functions.is_empty() || !self.gaps.is_empty() {
                let cause = "the records are empty or incomplete";
                objections.push(format!("{cause}, so the minimum of {minimum}% is missed"));
            }
            objections.extend(
                self.functions
                    .iter()
                    .flat_map(|function| function.misses(minimum)),
            );
        }
        objections
    }

    /// Nothing has run, or the latest run ended before its tests began.
    fn is_blank(&self) -> bool {
        !self.whole && self.functions.is_empty() && self.modules.is_empty()
    }

    /// `3 functions: 74 rows passed, 1 failed`.
    pub(super) fn overview(&self) -> String {
        if self.functions.is_empty() {
            return "no budgeted function was recorded".to_owned();
        }
        let rows = |outcome| {
            self.functions
                .iter()
                .map(|f| f.account.rows_that(outcome))
                .sum()
        };
        let mut subject = count(self.functions.len(), "function");
        if self.runs > 1 {
            subject += &format!(" in {} runs", self.runs);
        }
        format!("{subject}: {}", tally("row", rows))
    }

    /// What the reader should know of the records themselves.
    pub(super) fn caveats(&self) -> Vec<String> {
        let mut caveats = self.gaps.clone();
        if !self.whole && !self.is_blank() {
            caveats.push(
                "cannot know that the run is whole: a test binary that never started leaves no \
                 record, unless `cargo combi test` runs the tests"
                    .to_owned(),
            );
        }
        if let Some(age) = self.age.filter(|&age| age >= FRESH) {
            let age = HumanDuration(age);
            caveats.push(format!(
                "this is the latest run that left records, from {age} ago"
            ));
        }
        caveats
    }

    /// Says that the minimum was met, if there is one and it was.
    pub(super) fn assurance(&self) -> Option<String> {
        let minimum = self.minimum.filter(|_| self.verdict() == Verdict::Passed)?;
        Some(format!(
            "every function and group reaches the minimum of {minimum}%"
        ))
    }
}
