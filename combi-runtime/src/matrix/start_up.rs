//! What a binary that uses a matrix does before its first test.

#![allow(unsafe_code, reason = "only a link section runs code before `main`")]

use std::hint::black_box;

use crate::{failures, session};

// Not `#[used]`, so that it is linked only into a program that calls `ensure`.
crate::__combi_constructor!(static AT_START = start_up);

/// A run in which no test reaches its matrix must still replace the run before it. And a panic that
/// went unseen would leave a failed run unexplained, and every matrix in it unconfirmed.
extern "C" fn start_up() {
    session::begin();
    failures::watch_panics();
}

/// Starts up now, on a platform whose loader has not.
#[inline(never)]
pub(super) fn ensure() {
    black_box(&AT_START)();
}
