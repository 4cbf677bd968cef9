//! The one path from what a test asks for to its rows. The attribute, the run-time matrix and
//! `cargo combi tune` all take it, so the same options give the same rows in each.
//!
//! ```text
//! TestSpec + Overrides ► Planner ► TestPlan ► PlanRecord
//! ```
//!
//! 1. A front end describes the test in a [`TestSpec`] (`spec.rs`).
//! 2. The [`Planner`] checks it, and finds which rows are valid (`planner.rs`, `spaces.rs`).
//! 3. In a module with a shared budget, each function states its [`RowDemand`] (`demand.rs`), and
//!    the module [`divide`]s its rows among them (`share.rs`).
//! 4. The budget is decided, from the source, the share and the `COMBI_` variables (`budget.rs`).
//! 5. Rows are reserved for known failures, and `combi-core` searches for the rest (`reserved.rs`).
//! 6. The rows are held to `min_coverage` (`minimum.rs`).
//!
//! `tune` chooses the ordinary rows itself in place of stage 5's search (`ordinary.rs`).
//!
//! ```
//! use combi_core::{Budget, Model};
//! use combi_formats::Names;
//! use combi_formats::records::Overrides;
//! use combi_formats::test_plan::{Planner, TestSpec};
//!
//! let mut spec = TestSpec::new(Names::numbered(&[3, 3, 3]), Model::new([3, 3, 3]));
//! spec.options.budget = Budget::Rows(6);
//! let plan = Planner::new(spec, Overrides::default())?.plan()?;
//! assert_eq!((plan.rows.len(), plan.facts.complete_budget), (6, Some(9)));
//! # Ok::<(), combi_formats::test_plan::Refusal>(())
//! ```

mod budget;
mod demand;
mod minimum;
mod ordinary;
mod planner;
mod refusal;
mod reserved;
mod share;
mod spaces;
mod spec;

pub use demand::RowDemand;
pub use ordinary::OrdinaryPart;
pub use planner::{Planner, TestPlan};
pub use refusal::Refusal;
pub use share::divide;
pub use spec::TestSpec;
