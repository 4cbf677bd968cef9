//! One call of a matrix: its plan, the rows that are to run, and their results.

use std::hint::black_box;
use std::sync::Arc;

use combi_formats::records::control;
use combi_formats::records::{Manifest, Outcome, PlanRecord};
use combi_formats::text::wording::count;

use super::axis::{MatrixId, Row};
use super::caller::Caller;
use super::design::MatrixDesign;
use crate::row::{Attempt, Ending, RunningRow, SharedPlan};
use crate::session;

/// A matrix whose rows have been chosen, and whose plan has been added to the run's records.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) matrix: MatrixId,
    plan: Arc<SharedPlan>,
    /// The planned rows, unless the command asks for others.
    pub(super) rows: Vec<Vec<usize>>,
}

impl Call {
    #[track_caller]
    pub(super) fn plan(matrix: MatrixId, design: &MatrixDesign, caller: Caller) -> Self {
        // Keep this marker text in the binary. `cargo combi` searches for it to learn that the
        // binary uses a matrix.
        black_box(control::MATRIX_MARK);
        let may_be_empty = caller.is_harness;
        let plan = match design.plan(&caller) {
            Ok(record) => declare(caller, record),
            Err(reason) => panic!("cannot plan this matrix: {reason}"),
        };
        let mut rows = wanted_rows(&plan);
        // The command asked for none of this matrix's rows. Run them all anyway: the test may block
        // until a row runs, or the wanted matrix may be nested inside one of them.
        if rows.is_empty() && !may_be_empty {
            rows.clone_from(&plan.record().rows);
        }
        Self {
            matrix,
            rows,
            plan: Arc::new(plan),
        }
    }

    pub(super) fn running_row(&self, row: usize) -> Arc<RunningRow> {
        RunningRow::new(Arc::clone(&self.plan), self.rows[row].clone())
    }

    /// Begins a row that a closure is about to get.
    pub(super) fn start(&self, row: usize) -> (Attempt, Row) {
        let running = self.running_row(row);
        let row = Row::of_closure(self.matrix, Arc::clone(&running));
        (Attempt::of(running), row)
    }

    /// Records a row that is one step of a test, and describes it if it failed.
    pub(super) fn finish(attempt: Attempt, ending: &Ending) -> Option<String> {
        let (outcome, note) = ending.outcome();
        let failure = outcome.is_failure().then(|| {
            let message = note.lines().next().unwrap_or("it panicked");
            format!("\n    {}: {message}", attempt.row.words())
        });
        match outcome {
            Outcome::Passed => attempt.finish_awaiting_test(),
            _ => attempt.finish(outcome, note),
        }
        failure
    }

    #[track_caller]
    pub(super) fn conclude(&self, failures: &[String]) {
        let (failed, rows) = (failures.len(), count(self.rows.len(), "row"));
        assert!(
            failed == 0,
            "{failed} of {rows} failed:{}",
            failures.concat()
        );
    }
}

/// Adds a matrix to the records.
pub(super) fn declare(caller: Caller, record: PlanRecord) -> SharedPlan {
    let plan = SharedPlan::planned(caller.path, record);
    session::declare(Manifest::new(&[plan.declared()], Vec::new()));
    plan
}

/// The rows to run: all the planned ones, unless `cargo combi` asks to replay one row or gives
/// `factor=label` conditions. Empty if the request is not about this matrix.
fn wanted_rows(plan: &SharedPlan) -> Vec<Vec<usize>> {
    let (declared, record) = (plan.declared(), plan.record());
    if let Some(path) = control::replayed_path() {
        let row = control::replayed_row(declared.fingerprint());
        return Vec::from_iter(row.filter(|_| path == declared.path));
    }
    let mut rows = record.rows.clone();
    if !control::conditions().is_empty() {
        rows.retain(|row| plan.meets_conditions(row) == Some(true));
    }
    rows
}
