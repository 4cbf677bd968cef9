//! What a binary that uses a matrix does before its first test.

#![allow(unsafe_code, reason = "only a link section runs code before `main`")]

use std::hint::black_box;

use crate::{runner, session};

// Not `#[used]`, so that it is linked only along with `ensure`.
crate::__combi_constructor!(static AT_START = at_start);

/// Runs before `main`. The linker may also include this in an ordinary program that only derives
/// `Factor`, so it does nothing outside a test binary.
extern "C" fn at_start() {
    if runner::is_test_binary() {
        ensure();
    }
}

/// Makes this process record a run. Even if no test reaches its matrix, a new run must be recorded,
/// or the previous one would be taken for the latest.
#[inline(never)]
pub(super) fn ensure() {
    black_box(&AT_START);
    session::begin();
}
