//! Other rows for a later round, where one round already covers everything.
//!
//! Rounds come in batches. Each takes, of several equally good plans, the one that repeats the
//! fewest rows of the earlier rounds in its batch.

use std::collections::BTreeMap;

use super::masking;
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::random::Random;
use crate::{Cell, Error, Monitor, Options, Row};

const ROUNDS_IN_A_BATCH: u64 = 8;

/// Plans that are searched for with new seeds, until one shares no row with the first.
const SEARCHES: usize = 3;

/// Plans that a round chooses among, each made by renaming the values of another.
const RENAMINGS: usize = 12;

/// A plan as good as `first` for this round, or else `first`.
pub(super) fn plan(
    goals: &[Goal<'_>],
    first: Vec<PlannedRow>,
    mut options: Options,
    round: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<PlannedRow>, Error> {
    let is_complete = |planned: &[PlannedRow]| goals.iter().all(|goal| goal.is_met_by(planned));
    if !is_complete(&first) {
        return Ok(first);
    }
    let renamable = renamable(&goals[0], &options);
    let mut runs = Runs::default();
    runs.add(&first);

    let mut random = Random::new(options.seed ^ (round / ROUNDS_IN_A_BATCH));
    let mut plans = vec![first];
    // Where every value may be renamed, that alone gives plenty of plans.
    if renamable.len() < goals[0].space.ids.factors() {
        let mut seeds = Random::new(round);
        for _ in 0..SEARCHES {
            options.seed ^= seeds.bits();
            let planned = masking::plan(goals, &options, monitor, None)?.planned;
            if is_complete(&planned) {
                let is_fresh = runs.repeats(&planned) == 0;
                plans.push(planned);
                if is_fresh {
                    break;
                }
            }
        }
    }

    let mut chosen = Vec::new();
    for _ in u64::from(round < ROUNDS_IN_A_BATCH)..=round % ROUNDS_IN_A_BATCH {
        // The searched plans come first and win ties, as they differ from round to round.
        let bases = plans.iter().rev().cycle().take(RENAMINGS);
        let candidates = bases.map(|planned| renamed(planned, &renamable, &mut random));
        chosen = (candidates.min_by_key(|it| runs.repeats(it))).expect("there are candidates");
        runs.add(&chosen);
    }
    Ok(chosen)
}

/// How often each row has run.
#[derive(Default)]
struct Runs(BTreeMap<Row, usize>);

impl Runs {
    fn add(&mut self, planned: &[PlannedRow]) {
        for entry in planned {
            *self.0.entry(entry.row.clone()).or_default() += 1;
        }
    }

    fn repeats(&self, planned: &[PlannedRow]) -> usize {
        planned.iter().filter_map(|it| self.0.get(&it.row)).sum()
    }
}

/// The factors, with their levels, whose values nothing in the model or the options tells apart.
fn renamable(goal: &Goal<'_>, options: &Options) -> Vec<(usize, usize)> {
    let model = goal.space.model();
    if options.candidates.is_some() || !model.avoided.is_empty() {
        return Vec::new();
    }
    let weighted = model.weights.iter().map(|(cell, _)| cell);
    let special: Vec<&Cell> = (options.pins.iter().flatten())
        .chain(&model.masks)
        .chain(weighted)
        .collect();
    let is_plain = |&(factor, _): &(usize, usize)| {
        goal.space.rules.is_free(factor) && special.iter().all(|cell| cell.factor != factor)
    };
    (model.levels().iter().copied().enumerate())
        .filter(is_plain)
        .collect()
}

fn renamed(
    planned: &[PlannedRow],
    factors: &[(usize, usize)],
    random: &mut Random,
) -> Vec<PlannedRow> {
    let mut planned = planned.to_vec();
    for &(factor, level) in factors {
        let names = random.permutation(level);
        for entry in &mut planned {
            entry.row[factor] = names[entry.row[factor]];
        }
    }
    planned
}
