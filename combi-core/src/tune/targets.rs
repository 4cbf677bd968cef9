//! What rows are scored on besides their tuples: regions, and conditions under which they run.
//!
//! A *target* is a group of regions or one of the sampled [`conditions`](super::conditions), and a
//! row *hits* it by running it. A fault seldom shows in every row that runs its region, so a target
//! keeps a part of its weight after each hit.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::conditions::{Condition, ConditionSampler};
use super::profiles::{Profiles, RegionGroup};
use super::row_set::RowSet;
use crate::random::Random;

/// The number of conditions that are sampled for a whole program.
const CONDITIONS: usize = 8192;

/// Each time a target is hit, its weight is divided by this.
const DECAY: i64 = 3;

/// The targets of a pool, and what each row would add to those that have been hit.
#[derive(Clone)]
pub(super) struct Targets<'a> {
    targets: Vec<Target<'a>>,
    /// By row, the weight of the targets that it hits.
    pub(super) gains: Vec<i64>,
    /// By row, the part of that weight which is from regions.
    pub(super) region_gains: Vec<i64>,
    /// By row, the regions that it would be the first to run.
    pub(super) new_regions: Vec<i64>,
    /// The weight of all the targets, before any is hit.
    pub(super) whole_weight: i64,
}

/// A group of regions, or a condition.
#[derive(Clone)]
pub(super) struct Target<'a> {
    /// The rows that hit it.
    pub(super) holders: Cow<'a, RowSet>,
    first_weight: i64,
    /// How many regions it stands for, which is none for a condition.
    pub(super) regions: i64,
    /// How many of the rows taken so far hit it.
    pub(super) hits: u32,
}

impl<'a> Target<'a> {
    pub(super) fn of_group(group: &'a RegionGroup, first_weight: i64) -> Self {
        Self {
            holders: Cow::Borrowed(&group.holders),
            first_weight,
            regions: group.size as i64,
            hits: 0,
        }
    }

    pub(super) fn of_condition(condition: Condition, first_weight: i64) -> Self {
        Self {
            holders: Cow::Owned(condition.holders),
            first_weight,
            regions: 0,
            hits: 0,
        }
    }

    /// The weight and the regions that one more hit would earn.
    fn worth(&self) -> (i64, i64) {
        let weight = self.first_weight / DECAY.saturating_pow(self.hits);
        (weight, if self.hits == 0 { self.regions } else { 0 })
    }
}

impl<'a> Targets<'a> {
    /// The targets for all the code that the pool reaches. Every region weighs the same, and each
    /// condition asks for two regions and a value. Together the conditions weigh as much as the
    /// regions do.
    pub(super) fn of_all_regions(profiles: &'a Profiles, random: &mut Random) -> Self {
        let groups = profiles.reached_groups();
        let regions = groups.iter().map(|group| group.size as i64).sum();
        let weighted =
            |&group: &&'a RegionGroup| Target::of_group(group, (group.size * CONDITIONS) as i64);
        let mut sampler = ConditionSampler::new(profiles, &groups, &groups, random);
        let conditions = (0..CONDITIONS).map_while(|_| {
            let mut condition = sampler.begin()?;
            sampler.add_region(&mut condition);
            sampler.add_value(&mut condition);
            Some(Target::of_condition(condition, regions))
        });
        Self::new(
            profiles,
            groups.iter().map(weighted).chain(conditions).collect(),
        )
    }

    pub(super) fn new(profiles: &Profiles, targets: Vec<Target<'a>>) -> Self {
        let mut this = Self {
            whole_weight: targets.iter().map(|target| target.first_weight).sum(),
            gains: vec![0; profiles.rows().len()],
            region_gains: vec![0; profiles.rows().len()],
            new_regions: vec![0; profiles.rows().len()],
            targets,
        };
        let worths: Vec<_> = this.targets.iter().map(Target::worth).enumerate().collect();
        this.credit_holders(&worths);
        this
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
        let mut changes = Vec::new();
        for (place, target) in self.targets.iter_mut().enumerate() {
            if target.holders.contains(row) {
                let before = target.worth();
                target.hits = target.hits.saturating_add_signed(hits);
                let after = target.worth();
                changes.push((place, (after.0 - before.0, after.1 - before.1)));
            }
        }
        self.credit_holders(&changes);
    }

    /// Passes the change in each of these targets' worth on to the rows that hit it.
    fn credit_holders(&mut self, changes: &[(usize, (i64, i64))]) {
        // Many targets change by the same amount, and those are counted together.
        let mut alike: BTreeMap<_, Vec<&RowSet>> = BTreeMap::new();
        for &(place, (weight, regions)) in changes.iter().filter(|(_, change)| *change != (0, 0)) {
            let target = &self.targets[place];
            let region_weight = if target.regions > 0 { weight } else { 0 };
            let sets = alike.entry((weight, region_weight, regions)).or_default();
            sets.push(&target.holders);
        }
        for ((weight, region_weight, regions), sets) in alike {
            RowSet::count_members(&sets, |row, times| {
                self.gains[row] += weight * times;
                self.region_gains[row] += region_weight * times;
                self.new_regions[row] += regions * times;
            });
        }
    }

    /// The targets that are groups of regions.
    pub(super) fn region_groups(&self) -> impl Iterator<Item = &Target<'a>> {
        self.targets.iter().filter(|target| target.regions > 0)
    }

    /// How many regions no row has hit.
    pub(super) fn missed_regions(&self) -> i64 {
        let missed = self.region_groups().filter(|group| group.hits == 0);
        missed.map(|group| group.regions).sum()
    }
}
