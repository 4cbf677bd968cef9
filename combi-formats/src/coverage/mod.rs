//! Counts what rows cover, given their outcomes, and puts that into words.
//!
//! The test binary's summary, the reports, and the commands that plan or measure rows all print
//! from a [`CoverageReport`].

mod callers;
mod conviction;
mod earning;
mod plan_prose;
mod prose;
mod report;

pub use callers::CallerTotal;
pub use conviction::Conviction;
pub use prose::{Note, module_use, tally, values};
pub use report::{CoverageReport, ScopeCoverage};
