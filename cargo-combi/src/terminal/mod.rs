//! What the user sees: results, messages and progress.

pub(crate) mod interrupt;
pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod source;

use std::env;
use std::path::Path;

/// The start of a test's message, safe to show on a terminal.
pub(crate) fn first_line(message: &str) -> String {
    let line = message.trim().lines().next().unwrap_or_default();
    line.chars()
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}

/// `path` relative to the current directory if it lies inside that, and otherwise unchanged.
pub(crate) fn shortened(path: &Path) -> &Path {
    let here = env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(here).ok();
    inside.filter(|it| *it != Path::new("")).unwrap_or(path)
}
