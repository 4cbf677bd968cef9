//! Decides which rows are valid, and finds valid rows.
//!
//! The model's constraints are split into *rules*. Factors that share a rule, directly or through
//! other factors, are *tied*, and make a *component*.
//!
//! Most questions are about one changed cell, and [`Rules`] answers those by evaluating the rules
//! that the new value could break. The rest go to a [`Solver`], which runs a SAT solver on just the
//! components in which some rule is broken.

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
