//! Running rows for the search, through crashes and hangs.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use combi_core::Row;
use combi_formats::record::Outcome;
use combi_formats::wording::count;
use indicatif::ProgressBar;

use crate::harness::{Function, Launch, Launched};
use crate::shrink::Trial;
use crate::terminal::{output, progress};

const FIRST_TIMEOUT: Duration = Duration::from_secs(30);

/// Once a row has hung, many re-runs will. They get this many times the slowest launch so far.
const SLOWNESS_ALLOWED: u32 = 5;
const LEAST_TIMEOUT: Duration = Duration::from_secs(2);

/// Few enough test names for a Windows command line.
const ROWS_AT_ONCE: usize = 100;

const CRASHES: &str = "its process crashes";

pub(super) struct Runner<'a> {
    function: &'a Function,
    chosen_timeout: Option<Duration>,
    slowest: Duration,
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
            slowest: Duration::ZERO,
            has_hung: false,
            reruns: 0,
            failures: BTreeMap::new(),
            spinner: ProgressBar::hidden(),
        }
    }

    /// Runs every planned row, many to a process.
    pub(super) fn run_plan(&mut self) -> Result<Vec<(Row, Trial)>> {
        let planned = &self.function.plan.rows;
        let mut trials: BTreeMap<Row, Trial> = BTreeMap::new();
        loop {
            let waiting = (0..planned.len()).filter(|&row| !trials.contains_key(&planned[row]));
            let batch: Vec<usize> = waiting.take(ROWS_AT_ONCE).collect();
            if batch.is_empty() {
                return Ok(trials.into_iter().collect());
            }
            let mut rows = self.launch(Launch::planned(self.function, &batch))?.rows;
            // Of a row that an attribute retried, the worst outcome comes last and so stands.
            rows.sort_by_key(|&(_, outcome, _)| outcome);
            let mut crashed = Vec::new();
            for (row, outcome, note) in rows {
                if outcome == Outcome::Crashed {
                    crashed.push(row);
                } else {
                    let trial = self.judge(&row, outcome, note);
                    trials.insert(row, trial);
                }
            }
            trials.extend(self.blame(crashed)?);
            let progressed = batch.iter().any(|&row| trials.contains_key(&planned[row]));
            ensure!(
                progressed,
                "`{}` never starts",
                self.function.plan.row_names[batch[0]]
            );
        }
    }

    /// A crash takes with it the rows on other threads, so each runs again alone. If none fails
    /// then, all stay failed, and the search will find them flaky.
    fn blame(&mut self, crashed: Vec<Row>) -> Result<Vec<(Row, Trial)>> {
        let mut trials = Vec::new();
        for row in crashed {
            let trial = self.run_alone(&row)?;
            trials.push((row, trial));
        }
        if trials.iter().all(|(_, trial)| *trial != Trial::Fails) {
            for (row, trial) in &mut trials {
                *trial = self.judge(row, Outcome::Crashed, CRASHES.to_owned());
            }
        }
        Ok(trials)
    }

    pub(super) fn rerun(&mut self, row: &Row) -> Result<Trial> {
        if self.reruns == 0 {
            self.spinner = progress::spinner("");
        }
        self.reruns += 1;
        let values = self.function.plan.names.row(row);
        self.spinner
            .set_message(format!("re-run {}: {values}", self.reruns));
        self.run_alone(row)
    }

    /// Gives how each failing row failed.
    pub(super) fn finish(self) -> BTreeMap<Row, String> {
        self.spinner.finish_and_clear();
        output::status(
            "Finished",
            format_args!("after {}", count(self.reruns, "re-run")),
        );
        self.failures
    }

    fn run_alone(&mut self, row: &Row) -> Result<Trial> {
        let timeout = self.timeout().as_secs_f64();
        let launched = self.launch(Launch::any(self.function, row))?;
        let (outcome, note) = match (launched.timed_out, launched.worst()) {
            (true, _) => (
                Outcome::Crashed,
                format!("it hangs: no end after {timeout:.1} s, which --timeout can raise"),
            ),
            (_, (Outcome::Crashed, _)) => (Outcome::Crashed, CRASHES.to_owned()),
            (_, ended) => ended,
        };
        Ok(self.judge(row, outcome, note))
    }

    fn launch(&mut self, launch: Launch<'_>) -> Result<Launched> {
        let launched = launch.in_silence(self.timeout())?;
        self.slowest = self.slowest.max(launched.busy);
        self.has_hung |= launched.timed_out;
        Ok(launched)
    }

    fn timeout(&self) -> Duration {
        let learned = (self.slowest * SLOWNESS_ALLOWED).clamp(LEAST_TIMEOUT, FIRST_TIMEOUT);
        self.chosen_timeout.unwrap_or(if self.has_hung {
            learned
        } else {
            FIRST_TIMEOUT
        })
    }

    fn judge(&mut self, row: &Row, outcome: Outcome, note: String) -> Trial {
        match outcome {
            Outcome::Passed => Trial::Passes,
            Outcome::Skipped | Outcome::NotRun => Trial::Inconclusive,
            Outcome::Failed | Outcome::Crashed => {
                self.failures.insert(row.clone(), note);
                Trial::Fails
            }
        }
    }
}
