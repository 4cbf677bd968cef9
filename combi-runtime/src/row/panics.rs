//! Learning which row of a loop a panic was raised in.
//!
//! Nothing of ours stands around the body of a `for` loop to catch its panic, and a destructor can
//! see that a thread is unwinding but not why. So a panic hook leaves the message with the row.

use std::any::Any;
use std::sync::Once;
use std::{panic, thread};

use super::running::RunningRow;
use crate::runner;

/// Starts to note panics, and leaves them to be printed as before.
pub(crate) fn watch_panics() {
    static INSTALLED: Once = Once::new();
    if !runner::IS_HOSTED || thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let message = message_of(panic.payload()).unwrap_or_default();
            for row in RunningRow::all_entered() {
                row.state().panic = Some(message.to_owned());
            }
            previous(panic);
        }));
    });
}

/// The text of a panic's payload, if it is text.
pub(super) fn message_of(payload: &(dyn Any + Send)) -> Option<&str> {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied())
}
