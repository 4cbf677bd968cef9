//! A matrix's rows as an iterator, for `for` loops.

use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::Arc;
use std::thread;

use combi_formats::records::Outcome;

use super::axis::Row;
use super::call::Call;
use crate::failures;
use crate::row::Attempt;
use crate::session::Awaits;

const STILL_HELD: &str = "the row was still held when the next was taken, as by `collect`";

/// The rows of a matrix, from [`Matrix::rows`](super::Matrix::rows).
///
/// A row passes once it has been dropped, the next has been asked for, and the test has passed. So
/// the row at which a loop ends early earns nothing, nor do rows that are collected or stepped over.
#[derive(Debug)]
#[must_use = "no row runs until the iterator is advanced"]
pub struct Rows {
    run: Call,
    waiting: Range<usize>,
    /// The row that the loop is in.
    current: Option<Attempt>,
}

impl Rows {
    pub(super) fn new(run: Call) -> Self {
        Self {
            waiting: 0..run.rows.len(),
            current: None,
            run,
        }
    }

    /// Records the row that the loop has got past.
    fn pass_current(&mut self) {
        let Some(attempt) = self.current.take() else {
            return;
        };
        let skipped = attempt.row.state().skipped.take();
        match skipped {
            Some(reason) => attempt.finish(Outcome::Skipped, &reason),
            None if Arc::strong_count(&attempt.row) > 1 => {
                attempt.finish(Outcome::Unconfirmed, STILL_HELD);
            }
            None => attempt.finish_awaiting(Awaits::Pass),
        }
    }
}

impl Iterator for Rows {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        self.nth(0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.waiting.size_hint()
    }

    // By default these three would take and drop rows, which would look like running them.

    fn nth(&mut self, skipped: usize) -> Option<Row> {
        self.pass_current();
        let (attempt, row) = self.run.start(self.waiting.nth(skipped)?);
        attempt.row.state().is_in_loop = true;
        attempt.row.enter();
        self.current = Some(attempt);
        Some(row)
    }

    fn count(self) -> usize {
        self.len()
    }

    fn last(mut self) -> Option<Row> {
        self.nth(self.len().checked_sub(1)?)
    }
}

impl ExactSizeIterator for Rows {}

impl FusedIterator for Rows {}

/// The loop ended in the middle of a row: by a panic, `break`, `return` or `?`.
impl Drop for Rows {
    fn drop(&mut self) {
        let Some(attempt) = self.current.take() else {
            return;
        };
        if thread::panicking() {
            let message = failures::last_message().unwrap_or_default();
            attempt.finish(Outcome::Failed, &message);
        } else {
            eprintln!("combi: the loop was left at row: {}", attempt.row.words());
            attempt.finish_awaiting(Awaits::Error);
        }
    }
}
