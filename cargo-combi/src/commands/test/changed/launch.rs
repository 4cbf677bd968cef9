//! Running the extra rows, each in a process of its own, on all cores.

use std::time::Duration;

use combi_core::Row;
use combi_formats::records::{Outcome, RowResult};
use combi_formats::text::wording::count;
use rayon::prelude::*;

use crate::function::{Function, Launch, Patience};
use crate::records::RunRecords;
use crate::terminal::{output, progress};

/// An extra row has hung once it takes this many times as long as the slowest planned row.
const SLOWNESS_ALLOWED: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(30);

/// Runs each row with its function. The `run` has the times of the planned rows.
pub(super) fn all(rows: &[(&Function, Row)], run: &RunRecords) -> Vec<RowResult> {
    if rows.is_empty() {
        return Vec::new();
    }
    output::status(
        "Running",
        format!("{} for the changed code", count(rows.len(), "extra row")),
    );
    let planned = run.journals.iter().flat_map(|(_, journal)| &journal.rows);
    let slowest = planned
        .filter_map(|row| row.duration)
        .max()
        .unwrap_or_default();
    let patience = Patience::new(Some(LEAST_TIMEOUT.max(slowest * SLOWNESS_ALLOWED)));

    let bar = progress::bar(rows.len() as u64, "");
    let launch = |(function, row): &(&Function, Row)| one(function, row, &patience);
    let results = rows.par_iter().with_max_len(1).map(launch);
    let mut results: Vec<RowResult> = results.inspect(|_| bar.inc(1)).collect();

    // Run each failed row again, alone. Rows that share a port or a file may have failed only
    // because they ran at the same time.
    for (result, row) in results.iter_mut().zip(rows) {
        if result.outcome.is_failure() {
            *result = launch(row);
        }
    }
    bar.finish_and_clear();
    results
}

fn one(function: &Function, row: &Row, patience: &Patience) -> RowResult {
    let key = function.key_of(row);
    match patience.run(Launch::row(function, row)) {
        Ok((launched, failure)) => {
            let note = failure.unwrap_or(launched.note);
            let mut result = RowResult::new(key, launched.outcome, &note);
            result.duration = Some(launched.elapsed);
            result
        }
        // The row could not be run, for example because its test fails before it reaches the
        // matrix. The planned rows have already reported such a failure.
        Err(error) => RowResult::new(key, Outcome::NotRun, &error.to_string()),
    }
}
