//! Reaching more regions with a full budget, by replacing as few rows as will do it.
//!
//! Whether a swap is allowed depends only on the rows in it and in the plan, and never on a random
//! sample. So once none is left, tuning the result again changes nothing.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::slice;

use super::Baseline;
use super::picker::{Priority, RowPicker};
use super::row_set::RowSet;
use super::targets::Target;
use crate::Cell;

/// In a large plan, only this many rows are compared for one swap, or paired for a double one.
const ROWS_COMPARED: usize = 32;

/// Up to this many swaps are allowed even if they do not pay (see `swap_for_regions`), provided
/// that every region is then reached.
const FEW_SWAPS: usize = 3;

#[derive(Clone, Copy)]
enum Swaps {
    Any,
    Paying,
}

/// What it does to put one row in the place of another. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Benefit {
    /// The regions gained, less those lost.
    net_regions: i64,
    lost_regions: Reverse<i64>,
    is_not_avoided: bool,
    is_spare: bool,
}

impl RowPicker<'_> {
    /// Makes a few swaps if those reach every region, and otherwise only the swaps that pay.
    ///
    /// Rows that are chosen only for the last few regions tend to run little else, and so to catch
    /// few faults. A swap *pays* if its new regions outweigh the repeated runs of others that it
    /// loses, by the weights of [`Targets`](super::targets::Targets).
    pub(super) fn swap_for_regions(mut self, baseline: &Baseline<'_>) -> Self {
        if let Some(whole) = self.swap_to_all_regions(FEW_SWAPS, baseline) {
            return whole;
        }
        while let Some(better) = self.swap_one(baseline, Swaps::Paying) {
            self = better;
        }
        self.swap_to_all_regions(FEW_SWAPS, baseline)
            .unwrap_or(self)
    }

    /// The rows after at most this many `swaps`, if they then reach every region.
    pub(super) fn swap_to_all_regions(
        &self,
        swaps: usize,
        baseline: &Baseline<'_>,
    ) -> Option<Self> {
        let mut swapped = self.clone();
        for _ in 0..swaps {
            if swapped.reaches_all_regions() {
                break;
            }
            let one = swapped.swap_one(baseline, Swaps::Any);
            swapped = one.or_else(|| swapped.swap_two(baseline))?;
        }
        swapped.reaches_all_regions().then_some(swapped)
    }

    /// The swap of one row that gains the most regions. Among equals, the best by score.
    fn swap_one(&self, baseline: &Baseline<'_>, allowed: Swaps) -> Option<Self> {
        let spare = self.profiles.rows_where(|row| baseline.spare.contains(row));
        let mut places: Vec<_> = (self.locked..self.rows.len())
            .map(|place| (place, self.replacements(place, &spare)))
            .filter(|(_, replacements)| !replacements.is_empty())
            .collect();
        places.sort_by_cached_key(|(_, all)| Reverse(all.iter().map(|it| it.0).max()));

        let best_at = |(place, mut replacements): (usize, Vec<(Benefit, usize)>)| {
            let mut rest = self.clone();
            let old = rest.remove(place);
            let old_score = old.map_or(0, |old| rest.score(old));
            if let (Swaps::Paying, Some(old)) = (allowed, old) {
                let gains = &rest.targets.region_gains;
                replacements.retain(|&(_, index)| gains[index] > gains[old]);
            }
            replacements.sort_by_key(|&(benefit, index)| Reverse((benefit, rest.score(index))));
            let (benefit, index) = rest.first_acceptable(replacements, baseline)?;
            Some(((benefit, rest.score(index) - old_score), place, index))
        };
        let swaps = places.into_iter().filter_map(best_at).take(ROWS_COMPARED);
        let (_, place, index) = swaps.max()?;
        let mut swapped = self.clone();
        swapped.remove(place);
        swapped.take(place, index);
        Some(swapped)
    }

    /// The rows of the pool that would reach more regions than the one at `place`, and run as many
    /// values.
    fn replacements(&self, place: usize, spare: &RowSet) -> Vec<(Benefit, usize)> {
        let pool = self.profiles.rows();
        let at_stake = self.regions_only_in(&[place]);
        let needed = self.values_only_in(&[place]);
        let unused = self.space.unused_values(&self.rows);
        let benefit = |index: usize| {
            let values = needed.iter().chain(&unused);
            if values.filter(|it| it.is_in(&pool[index])).count() < needed.len() {
                return None;
            }
            let lost = at_stake.iter().filter(|it| !it.holders.contains(index));
            let lost: i64 = lost.map(|group| group.regions).sum();
            let benefit = Benefit {
                net_regions: self.targets.new_regions[index] - lost,
                lost_regions: Reverse(lost),
                is_not_avoided: !self.space.model().avoids(&pool[index]),
                is_spare: spare.contains(index),
            };
            (benefit.net_regions > 0).then_some((benefit, index))
        };
        self.with_new_regions().filter_map(benefit).collect()
    }

    /// The first of the `replacements` that makes an acceptable plan with the rows taken so far.
    fn first_acceptable(
        &self,
        replacements: Vec<(Benefit, usize)>,
        baseline: &Baseline<'_>,
    ) -> Option<(Benefit, usize)> {
        // A plan is refused for having too few tuples, so a row that adds no more of them than a
        // refused one need not be asked about.
        let mut too_few = -1;
        replacements.into_iter().find(|&(_, index)| {
            let tuples = self.new_tuples(index);
            if tuples <= too_few {
                return false;
            }
            too_few = tuples;
            baseline.accepts(&[&self.rows, &self.profiles.rows()[index..=index]].concat())
        })
    }

    /// Replaces two rows by two that keep all their regions and values, and add a region.
    ///
    /// This helps where every row is the only one to reach some code. One new row may do the work of
    /// two old ones, which leaves room for the other.
    fn swap_two(&self, baseline: &Baseline<'_>) -> Option<Self> {
        let mut places = Vec::from_iter(self.locked..self.rows.len());
        places.sort_by_cached_key(|&it| (self.regions_only_in(&[it]).len(), &self.rows[it]));
        places.truncate(ROWS_COMPARED);
        let mut gainers: Vec<_> = self.with_new_regions().collect();
        gainers.sort_by_key(|&index| Reverse(self.targets.new_regions[index]));

        let pairs = (0..places.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut swaps = pairs.filter_map(|(a, b)| {
            let (early, late) = (places[a].min(places[b]), places[a].max(places[b]));
            let (gainer, partners) = self.stand_ins(&[early, late], &gainers)?;
            let mut swapped = self.clone();
            swapped.remove(late);
            swapped.remove(early);
            swapped.take(early, gainer);
            swapped.take_best(Priority::NewRegions, usize::MAX, |it| partners.contains(it));
            Some(swapped)
        });
        swaps.find(|it| it.rows.len() == self.rows.len() && baseline.accepts(&it.rows))
    }

    /// Looks for two rows to replace those at `places`. Together they must keep every region and
    /// value that only those rows have. Returns one of the `gainers`, and the set of rows that
    /// could each be its partner.
    fn stand_ins(&self, places: &[usize], gainers: &[usize]) -> Option<(usize, RowSet)> {
        let values = self.values_only_in(places).into_iter();
        let values = Vec::from_iter(values.map(|it| self.profiles.rows_where(|row| it.is_in(row))));
        let regions = self.regions_only_in(places);
        let needs = Vec::from_iter(regions.iter().map(|it| &*it.holders).chain(&values));

        let mut tried = HashSet::new();
        gainers.iter().find_map(|&gainer| {
            let unmet = Vec::from_iter((0..needs.len()).filter(|&it| !needs[it].contains(gainer)));
            if !tried.insert(unmet.clone()) {
                return None;
            }
            let mut partners = self.profiles.recorded.clone();
            for need in unmet {
                partners.intersect_with(needs[need]);
                if partners.is_empty() {
                    return None;
                }
            }
            Some((gainer, partners))
        })
    }

    /// Puts rows of the baseline back, wherever that costs no region and no value.
    pub(super) fn restore(mut self, baseline: &Baseline<'_>) -> Self {
        for row in &baseline.wanted() {
            if self.rows.contains(row) {
                continue;
            }
            let index = self.profiles.index_of(row);
            let can_give_way = |&place: &usize| {
                let reaches =
                    |group: &&Target<'_>| index.is_some_and(|it| group.holders.contains(it));
                let swapped = || {
                    [
                        &self.rows[..place],
                        &self.rows[place + 1..],
                        slice::from_ref(row),
                    ]
                    .concat()
                };
                !baseline.rows.contains(&self.rows[place])
                    && self.regions_only_in(&[place]).iter().all(reaches)
                    && Cell::all_in(&self.values_only_in(&[place]), row)
                    && baseline.accepts(&swapped())
            };
            if let Some(place) = (self.locked..self.rows.len()).rfind(can_give_way) {
                self.remove(place);
                self.add(row);
            }
        }
        self
    }

    /// Drops each unlocked row that adds no region and no tuple to the others.
    pub(super) fn without_needless_rows(mut self) -> Self {
        for place in (self.locked..self.rows.len()).rev() {
            if let Some(index) = self.remove(place)
                && (self.targets.new_regions[index] > 0 || self.new_tuples(index) > 0)
            {
                self.take(place, index);
            }
        }
        self
    }

    fn with_new_regions(&self) -> impl Iterator<Item = usize> {
        self.untaken()
            .filter(|&index| self.targets.new_regions[index] > 0)
    }

    /// The groups of regions that would no longer be reached without the rows at `places`.
    fn regions_only_in(&self, places: &[usize]) -> Vec<&Target<'_>> {
        let indices = places.iter().filter_map(|&place| self.indices[place]);
        let is_only_theirs = |group: &&Target<'_>| {
            let theirs = indices.clone().filter(|&it| group.holders.contains(it));
            (1..=places.len()).contains(&(group.hits as usize))
                && theirs.count() == group.hits as usize
        };
        self.targets
            .region_groups()
            .filter(is_only_theirs)
            .collect()
    }
}
