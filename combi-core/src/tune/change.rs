//! Choosing a few more rows for code that has just changed.
//!
//! A *region* is a span of source that runs as a whole. A plan has to test all the code, but a new
//! fault is most likely in the regions that changed. So here rows are scored only on those: they
//! and the conditions sampled on them are the only [`Targets`].

use std::collections::HashSet;

use super::profiles::Profiles;
use super::targets::Targets;
use crate::Row;
use crate::random::Random;

/// How many conditions to sample. A condition asks that a changed region run together with a
/// certain other region and a certain value.
const CONDITIONS: usize = 2048;

/// The weight of a target before any row hits (runs) it. Each hit divides the weight by 3, in whole
/// numbers, and the planned rows may hit a target many times. A high start keeps the weights from
/// all rounding to 0.
const FIRST_WEIGHT: i64 = 3_i64.pow(12);

impl Profiles {
    /// Chooses up to `count` rows of the pool to run as well as `planned`. It prefers rows that run
    /// the `changed` regions in ways that `planned` seldom or never do. Each chosen row reaches a
    /// changed region, and satisfies `may_run`.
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
        // Regions that exactly the same rows reach form one group. Every group gets the same
        // weight, so code counts no more for being split into many regions.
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
