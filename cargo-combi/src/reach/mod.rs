//! Measuring which code a row runs, with the counters that `rustc` builds in for coverage tools.
//!
//! 1. [`instrument`] builds the tests with counters in the workspace's packages.
//! 2. [`regions`] reads from the built programs which counters stand for which spans of source,
//!    leaving out the [`test_code`].
//! 3. A [`meter`] gives each process a file for its counters, called a *profile*, and turns that
//!    into the regions that ran.
//! 4. [`strays`] clears away the profiles of processes that were not told where to write.

mod instance;
mod instrument;
mod meter;
mod regions;
mod strays;
mod test_code;

use combi_core::Profiles;

use crate::function::Function;
pub(crate) use instrument::{InstrumentedBuild, wrap_compiler_if_asked};
pub(crate) use meter::Meter;
pub(crate) use regions::{MeasuredCode, RegionSet};
pub(crate) use strays::Strays;

/// Which code the rows of one budgeted function, or of one matrix, have reached. The rows that
/// `tune` tries are called the *pool*.
pub(crate) struct Reach<'a> {
    /// The function, or each caller of the matrix. They have the same model.
    pub(crate) callers: &'a [Function],
    /// The pool's rows, and for each that passed the regions that it ran in any caller. A region is
    /// an index into [`MeasuredCode::regions`].
    pub(crate) profiles: &'a Profiles,
}
