//! What decides the exit code.

/// The result of a subcommand that ran to its end. One that could not do its work returns an error
/// instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandResult {
    Passed,
    /// A test failed, or coverage fell short of a minimum.
    Failed,
}

impl CommandResult {
    pub(crate) fn failed_if(has_failed: bool) -> Self {
        if has_failed {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}
