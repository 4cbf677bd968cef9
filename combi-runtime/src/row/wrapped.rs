//! Rows whose test is wrapped by another crate's attribute. Such a row is judged once, when its
//! whole test has ended.
//!
//! The attribute may call the body many times (proptest, a retry), on another thread (a timeout),
//! or fail the test after the body has returned (googletest). So each call only leaves a note of
//! how it ended, and passes any failure on to the attribute, as a plain test's body would.

use std::env;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::attempt::Attempt;
use super::ending::Ending;
use super::running::RunningRow;
use super::unwind::unwind;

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
}

impl WrappedRows {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Runs a row's whole test, and gives how the row ended. There is no attempt if the body was
    /// never called here, because the attribute left it out or ran it in another process.
    pub(super) fn run(
        &self,
        planned: &'static [usize],
        test: impl FnOnce() -> Ending,
    ) -> (Option<Attempt>, Ending) {
        if exits_after_the_body() {
            return (None, test());
        }
        let row = Arc::new(WrappedRow {
            planned,
            thread: thread::current().id(),
            calls: Mutex::default(),
        });
        lock(&self.0).push(Arc::clone(&row));
        let test = test();
        lock(&self.0).retain(|other| !Arc::ptr_eq(other, &row));
        let mut calls = std::mem::take(&mut *lock(&row.calls));
        match calls.attempt.take() {
            Some(attempt) => (Some(attempt), calls.ending_of_row(test)),
            None => (None, test),
        }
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
    /// Notes that the body is about to be called. Only the first call uses `start`.
    pub(super) fn begin_call(&self, start: impl FnOnce() -> Attempt) -> Arc<RunningRow> {
        let mut calls = lock(&self.calls);
        calls.last = None;
        Arc::clone(&calls.attempt.get_or_insert_with(start).row)
    }

    /// Notes how a call ended, and unwinds into the attribute's code if it failed.
    pub(super) fn end_call(&self, ending: Ending) {
        let (outcome, note) = ending.outcome();
        let note = note.to_owned();
        let mut calls = lock(&self.calls);
        if let Ending::Skipped(reason) = &ending {
            calls.skipped = Some(reason.clone());
        }
        if let Ending::Panicked(payload) = ending {
            calls.last = Some(Ending::Panicked(Box::new(note)));
            drop(calls);
            resume_unwind(payload);
        }
        calls.last = Some(ending);
        drop(calls);
        if outcome.is_failure() {
            unwind(note.clone(), &note);
        }
    }
}

impl Calls {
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
            // An attribute that runs the body on another thread may have lost the panic's message.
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

/// Whether this is a child process of rusty-fork or test-fork, on which sealed_test and proptest's
/// `fork` build. It exits as soon as the body returns, so there each call must record itself.
fn exits_after_the_body() -> bool {
    let markers = ["RUSTY_FORK_OCCURS", "TEST_FORK_OCCURS"];
    markers.iter().any(|name| env::var_os(name).is_some())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
