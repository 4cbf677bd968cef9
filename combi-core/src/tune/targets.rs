//! What rows are scored on besides their tuples: regions, and conditions under which they run.
//!
//! A *target* is a group of regions or a condition, and a row *hits* it by running it. A fault
//! seldom shows in every row that runs its region, so a region keeps a part of its weight after
//! each hit. For the same reason rows also score for *conditions*. A condition is a region that
//! runs along with a certain other region and a certain value, such as "line 40 and line 72, with
//! `width = 0`". There are too many of those to list, so they are sampled.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::iter;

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

impl Target<'_> {
    /// The weight and the regions that one more hit would earn.
    fn worth(&self) -> (i64, i64) {
        let weight = self.first_weight / DECAY.saturating_pow(self.hits);
        (weight, if self.hits == 0 { self.regions } else { 0 })
    }
}

impl<'a> Targets<'a> {
    /// The targets for all the code that the pool reaches, in which every region weighs the same.
    pub(super) fn of_all_regions(profiles: &'a Profiles, random: &mut Random) -> Self {
        let groups = profiles.reached_groups().into_iter();
        let weighted: Vec<_> = groups.map(|group| (group, group.size as i64)).collect();
        Self::new(profiles, &weighted, CONDITIONS, random)
    }

    /// The `weighted` groups, and this many `conditions` on them. Together the conditions weigh as
    /// much as the groups do.
    pub(super) fn new(
        profiles: &'a Profiles,
        weighted: &[(&'a RegionGroup, i64)],
        conditions: usize,
        random: &mut Random,
    ) -> Self {
        let groups = weighted.iter().map(|&(group, weight)| Target {
            holders: Cow::Borrowed(&group.holders),
            first_weight: weight * conditions as i64,
            regions: group.size as i64,
            hits: 0,
        });
        let total_weight = weighted.iter().map(|(_, weight)| weight).sum();
        let subjects: Vec<_> = weighted.iter().map(|(group, _)| &group.holders).collect();
        let sample = random_conditions(profiles, &subjects, random).take(conditions);
        let conditions = sample.map(|holders| Target {
            holders: Cow::Owned(holders),
            first_weight: total_weight,
            regions: 0,
            hits: 0,
        });
        let targets: Vec<_> = groups.chain(conditions).collect();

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

/// An endless sample of conditions on the `subjects`, or none if there are no subjects. For each:
///
/// 1. Draw a subject, and a row that runs it.
/// 2. Draw a group of regions that this row also runs, and one of its values.
/// 3. The condition holds in the rows that share all three with it.
fn random_conditions(
    profiles: &Profiles,
    subjects: &[&RowSet],
    random: &mut Random,
) -> impl Iterator<Item = RowSet> {
    let (groups, mut by_value) = (profiles.reached_groups(), HashMap::new());
    iter::from_fn(move || {
        let subject = subjects.get(random.below(subjects.len()))?;
        let witness = subject.iter().nth(random.below(subject.len()))?;
        // This ends, since the witness runs at least the subject.
        let other = iter::repeat_with(|| &groups[random.below(groups.len())].holders)
            .find(|other| other.contains(witness))?;
        let values = &profiles.rows()[witness];
        let factor = random.below(values.len());
        let same_value = by_value
            .entry((factor, values[factor]))
            .or_insert_with(|| profiles.rows_where(|row| row[factor] == values[factor]));
        Some(subject.intersection(other).intersection(same_value))
    })
}
