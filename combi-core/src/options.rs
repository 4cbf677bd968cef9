//! How a plan is to be made.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::{Cell, Greedy, Pool, Row};

/// Everything about a plan but its model.
///
/// ```
/// use combi_core::{Budget, Cell, Effort, Options};
///
/// let mut options = Options::new(Budget::Rows(25));
/// options.effort = Effort::Thorough;
/// options.pins.push(vec![Cell::new(0, 1), Cell::new(2, 0)]);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How many rows to plan.
    pub budget: Budget,
    /// The method. It is ignored if there are `candidates`: of those, the planner always takes the
    /// one that adds most.
    pub algorithm: Algorithm,
    /// The random rows of [`Algorithm::GreedyBca`] and [`Algorithm::Random`].
    pub pool: Pool,
    /// How long to search.
    pub effort: Effort,
    /// Seeds the random choices. Another seed usually gives other rows, of about the same coverage.
    pub seed: u64,
    /// Whole or partial rows that the plan must hold, each in a row of its own.
    pub pins: Vec<Vec<Cell>>,
    /// The rows of an earlier plan, of which the new plan changes as few as it can. Leave out the
    /// cells whose factor or value the model no longer has.
    pub kept: Vec<Vec<Cell>>,
    /// The only rows to choose from.
    pub candidates: Option<Vec<Row>>,
    /// Plans this round of a [`Cycle`](crate::Cycle), in which each round covers what the rounds
    /// before it missed.
    ///
    /// `Some(0)` gives the same rows as `None`, and also works out the cycle's length.
    pub round: Option<u64>,
}

impl Options {
    /// The default planner at this budget.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            ..Self::default()
        }
    }
}

/// How many rows to plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Budget {
    /// This many, or every valid row if there are fewer.
    Rows(usize),
    /// As few as cover every feasible tuple.
    #[default]
    Complete,
    /// Every valid row.
    All,
}

impl Budget {
    /// The number of rows, if the budget states one.
    pub(crate) fn rows(self) -> Option<usize> {
        match self {
            Self::Rows(rows) => Some(rows),
            Self::Complete | Self::All => None,
        }
    }
}

impl FromStr for Budget {
    type Err = ParseOptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "complete" => Ok(Self::Complete),
            "all" => Ok(Self::All),
            number => match number.parse() {
                Ok(rows @ 1..) => Ok(Self::Rows(rows)),
                _ => Err(ParseOptionError {
                    expected: "a number of rows from 1 up, `complete` or `all`".into(),
                }),
            },
        }
    }
}

impl Display for Budget {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows(rows) => rows.fmt(f),
            Self::Complete => f.pad("complete"),
            Self::All => f.pad("all"),
        }
    }
}

/// The text names no [`Budget`], [`Algorithm`] or [`Effort`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseOptionError {
    expected: String,
}

impl Display for ParseOptionError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl std::error::Error for ParseOptionError {}

/// Declares an enum beside the names by which users choose its variants.
macro_rules! named_choices {
    (
        $(#[$doc:meta])* $choice:ident { $($(#[$meta:meta])* $variant:ident = $name:literal,)* }
        $(or { $(#[$other_doc:meta])* $other:ident($payload:ty) = $shown:literal })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$meta])* $variant,)*
            $($(#[$other_doc])* $other($payload),)?
        }

        impl $choice {
            /// Every name that `FromStr` accepts.
            pub const NAMES: &[&str] = &[$($name),*];
        }

        impl FromStr for $choice {
            type Err = ParseOptionError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(ParseOptionError {
                        expected: format!("one of `{}`", Self::NAMES.join("`, `")),
                    }),
                }
            }
        }

        impl Display for $choice {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $name,)*
                    $(Self::$other(_) => $shown,)?
                })
            }
        }
    };
}

named_choices! {
    /// A planning method. All but `Auto` follow their publications, and may leave budget unspent.
    Algorithm {
        /// A greedy start or one from algebra, then local search.
        #[default]
        Auto = "auto",
        /// Cohen, Pavan and Vinodchandran's GreedyBCA: Algorithm 1 on a random pool.
        GreedyBca = "greedy_bca",
        /// The first rows of that pool.
        Random = "random",
        /// [`Greedy::AETG`].
        Aetg = "aetg",
        /// [`Greedy::TCG`].
        Tcg = "tcg",
        /// [`Greedy::DDA`].
        Dda = "dda",
        /// [`Greedy::PRIORITIZED`].
        Prioritized = "prioritized",
        /// IPOG, the method of ACTS, which adds a factor at a time.
        Ipog = "ipog",
        /// Simulated annealing of a complete array, for as long as the [`Effort`] allows.
        Annealing = "annealing",
    } or {
        /// Any method of the greedy framework. It has no name to parse, and is shown as `greedy`.
        Greedy(Greedy) = "greedy"
    }
}

named_choices! {
    /// How long the default planner and annealing search, counted in steps and never in time.
    Effort {
        /// Little more than a first plan.
        Quick = "quick",
        /// Close to the best, and short enough for every build.
        #[default]
        Normal = "normal",
        /// Seconds of optimised search.
        Thorough = "thorough",
    }
}
