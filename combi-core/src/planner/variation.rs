//! Other plans that are as good as the usual one, so that different runs try different rows.
//!
//! Two things need them: a later round, when one round already covers every tuple, and
//! [`Space::plan_variant`]. There are two ways to get one. Searching again with another seed is
//! slow, and may give a worse plan. Renaming values by the model's [`Symmetry`] is free and safe,
//! but changes little if the rules treat most values differently.

use std::collections::BTreeMap;

use super::masking;
use super::symmetry::Symmetry;
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::random::Random;
use crate::{Budget, Error, Monitor, Options, Plan, Row, Space};

/// Rounds come in batches of this many, and a round avoids the rows of the earlier ones in its
/// batch. Nothing is stored between runs, so it must plan them again, and a batch bounds that work.
const ROUNDS_IN_A_BATCH: u64 = 8;

/// The most searches with a new seed for one round.
const SEARCHES: usize = 3;

/// How many renamed plans a round chooses among.
const RENAMINGS: usize = 12;

/// A variant may be one round of a cycle, but only if the cycle has at most about this many rounds.
/// Finding a round means planning its whole cycle, and a longer one would take too long.
const LONGEST_CYCLE: u64 = 16;

impl Space {
    /// One of many plans that each cover as many tuples as [`plan`](Self::plan)'s, in no more rows.
    /// Tests that share a model can each take a variant, and so cover more together.
    ///
    /// Variant 0 is the usual plan, and so is every variant if there are kept rows.
    ///
    /// ```
    /// use combi_core::{Limits, Model, Options, Space};
    ///
    /// let space = Space::new(Model::new([3; 4]), Limits::MACRO)?;
    /// let usual = space.plan(&Options::default())?;
    /// let variant = space.plan_variant(&Options::default(), 7)?;
    /// assert_ne!(variant.rows, usual.rows);
    /// assert_eq!((variant.rows.len(), variant.coverage), (9, usual.coverage));
    /// # Ok::<(), combi_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn plan_variant(&self, asked: &Options, variant: u64) -> Result<Plan, Error> {
        if variant == 0 || !asked.kept.is_empty() || asked.budget == Budget::All {
            return self.plan(asked);
        }
        let mut options = Options {
            round: None,
            ..asked.clone()
        };
        let mut plan = self.plan(&options)?;
        let symmetry = Symmetry::of(self.model(), &options);
        let mut random = Random::new(variant);

        for other in self.searches_worth_trying(&plan, &options, &symmetry, &mut random) {
            let candidate = self.plan(&other)?;
            let unused = |plan: &Plan| self.unused_values(&plan.rows).len();
            if is_as_good(&candidate, &plan) && unused(&candidate) <= unused(&plan) {
                plan = Plan {
                    complete_budget: plan.complete_budget,
                    ..candidate
                };
                options = other;
                break;
            }
        }
        // Offset the requested round by the variant's own. As the caller's round counts up, each
        // variant then goes through the whole cycle, from a different start.
        let own_round = options.round;
        if let Some(round) = asked.round {
            options.round = Some(round.wrapping_add(own_round.unwrap_or(0)));
            plan = self.plan(&options)?;
        }
        // The rounds of one cycle fit together, and renaming would undo that.
        if own_round.is_none() {
            symmetry.rename(&mut Vec::from_iter(&mut plan.rows), &mut random);
        }
        Ok(plan)
    }

    /// Other options to plan with, best first. They may give a variant that merely renaming the
    /// values of the `usual` plan could not.
    fn searches_worth_trying(
        &self,
        usual: &Plan,
        options: &Options,
        symmetry: &Symmetry,
        random: &mut Random,
    ) -> Vec<Options> {
        let mut searches = Vec::new();
        // Plans are compared by counting tuples, which would not show whether another plan respects
        // weights and avoided rows as well as the usual one.
        if !self.model().weights.is_empty() || !self.model().avoided.is_empty() {
            return searches;
        }

        // Under a short budget, different rounds cover different tuples.
        let scopes = || usual.coverage.iter();
        let is_short = scopes().any(|it| !it.is_complete());
        if is_short && scopes().all(|it| it.covered * LONGEST_CYCLE >= it.feasible) {
            searches.push(Options {
                round: Some(random.bits() >> 32),
                ..options.clone()
            });
        }

        // A complete plan holds every combination of any `strength` factors. So if at most that
        // many factors have values that cannot be swapped, renaming alone can produce every valid
        // row.
        let within_reach = if is_short { 0 } else { self.model().strength() };
        if symmetry.uneven_factors() > within_reach {
            searches.push(Options {
                seed: random.bits(),
                ..options.clone()
            });
        }
        searches
    }
}

fn is_as_good(plan: &Plan, usual: &Plan) -> bool {
    let mut scopes = plan.coverage.iter().zip(&usual.coverage);
    plan.rows.len() <= usual.rows.len() && scopes.all(|(own, usual)| own.covered >= usual.covered)
}

/// The rows of a later `round`, in a cycle whose only round is `first`. If `first` is complete,
/// this is another complete plan that repeats few recent rows. If not, it is `first` again.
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
    let symmetry = Symmetry::of(goals[0].space.model(), &options);
    let mut random = Random::new(options.seed ^ (round / ROUNDS_IN_A_BATCH));
    let mut history = RowHistory::default();
    history.add(&first);

    // Where every value may be renamed, that alone gives plenty of plans. Otherwise search for
    // more, until one shares no row with the first.
    let mut plans = vec![first];
    if symmetry.uneven_factors() > 0 {
        let mut seeds = Random::new(round);
        for _ in 0..SEARCHES {
            options.seed ^= seeds.bits();
            let planned = masking::plan(goals, &options, monitor, None)?.planned;
            if is_complete(&planned) {
                let is_fresh = history.repeats(&planned) == 0;
                plans.push(planned);
                if is_fresh {
                    break;
                }
            }
        }
    }

    // Replay the batch up to this round. The first batch starts at round 1, since round 0 is `first`.
    let start = u64::from(round < ROUNDS_IN_A_BATCH);
    let mut chosen = Vec::new();
    for _ in start..=round % ROUNDS_IN_A_BATCH {
        // The searched plans come first and so win ties, as they differ from round to round.
        let bases = plans.iter().rev().cycle().take(RENAMINGS);
        let candidates = bases.cloned().map(|mut planned| {
            let mut rows = Vec::from_iter(planned.iter_mut().map(|entry| &mut entry.row));
            symmetry.rename(&mut rows, &mut random);
            planned
        });
        let freshest = candidates.min_by_key(|planned| history.repeats(planned));
        chosen = freshest.expect("there are candidates");
        history.add(&chosen);
    }
    Ok(chosen)
}

/// How often each row has run.
#[derive(Default)]
struct RowHistory(BTreeMap<Row, usize>);

impl RowHistory {
    fn add(&mut self, planned: &[PlannedRow]) {
        for entry in planned {
            *self.0.entry(entry.row.clone()).or_default() += 1;
        }
    }

    fn repeats(&self, planned: &[PlannedRow]) -> usize {
        planned.iter().filter_map(|it| self.0.get(&it.row)).sum()
    }
}
