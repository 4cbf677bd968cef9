//! Ending the process when a row hangs, if `cargo combi` has set a timeout.
//!
//! The timeout is kept here and not in the command: only this process knows when a row begins, and
//! the command would have to find it among cargo's children to end it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use combi_formats::records::Event;
use combi_formats::records::control;
use once_cell::sync::Lazy;

use crate::session;

/// Restarts the timeout. The first call also starts the thread that watches it.
pub(crate) fn note_progress() {
    static PATIENCE: Lazy<Option<Duration>> = Lazy::new(control::timeout);
    if let Some(patience) = *PATIENCE
        && deadline().replace(Instant::now() + patience).is_none()
    {
        thread::spawn(keep_watch);
    }
}

fn keep_watch() {
    let time_left = || deadline().and_then(|end| end.checked_duration_since(Instant::now()));
    while let Some(left) = time_left() {
        thread::sleep(left);
    }
    session::record(Event::TimedOut);
    process::exit(1);
}

fn deadline() -> MutexGuard<'static, Option<Instant>> {
    static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
    DEADLINE.lock().unwrap_or_else(PoisonError::into_inner)
}
