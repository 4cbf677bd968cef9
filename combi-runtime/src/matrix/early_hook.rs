//! Watching for panics from the start of any binary that uses a matrix.

#![allow(unsafe_code, reason = "only a link section runs code before `main`")]

use std::hint::black_box;

use crate::failures;

// Not `#[used]`, so that it is linked only into a program that calls `install`.
crate::__combi_constructor!(static AT_START = failures::watch_panics);

/// Installs the hook, if the loader has not. A panic in an earlier test matters too: unseen, it
/// would leave a failed run unexplained, and every matrix in it unconfirmed.
#[inline(never)]
pub(super) fn install() {
    black_box(&AT_START)();
}
