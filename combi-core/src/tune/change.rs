//! Choosing a few more rows for code that has just changed.
//!
//! A plan must guard all the code at once. A new fault is most likely in the changed regions, so
//! here they are the only [`Targets`], with conditions that are sampled on them alone.

use std::collections::HashSet;

use super::profiles::Profiles;
use super::targets::Targets;
use crate::Row;
use crate::random::Random;

const CONDITIONS: usize = 2048;

/// The planned rows may hit a target many times, and each hit divides its weight by 3. Starting
/// this high, a weight still tells the targets apart after that.
const FIRST_WEIGHT: i64 = 3_i64.pow(12);

impl Profiles {
    /// Up to `count` rows that run the `changed` regions in the ways that the `planned` rows do
    /// least. Each reaches a changed region, and is one for which `may_run` holds.
    ///
    /// ```
    /// use combi_core::Profiles;
    ///
    /// // Region 0 runs in every row, and region 1 only in the last two.
    /// let rows = vec![vec![0, 0], vec![0, 1], vec![1, 0], vec![1, 1]];
    /// let profiles = Profiles::of_groups(rows, [(vec![0], 0..4), (vec![1], 2..4)]);
    /// let extra = profiles.rows_for_change(&[1], &[vec![0, 0], vec![1, 1]], 5, |_| true);
    /// assert_eq!(extra, [[1, 0]]);
    /// ```
    pub fn rows_for_change(
        &self,
        changed: &[usize],
        planned: &[Row],
        count: usize,
        may_run: impl Fn(&Row) -> bool,
    ) -> Vec<Row> {
        // Regions that the same rows reach count as one, so a long statement is worth no more.
        let groups = self.groups_of(changed.iter().copied());
        let weighted: Vec<_> = groups.iter().map(|&group| (group, FIRST_WEIGHT)).collect();
        let mut random = Random::new(0);
        let mut targets = Targets::new(self, &weighted, CONDITIONS, &mut random);

        let (rows, planned) = (self.rows(), HashSet::<&Row>::from_iter(planned));
        let mut candidates = Vec::new();
        for index in random.permutation(rows.len()) {
            if planned.contains(&rows[index]) {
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
