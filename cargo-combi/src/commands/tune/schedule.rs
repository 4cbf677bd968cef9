//! Running the pools of all subjects, with the time shared fairly among them.
//!
//! Every subject's present rows run first. After that the next row always comes from the subject
//! that has had the least time so far. So a slow function cannot starve the others, and what a quick
//! one leaves over goes to the rest.
//!
//! A subject is a function or a matrix to tune, and its pool is the rows to try for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use combi_formats::text::wording::count;
use indicatif::{HumanDuration, ProgressBar};

use super::subject::TuneSubject;
use super::survey::Survey;
use super::trial::Bench;
use crate::function::NoRowRan;
use crate::reach::Meter;
use crate::terminal::{interrupt, output, progress};

/// How long to wait before printing an estimate of the time left, since the first rows are slow.
const TIME_TO_JUDGE: Duration = Duration::from_secs(3);

/// Runs the pools until they end, the time is up or the user interrupts.
pub(super) fn run(subjects: &[TuneSubject<'_>], bench: &Bench<'_>) -> Result<Vec<Survey>> {
    let rows: usize = subjects.iter().map(|it| it.pool.rows.len()).sum();
    let is_whole = subjects.iter().all(|it| it.pool.is_whole);
    let extent = if is_whole { "all" } else { "a sample of" };
    let whose = match subjects {
        [subject] => subject.name.clone(),
        _ => count(subjects.len(), "function"),
    };
    interrupt::stop_early_on_ctrl_c();
    output::status(
        "Running",
        format!("{extent} {} of {whose}", count(rows, "row")),
    );

    let schedule = Schedule {
        subjects,
        bench,
        shares: Mutex::new(vec![TimeShare::default(); subjects.len()]),
        surveys: subjects.iter().map(Survey::new).map(Mutex::new).collect(),
        start: Instant::now(),
        bar: progress::bar(rows as u64, ""),
        has_estimated: AtomicBool::new(false),
        has_broken: AtomicBool::new(false),
    };
    bench.on_all_cores(|meter| {
        let worked = schedule.work(meter);
        worked.inspect_err(|_| schedule.has_broken.store(true, Ordering::Relaxed))
    })?;
    let ran = schedule.bar.position() as usize;
    schedule.bar.finish_and_clear();
    if ran == rows {
        let seconds = schedule.start.elapsed().as_secs_f64();
        output::status("Finished", format!("in {seconds:.1} s"));
    } else {
        let cause = if interrupt::is_interrupted() {
            "by Ctrl-C"
        } else {
            "at the --time-limit"
        };
        output::status(
            "Stopped",
            format!("{cause}, after {ran} of {}", count(rows, "row")),
        );
    }
    let surveys = schedule.surveys.into_iter();
    Ok(surveys
        .map(|it| it.into_inner().expect("no worker panics"))
        .collect())
}

struct Schedule<'a> {
    subjects: &'a [TuneSubject<'a>],
    bench: &'a Bench<'a>,
    shares: Mutex<Vec<TimeShare>>,
    surveys: Vec<Mutex<Survey>>,
    start: Instant,
    bar: ProgressBar,
    has_estimated: AtomicBool,
    /// A worker met an error, so the others should stop too.
    has_broken: AtomicBool,
}

/// How far one subject has got.
#[derive(Clone, Copy, Default)]
struct TimeShare {
    started: usize,
    ended: u32,
    spent: Duration,
}

impl TimeShare {
    /// The mean time of its finished rows, or zero if none has finished.
    fn pace(self) -> Duration {
        self.spent / self.ended.max(1)
    }
}

impl Schedule<'_> {
    fn work(&self, meter: &mut Meter<'_>) -> Result<()> {
        while let Some((index, place)) = self.next() {
            let (subject, start) = (&self.subjects[index], Instant::now());
            let row = &subject.pool.rows[place];
            let trial = self.bench.try_row(subject, row, meter);
            if trial.as_ref().is_err_and(|it| self.gives_up_on(index, it)) {
                continue;
            }
            let Some(trial) = trial.with_context(|| format!("cannot tune `{}`", subject.name))?
            else {
                break;
            };
            lock(&self.surveys[index]).record(row, trial, self.bench.code);
            let mut shares = lock(&self.shares);
            shares[index].ended += 1;
            shares[index].spent += start.elapsed();
            self.show_progress(&shares);
        }
        Ok(())
    }

    /// Skips the rest of a subject's pool if `error` shows that it cannot run a requested row, and
    /// returns whether it did. This happens to a matrix whose labels differ between processes.
    fn gives_up_on(&self, index: usize, error: &anyhow::Error) -> bool {
        let (subject, mut survey) = (&self.subjects[index], lock(&self.surveys[index]));
        let is_matrix = subject.function().plan.matrix.is_some();
        if !(is_matrix && error.is::<NoRowRan>() && survey.findings().len() == 0) {
            return false;
        }
        survey.cannot_replay = true;
        let (share, rows) = (&mut lock(&self.shares)[index], subject.pool.rows.len());
        self.bar.inc((1 + rows - share.started) as u64);
        share.started = rows;
        true
    }

    /// The subject whose turn it is, and the place of its next row in its pool.
    fn next(&self) -> Option<(usize, usize)> {
        if self.bench.must_stop() || self.has_broken.load(Ordering::Relaxed) {
            return None;
        }
        let mut shares = lock(&self.shares);
        let pools = self.subjects.iter().map(|subject| &subject.pool);
        let (index, (_, share)) = (pools.zip(shares.iter_mut()).enumerate())
            .filter(|(_, (pool, share))| share.started < pool.rows.len())
            .min_by_key(|(_, (pool, share))| {
                // Rows that are still running count too, or all cores would go to one subject.
                let time = share.pace() * share.started as u32;
                (share.started >= pool.known, time, share.started)
            })?;
        share.started += 1;
        Some((index, share.started - 1))
    }

    fn show_progress(&self, shares: &[TimeShare]) {
        self.bar.inc(1);
        // Without a terminal there is no bar, so one line says how long the wait will be.
        let is_due = || {
            self.start.elapsed() > TIME_TO_JUDGE
                && !self.has_estimated.swap(true, Ordering::Relaxed)
        };
        if !self.bar.is_hidden() {
            self.bar.set_message(self.estimate(shares));
        } else if is_due() {
            output::status("Estimated", self.estimate(shares));
        }
    }

    fn estimate(&self, shares: &[TimeShare]) -> String {
        let time_left = |(subject, share): (&TuneSubject<'_>, &TimeShare)| {
            share.pace() * (subject.pool.rows.len() as u32 - share.ended)
        };
        let work: Duration = self.subjects.iter().zip(shares).map(time_left).sum();
        let allowed = self
            .bench
            .deadline
            .saturating_duration_since(Instant::now());
        let left = HumanDuration(allowed.min(work / self.bench.processes as u32));
        let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
        format!("{left} more, after {done} of {all} rows; Ctrl-C uses those that have run")
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no worker panics")
}
