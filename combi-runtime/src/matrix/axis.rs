//! A matrix's typed values, and the rows that pick among them.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use combi_core::Limits;

use crate::row::RunningRow;

pub(super) const MOST_VALUES: usize = Limits::VALUES;

const NOT_IN_A_RULE: &str = "a rule may only read a row's values";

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
    /// The factors asked for so far, in order, from which we learn what a rule depends on.
    read: Mutex<Vec<usize>>,
    /// `None` for a row that is only shown to a rule.
    running: Option<Arc<RunningRow>>,
}

impl Row {
    pub(super) fn for_rule(matrix: MatrixId, values: &[usize]) -> Self {
        Self {
            matrix,
            values: values.to_vec(),
            read: Mutex::default(),
            running: None,
        }
    }

    pub(super) fn running(matrix: MatrixId, running: Arc<RunningRow>) -> Self {
        let mut row = Self::for_rule(matrix, &running.values);
        row.running = Some(running);
        row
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
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if !read.contains(&axis.factor) {
            read.push(axis.factor);
        }
        &axis.values[self.values[axis.factor]]
    }

    /// The row's values, such as `codec=Lz4 page=512`, as [`row_name`](crate::row_name) gives them.
    ///
    /// # Panics
    /// In a rule.
    #[track_caller]
    pub fn name(&self) -> String {
        self.running.as_ref().expect(NOT_IN_A_RULE).name()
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
        self.running.expect(NOT_IN_A_RULE).state().skipped = Some(reason);
    }

    pub(super) fn into_factors_read(self) -> Vec<usize> {
        self.read
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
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
