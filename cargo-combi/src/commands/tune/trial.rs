//! Trying rows: each in a process of its own, on all cores, with its regions measured.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use combi_core::Row;
use combi_formats::records::Outcome;

use super::args::Settings;
use super::subject::TuneSubject;
use crate::function::{Launch, Patience};
use crate::reach::{MeasuredCode, Meter, RegionSet, Strays};
use crate::terminal::interrupt;

/// Ctrl-C also kills the running rows, and one may end before our own handler has run. So after a
/// failure, wait this long before checking whether the user has interrupted.
const SIGNAL_DELAY: Duration = Duration::from_millis(20);

/// The result of running one row in every caller, which is each test that shares the rows.
pub(super) enum RowTrial {
    /// It passed in some caller, and failed in none.
    Passed {
        regions: RegionSet,
        /// The part of `regions` from the callers whose plans have this row now.
        planned_regions: RegionSet,
    },
    Failed(RowFailure),
    Skipped,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct RowFailure {
    /// An index into [`TuneSubject::callers`].
    pub(super) caller: usize,
    pub(super) message: String,
    pub(super) has_hung: bool,
}

/// Runs the rows of all subjects, under one time limit.
pub(super) struct Bench<'a> {
    pub(super) code: &'a MeasuredCode,
    pub(super) processes: usize,
    pub(super) deadline: Instant,
    strays: &'a Strays,
}

impl<'a> Bench<'a> {
    /// The time limit starts now.
    pub(super) fn new(code: &'a MeasuredCode, strays: &'a Strays, settings: &Settings) -> Self {
        Self {
            code,
            processes: settings.processes(),
            deadline: Instant::now() + settings.time_limit(),
            strays,
        }
    }

    /// Whether the time is up, or the user has pressed Ctrl-C.
    pub(super) fn must_stop(&self) -> bool {
        Instant::now() >= self.deadline || interrupt::is_interrupted()
    }

    /// Calls `work` on each of the threads that run rows, and gives what they return.
    pub(super) fn on_all_cores<T: Send>(
        &self,
        work: impl Fn(&mut Meter<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        thread::scope(|scope| {
            let start = |_| scope.spawn(|| work(&mut Meter::new(self.code)?));
            let workers: Vec<_> = (0..self.processes).map(start).collect();
            let results = workers.into_iter().map(|worker| worker.join());
            results.map(|it| it.expect("no worker panics")).collect()
        })
    }

    /// Runs each of `rows`, and gives the regions of those that passed, with their places in `rows`.
    pub(super) fn regions_of(
        &self,
        subject: &TuneSubject<'_>,
        rows: &[Row],
    ) -> Result<Vec<(usize, RegionSet)>> {
        let next = AtomicUsize::new(0);
        let measured = self.on_all_cores(|meter| {
            let mut measured = Vec::new();
            while let place = next.fetch_add(1, Ordering::Relaxed)
                && let Some(row) = rows.get(place)
                && let Some(trial) = self.try_row(subject, row, meter)?
            {
                if let RowTrial::Passed { regions, .. } = trial {
                    measured.push((place, regions));
                }
            }
            Ok(measured)
        })?;
        Ok(measured.into_iter().flatten().collect())
    }

    /// Runs `row` in each caller, until it fails in one. Returns `None` after Ctrl-C, since that
    /// may be what ended the row.
    pub(super) fn try_row(
        &self,
        subject: &TuneSubject<'_>,
        row: &Row,
        meter: &mut Meter<'_>,
    ) -> Result<Option<RowTrial>> {
        self.try_row_with(&subject.patience, subject, row, meter)
    }

    /// Like `try_row`, but with the timeout of `patience` in place of the subject's.
    pub(super) fn try_row_with(
        &self,
        patience: &Patience,
        subject: &TuneSubject<'_>,
        row: &Row,
        meter: &mut Meter<'_>,
    ) -> Result<Option<RowTrial>> {
        let (mut regions, mut planned_regions) = (RegionSet::new(), RegionSet::new());
        let mut has_passed = false;
        for (index, caller) in subject.callers.iter().enumerate() {
            let launch = meter.attach(Launch::row(caller, row));
            let ended = patience.run_in(launch, &mut meter.folder);
            if !matches!(ended, Ok((_, None))) {
                thread::sleep(SIGNAL_DELAY);
            }
            if interrupt::is_interrupted() {
                return Ok(None);
            }
            self.strays.clear_folder(&caller.binary.package_dir);
            // After a panic the coverage counters can report code that never ran, so the regions of
            // a failed row are not used.
            let reached = meter.read()?;
            match ended? {
                (launched, Some(message)) => {
                    return Ok(Some(RowTrial::Failed(RowFailure {
                        caller: index,
                        message,
                        has_hung: launched.timed_out,
                    })));
                }
                (launched, None) if launched.outcome == Outcome::Passed => {
                    has_passed = true;
                    regions.union_with(&reached);
                    if subject.rows_of(caller).contains(row) {
                        planned_regions.union_with(&reached);
                    }
                }
                _ => {}
            }
        }
        Ok(Some(if has_passed {
            RowTrial::Passed {
                regions,
                planned_regions,
            }
        } else {
            RowTrial::Skipped
        }))
    }
}
