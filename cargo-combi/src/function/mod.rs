//! Finding a budgeted function in a project's tests, and running its rows.
//!
//! `cargo combi replay stores::codec_lz4_page_512` goes through these steps:
//!
//! 1. Cargo builds the tests. Each attribute has left its plan in the binary as text, from which
//!    [`built`] makes a [`Function`] without running anything.
//! 2. [`search`] picks the function that the name fits best, by the rules in [`query`]. If none
//!    fits, the name may be a run-time matrix's, which [`matrix`] finds by running tests.
//! 3. If the name ends in a row that is not planned, [`row_name`] reads the values out of the name,
//!    or [`history`] looks it up in the records of earlier runs.
//! 4. [`launch`] starts the binary on one of the function's tests, and tells it through the
//!    environment to use those values. The row's outcome comes back in records of its own.
//!
//! [`patience`] decides when a launch has hung.

mod built;
mod folder;
mod history;
mod launch;
mod matrix;
mod patience;
pub(crate) mod pin;
mod query;
mod row_name;
mod search;

pub(crate) use built::{Function, display_name};
pub(crate) use folder::LaunchFolder;
pub(crate) use history::PastRow;
pub(crate) use launch::{Launch, NoRowRan};
pub(crate) use matrix::TestChoice;
pub(crate) use matrix::{MatrixRun, RunEnd};
pub(crate) use patience::{Patience, seconds};
pub(crate) use search::Found;
