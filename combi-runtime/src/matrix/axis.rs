//! A matrix's typed values, and the rows that pick among them.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use combi_core::Limits;

use super::loop_row::LoopRow;
use crate::row::RunningRow;

pub(super) const MOST_VALUES: usize = Limits::VALUES;

/// Tells matrices apart, so that a factor of one is never looked up in a row of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MatrixId(usize);

impl MatrixId {
    pub(super) fn next() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// One factor of a [`Matrix`](super::Matrix), which owns its values. [`Row::get`] picks one.
#[derive(Clone, Debug)]
pub struct Axis<T> {
    matrix: MatrixId,
    factor: usize,
    values: Vec<T>,
}

impl<T> Axis<T> {
    pub(super) fn new(matrix: MatrixId, factor: usize, values: Vec<T>) -> Self {
        Self {
            matrix,
            factor,
            values,
        }
    }
}

/// One value for each factor of a [`Matrix`](super::Matrix).
#[derive(Debug)]
pub struct Row {
    matrix: MatrixId,
    values: Vec<usize>,
    used_by: RowUse,
}

/// What a row was made for.
#[derive(Debug)]
enum RowUse {
    /// To be passed to the closure of a rule, such as `forbid`. The factors that the closure reads
    /// tell us what the rule depends on.
    Rule { factors_read: Mutex<Vec<usize>> },
    /// To be given to a closure, which we call and watch.
    Closure(Arc<RunningRow>),
    /// To be yielded to the user's loop. We cannot wrap its body, so we follow its progress by when
    /// it reads and drops the row.
    Loop(Arc<LoopRow>),
}

impl Row {
    pub(super) fn for_rule(matrix: MatrixId, values: &[usize]) -> Self {
        let factors_read = Mutex::default();
        Self::new(matrix, values.to_vec(), RowUse::Rule { factors_read })
    }

    pub(super) fn of_closure(matrix: MatrixId, row: Arc<RunningRow>) -> Self {
        Self::new(matrix, row.values.clone(), RowUse::Closure(row))
    }

    pub(super) fn of_loop(matrix: MatrixId, row: Arc<LoopRow>) -> Self {
        Self::new(matrix, row.running.values.clone(), RowUse::Loop(row))
    }

    fn new(matrix: MatrixId, values: Vec<usize>, used_by: RowUse) -> Self {
        Self {
            matrix,
            values,
            used_by,
        }
    }

    /// This row's value of a factor.
    ///
    /// # Panics
    /// The factor belongs to another matrix.
    #[track_caller]
    pub fn get<'a, T>(&self, axis: &'a Axis<T>) -> &'a T {
        assert!(
            axis.matrix == self.matrix,
            "this factor belongs to another matrix"
        );
        match &self.used_by {
            RowUse::Rule { factors_read } => {
                let mut read = factors_read.lock().unwrap_or_else(PoisonError::into_inner);
                if !read.contains(&axis.factor) {
                    read.push(axis.factor);
                }
            }
            RowUse::Closure(_) => {}
            RowUse::Loop(row) => row.read_value(),
        }
        &axis.values[self.values[axis.factor]]
    }

    /// The row's values, such as `codec=Lz4 page=512`, as [`row_name`](crate::row_name) gives them.
    ///
    /// # Panics
    /// In a rule.
    #[track_caller]
    pub fn name(&self) -> String {
        self.running().name()
    }

    /// Gives up the row without failing it, and without earning it any coverage.
    ///
    /// It is [`skip!`](crate::skip) for a `for` loop: follow it with `continue`.
    ///
    /// # Panics
    /// In a rule.
    #[track_caller]
    pub fn skip(self, reason: impl ToString) {
        let reason = reason.to_string();
        self.running().state().skipped = Some(reason);
    }

    #[track_caller]
    fn running(&self) -> &RunningRow {
        match &self.used_by {
            RowUse::Rule { .. } => panic!("a rule may only read a row's values"),
            RowUse::Closure(row) => row,
            RowUse::Loop(row) => {
                row.read();
                &row.running
            }
        }
    }

    /// The factors that a rule asked for, in order.
    pub(super) fn into_factors_read(self) -> Vec<usize> {
        match self.used_by {
            RowUse::Rule { factors_read } => factors_read
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
            RowUse::Closure(_) | RowUse::Loop(_) => Vec::new(),
        }
    }
}

/// A value as `Debug` shows it, but a string without its quotation marks, as in the attribute.
pub(super) fn label(value: &dyn Debug) -> String {
    let shown = format!("{value:?}");
    let contents = shown
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    contents.unwrap_or(&shown).to_owned()
}

#[track_caller]
pub(super) fn check_labels(name: &str, labels: &[String]) {
    assert!(
        !labels.is_empty(),
        "the factor `{name}` has no values, so no row could run"
    );
    assert!(
        labels.len() <= MOST_VALUES,
        "the factor `{name}` has over {MOST_VALUES} values"
    );
    let mut seen = HashSet::new();
    if let Some(twin) = labels.iter().find(|label| !seen.insert(label.as_str())) {
        panic!(
            "the factor `{name}` has two values labelled `{twin}`; \
             remove one, or tell them apart with `Matrix::labelled`"
        );
    }
}
