//! Why a test cannot be planned.

use std::fmt::{self, Display};

use combi_core::Error;

use crate::text::wording::count;

/// Why a test cannot be planned. The macro or the matrix may replace the message with a better one,
/// since it knows the user's source.
#[derive(Debug)]
pub enum Refusal {
    /// The reason that `combi-core` gave.
    Core(Error),
    /// No row satisfies the `xfail` with this index, so nobody would learn that its bug was fixed.
    UncheckedFailure(usize),
    /// The plan covers less than its `min_coverage`. Holds the message, with the remedy.
    BelowMinimum(String),
    /// The test could be planned as written, but a `COMBI_` variable asks for more than the limits
    /// allow. Holds the message. Only this test should fail, so that the others still run.
    TooLarge(String),
    /// `tune` has nothing to choose from.
    NoOrdinaryRows,
    /// The rows that `tune` must leave in place need a budget of this many.
    NeedsBudget(usize),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(f),
            Self::UncheckedFailure(index) => {
                write!(f, "no valid row satisfies `xfail` number {}", index + 1)
            }
            Self::BelowMinimum(message) | Self::TooLarge(message) => f.write_str(message),
            Self::NoOrdinaryRows => f.write_str("every row is known to fail, panics or is ignored"),
            Self::NeedsBudget(rows) => write!(
                f,
                "its pins, known failures and marked values need a budget of {}",
                count(*rows, "row")
            ),
        }
    }
}

impl std::error::Error for Refusal {}
