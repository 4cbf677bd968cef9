//! How far a loop has got through a matrix's rows, on each thread that takes them.

use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};

use super::axis::Row;
use super::call::Call;
use super::loop_row::{LoopRow, Siblings, Untested};

#[derive(Debug)]
pub(super) struct Cursor {
    call: Call,
    waiting: Range<usize>,
    /// The row that each thread is in, the latest last. A plain loop has one, and rayon several.
    open: Vec<(ThreadId, Arc<LoopRow>)>,
    /// Why the latest row will earn nothing, if the code that took it may discard it.
    doubt: Option<Untested>,
    /// The rows that the loop got past without reading them.
    unread: Vec<Arc<LoopRow>>,
    siblings: Arc<Siblings>,
    /// The rows go into a collection, and not to a loop's body.
    is_collected: AtomicBool,
    /// Someone has asked for a row after the last.
    is_exhausted: bool,
}

impl Cursor {
    pub(super) fn new(call: Call) -> Self {
        Self {
            waiting: 0..call.rows.len(),
            call,
            open: Vec::new(),
            doubt: None,
            unread: Vec::new(),
            siblings: Arc::default(),
            is_collected: AtomicBool::new(false),
            is_exhausted: false,
        }
    }

    pub(super) fn remaining(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn is_in_a_row(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn note_collected(&self) {
        self.is_collected.store(true, Ordering::Relaxed);
    }

    /// Ends the row that this thread is in, and gives it the next, which earns nothing if there is a
    /// `doubt` about it.
    pub(super) fn advance(&mut self, doubt: Option<Untested>) -> Option<Row> {
        self.end_row(None);
        self.doubt = doubt;
        let next = self.waiting.next();
        self.is_exhausted = next.is_none();
        let row = LoopRow::new(self.call.running_row(next?), &self.siblings);
        self.open.push((thread::current().id(), Arc::clone(&row)));
        Some(Row::of_loop(self.call.matrix, row))
    }

    /// Ends the row that this thread is in, with any reason why it has tested nothing.
    pub(super) fn end_row(&mut self, untested: Option<Untested>) {
        let this_thread = thread::current().id();
        let Some(place) = self.open.iter().position(|open| open.0 == this_thread) else {
            return;
        };
        let (_, row) = self.open.remove(place);
        row.running.leave();
        // The loop has gone on, so any panic in this row was caught.
        if is_only_holder(&row) {
            row.running.state().panic = None;
        }
        let collected = self.is_collected.get_mut().then_some(Untested::Collected);
        if let Some(reason) = untested.or(collected).or(self.doubt) {
            row.set_untested(Some(reason));
        } else if is_only_holder(&row) && row.untested() == Some(Untested::Unread) {
            self.unread.push(row);
        }
    }

    /// Handles a loop that ended before its rows ran out, by `break`, `return` or a panic. The
    /// early end is attributed to the row that was taken last.
    fn end_early(&self) {
        let Some(((_, latest), earlier)) = self.open.split_last() else {
            return;
        };
        if !thread::panicking() {
            if is_only_holder(latest) {
                latest.set_untested(Some(Untested::Left));
            }
            return;
        }
        // An async loop may have moved to this thread since it took the latest row. The panic hook
        // then stored the message in an older row, which the loop took on this thread and has since
        // completed. Move the message to the latest row.
        let stale = earlier.iter().find(|(_, row)| row.running.is_entered());
        let mut message = None;
        if let Some((_, stale)) = stale {
            stale.running.leave();
            message = stale.running.state().panic.take();
        }
        let is_noted = |(_, row): &(_, Arc<LoopRow>)| row.running.state().panic.is_some();
        if is_only_holder(latest) && !self.open.iter().any(is_noted) {
            latest.running.state().panic = Some(message.unwrap_or_default());
        }
    }
}

/// Whether the user's `Row` is gone.
fn is_only_holder(row: &Arc<LoopRow>) -> bool {
    Arc::strong_count(row) == 1
}

impl Drop for Cursor {
    fn drop(&mut self) {
        // If the loop read some rows, it skipped the unread ones, as by `continue`. If it read
        // none, its body does not depend on the values, so every row that it completed counts as
        // run.
        if !self.siblings.any_value_read.load(Ordering::Relaxed) {
            self.unread.iter().for_each(|row| row.pass_unread());
        }
        drop(mem::take(&mut self.unread));
        if !self.is_exhausted {
            self.end_early();
        }
    }
}
