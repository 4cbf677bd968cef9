//! Rows whose test is wrapped by another crate's attribute. Such a row is judged once, when its
//! whole test has ended.
//!
//! The attribute may call the body many times (proptest, a retry), on another thread (a timeout),
//! in another process (see `forked`), or fail the test after the body has returned (googletest). So
//! each call only leaves a note of how it ended, and passes any failure on to the attribute, as a
//! plain test's body would.

use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;

use super::attempt::Attempt;
use super::ending::Ending;
use super::forked::{self, NotesForParent};
use super::running::RunningRow;
use super::unwind::unwind;
use crate::runner;

/// The wrapped rows of one function whose tests are running.
#[derive(Debug)]
pub(super) struct WrappedRows(Mutex<Vec<Arc<WrappedRow>>>);

#[derive(Debug)]
pub(super) struct WrappedRow {
    planned: &'static [usize],
    /// The thread of its test.
    thread: ThreadId,
    calls: Mutex<Calls>,
}

/// What the calls of a row's body have left behind.
#[derive(Debug, Default)]
struct Calls {
    /// The row's entry in the records, which the first call of the body starts.
    attempt: Option<Attempt>,
    /// How the latest call ended. `None` while it runs, or if it was cancelled.
    last: Option<Ending>,
    /// The reason, if any call used `skip!`.
    skipped: Option<String>,
    for_parent: Option<NotesForParent>,
}

impl WrappedRows {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Runs a row's whole test, and gives how the row ended. There is no attempt if the body was
    /// never called. `key` names the row alike in every process.
    pub(super) fn run(
        &self,
        planned: &'static [usize],
        key: &str,
        new_row: impl FnOnce() -> Arc<RunningRow>,
        test: impl FnOnce() -> Ending,
    ) -> (Option<Attempt>, Ending) {
        let began = runner::IS_HOSTED.then(Instant::now);
        let row = Arc::new(WrappedRow {
            planned,
            thread: thread::current().id(),
            calls: Mutex::new(Calls {
                for_parent: NotesForParent::create(key),
                ..Calls::default()
            }),
        });
        lock(&self.0).push(Arc::clone(&row));
        let test = test();
        lock(&self.0).retain(|other| !Arc::ptr_eq(other, &row));
        let mut calls = std::mem::take(&mut *lock(&row.calls));
        if let Some(attempt) = calls.attempt.take() {
            return (Some(attempt), calls.ending_of_row(test));
        }

        let notes = forked::take_notes(key);
        if notes.is_empty() {
            return (None, test);
        }
        notes.into_iter().for_each(|ending| calls.note(ending));
        let mut attempt = Attempt::of(new_row());
        attempt.began = began;
        (Some(attempt), calls.ending_of_row(test))
    }

    /// The running row that has these values. An attribute can make two tests of one row, so prefer
    /// the one whose test runs on this thread.
    pub(super) fn find(&self, planned: &[usize]) -> Option<Arc<WrappedRow>> {
        let running = lock(&self.0);
        let same = running.iter().filter(|row| row.planned == planned);
        same.min_by_key(|row| row.thread != thread::current().id())
            .cloned()
    }
}

impl WrappedRow {
    /// Notes that the body is about to be called. Only the first call uses `new_row`.
    pub(super) fn begin_call(&self, new_row: impl FnOnce() -> Arc<RunningRow>) -> Arc<RunningRow> {
        let mut calls = lock(&self.calls);
        calls.note(None);
        let start = match calls.for_parent {
            Some(_) => Attempt::unannounced,
            None => Attempt::of,
        };
        Arc::clone(&calls.attempt.get_or_insert_with(|| start(new_row())).row)
    }

    /// Notes how a call ended, and unwinds into the attribute's code if it failed.
    pub(super) fn end_call(&self, ending: Ending) {
        let (outcome, note) = ending.outcome();
        let note = note.to_owned();
        if let Ending::Panicked(payload) = ending {
            lock(&self.calls).note(Some(Ending::Panicked(Box::new(note))));
            resume_unwind(payload);
        }
        lock(&self.calls).note(Some(ending));
        if outcome.is_failure() {
            unwind(note.clone(), &note);
        }
    }
}

impl Calls {
    /// Takes in how a call ended, or with `None` that one has begun.
    fn note(&mut self, ending: Option<Ending>) {
        if let Some(notes) = &self.for_parent {
            notes.add(ending.as_ref());
        }
        if let Some(Ending::Skipped(reason)) = &ending {
            self.skipped = Some(reason.clone());
        }
        self.last = ending;
    }

    /// How the row ended, given how its test did. The test decides whether the row failed.
    fn ending_of_row(self, test: Ending) -> Ending {
        if let Ending::Passed = test {
            return match (self.skipped, self.last) {
                (Some(reason), _) => Ending::Skipped(reason),
                (None, Some(last @ (Ending::Passed | Ending::ReturnedEarly(_)))) => last,
                (None, _) => Ending::Skipped(
                    "its body failed or was cancelled, but another attribute let the test pass"
                        .to_owned(),
                ),
            };
        }
        match (self.last, test) {
            (Some(last @ (Ending::Failed | Ending::BadValue(_))), _) => last,
            // An attribute that runs the body on another thread, or in another process, may have
            // lost the panic's message.
            (Some(last @ Ending::Panicked(_)), test)
                if !test.outcome().1.contains(last.outcome().1) =>
            {
                last
            }
            (_, panicked @ Ending::Panicked(_)) => panicked,
            // The attribute returned a failure of its own. That counts as a panic, as it does when
            // googletest finds `#[should_panic]` on a test.
            (_, failed) => Ending::Panicked(Box::new(failed.outcome().1.to_owned())),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
