//! The framework of Bryce, Colbourn and Cohen: one engine for all methods that add a row at a time.
//!
//! Such methods differ in four choices, which the framework calls layers:
//!
//! 1. how many whole plans to build, keeping the smallest (here);
//! 2. how many candidates to build for each row, keeping the best ([`engine`]);
//! 3. in what order to fill a row's factors ([`row`]);
//! 4. which value to give each factor ([`row`] again).

mod engine;
mod explain;
mod layers;
mod ranking;
mod row;
mod value_scores;

pub use explain::Decision;
pub use layers::{Candidates, FactorOrder, Greedy, TieBreak, ValueChoice};

use super::Task;
use crate::Error;
use crate::goal::Goal;
use crate::limits::count_sets;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use engine::Engine;

impl Greedy {
    pub(super) fn extend(
        self,
        worker: &mut Worker<'_>,
        task: &mut Task,
        planned: &mut Vec<PlannedRow>,
    ) -> Result<(), Error> {
        if self.repetitions > 1 {
            // Only complete plans can be compared by size.
            task.budget = None;
        }
        let rows = worker
            .goal
            .fewest_rows()
            .min(task.budget.unwrap_or(usize::MAX));
        let rows = rows.saturating_sub(planned.len());
        task.foresee(
            rows.saturating_mul(self.repetitions.max(1)),
            self.least_steps(worker.goal),
        )?;

        let fixed = planned.clone();
        self.build(worker, task, planned)?;
        for _ in 1..self.repetitions {
            let mut rival = fixed.clone();
            self.build(worker, task, &mut rival)?;
            if worker.monitor.cancelled() {
                break;
            } else if rival.len() < planned.len() {
                *planned = rival;
            }
        }
        Ok(())
    }

    /// About the least that one row of the plan takes.
    fn least_steps(self, goal: &Goal<'_>) -> u64 {
        let model = goal.space.model();
        let is_dense =
            |it: &ValueChoice| !matches!(it, ValueChoice::Random | ValueChoice::Completed);
        let candidates = self.count_candidates(model.levels()) as u64;
        if self.scoring_rules().iter().any(is_dense) {
            // A tuple is scored for each of its values, and again as a candidate fixes the first.
            let (tuples, strength) = (goal.tuples() as u64, model.strength() as u64);
            candidates
                .saturating_mul(tuples * (strength - 1))
                .saturating_add(tuples * strength)
        } else {
            candidates.saturating_mul(2 * count_sets(model) as u64)
        }
    }

    fn count_candidates(self, levels: &[usize]) -> usize {
        match self.candidates {
            Candidates::Count(count) => count.max(1),
            Candidates::PerValue => levels.iter().copied().max().unwrap_or(1),
        }
    }

    /// One repetition. Avoided rows wait until no other row can add anything.
    fn build(
        self,
        worker: &mut Worker<'_>,
        task: &mut Task,
        planned: &mut Vec<PlannedRow>,
    ) -> Result<(), Error> {
        let (goal, model) = (worker.goal, worker.goal.space.model());
        if !model.avoided.is_empty() && model.masks.is_empty() {
            let (rules, mut ordinary) = (goal.space.unavoided_rules()?, goal.clone());
            ordinary.rules = &rules;
            let weights = worker.goal.weights().iter().enumerate();
            for (only_avoided, _) in weights.filter(|(_, weight)| **weight == 1) {
                ordinary.strike(only_avoided);
            }
            Engine::new(self, &mut worker.aimed_at(&ordinary), task)?.extend(planned)?;
        }
        Engine::new(self, worker, task)?.extend(planned)
    }
}
