//! Bounds that no plan can beat: the most tuples in so many rows, and the fewest rows for all
//! tuples.
//!
//! There are two arguments. First, a row holds only one tuple of each set of factors, so factors of
//! 5 and 4 values need 20 rows for their pairs. Second, a given number of rows can hold all the
//! pairs of only so many two-valued factors, which are called *switches* here.

use super::{Coverage, Space};
use crate::tuples::Scope;

/// A histogram, as `(size, count)` by ascending size: `count` sets of factors have `size` tuples
/// each.
type SetSizes = Vec<(u64, u64)>;

/// Limits on the coverage of one scope.
#[derive(Clone)]
pub(crate) struct Bounds {
    strength: usize,
    /// Only feasible tuples count toward a set's size.
    set_sizes: SetSizes,
    /// In a pairwise scope, the two-valued factors that no constraint touches.
    free_switches: u64,
}

impl Space {
    /// The bounds of a scope, once the impossible tuples are known.
    pub(super) fn bounds_of(&self, scope: &Scope) -> Bounds {
        let (ids, levels) = (&self.ids, self.possible_levels());
        let (mut bounds, mut sets) = (self.bounds_at(scope, &levels), Vec::new());
        self.visit_clashes(scope, |tuple| {
            // A set of factors is known by the index of its first tuple.
            let (mut first, mut size) = (0, 1);
            for (ranks, &id) in scope.ranks.iter().zip(tuple) {
                first += ranks[ids.of_factor(ids.factor_of[id]).start];
                size *= levels[ids.factor_of[id]];
            }
            sets.push((first as u32, size as u32));
        });
        sets.sort_unstable();
        for lost in sets.chunk_by(|a, b| a == b) {
            let size = u64::from(lost[0].1);
            *sets_of_size(&mut bounds.set_sizes, size) -= 1;
            *sets_of_size(&mut bounds.set_sizes, size - lost.len() as u64) += 1;
        }
        bounds.set_sizes.retain(|&(_, sets)| sets > 0);
        bounds
    }

    /// The bounds of a scope in which every tuple counts as feasible.
    pub(crate) fn unconstrained_bounds(&self, scope: &Scope) -> Bounds {
        self.bounds_at(scope, self.model.levels())
    }

    fn bounds_at(&self, scope: &Scope, levels: &[usize]) -> Bounds {
        let own_levels: Vec<_> = scope.factors.iter().map(|&factor| levels[factor]).collect();
        let applies = scope.strength == 2 && self.model.masks.is_empty();
        let is_switch =
            |&&factor: &&usize| applies && levels[factor] == 2 && self.rules.is_free(factor);
        Bounds {
            strength: scope.strength,
            set_sizes: set_sizes(scope.strength, &own_levels),
            free_switches: scope.factors.iter().filter(is_switch).count() as u64,
        }
    }
}

impl Bounds {
    /// The bounds at strength 1, where factors have these numbers of possible values.
    pub(crate) fn of_values(levels: &[usize]) -> Self {
        let set_sizes = set_sizes(1, levels);
        Self {
            strength: 1,
            set_sizes,
            free_switches: 0,
        }
    }

    /// No `rows` rows cover more tuples than this.
    pub(crate) fn most_covered(&self, rows: usize) -> u64 {
        // A row holds one tuple of each set of factors.
        let in_sets = |&(size, sets): &(u64, u64)| size.min(rows as u64) * sets;
        self.set_sizes.iter().map(in_sets).sum::<u64>() - self.incomplete_switch_pairs(rows)
    }

    /// The best coverage that `rows` rows could have.
    pub(crate) fn at_best(&self, rows: usize) -> Coverage {
        Coverage {
            strength: self.strength,
            covered: self.most_covered(rows),
            feasible: self.most_covered(usize::MAX),
        }
    }

    /// No fewer rows than this cover every tuple.
    pub(crate) fn fewest_rows(&self) -> usize {
        let mut rows = self.set_sizes.last().map_or(0, |&(size, _)| size as usize);
        while self.incomplete_switch_pairs(rows) > 0 {
            rows += 1;
        }
        rows
    }

    /// How many pairs of switches must lack one of their four tuples, in any plan of `rows` rows.
    ///
    /// At most [`most_independent_switches`] switches can all be complete with each other. By
    /// Turán's theorem, the best that any plan can then do is to divide the switches evenly into
    /// that many parts, and leave only the pairs within each part incomplete.
    fn incomplete_switch_pairs(&self, rows: usize) -> u64 {
        // With fewer than four rows no two switches can be complete, and `most_covered` already
        // allows for that.
        if rows < 4 {
            return 0;
        }
        let parts = most_independent_switches(rows);
        let (size, larger) = (self.free_switches / parts, self.free_switches % parts);
        parts * (size * size.saturating_sub(1) / 2) + larger * size
    }
}

/// The most two-valued factors for which `rows` rows can hold all pairs: the binomial coefficient
/// C(rows − 1, ⌈rows / 2⌉), by Kleitman and Spencer.
pub(crate) fn most_independent_switches(rows: usize) -> u64 {
    // The cap prevents overflow. Even 40 rows allow far more factors than a model can have.
    let rows = rows.min(40) as u64;
    (0..rows.div_ceil(2)).fold(1, |ways, taken| ways * (rows - 1 - taken) / (taken + 1))
}

/// How many sets of factors have each number of tuples, counted without listing the sets.
pub(crate) fn set_sizes(strength: usize, levels: &[usize]) -> SetSizes {
    let mut by_length = vec![SetSizes::new(); strength + 1];
    by_length[0].push((1, 1));
    for &level in levels {
        for length in (1..=strength).rev() {
            let (shorter, longer) = by_length.split_at_mut(length);
            for &(size, sets) in &shorter[length - 1] {
                let total = sets_of_size(&mut longer[0], size.saturating_mul(level as u64));
                *total = total.saturating_add(sets);
            }
        }
    }
    by_length.swap_remove(strength)
}

fn sets_of_size(sizes: &mut SetSizes, size: u64) -> &mut u64 {
    let at = sizes.partition_point(|entry| entry.0 < size);
    if sizes.get(at).is_none_or(|entry| entry.0 != size) {
        sizes.insert(at, (size, 0));
    }
    &mut sizes[at].1
}
