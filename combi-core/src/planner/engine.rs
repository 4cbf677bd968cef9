//! Which of the two searches works on a goal.

use crate::goal::Goal;
use crate::pairs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchKind {
    /// [`search`](crate::search), which changes one cell at a time. It serves any goal, and is ahead
    /// on a modest model with few constraints, where it can start from algebra.
    Cells,
    /// [`pairs`], whose moves carry their implications.
    Pairs,
    /// `Pairs` and then `Cells`, for a model so small that comparing many moves at each turn pays.
    Both,
}

impl SearchKind {
    pub(super) fn of(goal: &Goal<'_>) -> Self {
        let tuples = goal.tuples();
        if !((is_tight(goal) || tuples > 300_000) && pairs::applies(goal)) {
            Self::Cells
        } else if tuples > 10_000 {
            Self::Pairs
        } else {
            Self::Both
        }
    }
}

/// Whether most values can break some constraint, or many tuples are impossible.
pub(super) fn is_tight(goal: &Goal<'_>) -> bool {
    let (space, tuples) = (goal.space, goal.tuples());
    3 * goal.rules.all_threats() >= 2 * space.ids.count()
        || space.impossible.count(0..tuples) > tuples / 20
}
