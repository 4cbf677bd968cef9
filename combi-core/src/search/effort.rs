//! How many steps of search each effort allows. A step is about one turn of an innermost loop, and
//! a million take about 2 ms optimised, or 7 ms unoptimised.
//!
//! Steps grow with the size of the model, so that a small one costs a build next to nothing. The
//! numbers were found by measuring, and the `planner` and `unoptimised` benchmarks check them.

use super::kind::{SearchKind, is_tight};
use crate::Effort;
use crate::goal::Goal;

const MILLION: u64 = 1_000_000;
const BILLION: u64 = 1_000_000_000;

/// Up to this many tuples, a model is one that a macro may plan in every build.
const MODEST: u64 = 100_000;

impl Effort {
    /// The steps for one search.
    pub(crate) fn steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        match self {
            // However few the tuples, each cell of a complete plan needs some moves of its own.
            Self::Quick => 200_000 + (100 * tuples).max(1500 * cells(goal)).min(100 * MILLION),
            Self::Normal => {
                // Constraints block most moves, and the ways around them take long to find.
                let for_detours = (200_000 * goal.rules.all_threats() as u64).min(20 * MILLION);
                // A small model adds no noticeable time to a build, and a modest one at most half a
                // second.
                let if_modest = (8 * tuples.pow(2) + for_detours).min(30 * MILLION);
                let if_large = match SearchKind::of(goal) {
                    SearchKind::Pairs => per_value(goal, 200_000, 450 * MILLION).min(300 * tuples),
                    SearchKind::Cells if goal.is_above_pairs() => 32 * tuples,
                    SearchKind::Cells | SearchKind::Both => 50 * tuples,
                };
                Self::Quick.steps(goal).max(if_modest).max(if_large)
            }
            Self::Thorough => {
                let if_modest = (MILLION * tuples).min(4 * BILLION);
                if_modest.max(2000 * tuples.min(20 * MILLION))
            }
        }
    }

    /// The steps for shrinking a complete plan of `rows` rows.
    ///
    /// At the normal effort, a large model gets more for this than for one search, since each row
    /// that it drops takes many moves, and each of those is slow.
    pub(crate) fn shrinking_steps(self, goal: &Goal<'_>, rows: usize) -> u64 {
        let (tuples, steps) = (goal.tuples() as u64, self.steps(goal));
        if self != Self::Normal {
            return steps;
        }
        if goal.is_above_pairs() {
            let for_tuples = 500 * tuples.min(5 * MILLION);
            let for_cells = (3000 * cells(goal)).min(300 * MILLION);
            // Unoptimised, a step of weighting takes a little longer than one of the tabu search.
            return steps.max(for_tuples).max(for_cells) / 8 * 7;
        }
        let for_tuples = 500 * tuples.min(12 * MILLION);
        if SearchKind::of(goal) != SearchKind::Pairs || tuples <= MODEST {
            return steps.max(for_tuples);
        }
        let for_rows = per_value(goal, 2000 * rows as u64, BILLION).min(BILLION);
        let for_values = per_value(goal, 1_200_000, 3 * BILLION).min(2 * for_tuples);
        // Under few constraints, the quick plan is already close to the best.
        for_rows.max(for_values / if is_tight(goal) { 1 } else { 4 })
    }

    /// The steps for making good use of spare cells.
    pub(crate) fn polish_steps(self, goal: &Goal<'_>) -> u64 {
        let tuples = goal.tuples() as u64;
        match self {
            Self::Quick => (200 * tuples).min(500_000),
            Self::Normal => (2 * tuples.pow(2)).clamp(300_000, 5 * MILLION),
            Self::Thorough => (50_000 * tuples).min(200 * MILLION),
        }
    }
}

/// The least number of cells that a complete plan has.
fn cells(goal: &Goal<'_>) -> u64 {
    (goal.fewest_rows() * goal.space.ids.factors()) as u64
}

/// `steps` times the number of values that the pair search has to decide. A total above `ample` is
/// reduced to `ample`, but never to less than half of itself.
fn per_value(goal: &Goal<'_>, steps: u64, ample: u64) -> u64 {
    let total = steps * goal.space.reduced().weights.len() as u64;
    total.min(ample).max(total / 2)
}
