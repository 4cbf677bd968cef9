//! What decides the exit code.

/// How a subcommand ended that could do its work. One that could not returns an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// A test failed, or coverage fell short of a minimum.
    Failed,
}
