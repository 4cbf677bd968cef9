//! Finding a budgeted function in a project's tests, and running its rows.

mod built;
mod hint;
mod launch;
mod matrix;
mod patience;
mod query;
mod search;

pub(crate) use built::Function;
pub(crate) use hint::{Invocation, display_name};
pub(crate) use launch::Launch;
pub(crate) use matrix::Tests;
pub(crate) use matrix::{MatrixRun, RunEnd};
pub(crate) use patience::{Patience, seconds};
pub(crate) use search::Found;
