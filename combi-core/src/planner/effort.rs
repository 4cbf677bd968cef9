//! How many steps each effort buys. A million take about 2 ms optimised, and 7 ms unoptimised.

use crate::Effort;
use crate::goal::Goal;

impl Effort {
    /// The steps for one search.
    pub(super) fn steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        // However few the tuples, each cell of a complete plan needs some moves of its own.
        let cells = (goal.fewest_rows() * goal.space.ids.factors()) as u64;
        let quick = 200_000 + (100 * tuples).max(1500 * cells).min(100_000_000);
        // Constraints block most moves, and the ways around them take long to find.
        let detours = 200_000 * goal.rules.all_threats() as u64;
        match self {
            Self::Quick => quick,
            // A small model stays in the noise of a build, and a large one within half a second.
            Self::Normal => (8 * tuples.pow(2) + detours.min(20_000_000))
                .min(30_000_000)
                .max(quick)
                .max(50 * tuples),
            Self::Thorough => (1_000_000 * tuples)
                .min(4_000_000_000)
                .max(2000 * tuples.min(20_000_000)),
        }
    }

    /// The steps for making good use of spare cells.
    pub(super) fn polish_steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        match self {
            Self::Quick => (200 * tuples).min(500_000),
            Self::Normal => (2 * tuples.pow(2)).clamp(300_000, 5_000_000),
            Self::Thorough => (50_000 * tuples).min(200_000_000),
        }
    }
}
