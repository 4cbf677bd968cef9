//! Running rows for the search, through crashes and hangs.
//!
//! Each row has a process to itself. In a shared one, a row that poisons a lock or aborts would
//! fail its neighbours too, and their values would get the blame.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use combi_core::Row;
use combi_formats::records::Outcome;
use combi_formats::text::wording::count;

use crate::function::{Function, Launch, Patience};
use crate::shrink::Trial;
use crate::terminal::output;

pub(super) struct RowRunner<'a> {
    function: &'a Function,
    patience: Patience,
    reruns: usize,
    /// How each failing row failed.
    failures: BTreeMap<Row, String>,
    /// Each row's result in the latest run. Empty unless the search is relying on those results.
    recorded: BTreeMap<Row, Trial>,
}

/// The error for a row whose result now differs from the one that the latest run recorded.
#[derive(Debug)]
pub(super) struct Outdated(String);

impl fmt::Display for Outdated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} does not fare as it did in the latest run", self.0)
    }
}

impl std::error::Error for Outdated {}

impl<'a> RowRunner<'a> {
    pub(super) fn new(function: &'a Function, timeout: Option<Duration>) -> Self {
        Self {
            function,
            patience: Patience::new(timeout),
            reruns: 0,
            failures: BTreeMap::new(),
            recorded: BTreeMap::new(),
        }
    }

    /// Sets the results to expect. If a re-run row gives another, that is an `Outdated` error.
    pub(super) fn expect(&mut self, recorded: BTreeMap<Row, Trial>) {
        self.recorded = recorded;
    }

    pub(super) fn forget_records(&mut self) {
        self.recorded.clear();
    }

    /// Runs one of the starting rows. `done` and `all` are only for the progress line.
    pub(super) fn run_planned(&mut self, row: &Row, done: usize, all: usize) -> Result<Trial> {
        self.run(row, &format!("{}/{all}", done + 1))
    }

    /// Runs the plan in one process, and says how it failed, if it did.
    pub(super) fn run_together(&self) -> Result<Option<String>> {
        Ok(self.patience.run(Launch::plan(self.function))?.1)
    }

    /// Runs a row that the search has picked.
    pub(super) fn rerun(&mut self, row: &Row) -> Result<Trial> {
        self.reruns += 1;
        let trial = self.run(row, &format!("re-run {}", self.reruns))?;
        if self.recorded.get(row).is_some_and(|it| *it != trial) {
            bail!(Outdated(self.function.plan.names.row(row)));
        }
        Ok(trial)
    }

    /// Prints the number of re-runs, and returns the failure message of each failing row.
    pub(super) fn finish(&self) -> &BTreeMap<Row, String> {
        let reruns = count(self.reruns, "re-run");
        output::status("Finished", format_args!("after {reruns}"));
        &self.failures
    }

    /// Runs a row, and prints a line for it. A bar would show nothing in the log of a CI job.
    fn run(&mut self, row: &Row, step: &str) -> Result<Trial> {
        let (launched, failure) = self.patience.run(Launch::row(self.function, row))?;
        let (trial, word) = match failure {
            Some(failure) => {
                self.failures.insert(row.clone(), failure);
                (Trial::Fails, "failed")
            }
            None if launched.outcome == Outcome::Passed => (Trial::Passes, "passed"),
            None => (Trial::Inconclusive, "no verdict"),
        };
        let values = self.function.plan.names.row(row);
        output::summary(format_args!("{step:>12} {word}: {values}"));
        Ok(trial)
    }
}
