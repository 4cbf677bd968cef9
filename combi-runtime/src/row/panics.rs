//! Learning which row of a loop a panic was raised in.
//!
//! This crate cannot wrap the body of the user's `for` loop in `catch_unwind`, and a destructor can
//! see that a thread is unwinding but not why. So a panic hook stores the message in each row that
//! the thread is running.

use std::any::Any;
use std::sync::Once;
use std::{panic, thread};

use super::running::RunningRow;
use crate::runner;

/// Installs the panic hook, once. It calls the previous hook, so panics are still printed.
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
