//! A budgeted function, as its generated tests see it.

use std::panic::resume_unwind;
use std::process::Termination;
use std::sync::{Arc, Once, OnceLock};

use combi_core::Row;
use combi_formats::records::control;
use combi_formats::records::{Declared, Outcome};

use super::attempt::Attempt;
use super::ending::Ending;
use super::plan::SharedPlan;
use crate::session;

/// A function's plan, and the way to run its rows.
#[derive(Debug)]
pub struct Function {
    declared: Declared<'static>,
    /// Computed when compiling, so that start-up need not touch the plan.
    digest: u64,
    /// The text that the function's `#[should_panic]` expects, which is empty if any panic will do.
    should_panic: Option<&'static str>,
    registered: Once,
    plan: OnceLock<Arc<SharedPlan>>,
    /// The values that the command asks every row to run with.
    replayed: OnceLock<Option<Row>>,
}

impl Function {
    /// Takes the text that `function!` assembles, and the path in it.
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
            plan: OnceLock::new(),
            replayed: OnceLock::new(),
        }
    }

    /// Makes the function known, whether or not any of its rows will run.
    pub fn register(&self) {
        let register = || session::register_function(self.declared, self.digest);
        self.registered.call_once(register);
    }

    /// Runs the row that has these values, and ends as its test should.
    pub fn run<T: Termination>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> T,
    ) {
        let (attempt, values) = self.start(planned);
        let ending = Ending::of(&attempt.row, || body(values));
        self.finish(attempt, ending);
    }

    /// The same for an async body, under whichever executor the test has.
    pub async fn run_async<F>(
        &'static self,
        planned: &'static [usize],
        body: impl FnOnce(&'static [usize]) -> F,
    ) where
        F: Future<Output: Termination>,
    {
        let (attempt, values) = self.start(planned);
        let ending = Ending::of_future(&attempt.row, async { body(values).await }).await;
        self.finish(attempt, ending);
    }

    /// Runs a whole test, with all that other attributes wrapped around its row, and records a
    /// failure that the row could not see.
    pub fn oversee<T: Termination>(
        &'static self,
        planned: &'static [usize],
        test: impl FnOnce() -> T,
    ) {
        let ending = Ending::of_test(test);
        let (outcome, note) = ending.outcome_expecting(self.should_panic);
        if outcome.is_failure() && !session::has_failed(self.declared.path, self.values(planned)) {
            self.start(planned).0.finish(outcome, note);
        }
        self.conclude(outcome, note.to_owned(), ending);
    }

    fn values(&'static self, planned: &'static [usize]) -> &'static [usize] {
        let request = || control::replayed_row(self.declared.fingerprint());
        self.replayed
            .get_or_init(request)
            .as_deref()
            .unwrap_or(planned)
    }

    fn start(&'static self, planned: &'static [usize]) -> (Attempt, &'static [usize]) {
        self.register();
        let plan = (self.plan).get_or_init(|| Arc::new(SharedPlan::embedded(self.declared)));
        let values = self.values(planned);
        (Attempt::start(plan, values), values)
    }

    fn finish(&self, attempt: Attempt, ending: Ending) {
        let (outcome, note) = self.judge(&attempt.row.plan, &attempt.row.values, &ending);
        attempt.finish(outcome, &note);
        self.conclude(outcome, note, ending);
    }

    /// A row's outcome, given what is expected of it: a panic first, then any known failure.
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

    /// Panics or returns, whichever makes the test harness agree with `outcome`.
    fn conclude(&self, outcome: Outcome, note: String, ending: Ending) {
        if !outcome.is_failure() {
            if let Some(expected) = self.should_panic {
                resume_unwind(Box::new(expected));
            }
            return;
        }
        // A failure that the body's own output does not explain needs a word.
        if ending.outcome().1 != note || matches!(ending, Ending::BadValue(_)) {
            eprintln!("combi: {note}");
        }
        let is_unexpected = ending.outcome_expecting(self.should_panic).0.is_failure();
        if let (Ending::Panicked(payload), true) = (ending, is_unexpected) {
            resume_unwind(payload);
        }
        if self.should_panic.is_none() {
            resume_unwind(Box::new(note));
        }
    }
}
