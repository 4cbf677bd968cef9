//! Building a project's tests, finding a budgeted function in them, and running its rows.

mod arguments;
mod binary;
mod build;
mod environment;
mod function;
mod hint;
mod launch;
mod matrix;
mod options;
mod patience;
mod query;
mod search;

pub(crate) use arguments::{CargoArguments, Forwarded, FunctionArgs};
pub(crate) use binary::Binary;
pub(crate) use build::Build;
pub(crate) use environment::print_if_asked as print_launch_if_asked;
pub(crate) use function::Function;
pub(crate) use hint::{Invocation, display_name};
pub(crate) use launch::Launch;
pub(crate) use options::{Argument, Runner};
pub(crate) use patience::{Patience, seconds};
pub(crate) use search::Found;
