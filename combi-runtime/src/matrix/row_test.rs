//! A matrix's rows as tests of their own, for a custom harness.

use std::process::Termination;
use std::sync::Arc;

use super::axis::Row;
use super::call::Call;
use crate::row::Ending;

/// One row that has yet to run, from [`Matrix::tests`](super::Matrix::tests).
///
/// If it is dropped, as when the harness filters it out, reports show the row as not run.
#[derive(Debug)]
#[must_use = "a row earns nothing until it is run"]
pub struct RowTest {
    call: Arc<Call>,
    row: usize,
}

impl RowTest {
    pub(super) fn all(call: Call) -> Vec<Self> {
        let call = Arc::new(call);
        let test = |row| Self {
            call: Arc::clone(&call),
            row,
        };
        (0..call.rows.len()).map(test).collect()
    }

    /// A name for the test: the row's values, such as `file=a.txt width=8`.
    pub fn name(&self) -> String {
        self.call.running_row(self.row).words()
    }

    /// Calls `body` with the row, and records the outcome. `body` may return anything that a test
    /// may, and may call `skip!`.
    ///
    /// # Errors
    /// The row failed, with this message.
    pub fn run<T: Termination>(self, body: impl FnOnce(Row) -> T) -> Result<(), String> {
        let (attempt, row) = self.call.start(self.row);
        let ending = Ending::of(&attempt.row, || body(row));
        let (outcome, note) = ending.outcome();
        attempt.finish(outcome, note);
        if outcome.is_failure() {
            return Err(note.to_owned());
        }
        Ok(())
    }
}
