//! Which rows are valid.
//!
//! Most questions are about one changed cell, and [`Rules`] answers them by evaluation. The rest
//! go to a [`Solver`], which mends only the sets of tied factors in which some rule is broken.

mod builder;
mod cnf;
mod conflict;
mod enumerate;
mod formula;
mod propagator;
mod rules;
mod sat;
mod solver;

pub(crate) use builder::RowBuilder;
pub(crate) use conflict::smallest_conflict;
pub(crate) use enumerate::ValidRows;
pub(crate) use rules::Rules;
pub(crate) use solver::Solver;
