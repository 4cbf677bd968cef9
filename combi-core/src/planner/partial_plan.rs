//! A plan whose coverage has not been counted yet.

use crate::planned_row::PlannedRow;

pub(super) struct PartialPlan {
    pub(super) planned: Vec<PlannedRow>,
    /// A budget at which the same options meet the goal, if one is known.
    pub(super) complete_budget: Option<usize>,
    /// A bound that the search has proven on the way: no fewer rows cover everything.
    pub(super) fewest_rows: usize,
}

impl PartialPlan {
    /// Rows about which nothing else is known.
    pub(super) fn of(planned: Vec<PlannedRow>) -> Self {
        Self {
            planned,
            complete_budget: None,
            fewest_rows: 0,
        }
    }
}
