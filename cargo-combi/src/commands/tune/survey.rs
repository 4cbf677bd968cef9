//! Running the pool on all cores, each row in a process of its own.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use combi_core::{Profiles, Row};
use combi_formats::records::Outcome;
use indicatif::HumanDuration;

use super::instrument::PROFILE_FILE;
use super::regions::RegionMap;
use crate::function::{Function, Launch, Patience};
use crate::terminal::{interrupt, output, progress};

/// The pace is judged once the pool has run for this long, and is past its slow first rows.
const TIME_TO_JUDGE: Duration = Duration::from_secs(3);

/// Ctrl-C ends the running rows too, and may do so this much sooner than it reaches us.
const SIGNAL_DELAY: Duration = Duration::from_millis(20);

/// What came of a pool.
pub(super) struct Survey {
    /// The regions of the rows that passed. A row that panics seems to run code that it never got to.
    pub(super) profiles: Profiles,
    /// By index in the profiles. A row that is absent has not run.
    pub(super) results: BTreeMap<usize, RowResult>,
    pub(super) elapsed: Duration,
}

#[derive(PartialEq, Eq)]
pub(super) enum RowResult {
    /// With a hash of its regions.
    Passed(u64),
    /// With how it failed.
    Failed(String),
    Skipped,
}

/// How to run a pool.
pub(super) struct Surveyor<'a> {
    pub(super) function: &'a Function,
    pub(super) map: &'a RegionMap,
    pub(super) patience: Patience,
    pub(super) processes: usize,
    pub(super) time_limit: Duration,
}

impl Surveyor<'_> {
    /// Runs `pool` in order, until it ends, the time is up or the user interrupts. `log` gets a
    /// line of JSON for each row that passed: its index, its values and its regions.
    pub(super) fn run(&self, pool: &[Row], mut log: Option<impl Write>) -> Result<Survey> {
        let (start, next, hasher) = (Instant::now(), AtomicUsize::new(0), RandomState::new());
        // Sorted, so that the choice from a whole product does not depend on the present plan.
        let mut sorted = pool.to_vec();
        sorted.sort();
        let (mut profiles, mut results) = (Profiles::new(sorted), BTreeMap::new());
        let (bar, mut has_estimated) = (progress::bar(pool.len() as u64, ""), false);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(self.processes);
            for _ in 0..self.processes.min(pool.len()) {
                let (sender, next, hasher) = (sender.clone(), &next, &hasher);
                scope.spawn(move || {
                    while start.elapsed() < self.time_limit
                        && let Some(row) = pool.get(next.fetch_add(1, Ordering::Relaxed))
                        && let result = self.run_row(row, hasher)
                        && !interrupt::is_interrupted()
                        && sender.send((row, result)).is_ok()
                    {}
                });
            }
            drop(sender);
            for (row, result) in receiver {
                let index = profiles.rows().partition_point(|other| other < row);
                let (result, regions) = result?;
                if let RowResult::Passed(_) = result {
                    if let Some(log) = &mut log {
                        writeln!(log, "{}", serde_json::json!([index, row, regions]))?;
                    }
                    profiles.record(index, regions);
                }
                results.insert(index, result);

                let estimate = self.estimate(start.elapsed(), results.len(), pool.len());
                let can_judge = results.len() > self.processes && start.elapsed() > TIME_TO_JUDGE;
                if bar.is_hidden() && !has_estimated && can_judge {
                    output::status("Estimated", &estimate);
                    has_estimated = true;
                }
                bar.set_message(estimate);
                bar.inc(1);
            }
            anyhow::Ok(())
        })?;
        Ok(Survey {
            profiles,
            results,
            elapsed: start.elapsed(),
        })
    }

    fn run_row(&self, row: &Row, hasher: &RandomState) -> Result<(RowResult, Vec<usize>)> {
        let directory = tempfile::tempdir().context("cannot make a temporary directory")?;
        let profiles = directory.path().join("%p.profraw");
        let launch = Launch::row(self.function, row).env(PROFILE_FILE, profiles);
        let ended = self.patience.run(launch);
        if !matches!(ended, Ok((_, None))) {
            thread::sleep(SIGNAL_DELAY);
        }
        Ok(match ended? {
            (_, Some(failure)) => (RowResult::Failed(failure), Vec::new()),
            (launched, None) if launched.outcome == Outcome::Passed => {
                let regions = self.map.reached_in(directory.path())?;
                (RowResult::Passed(hasher.hash_one(&regions)), regions)
            }
            _ => (RowResult::Skipped, Vec::new()),
        })
    }

    fn estimate(&self, elapsed: Duration, done: usize, all: usize) -> String {
        let needed = elapsed.mul_f64((all - done) as f64 / done as f64);
        let left = HumanDuration(needed.min(self.time_limit.saturating_sub(elapsed)));
        format!("{left} more, after {done} of {all} rows; Ctrl-C uses those that have run")
    }
}

impl Survey {
    /// Each row that ran.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Row, &RowResult)> {
        let pool = self.profiles.rows();
        self.results
            .iter()
            .map(|(&index, result)| (&pool[index], result))
    }

    /// Each row that failed, and how.
    pub(super) fn failures(&self) -> impl Iterator<Item = (&Row, &str)> {
        self.rows().filter_map(|(row, result)| match result {
            RowResult::Failed(failure) => Some((row, failure.as_str())),
            _ => None,
        })
    }

    /// Those of `rows` that passed.
    pub(super) fn passed_among(&self, rows: &[Row]) -> Vec<Row> {
        let passed = self
            .rows()
            .filter(|(_, it)| matches!(it, RowResult::Passed(_)));
        let passed = passed.map(|(row, _)| row).filter(|row| rows.contains(row));
        passed.cloned().collect()
    }
}
