//! Sampling *conditions*: guesses at which rows would show a fault.
//!
//! A fault seldom shows in every row that runs its region. It usually needs other code to run too,
//! or a certain value. A condition is such a need, as in "line 40 and line 72, with `width = 0`",
//! and is held as the set of rows that meet it. There are too many to list, so they are sampled:
//!
//! 1. Draw a *subject*, which is a group of regions where a fault might be.
//! 2. Draw a *witness*, which is a row that runs the subject.
//! 3. Narrow the subject's rows to those that share a region or a value with the witness.
//!
//! The witness meets every step, so no condition is ever empty.

use std::collections::HashMap;
use std::iter;

use super::profiles::{Profiles, RegionGroup};
use super::row_set::RowSet;
use crate::random::Random;

pub(super) struct ConditionSampler<'a> {
    profiles: &'a Profiles,
    subjects: &'a [&'a RegionGroup],
    /// The groups that a condition may ask for besides its subject. They include the subjects.
    context: &'a [&'a RegionGroup],
    pub(super) random: &'a mut Random,
    /// The rows with each factor and value that has been drawn so far.
    by_value: HashMap<(usize, usize), RowSet>,
}

/// A condition that is being narrowed.
pub(super) struct Condition {
    pub(super) holders: RowSet,
    witness: usize,
}

impl<'a> ConditionSampler<'a> {
    pub(super) fn new(
        profiles: &'a Profiles,
        subjects: &'a [&'a RegionGroup],
        context: &'a [&'a RegionGroup],
        random: &'a mut Random,
    ) -> Self {
        Self {
            profiles,
            subjects,
            context,
            random,
            by_value: HashMap::new(),
        }
    }

    /// Draws a subject and a witness, or nothing if there are no subjects.
    pub(super) fn begin(&mut self) -> Option<Condition> {
        let subject = self.subjects.get(self.random.below(self.subjects.len()))?;
        let holders = subject.holders.clone();
        let witness = holders.nth(self.random.below(holders.len()))?;
        Some(Condition { holders, witness })
    }

    /// Makes `condition` also ask for a group of regions that its witness runs.
    pub(super) fn add_region(&mut self, condition: &mut Condition) {
        let draw = || &self.context[self.random.below(self.context.len())].holders;
        // This ends, since the witness runs at least the subject.
        if let Some(other) = iter::repeat_with(draw).find(|it| it.contains(condition.witness)) {
            condition.holders.intersect_with(other);
        }
    }

    /// Makes `condition` also ask for one of its witness's values.
    pub(super) fn add_value(&mut self, condition: &mut Condition) {
        let values = &self.profiles.rows()[condition.witness];
        let factor = self.random.below(values.len());
        let has_value = || {
            self.profiles
                .rows_where(|row| row[factor] == values[factor])
        };
        let known = self.by_value.entry((factor, values[factor]));
        condition
            .holders
            .intersect_with(known.or_insert_with(has_value));
    }
}
