//! Working out, at exit, which tests failed. A matrix's rows count only if their test did not.
//!
//! libtest tells a test's verdict to nobody. What can be seen is each panic, through a hook, and on
//! some platforms the exit code. Wherever these leave a doubt, the test is taken to have failed.

use std::collections::HashMap;
use std::panic;
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, Thread, ThreadId};

use crate::runner;

/// The threads that have failed and not been seen to recover, each with its last message.
type Failed = HashMap<ThreadId, (Thread, String)>;

fn failed() -> MutexGuard<'static, Failed> {
    static FAILED: LazyLock<Mutex<Failed>> = LazyLock::new(Mutex::default);
    FAILED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts to note panics, and leaves them to be printed as before.
pub(crate) fn watch_panics() {
    static INSTALLED: Once = Once::new();
    if !runner::IS_HOSTED || thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            note_failure(message_of(panic.payload()).unwrap_or_default());
            previous(panic);
        }));
    });
}

/// The text of a panic's payload, if it is text.
pub(crate) fn message_of(payload: &(dyn std::any::Any + Send)) -> Option<&str> {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied())
}

/// Notes that this thread is failing.
pub(crate) fn note_failure(message: &str) {
    let thread = thread::current();
    failed().insert(thread.id(), (thread, message.to_owned()));
}

/// Notes that any panic on this thread so far was caught or expected.
pub(crate) fn note_recovery() {
    failed().remove(&thread::current().id());
}

/// The message of this thread's last panic.
pub(crate) fn last_message() -> Option<String> {
    Some(failed().get(&thread::current().id())?.1.clone())
}

/// What is known at exit of how the tests ended.
pub(crate) enum Verdicts {
    AllPassed,
    /// The process ran one test, which failed, perhaps by returning an error.
    SoleTestFailed {
        panicked: bool,
    },
    /// Some test failed, and these did not.
    Passed(Vec<String>),
}

impl Verdicts {
    pub(crate) fn at_exit(code: Option<i32>) -> Self {
        let threads: Vec<Thread> = failed().values().map(|it| it.0.clone()).collect();
        if code.map_or(threads.is_empty(), |code| code == 0) {
            return Self::AllPassed;
        }
        if runner::sole_test().is_some() {
            let panicked = !threads.is_empty();
            return Self::SoleTestFailed { panicked };
        }
        // libtest names a thread after its test. Only a listing tells those from other threads.
        let names = threads.iter().filter_map(Thread::name);
        let names: Vec<&str> = names.filter(|&name| name != "main").collect();
        let is_libtest = !names.is_empty() && code.is_none_or(|it| it == runner::TESTS_FAILED);
        let listed = is_libtest.then(runner::list_tests).and_then(Result::ok);
        let (failed, others): (Vec<_>, Vec<_>) =
            (listed.into_iter().flatten()).partition(|test| names.contains(&test.as_str()));
        // If no panic explains a bad exit code, some test returned an error, and it could be any.
        let is_explained = !failed.is_empty() || code.is_none();
        Self::Passed(if is_explained { others } else { Vec::new() })
    }

    /// Takes this thread's test to be among those that failed, if any did.
    pub(crate) fn doubt(&mut self, thread: &Thread) {
        if let Self::Passed(tests) = self {
            tests.retain(|test| Some(test.as_str()) != thread.name());
        }
    }

    /// Whether the test that ran this thread passed.
    pub(crate) fn passed(&self, thread: &Thread) -> bool {
        match self {
            Self::AllPassed => true,
            Self::SoleTestFailed { .. } => false,
            Self::Passed(tests) => tests.iter().any(|it| Some(it.as_str()) == thread.name()),
        }
    }
}
