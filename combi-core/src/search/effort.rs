//! How many steps each effort buys. A million take about 2 ms optimised, and 7 ms unoptimised.

use super::kind::{SearchKind, is_tight};
use crate::Effort;
use crate::goal::Goal;

/// Up to this many tuples, a model is one that a macro may plan in every build.
const MODEST: u64 = 100_000;

impl Effort {
    /// The steps for one search.
    pub(crate) fn steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        // However few the tuples, each cell of a complete plan needs some moves of its own.
        let cells = (goal.fewest_rows() * goal.space.ids.factors()) as u64;
        let quick = 200_000 + (100 * tuples).max(1500 * cells).min(100_000_000);
        // Constraints block most moves, and the ways around them take long to find.
        let detours = 200_000 * goal.rules.all_threats() as u64;
        // A small model stays in the noise of a build, and a modest one within half a second.
        let modest = (8 * tuples.pow(2) + detours.min(20_000_000)).min(30_000_000);
        let large = match SearchKind::of(goal) {
            SearchKind::Pairs => per_value(goal, 200_000, 450_000_000).min(300 * tuples),
            SearchKind::Cells | SearchKind::Both => 50 * tuples,
        };
        match self {
            Self::Quick => quick,
            Self::Normal => modest.max(quick).max(large),
            Self::Thorough => (1_000_000 * tuples)
                .min(4_000_000_000)
                .max(2000 * tuples.min(20_000_000)),
        }
    }

    /// The steps for shrinking a complete plan of `rows` rows.
    pub(crate) fn shrinking_steps(self, goal: &Goal<'_>, rows: usize) -> u64 {
        let (tuples, steps) = (goal.tuples() as u64, self.steps(goal));
        // Dropping a row of a very large model takes many moves, and those are dear.
        let for_large = 500 * tuples.min(12_000_000);
        match self {
            Self::Normal if SearchKind::of(goal) == SearchKind::Pairs && tuples > MODEST => {
                let for_rows =
                    per_value(goal, 2000 * rows as u64, 1_000_000_000).min(1_000_000_000);
                let for_values = per_value(goal, 1_200_000, 3_000_000_000).min(2 * for_large);
                // Under few constraints the quick plan is already close.
                for_rows.max(for_values / if is_tight(goal) { 1 } else { 4 })
            }
            Self::Normal => steps.max(for_large),
            Self::Quick | Self::Thorough => steps,
        }
    }

    /// The steps for making good use of spare cells.
    pub(crate) fn polish_steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        match self {
            Self::Quick => (200 * tuples).min(500_000),
            Self::Normal => (2 * tuples.pow(2)).clamp(300_000, 5_000_000),
            Self::Thorough => (50_000 * tuples).min(200_000_000),
        }
    }
}

/// So many `steps` for each value that the pair search has to decide, and half as many once the
/// total would pass `ample`.
fn per_value(goal: &Goal<'_>, steps: u64, ample: u64) -> u64 {
    let total = steps * goal.space.reduced().weights.len() as u64;
    total.min(ample).max(total / 2)
}
