//! What the tests of budgeted-combinations call when they run.
//!
//! Use it through the `budgeted-combinations` package, which re-exports all that is public.
//!
//! Imports run one way. `matrix` and `generated` run rows through `row`, which records them in the
//! `session`. At exit the session prints the `summary`.

mod at_exit;
mod factor;
mod listing;
pub mod matrix;
mod row;
mod runner;
mod session;
mod summary;
mod watchdog;

pub use factor::Factor;
pub use row::row_name;

#[doc(hidden)]
pub mod generated;
