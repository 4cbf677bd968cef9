//! Running a row's body, and catching how it ended.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{ExitCode, Termination};
use std::sync::Arc;
use std::task::Poll;

use combi_formats::records::Outcome;

use super::panics::message_of;
use super::running::RunningRow;
use super::skip;
use super::unwind::unwind;

/// How a row's body ended.
#[derive(Debug)]
pub(crate) enum Ending {
    Passed,
    /// It returned an `Err` or a failing exit code.
    Failed,
    /// It called `skip!` with this reason.
    Skipped(String),
    /// It returned before it had checked anything. The text says where.
    ReturnedEarly(&'static str),
    Panicked(Box<dyn Any + Send>),
    /// It never began, since one of its values could not be built.
    BadValue(String),
}

/// What [`bad_value`] unwinds with.
struct BadValue(String);

/// Fails a row before its body, in a way that `#[should_panic]` does not accept.
pub fn bad_value(message: String) -> ! {
    unwind(BadValue(message.clone()), &message)
}

impl Ending {
    /// Runs a body as the current row of this thread.
    pub(crate) fn of<T: Termination>(row: &Arc<RunningRow>, body: impl FnOnce() -> T) -> Self {
        let ending = Self::of_step(row, || Some(body().report()));
        ending.expect("a synchronous body ends in one step")
    }

    /// The same for an async body. It is boxed, since each layer around a large future would copy it
    /// on the stack.
    pub(crate) fn of_future<F>(row: &Arc<RunningRow>, body: F) -> impl Future<Output = Self>
    where
        F: Future<Output: Termination>,
    {
        let mut body = Box::pin(body);
        poll_fn(move |context| {
            let poll = || match body.as_mut().poll(context) {
                Poll::Ready(output) => Some(output.report()),
                Poll::Pending => None,
            };
            Self::of_step(row, poll).map_or(Poll::Pending, Poll::Ready)
        })
    }

    /// Runs a whole test, with whatever other attributes have wrapped around its row.
    pub(super) fn of_test<T: Termination>(test: impl FnOnce() -> T) -> Self {
        match catch_unwind(AssertUnwindSafe(|| test().report())) {
            Ok(code) if code == ExitCode::SUCCESS => Self::Passed,
            Ok(_) => Self::Failed,
            Err(payload) => Self::Panicked(payload),
        }
    }

    /// Runs one step of a body: all of a plain one, or one poll of an async one. `None` means that
    /// there is more to do.
    fn of_step(row: &Arc<RunningRow>, step: impl FnOnce() -> Option<ExitCode>) -> Option<Self> {
        row.enter();
        let result = catch_unwind(AssertUnwindSafe(step)).transpose();
        row.leave();
        result.map(|result| Self::of_result(row, result))
    }

    fn of_result(row: &RunningRow, result: Result<ExitCode, Box<dyn Any + Send>>) -> Self {
        let mut state = row.state();
        let ending = match (result, state.skipped.take()) {
            (Err(payload), Some(reason)) if payload.is::<skip::Unwind>() => Self::Skipped(reason),
            (Err(payload), _) => match payload.downcast::<BadValue>() {
                Ok(bad) => Self::BadValue(bad.0),
                Err(payload) => Self::Panicked(payload),
            },
            (Ok(code), _) if code != ExitCode::SUCCESS => Self::Failed,
            // The row called `skip!`, so it is skipped even though the body caught the unwind.
            (Ok(_), Some(reason)) => Self::Skipped(reason),
            (Ok(_), None) => state
                .guards
                .reason_to_skip()
                .map_or(Self::Passed, Self::ReturnedEarly),
        };
        // The row ended while its values were being built, before the body. Report that as
        // `BadValue`, so that neither `xfail` nor `#[should_panic]` accepts it as the expected
        // failure.
        match ending {
            Self::Passed | Self::Failed | Self::Panicked(_) if state.builds_values => {
                let message = format!("a value could not be built: {}", ending.outcome().1);
                Self::BadValue(message.trim_end_matches([':', ' ']).to_owned())
            }
            _ => ending,
        }
    }

    /// The outcome and its note, for a row that expects no failure.
    pub(crate) fn outcome(&self) -> (Outcome, &str) {
        match self {
            Self::Passed => (Outcome::Passed, ""),
            Self::Failed => (Outcome::Failed, "the test returned a failure"),
            Self::Skipped(reason) => (Outcome::Skipped, reason),
            Self::ReturnedEarly(reason) => (Outcome::Skipped, reason),
            Self::BadValue(message) => (Outcome::Failed, message),
            Self::Panicked(payload) => {
                (Outcome::Failed, message_of(&**payload).unwrap_or_default())
            }
        }
    }

    /// The outcome and its note, for a row that should panic with the `expected` text, if any.
    pub(super) fn outcome_expecting(&self, expected: Option<&str>) -> (Outcome, &str) {
        match (expected, self) {
            (Some(_), Self::Passed | Self::Failed | Self::ReturnedEarly(_)) => {
                (Outcome::Failed, "it did not panic as expected")
            }
            (Some(text), Self::Panicked(_)) if self.outcome().1.contains(text) => {
                (Outcome::Passed, "")
            }
            _ => self.outcome(),
        }
    }
}
