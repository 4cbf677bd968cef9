//! One row of a `for` loop, from when the iterator gives it out until nothing holds it.
//!
//! Both the iterator and the user's [`Row`](super::Row) hold an `Arc` of it. In a plain loop the
//! iterator drops its `Arc` last, when the next row is asked for. If the rows were collected or
//! sent to other threads, the user's is the last. Either way the row's outcome is recorded when the
//! last one is dropped.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use combi_formats::records::Outcome;

use crate::row::{Attempt, RunningRow};

/// Why a row that the iterator yielded does not count as coverage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Untested {
    /// Nothing read its values.
    Unread,
    /// An adapter such as `filter` or `step_by` dropped it.
    Dropped,
    /// It went into a collection, and nothing has read its values since.
    Collected,
    /// It went through a filter, in a way that hides whether the filter kept it.
    Filtered,
    /// The loop ended in the middle of it, by `break`, `return` or `?`.
    Left,
}

/// What the rows of one loop know of each other.
#[derive(Debug, Default)]
pub(super) struct Siblings {
    /// How many of the loop's rows are still alive and marked as `Untested`.
    untested: AtomicUsize,
    /// The loop has read a value of some row.
    pub(super) any_value_read: AtomicBool,
}

#[derive(Debug)]
pub(super) struct LoopRow {
    pub(super) running: Arc<RunningRow>,
    siblings: Arc<Siblings>,
    state: Mutex<LoopState>,
}

#[derive(Debug, Default)]
struct LoopState {
    /// The row's entry in the records. It starts when the row is first read, so that collected rows
    /// do not all seem to run at once.
    attempt: Option<Attempt>,
    untested: Option<Untested>,
    /// When a thread began to read this row, an earlier row that it had read was still alive, as in
    /// a loop over collected rows.
    overlaps: bool,
    /// It has been read away from the loop that took it, as by a thread that the loop started.
    is_handed_on: bool,
}

impl LoopRow {
    /// A row that this thread is now in.
    pub(super) fn new(running: Arc<RunningRow>, siblings: &Arc<Siblings>) -> Arc<Self> {
        running.state().is_in_loop = true;
        running.enter();
        let row = Self {
            running,
            siblings: Arc::clone(siblings),
            state: Mutex::default(),
        };
        row.set_untested(Some(Untested::Unread));
        Arc::new(row)
    }

    /// Notes that the user's code asked for one of its values.
    pub(super) fn read_value(&self) {
        self.siblings.any_value_read.store(true, Ordering::Relaxed);
        self.read();
    }

    /// Notes that the user's code is working on it, on this thread.
    pub(super) fn read(&self) {
        if !self.running.is_entered() {
            let overlaps = self.running.leave_siblings();
            let mut state = self.state();
            (state.overlaps, state.is_handed_on) = (overlaps, true);
            self.running.enter();
        }
        self.set_untested(None);
        let begin = || Attempt::of(Arc::clone(&self.running));
        self.state().attempt.get_or_insert_with(begin);
    }

    pub(super) fn untested(&self) -> Option<Untested> {
        self.state().untested
    }

    pub(super) fn set_untested(&self, reason: Option<Untested>) {
        let mut state = self.state();
        // A thread that was started for the row may read it before its handle is collected.
        let reason = reason.filter(|&it| !(it == Untested::Collected && state.is_handed_on));
        match (state.untested, reason) {
            (None, Some(_)) => _ = self.siblings.untested.fetch_add(1, Ordering::Relaxed),
            (Some(_), None) => _ = self.siblings.untested.fetch_sub(1, Ordering::Relaxed),
            _ => {}
        }
        state.untested = reason;
    }

    /// Records that the loop's body got this row and ended, though it read nothing.
    pub(super) fn pass_unread(&self) {
        self.set_untested(None);
        self.take_attempt().finish_awaiting_test();
    }

    fn state(&self) -> MutexGuard<'_, LoopState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_attempt(&self) -> Attempt {
        let begun = self.state().attempt.take();
        begun.unwrap_or_else(|| Attempt::of(Arc::clone(&self.running)))
    }

    /// The message of the panic that is dropping this row, if it is certain to be this row's own.
    fn own_panic(&self) -> Option<String> {
        let noted = self.running.state().panic.take();
        if !self.running.is_entered() {
            // rayon catches a panic on its worker, and raises it again on the test's thread.
            return noted;
        }
        // In a loop over `&rows`, a panic drops all the rows together. Blame the one that was read
        // last only if others are still unread. If none is, the panic may just as well have come
        // after the loop.
        let others_wait = self.siblings.untested.load(Ordering::Relaxed) > 0;
        (!self.state().overlaps || others_wait).then(|| noted.unwrap_or_default())
    }

    fn record(&self, untested: Option<Untested>) {
        let has_begun = self.state().attempt.is_some();
        let finish = |outcome, note: &str| self.take_attempt().finish(outcome, note);
        let unconfirmed = |note| finish(Outcome::Unconfirmed, note);
        let skipped = self.running.state().skipped.take();
        if let Some(reason) = skipped {
            return finish(Outcome::Skipped, &reason);
        }
        if thread::panicking() {
            return match self.own_panic() {
                Some(message) => finish(Outcome::Failed, &message),
                None if has_begun => unconfirmed("a panic ended the loop while it was held"),
                None => {}
            };
        }
        match untested {
            None => self.take_attempt().finish_awaiting_test(),
            Some(Untested::Dropped) if !has_begun => {}
            Some(Untested::Dropped) => finish(Outcome::Skipped, "an iterator adapter dropped it"),
            Some(Untested::Unread) => unconfirmed("nothing read its values"),
            Some(Untested::Collected) => {
                unconfirmed("it was collected, and no `Row::get` read it after that");
            }
            Some(Untested::Filtered) => {
                unconfirmed("a filter may have dropped it; leave rows out with `forbid`");
            }
            Some(Untested::Left) => {
                eprintln!("combi: the loop was left at row: {}", self.running.words());
                unconfirmed("the loop was left at this row");
            }
        }
    }
}

impl Drop for LoopRow {
    fn drop(&mut self) {
        let untested = self.untested();
        self.set_untested(None);
        let has_finished = self.running.state().has_finished;
        if !has_finished {
            self.record(untested);
        }
    }
}
