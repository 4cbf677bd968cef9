//! What the user sees: results, messages, progress and commands to paste.

pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod shell;
pub(crate) mod source;

/// The start of a test's message, safe to show on a terminal.
pub(crate) fn first_line(message: &str) -> String {
    let line = message.trim().lines().next().unwrap_or_default();
    line.chars()
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}
