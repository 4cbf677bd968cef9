//! What rows are scored on besides their tuples: regions, and conditions under which they run.
//!
//! A fault seldom shows in every row that runs its region. So a region keeps a part of its weight
//! each time it is run, and rows also earn for *conditions*: a region, run along with a certain
//! other region and a certain value. There are too many of those, so they are sampled.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::iter;

use super::profiles::{Profiles, RowSet};
use crate::random::Random;

/// The size of the sample. It is also the weight of a region, so that the conditions together weigh
/// as much as the regions.
const CONDITIONS: i64 = 4096;

/// Each time a target is hit, its weight is divided by this.
const DECAY: i64 = 3;

/// The targets of a pool, and what each row would add to those that have been hit.
#[derive(Clone)]
pub(super) struct Targets<'a> {
    targets: Vec<Target<'a>>,
    /// By row, the weight of the targets that it hits.
    pub(super) gains: Vec<i64>,
    /// By row, the regions that it would be the first to run.
    pub(super) new_regions: Vec<i64>,
    /// The weight of all the targets, before any is hit.
    pub(super) whole_weight: i64,
}

#[derive(Clone)]
struct Target<'a> {
    holders: Cow<'a, RowSet>,
    first_weight: i64,
    /// How many regions it stands for.
    regions: i64,
    hits: u32,
}

impl Target<'_> {
    /// The weight and the regions that one more hit would earn.
    fn worth(&self) -> (i64, i64) {
        let weight = self.first_weight / DECAY.saturating_pow(self.hits);
        (weight, if self.hits == 0 { self.regions } else { 0 })
    }
}

impl<'a> Targets<'a> {
    pub(super) fn new(profiles: &'a Profiles, random: &mut Random) -> Self {
        // Regions that always run together are one target.
        let mut alike: BTreeMap<&RowSet, i64> = BTreeMap::new();
        for holders in profiles.holders.iter().flatten() {
            *alike.entry(holders).or_default() += 1;
        }
        let (regions, distinct) = (alike.values().sum(), Vec::from_iter(alike.keys().copied()));
        let region_targets = alike.iter().map(|(&holders, &count)| Target {
            holders: Cow::Borrowed(holders),
            first_weight: count * CONDITIONS,
            regions: count,
            hits: 0,
        });
        let sample = random_conditions(profiles, &distinct, random).take(CONDITIONS as usize);
        let conditions = sample.map(|holders| Target {
            holders: Cow::Owned(holders),
            first_weight: regions,
            regions: 0,
            hits: 0,
        });
        let targets: Vec<_> = region_targets.chain(conditions).collect();

        let mut gains = vec![0; profiles.rows().len()];
        let mut new_regions = gains.clone();
        for target in &targets {
            target.holders.iter().for_each(|row| {
                gains[row] += target.first_weight;
                new_regions[row] += target.regions;
            });
        }
        Self {
            whole_weight: targets.iter().map(|target| target.first_weight).sum(),
            targets,
            gains,
            new_regions,
        }
    }

    /// Counts the targets of `row` as hit once more.
    pub(super) fn hit(&mut self, row: usize) {
        self.add_hits(row, 1);
    }

    /// Undoes a [`hit`](Self::hit).
    pub(super) fn release(&mut self, row: usize) {
        self.add_hits(row, -1);
    }

    fn add_hits(&mut self, row: usize, hits: i32) {
        let is_hit = |target: &&mut Target<'_>| target.holders.contains(row);
        for target in self.targets.iter_mut().filter(is_hit) {
            let before = target.worth();
            target.hits = target.hits.saturating_add_signed(hits);
            let after = target.worth();
            if after != before {
                target.holders.iter().for_each(|holder| {
                    self.gains[holder] += after.0 - before.0;
                    self.new_regions[holder] += after.1 - before.1;
                });
            }
        }
    }

    pub(super) fn are_all_regions_reached(&self) -> bool {
        (self.targets.iter()).all(|target| target.regions == 0 || target.hits > 0)
    }
}

/// An endless sample of conditions, or none if there are no regions. Each is the rows that share two
/// regions and a value with a random row that runs the first.
fn random_conditions(
    profiles: &Profiles,
    regions: &[&RowSet],
    random: &mut Random,
) -> impl Iterator<Item = RowSet> {
    let mut by_value = HashMap::new();
    iter::from_fn(move || {
        let region = regions.get(random.below(regions.len()))?;
        let witness = region.iter().nth(random.below(region.len()))?;
        // This ends, since the witness runs at least the first region.
        let other = iter::repeat_with(|| regions[random.below(regions.len())])
            .find(|other| other.contains(witness))?;
        let values = &profiles.rows()[witness];
        let factor = random.below(values.len());
        let same_value = by_value
            .entry((factor, values[factor]))
            .or_insert_with(|| profiles.rows_where(|row| row[factor] == values[factor]));
        Some(region.intersection(other).intersection(same_value))
    })
}
