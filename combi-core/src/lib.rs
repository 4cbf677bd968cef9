//! The planner behind `budgeted-combinations`: it chooses a few rows that hold many combinations of
//! values.
//!
//! A *factor* is one input of a test, and a *row* gives each factor one of its values. A *tuple* is
//! a choice of values for a few factors, and the *strength* is how many: at strength 2 the tuples
//! are pairs. Rows that hold every tuple between them are called a *covering array*, or here a
//! *complete* plan.
//!
//! Factors and values are known only by their indices. Describe them in a [`Model`], check it into
//! a [`Space`], and ask that for a [`Plan`] or for the [`Coverage`] of any rows. The crate never
//! prints, reads a file or looks at a clock, so the same input gives the same rows on every
//! machine, optimised or not. That makes it fit for a `build.rs`.
//!
//! ```
//! use combi_core::{Budget, Limits, Model, Options, Space};
//!
//! // Four factors of three values: 81 rows in all, and 54 pairs.
//! let space = Space::new(Model::new([3, 3, 3, 3]), Limits::MACRO)?;
//!
//! let plan = space.plan(&Options::new(Budget::Complete))?;
//! assert_eq!(plan.rows.len(), 9);
//!
//! let plan = space.plan(&Options::new(Budget::Rows(6)))?;
//! assert_eq!(plan.coverage[0].covered, 36);
//! assert_eq!(plan.most_possible, 36);
//! assert_eq!(plan.complete_budget, Some(9));
//! # Ok::<(), combi_core::Error>(())
//! ```

mod ceilings;
mod cell;
mod error;
mod goal;
mod limits;
mod logic;
mod methods;
mod model;
mod options;
mod plan;
mod planned_row;
mod planner;
mod random;
mod search;
mod shortlist;
mod space;
#[cfg(feature = "tune")]
mod tune;
mod tuples;
mod worker;

pub use cell::{Cell, Row};
pub use error::Error;
pub use limits::Limits;
pub use methods::{Candidates, Decision, FactorOrder, Greedy, Pool, TieBreak, ValueChoice, theory};
pub use model::{Comparison, Constraint, Group, Model, Operator, ParseModelError, Term};
pub use options::{Algorithm, Budget, Effort, Options, ParseOptionError};
pub use plan::{Cycle, Kept, Monitor, Plan, Progress};
pub use space::{Coverage, Space};
#[cfg(feature = "tune")]
pub use tune::{Baseline, Profiles};
