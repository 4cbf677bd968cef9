//! What a binary that uses a matrix does before its first test.

#![allow(unsafe_code, reason = "only a link section runs code before `main`")]

use std::hint::black_box;

use crate::{runner, session};

// Not `#[used]`, so that it is linked only along with `ensure`.
crate::__combi_constructor!(static AT_START = at_start);

/// The linker may bring this into a program that only derives `Factor`, which it must leave alone.
extern "C" fn at_start() {
    if runner::is_test_binary() {
        ensure();
    }
}

/// Joins the run, which must replace the one before even if no test reaches its matrix.
#[inline(never)]
pub(super) fn ensure() {
    black_box(&AT_START);
    session::begin();
}
