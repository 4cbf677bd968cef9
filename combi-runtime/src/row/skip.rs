//! Ending a row so that it neither passes nor fails.

use std::fmt;

use super::running::RunningRow;
use super::unwind::unwind;

/// Ends the current row without failing it, and without earning it any coverage.
///
/// Use it for what only the running test can know, such as a missing device. It takes the
/// arguments of `format!`, and the reason appears in reports. Where the values alone rule a row
/// out, use `forbid` instead, so that the planner spends the row on something else.
///
/// It works in any function that the row calls on its own thread or task. It unwinds as a panic
/// does, so it poisons a `std::sync::Mutex` that is held at the time: skip before you lock.
///
/// Where a panic aborts, as on WebAssembly, it prints its reason and the test binary ends. There,
/// leave with `return` before the first check, which also skips the row.
#[macro_export]
macro_rules! skip {
    () => {
        $crate::skip!("no reason given")
    };
    ($($reason:tt)+) => {
        $crate::generated::skip_row(::core::format_args!($($reason)+))
    };
}

/// What `skip!` unwinds with.
pub(super) struct Unwind;

/// The body of `skip!`.
#[track_caller]
pub fn skip_row(reason: fmt::Arguments<'_>) -> ! {
    let reason = reason.to_string();
    let Some(row) = RunningRow::current() else {
        panic!(
            "skip!(\"{reason}\") works only in a row of a budgeted test, on the row's own thread"
        );
    };
    if row.state().is_in_loop {
        panic!(
            "skip!(\"{reason}\") cannot leave a `for` loop; call `row.skip(…)`, then `continue`"
        );
    }
    let explanation = format!("the row {} called `skip!`: {reason}", row.words());
    row.state().skipped = Some(reason);
    unwind(Unwind, &explanation)
}
