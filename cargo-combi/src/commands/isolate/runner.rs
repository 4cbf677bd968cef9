//! Running rows for the search, through crashes and hangs.
//!
//! Each row has a process to itself. In a shared one, a row that poisons a lock or aborts would
//! fail its neighbours too, and their values would get the blame.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use combi_core::Row;
use combi_formats::records::Outcome;
use combi_formats::text::wording::count;
use indicatif::ProgressBar;

use crate::function::{Function, Launch, Patience};
use crate::shrink::Trial;
use crate::terminal::{output, progress};

pub(super) struct RowRunner<'a> {
    function: &'a Function,
    patience: Patience,
    reruns: usize,
    /// How each failing row failed.
    failures: BTreeMap<Row, String>,
    spinner: ProgressBar,
}

impl<'a> RowRunner<'a> {
    pub(super) fn new(function: &'a Function, timeout: Option<Duration>) -> Self {
        Self {
            function,
            patience: Patience::new(timeout),
            reruns: 0,
            failures: BTreeMap::new(),
            spinner: ProgressBar::hidden(),
        }
    }

    pub(super) fn run_each(&mut self, rows: Vec<Row>) -> Result<Vec<(Row, Trial)>> {
        let bar = progress::bar(rows.len() as u64, "");
        bar.wrap_iter(rows.into_iter())
            .map(|row| self.run(&row).map(|trial| (row, trial)))
            .collect()
    }

    /// Runs the plan in one process, and says how it failed, if it did.
    pub(super) fn run_together(&self) -> Result<Option<String>> {
        Ok(self.patience.run(Launch::plan(self.function))?.1)
    }

    pub(super) fn rerun(&mut self, row: &Row) -> Result<Trial> {
        if self.reruns == 0 {
            self.spinner = progress::spinner("");
        }
        self.reruns += 1;
        let values = self.function.plan.names.row(row);
        let message = format!("re-run {}: {values}", self.reruns);
        self.spinner.set_message(message);
        self.run(row)
    }

    /// Gives how each failing row failed.
    pub(super) fn finish(self) -> BTreeMap<Row, String> {
        self.spinner.finish_and_clear();
        let reruns = count(self.reruns, "re-run");
        output::status("Finished", format_args!("after {reruns}"));
        self.failures
    }

    fn run(&mut self, row: &Row) -> Result<Trial> {
        let (launched, failure) = self.patience.run(Launch::row(self.function, row))?;
        Ok(match failure {
            Some(failure) => {
                self.failures.insert(row.clone(), failure);
                Trial::Fails
            }
            None if launched.outcome == Outcome::Passed => Trial::Passes,
            None => Trial::Inconclusive,
        })
    }
}
