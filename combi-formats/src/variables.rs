//! The environment variables that users set. Those by which the command steers a test binary are in
//! [`records::control`](crate::records::control).

use std::env;

/// Replaces every written budget.
pub const BUDGET: &str = "COMBI_BUDGET";

/// The round to plan. Each later round chooses rows that cover what earlier rounds missed.
pub const ROUND: &str = "COMBI_ROUND";

/// The least strength of every function: how many factors' values are covered in combination.
pub const STRENGTH: &str = "COMBI_STRENGTH";

/// The directory that holds the runs.
pub const DIR: &str = "COMBI_DIR";

/// The name of the run.
pub const RUN: &str = "COMBI_RUN";

/// Lets a `keep` file be missing, since the command is about to write it.
pub const FREEZE: &str = "COMBI_FREEZE";

/// A variable's value, trimmed. An empty one counts as unset, as CI templates often leave them.
pub fn get(name: &str) -> Option<String> {
    let text = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!text.is_empty()).then_some(text)
}
