//! The search for pairwise models with constraints, which block most changes of a single cell.
//!
//! It works on the [reduced](crate::space::Reduced) model. A [`tally`] keeps the pairs that no row
//! holds, and those that one row does, as bit matrices. [`moves`] puts values in a row together with
//! all that they imply, and [`search`] prices such moves. Under a budget it [anneals](anneal);
//! without one, it [shrinks](shrink) a complete plan. Both begin from a greedy [`start`], and
//! [`clique`] proves how few rows could do.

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
