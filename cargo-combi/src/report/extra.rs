//! The rows that `--changed` ran in addition to a function's plan. They can fail a run, but do not
//! count towards coverage.

use combi_core::{Cell, Row};
use combi_formats::coverage::{Note, tally};
use combi_formats::records::{Outcome, PlanRecord, RowResult};
use combi_formats::test_names;

use crate::function::pin;
use crate::terminal::first_line;

pub(super) struct ExtraRow {
    /// The name that it would have in the plan.
    pub(super) name: String,
    pub(super) values: Row,
    pub(super) outcome: Outcome,
    pub(super) message: String,
    pub(super) seconds: Option<f64>,
    /// The command that runs it again.
    replay: String,
}

impl ExtraRow {
    pub(super) fn new(result: &RowResult, plan: &PlanRecord, replay: String) -> Self {
        let values = result.key.values.clone();
        let name = match plan.matrix {
            Some(_) => plan.names.row(&values),
            None => test_names::of_rows(
                &plan.names,
                std::slice::from_ref(&values),
                Default::default(),
            )
            .remove(0),
        };
        Self {
            name,
            values,
            outcome: result.outcome,
            message: result.note.clone(),
            seconds: result.duration.map(|time| time.as_secs_f64()),
            replay,
        }
    }
}

/// A count of the rows, and for each that failed its values and what to do next.
pub(super) fn notes(rows: &[ExtraRow], plan: &PlanRecord, shown: usize) -> Vec<Note> {
    if rows.is_empty() {
        return Vec::new();
    }
    let rows_that = |outcome| rows.iter().filter(|row| row.outcome == outcome).count();
    let mut notes = vec![Note::plain(format!(
        "for the changed code: {}",
        tally("extra row", rows_that)
    ))];
    for row in rows
        .iter()
        .filter(|row| row.outcome.is_failure())
        .take(shown)
    {
        let (values, message) = (plan.names.row(&row.values), first_line(&row.message));
        notes.extend([
            Note::naming("extra row failed", format!("{values} ({message})")),
            Note::naming("run it", row.replay.clone()),
            Note::naming("keep it", pin::source(plan, &Cell::of_row(&row.values))),
        ]);
    }
    notes
}
