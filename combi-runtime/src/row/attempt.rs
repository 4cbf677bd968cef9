//! Records the start and the outcome of one run of a row (one combination of a test's values).

use std::sync::Arc;
use std::time::Instant;

use combi_formats::records::{Event, Outcome, RowKey, RowKind, RowResult};

use super::running::RunningRow;
use crate::{runner, session, watchdog};

/// The most characters of a panic's message that a record keeps.
const LONGEST_NOTE: usize = 400;

/// A row that has begun. Its start is on disk already, so that an abort shows as a crash.
#[derive(Debug)]
pub(crate) struct Attempt {
    pub(crate) row: Arc<RunningRow>,
    pub(super) began: Option<Instant>,
}

impl Attempt {
    pub(crate) fn of(row: Arc<RunningRow>) -> Self {
        session::record(Event::Started(key_of(&row)));
        Self::unannounced(row)
    }

    /// An attempt whose start is not recorded, since the process will exit before its end is known.
    pub(super) fn unannounced(row: Arc<RunningRow>) -> Self {
        watchdog::note_progress();
        let began = runner::IS_HOSTED.then(Instant::now);
        Self { row, began }
    }

    pub(crate) fn finish(mut self, outcome: Outcome, note: &str) {
        session::record(Event::Finished(self.result(outcome, note)));
    }

    /// Ends a matrix's row whose body completed. The test that contains the row may still fail, so
    /// the row is recorded as unconfirmed until that test is known to have passed.
    pub(crate) fn finish_awaiting_test(mut self) {
        let note = "its test failed, or is not known to have passed";
        let mut result = self.result(Outcome::Unconfirmed, note);
        result.awaits_test = true;
        session::record(Event::Finished(result));
    }

    fn result(&mut self, outcome: Outcome, note: &str) -> RowResult {
        let row = &self.row;
        row.state().has_finished = true;
        watchdog::note_progress();
        // `eprintln!` goes where the harness captures this test's output.
        match outcome {
            Outcome::Skipped => eprintln!("combi: row skipped: {note}"),
            Outcome::KnownFailure => eprintln!("combi: row is known to fail: {note}"),
            Outcome::Failed => eprintln!("combi: row failed: {}", row.words()),
            _ => {}
        }
        let note: String = note.chars().take(LONGEST_NOTE).collect();
        let mut result = RowResult::new(key_of(row), outcome, &note);
        result.duration = self.began.map(|began| began.elapsed());
        let expectations = row.plan.expectations();
        result.is_marked = expectations.is_some_and(|it| it.kind(&row.values) != RowKind::Ordinary);
        result
    }
}

/// An async row can be dropped midway, as by an attribute that sets a timeout.
impl Drop for Attempt {
    fn drop(&mut self) {
        if !self.row.state().has_finished {
            let result = self.result(Outcome::Failed, "it was cancelled before it finished");
            session::record(Event::Finished(result));
        }
    }
}

fn key_of(row: &RunningRow) -> RowKey {
    let declared = row.plan.declared();
    RowKey {
        path: declared.path.to_owned(),
        fingerprint: declared.fingerprint().to_owned(),
        values: row.values.clone(),
    }
}
