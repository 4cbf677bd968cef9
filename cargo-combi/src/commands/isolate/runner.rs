//! Running rows for the search, through crashes and hangs.
//!
//! Each row has a process to itself. In a shared one, a row that poisons a lock or aborts would
//! fail its neighbours too, and their values would get the blame.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use combi_core::Row;
use combi_formats::record::Outcome;
use combi_formats::wording::count;
use indicatif::ProgressBar;

use crate::harness::{Function, Launch, Launched};
use crate::shrink::Trial;
use crate::terminal::{first_line, output, progress};

const FIRST_TIMEOUT: Duration = Duration::from_secs(30);

/// Once a row has hung, many re-runs will. They get this many times the slowest row that ended.
const SLOWNESS_ALLOWED: u32 = 5;
const LEAST_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Runner<'a> {
    function: &'a Function,
    chosen_timeout: Option<Duration>,
    /// The time of the slowest row that did not hang, once there is one.
    slowest: Option<Duration>,
    has_hung: bool,
    reruns: usize,
    /// How each failing row failed.
    failures: BTreeMap<Row, String>,
    spinner: ProgressBar,
}

impl<'a> Runner<'a> {
    pub(super) fn new(function: &'a Function, chosen_timeout: Option<Duration>) -> Self {
        Self {
            function,
            chosen_timeout,
            slowest: None,
            has_hung: false,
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
        let launch = Launch::plan(self.function).timeout(self.timeout());
        Ok(self.failure(&launch.hidden()?))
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
        let launch = Launch::row(self.function, row).timeout(self.timeout());
        let launched = launch.hidden()?;
        let failure = self.failure(&launched);
        if launched.timed_out {
            self.has_hung = true;
        } else {
            self.slowest = self.slowest.max(Some(launched.elapsed));
        }
        Ok(match failure {
            Some(failure) => {
                self.failures.insert(row.clone(), failure);
                Trial::Fails
            }
            None if launched.outcome == Outcome::Passed => Trial::Passes,
            None => Trial::Inconclusive,
        })
    }

    /// How a launch failed, in one line.
    fn failure(&self, launched: &Launched) -> Option<String> {
        let seconds = self.timeout().as_secs_f64();
        match launched.outcome {
            _ if launched.timed_out => Some(format!(
                "it hangs: no end after {seconds:.1} s, which --timeout can raise"
            )),
            Outcome::Crashed => Some("its process crashes".to_owned()),
            outcome => outcome.is_failure().then(|| first_line(&launched.note)),
        }
    }

    fn timeout(&self) -> Duration {
        match (self.chosen_timeout, self.slowest) {
            (Some(chosen), _) => chosen,
            (None, Some(slowest)) if self.has_hung => {
                (slowest * SLOWNESS_ALLOWED).clamp(LEAST_TIMEOUT, FIRST_TIMEOUT)
            }
            _ => FIRST_TIMEOUT,
        }
    }
}
