//! Which of the two searches works on a goal.

use super::pairs;
use crate::goal::Goal;

/// Above this many pairs, the pair search is the faster one even under loose constraints.
const MANY_PAIRS: usize = 300_000;

/// Up to this many pairs, there is time for both searches.
const FEW_PAIRS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchKind {
    /// The [cell search](super::cells). It serves any goal. On a modest pairwise model with few
    /// constraints it beats the pair search, because it can start from a construction.
    Cells,
    /// The [pair search](pairs), for pairwise models that are large or tightly constrained.
    Pairs,
    /// The pair search and then the cell search, for a small, tightly constrained model. There the
    /// cell search can afford to compare many moves at each turn, and finds a little more.
    Both,
}

impl SearchKind {
    pub(crate) fn of(goal: &Goal<'_>) -> Self {
        let tuples = goal.tuples();
        let suits_pairs = (is_tight(goal) || tuples > MANY_PAIRS) && pairs::applies(goal);
        if !suits_pairs {
            Self::Cells
        } else if tuples > FEW_PAIRS {
            Self::Pairs
        } else {
            Self::Both
        }
    }
}

/// Whether constraints block most moves. That is assumed if a value can break, on average, at least
/// two thirds of a rule, or if over a twentieth of the tuples are impossible.
pub(crate) fn is_tight(goal: &Goal<'_>) -> bool {
    let (space, tuples) = (goal.space, goal.tuples());
    3 * goal.rules.all_threats() >= 2 * space.ids.count()
        || space.impossible.count(0..tuples) > tuples / 20
}
