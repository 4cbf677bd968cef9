//! Choosing a few more rows for code that has just changed.
//!
//! A *region* is a span of source that runs as a whole. A plan has to test all the code, but a new
//! fault is most likely in the regions that changed. So here rows are scored only on those: they
//! and the conditions sampled on them are the only [`Targets`].

use std::collections::HashSet;

use super::conditions::ConditionSampler;
use super::profiles::Profiles;
use super::row_set::RowSet;
use super::targets::{Target, Targets};
use crate::Row;
use crate::random::Random;

/// How many conditions to sample.
const CONDITIONS: usize = 8192;

/// The most regions and values that a condition asks for, besides its changed region.
const MOST_NEEDS: u32 = 8;

/// The weight of a condition with one need. Weights are divided in whole numbers, so a high start
/// keeps them from all rounding to 0.
const FIRST_WEIGHT: i64 = 3_i64.pow(12);

impl Profiles {
    /// Chooses up to `count` rows of the pool to run as well as `planned`. It prefers rows that run
    /// the `changed` regions in ways that `planned` seldom or never do. Each chosen row reaches a
    /// changed region, and satisfies `may_run`.
    ///
    /// Whether a fault shows depends mostly on the path through the code around it. So the "ways"
    /// are told apart by the rows' values and by the `nearby` regions, such as those of the same
    /// file.
    ///
    /// ```
    /// use combi_core::Profiles;
    ///
    /// // Region 0 runs in every row, and region 1 only in the last two.
    /// let rows = vec![vec![0, 0], vec![0, 1], vec![1, 0], vec![1, 1]];
    /// let profiles = Profiles::of_groups(rows, [(vec![0], 0..4), (vec![1], 2..4)]);
    /// let planned = [vec![0, 0], vec![1, 1]];
    /// let extra = profiles.rows_for_change(&[1], &[0], &planned, 5, |_| true);
    /// assert_eq!(extra, [[1, 0]]);
    /// ```
    pub fn rows_for_change(
        &self,
        changed: &[usize],
        nearby: &[usize],
        planned: &[Row],
        count: usize,
        may_run: impl Fn(&Row) -> bool,
    ) -> Vec<Row> {
        let (rows, planned) = (self.rows(), HashSet::<&Row>::from_iter(planned));
        let planned = self.rows_where(|row| planned.contains(row));
        let groups = self.groups_of(changed.iter().copied());
        let context = self.groups_of(changed.iter().chain(nearby).copied());

        // Regions that exactly the same rows reach form one group. Every group gets the same
        // weight, so code counts no more for being split into many regions.
        let weight = FIRST_WEIGHT * CONDITIONS as i64 / groups.len().max(1) as i64;
        let mut targets = Vec::from_iter(groups.iter().map(|it| Target::of_group(it, weight)));
        let mut random = Random::new(0);
        let mut sampler = ConditionSampler::new(self, &groups, &context, &mut random);
        targets.extend((0..CONDITIONS).filter_map(|_| missed_condition(&mut sampler, &planned)));
        let mut targets = Targets::new(self, targets);

        let mut candidates = Vec::new();
        for index in random.permutation(rows.len()) {
            if planned.contains(index) {
                targets.hit(index);
            } else if groups.iter().any(|it| it.holders.contains(index)) && may_run(&rows[index]) {
                candidates.push(index);
            }
        }

        let mut chosen = Vec::new();
        while chosen.len() < count
            && let Some(best) =
                (0..candidates.len()).max_by_key(|&it| targets.gains[candidates[it]])
        {
            let index = candidates.remove(best);
            targets.hit(index);
            chosen.push(rows[index].clone());
        }
        chosen
    }
}

/// Draws a condition, and adds needs to it until no `planned` row meets it: only the faults that the
/// plan misses are worth an extra row. Each further need halves its weight, since faults with few
/// needs are the commonest.
fn missed_condition<'a>(
    sampler: &mut ConditionSampler<'_>,
    planned: &RowSet,
) -> Option<Target<'a>> {
    let mut condition = sampler.begin()?;
    for further_needs in 0..MOST_NEEDS {
        match sampler.random.below(2) {
            0 => sampler.add_region(&mut condition),
            _ => sampler.add_value(&mut condition),
        }
        if !condition.holders.meets(planned) {
            return Some(Target::of_condition(
                condition,
                FIRST_WEIGHT >> further_needs,
            ));
        }
    }
    None
}
