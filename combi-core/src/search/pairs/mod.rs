//! The pair search, for pairwise models that are large, or whose constraints forbid most changes of
//! a single cell.
//!
//! If `tls` requires `net`, then turning `tls` on in a row without `net` makes the row invalid. A
//! search of single cells is stuck there. This one turns on both in one move.
//!
//! It works on the [reduced](crate::space::Reduced) model, and stores each row as a set of bits,
//! one for each value.
//!
//! - [`start`] builds the first rows greedily.
//! - [`tally`] knows which pairs are *open*, which means that no row holds them, and which are held
//!   by only one row.
//! - [`moves`] works out what else has to change when a row takes a value.
//! - [`search`] finds such moves, prices them by the pairs that they win and lose, and makes them.
//! - [`anneal`] chooses the moves under a budget, and [`shrink`] chooses them for a complete plan.
//! - [`clique`] proves that no complete plan has fewer than some number of rows.

mod anneal;
mod clique;
mod moves;
mod search;
mod shrink;
mod start;
mod tally;

pub(crate) use anneal::budgeted;
pub(crate) use clique::fewest_rows;
pub(crate) use shrink::shrunk;
pub(crate) use start::complete;

use crate::goal::Goal;

/// Whether the goal is one of plain pairs under constraints, as everything here needs.
pub(crate) fn applies(goal: &Goal<'_>) -> bool {
    goal.space.model().is_constrained_pairwise()
        && matches!(&goal.scopes[..], [scope] if scope.strength == 2)
        && goal.rules.all_threats() > 0
        && goal.space.reduced().numbering.ids.factors() >= 2
}
