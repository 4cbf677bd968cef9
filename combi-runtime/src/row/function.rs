//! Runs the rows of a `#[budgeted_combinations]` function, and decides whether each passed.
//!
//! A row is one combination of the function's arguments, given as an index into each parameter's
//! values. The macro chooses the rows (the plan), and generates a `#[test]` for each that calls
//! into this file.

use std::panic::resume_unwind;
use std::process::Termination;
use std::sync::{Arc, Once};

use combi_core::Row;
use combi_formats::records::control;
use combi_formats::records::{Declared, Outcome};
use once_cell::sync::OnceCell;

use super::attempt::Attempt;
use super::ending::Ending;
use super::plan::SharedPlan;
use super::running::RunningRow;
use super::skip::skip_row;
use super::unwind::unwind;
use super::wrapped::{WrappedRow, WrappedRows};
use crate::session;

/// A function's plan, and the way to run its rows.
#[derive(Debug)]
pub struct BudgetedFunction {
    declared: Declared<'static>,
    /// A hash that identifies the function and its plan. It is computed at compile time, so that
    /// start-up need not read the plan's text.
    digest: u64,
    /// The text that the function's `#[should_panic]` expects, which is empty if any panic will do.
    should_panic: Option<&'static str>,
    registered: Once,
    plan: OnceCell<Arc<SharedPlan>>,
    /// The row that `cargo combi` asked to replay, if any. Every test of the function then runs
    /// these values instead of its own.
    replayed: OnceCell<Option<Row>>,
    wrapped: WrappedRows,
}

/// One call of a row's body.
enum BodyCall {
    /// The call is the whole test, so the row is judged when it ends.
    Only(Attempt),
    /// Another crate's attribute, such as proptest's, made the call and may make more. The row is
    /// judged when the whole test ends.
    Wrapped(Arc<WrappedRow>),
}

impl BudgetedFunction {
    /// `embedded` is the text that `function!` assembles: `Declared::MARK`, the function's `path`,
    /// a line feed, the plan and a NUL. `path` is passed separately to give its length.
    pub const fn new(
        embedded: &'static str,
        path: &str,
        should_panic: Option<&'static str>,
    ) -> Self {
        let (_mark, rest) = embedded.split_at(Declared::MARK.len());
        let (path, rest) = rest.split_at(path.len());
        let (_line_feed, rest) = rest.split_at(1);
        let (plan, _nul) = rest.split_at(rest.len() - 1);
        let declared = Declared { path, plan };
        Self {
            declared,
            digest: declared.digest(),
            should_panic,
            registered: Once::new(),
            plan: OnceCell::new(),
            replayed: OnceCell::new(),
            wrapped: WrappedRows::new(),
        }
    }

    /// Makes the function known, whether or not any of its rows will run.
    pub fn register(&self) {
        let register = || session::register_function(self.declared, self.digest);
        self.registered.call_once(register);
    }

    /// Runs and records the row with the `planned` values. Then it returns or panics, so that the
    /// test harness reports the same result.
    pub fn run<T: Termination>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> T,
    ) {
        let (call, row) = self.begin_call(planned);
        let ending = Ending::of(&row, || body(wanted_values(&row, self.values(planned))));
        self.end_call(call, ending);
    }

    /// The same for an async body, under whichever executor the test has.
    pub async fn run_async<F>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> F,
    ) where
        F: Future<Output: Termination>,
    {
        let (call, row) = self.begin_call(planned);
        let body = async { body(wanted_values(&row, self.values(planned))).await };
        let ending = Ending::of_future(&row, body).await;
        self.end_call(call, ending);
    }

    /// Like [`Self::run`], under an attribute that reads the body's result itself, as proptest's
    /// does. An `Err` is returned to that attribute, and [`Self::oversee`] then sees whether the
    /// attribute failed the test.
    pub fn run_returning<E>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut result = Ok(());
        self.run(planned, |values| result = body(values));
        result
    }

    /// The same for an async body.
    pub async fn run_async_returning<E, F>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> F,
    ) -> Result<(), E>
    where
        F: Future<Output = Result<(), E>>,
    {
        let mut result = Ok(());
        let slot = &mut result;
        self.run_async(planned, |values| async move { *slot = body(values).await })
            .await;
        result
    }

    /// Runs a whole test, with all that other attributes have wrapped around its row, and judges
    /// the row by how that test ends.
    pub fn oversee<T: Termination>(
        &'static self,
        planned: &'static [usize],
        test: impl FnOnce() -> T,
    ) {
        let key = format!("{} {planned:?}", self.declared.path);
        let test = || Ending::of_test(test);
        let (attempt, ending) = self.wrapped.run(planned, &key, || self.row(planned), test);
        if let Some(attempt) = attempt {
            return self.finish(attempt, ending);
        }
        // The body is not known to have run, as the attribute may have left it out. So a failure is
        // recorded, but a pass is not, since it would count as coverage.
        let (outcome, note) = ending.outcome_expecting(self.should_panic);
        if outcome.is_failure() {
            self.start(planned).finish(outcome, note);
        }
        self.conclude(outcome, note.to_owned(), ending);
    }

    fn begin_call(&'static self, planned: &'static [usize]) -> (BodyCall, Arc<RunningRow>) {
        if let Some(wrapped) = self.wrapped.find(planned) {
            let row = wrapped.begin_call(|| self.row(planned));
            return (BodyCall::Wrapped(wrapped), row);
        }
        let attempt = self.start(planned);
        let row = Arc::clone(&attempt.row);
        (BodyCall::Only(attempt), row)
    }

    fn end_call(&self, call: BodyCall, ending: Ending) {
        match call {
            BodyCall::Only(attempt) => self.finish(attempt, ending),
            BodyCall::Wrapped(row) => row.end_call(ending),
        }
    }

    /// The values to run with: the planned ones, unless the command asks for another row.
    fn values(&'static self, planned: &'static [usize]) -> &'static [usize] {
        let request = || control::replayed_row(self.declared.fingerprint());
        self.replayed
            .get_or_init(request)
            .as_deref()
            .unwrap_or(planned)
    }

    fn start(&'static self, planned: &'static [usize]) -> Attempt {
        Attempt::of(self.row(planned))
    }

    fn row(&'static self, planned: &'static [usize]) -> Arc<RunningRow> {
        self.register();
        let plan = (self.plan).get_or_init(|| Arc::new(SharedPlan::embedded(self.declared)));
        RunningRow::new(Arc::clone(plan), self.values(planned).to_vec())
    }

    fn finish(&self, attempt: Attempt, ending: Ending) {
        let (outcome, note) = self.judge(&attempt.row.plan, &attempt.row.values, &ending);
        attempt.finish(outcome, &note);
        self.conclude(outcome, note, ending);
    }

    /// A row's outcome, and the note that explains it. `#[should_panic]` decides whether the row
    /// failed. Then any `xfail` (an option that declares some rows as known to fail) decides
    /// whether that was expected.
    fn judge(&self, plan: &SharedPlan, values: &[usize], ending: &Ending) -> (Outcome, String) {
        let expectations = plan.expectations();
        let expected = expectations.and_then(|it| it.expected_panic(values));
        let (outcome, note) = ending.outcome_expecting(expected.or(self.should_panic));
        let known = expectations.and_then(|it| it.known_failure(values));
        match (known, outcome) {
            (Some(known), Outcome::Passed) => {
                let why = &known.why;
                let note = format!(
                    "it passed, but is known to fail ({why}); narrow or remove the `xfail`"
                );
                (Outcome::Failed, note)
            }
            (Some(known), Outcome::Failed) if !matches!(ending, Ending::BadValue(_)) => {
                (Outcome::KnownFailure, known.why.clone())
            }
            _ => (outcome, note.to_owned()),
        }
    }

    /// Panics or returns, whichever makes the test harness agree with `outcome`. Under a
    /// `#[should_panic]` on the whole function, a test passes by panicking and fails by returning.
    fn conclude(&self, outcome: Outcome, note: String, ending: Ending) {
        if !outcome.is_failure() {
            if let Some(expected) = self.should_panic {
                resume_unwind(Box::new(expected));
            }
            return;
        }
        // Print the note if the body's own output does not explain the failure.
        if ending.outcome().1 != note || matches!(ending, Ending::BadValue(_)) {
            eprintln!("combi: {note}");
        }
        let is_unexpected = ending.outcome_expecting(self.should_panic).0.is_failure();
        if is_unexpected && let Ending::Panicked(payload) = ending {
            resume_unwind(payload);
        }
        if self.should_panic.is_none() {
            unwind(note.clone(), &note);
        }
    }
}

/// Gives `values` back, but skips the row if `--where` asks for others. Such a row is started only
/// while the command runs a whole binary to find its matrices.
fn wanted_values(row: &RunningRow, values: &'static [usize]) -> &'static [usize] {
    if row.plan.meets_conditions(values) == Some(false) {
        skip_row(format_args!("`--where` asks for other values"));
    }
    values
}
