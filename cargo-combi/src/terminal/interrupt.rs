//! Ctrl-C as a request to stop early and use what there is.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C only sets [`is_interrupted`]. A second one ends the program.
pub(crate) fn stop_early_on_ctrl_c() {
    // Without a handler, Ctrl-C keeps its usual meaning, which is no reason to refuse the work.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            process::exit(130);
        }
    });
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
