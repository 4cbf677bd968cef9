//! Progress on stderr. It shows only on a terminal, and leaves nothing behind.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for work of `length` steps. It is first drawn when it first moves.
pub(crate) fn bar(length: u64, message: &str) -> ProgressBar {
    styled(
        ProgressBar::new(length),
        "[{bar:30}] {percent:>3}% {wide_msg}",
        message,
    )
}

/// A sign of life for work of unknown length.
pub(crate) fn spinner(message: &str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), "{spinner} {wide_msg}", message);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

fn styled(bar: ProgressBar, template: &str, message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    bar.with_style(style.progress_chars("=> "))
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
