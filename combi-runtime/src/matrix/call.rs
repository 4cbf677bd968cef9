//! One call of a matrix: its plan, the rows that are to run, and their results.

use std::hint::black_box;
use std::sync::Arc;

use combi_core::Cell;
use combi_formats::records::control;
use combi_formats::records::{Manifest, Outcome, PlanRecord};
use combi_formats::text::wording::count;
use combi_formats::variables;

use super::axis::{MatrixId, Row};
use super::caller::Caller;
use super::design::Design;
use crate::row::{self, Attempt, Ending, RunningRow, SharedPlan};
use crate::session::{self, Awaits};

/// A planned matrix, which the records know of.
#[derive(Debug)]
pub(super) struct Call {
    matrix: MatrixId,
    pub(super) plan: Arc<SharedPlan>,
    /// The planned rows, unless the command asks for others.
    pub(super) rows: Vec<Vec<usize>>,
}

impl Call {
    #[track_caller]
    pub(super) fn plan(matrix: MatrixId, design: &Design, caller: Caller) -> Self {
        // By this text the command knows that the binary has a matrix.
        black_box(control::MATRIX_MARK);
        let plan = match design.plan(&caller) {
            Ok(record) => declare(caller, record),
            Err(reason) => panic!("cannot plan this matrix: {reason}"),
        };
        Self {
            matrix,
            rows: wanted_rows(&plan),
            plan: Arc::new(plan),
        }
    }

    pub(super) fn start(&self, row: usize) -> (Attempt, Row) {
        let attempt = Attempt::start(&self.plan, &self.rows[row]);
        let row = Row::running(self.matrix, Arc::clone(&attempt.row));
        (attempt, row)
    }

    /// Records a row that is one step of a test, and describes it if it failed.
    pub(super) fn finish(attempt: Attempt, ending: &Ending) -> Option<String> {
        let (outcome, note) = ending.outcome();
        let failure = outcome.is_failure().then(|| {
            let message = note.lines().next().unwrap_or("it panicked");
            format!("\n    {}: {message}", attempt.row.words())
        });
        match outcome {
            Outcome::Passed => attempt.finish_awaiting(Awaits::Pass),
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

/// The rows that the command's requests leave to run.
///
/// A matrix inside a row that the command chose is part of that row, and so runs whole.
fn wanted_rows(plan: &SharedPlan) -> Vec<Vec<usize>> {
    let (declared, record) = (plan.declared(), plan.record());
    match (
        variables::get(control::MATRIX),
        variables::get(control::WHERE),
    ) {
        _ if row::is_inside_replay() => record.rows.clone(),
        (Some(path), _) if path != declared.path => Vec::new(),
        (Some(_), _) => Vec::from_iter(control::replayed_row(declared.fingerprint())),
        (None, Some(conditions)) if RunningRow::current().is_none() => {
            rows_meeting(&conditions, record)
        }
        (None, _) => record.rows.clone(),
    }
}

/// The planned rows that hold, for each factor in the `factor=label` lines, one of its labels.
fn rows_meeting(conditions: &str, record: &PlanRecord) -> Vec<Vec<usize>> {
    let (names, mut factors, mut cells) = (&record.names, Vec::new(), Vec::new());
    for (name, label) in conditions.lines().filter_map(|line| line.split_once('=')) {
        let Ok(factor) = names.find_factor(name) else {
            return Vec::new();
        };
        factors.push(factor);
        cells.extend(
            names
                .find_value(factor, label)
                .map(|it| Cell::new(factor, it)),
        );
    }
    let meets = |row: &&Vec<usize>| {
        factors
            .iter()
            .all(|&it| cells.contains(&Cell::new(it, row[it])))
    };
    record.rows.iter().filter(meets).cloned().collect()
}
