//! Leaving a row by unwinding, also where a panic aborts the process.

use std::any::Any;
use std::io::{self, Write};
use std::panic::resume_unwind;

/// Unwinds with `payload`, without the message that a panic prints.
///
/// Under `panic = "abort"`, as on WebAssembly, nothing will catch it and report `explanation`, so
/// that is printed first.
pub(super) fn unwind(payload: impl Any + Send, explanation: &str) -> ! {
    if cfg!(panic = "abort") {
        // Not `eprintln!`: what the harness has captured is lost when the process aborts.
        let _ = writeln!(
            io::stderr(),
            "combi: {explanation}\ncombi: this build aborts on a panic, so the other tests stop here"
        );
    }
    resume_unwind(Box::new(payload))
}
