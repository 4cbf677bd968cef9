//! What the user sees: results, messages, progress and commands to paste.

pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod shell;
pub(crate) mod source;
