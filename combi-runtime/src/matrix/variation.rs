//! Giving each caller of a matrix its own rows, which cover as much as the usual plan does.
//!
//! There are three ways, tried in this order. Under a short budget the caller takes one round of
//! the cycle, so that callers' tuples add up. Where rules single out many values it plans with a
//! seed of its own. Either plan is used only if it is as good as the usual one. Last, values that
//! nothing tells apart trade places, which costs nothing and changes no figure of the plan.

use std::collections::HashSet;

use combi_core::{Budget, Cell, Constraint, Error, Options, Plan, Space};

/// Rounds are taken only if the usual plan covers one tuple in this many. A round is found by
/// planning its cycle, and a longer cycle would take too long.
const LONGEST_CYCLE: u64 = 16;

pub(super) struct Variation<'a> {
    /// 0 gives the usual plan.
    pub(super) seed: u64,
    pub(super) avoided: &'a [Constraint],
    pub(super) weights: &'a [(Cell, f64)],
}

impl Variation<'_> {
    pub(super) fn plan(&self, space: &Space, asked: &Options) -> Result<Plan, Error> {
        if self.seed == 0 || !asked.kept.is_empty() || asked.budget == Budget::All {
            return space.plan(asked);
        }
        let mut options = asked.clone();
        options.round = None;
        let mut plan = space.plan(&options)?;
        let named = self.named_values(space, &options);

        for other in self.alternatives(&plan, &options, &named) {
            let mut candidate = space.plan(&other)?;
            if is_as_good(&candidate, &plan) {
                candidate.complete_budget = plan.complete_budget;
                (plan, options) = (candidate, other);
                break;
            }
        }
        let own_round = options.round;
        // As `COMBI_ROUND` counts up, each caller goes through a whole cycle from its own start.
        if let Some(round) = asked.round {
            options.round = Some(round.wrapping_add(own_round.unwrap_or(0)));
            plan = space.plan(&options)?;
        }
        if own_round.is_none() {
            self.trade_values(space, &named, &mut plan);
        }
        Ok(plan)
    }

    /// The options for this caller's round and for its seed, as far as they are worth planning.
    fn alternatives(&self, usual: &Plan, options: &Options, named: &HashSet<Cell>) -> Vec<Options> {
        // A count of tuples does not show whether another plan honours these as well.
        if !self.weights.is_empty() || !self.avoided.is_empty() {
            return Vec::new();
        }
        let scopes = || usual.coverage.iter();
        let is_short = scopes().any(|it| !it.is_complete());
        let takes_round = is_short && scopes().all(|it| it.covered * LONGEST_CYCLE >= it.feasible);
        // Trading values can reach any row if the plan has every combination of the named factors.
        let named_factors: HashSet<_> = named.iter().map(|cell| cell.factor).collect();
        let all_combined = if is_short {
            0
        } else {
            usual.coverage[0].strength
        };
        let takes_seed = named_factors.len() > all_combined;

        let (mut round, mut seed) = (options.clone(), options.clone());
        round.round = Some(scramble(self.seed) >> 32);
        seed.seed = self.seed;
        let alternatives = [takes_round.then_some(round), takes_seed.then_some(seed)];
        alternatives.into_iter().flatten().collect()
    }

    /// The values that a rule, pin or weight singles out. A factor's others are interchangeable.
    fn named_values(&self, space: &Space, options: &Options) -> HashSet<Cell> {
        let pinned = options.pins.iter().flatten().copied();
        let mut named: HashSet<Cell> = pinned.chain(self.weights.iter().map(|it| it.0)).collect();
        let mut rules: Vec<_> = space
            .model()
            .constraints()
            .iter()
            .chain(self.avoided)
            .collect();
        while let Some(rule) = rules.pop() {
            match rule {
                Constraint::OneOf { factor, values } => {
                    named.extend(values.iter().map(|&value| Cell::new(*factor, value)));
                }
                Constraint::Not(inner) => rules.push(inner),
                Constraint::All(parts) | Constraint::Any(parts) => rules.extend(parts),
                _ => unreachable!("a tabulated rule has no arithmetic"),
            }
        }
        named
    }

    fn trade_values(&self, space: &Space, named: &HashSet<Cell>, plan: &mut Plan) {
        for (factor, &level) in space.model().levels().iter().enumerate() {
            let is_free = |&value: &usize| !named.contains(&Cell::new(factor, value));
            let free: Vec<usize> = (0..level).filter(is_free).collect();
            let mut shuffled = free.clone();
            let stream = scramble(scramble(self.seed).wrapping_add(factor as u64));
            shuffled.sort_by_key(|&value| scramble(stream.wrapping_add(value as u64)));
            for row in &mut plan.rows {
                if let Ok(place) = free.binary_search(&row[factor]) {
                    row[factor] = shuffled[place];
                }
            }
        }
    }
}

fn is_as_good(plan: &Plan, usual: &Plan) -> bool {
    let mut scopes = plan.coverage.iter().zip(&usual.coverage);
    plan.rows.len() <= usual.rows.len() && scopes.all(|(own, usual)| own.covered >= usual.covered)
}

/// SplitMix64's output function, which sends neighbouring numbers far apart.
fn scramble(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ (number >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ (number >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ (number >> 31)
}
