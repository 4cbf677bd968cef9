//! Ctrl-C as a request to stop early and use what there is.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C only sets [`is_interrupted`]. A second one ends the program.
pub(crate) fn stop_early_on_ctrl_c() {
    // If the handler cannot be installed, Ctrl-C just ends the program as usual, so the error is
    // ignored.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            // 128 + SIGINT, which is how shells report a program that Ctrl-C ended.
            process::exit(130);
        }
    });
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
