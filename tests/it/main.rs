//! The macros as users meet them.
//!
//! Most tests declare a budgeted function here and then run this binary again to watch its rows.
//! Those that need another compilation build a scratch package.

// Generated code must pass these too.
#![forbid(unsafe_code)]
#![deny(unused, nonstandard_style)]

#[macro_use]
mod rerun;
mod package;

mod attributes;
mod compile_errors;
mod constraints;
mod derive;
mod differential;
mod environment;
mod files;
mod generics;
mod guards;
mod harnesses;
mod hygiene;
mod known_failures;
mod module_budgets;
mod one_planner;
mod planning;
mod rstest;
mod structs;
mod syntax;
mod toolchain;
mod values;
