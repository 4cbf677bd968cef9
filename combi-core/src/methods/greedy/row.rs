//! Fills one row a factor at a time, choosing which factor comes next and which value it takes. A
//! factor is *free* until it is filled.

use super::ranking::Ranking;
use super::value_scores::ValueScores;
use super::{FactorOrder, Greedy, ValueChoice};
use crate::methods::try_lock;
use crate::methods::uncovered::Uncovered;
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Cell, Error};

/// What all the candidates for one place in the plan start from.
pub(super) struct Filler<'a> {
    layers: Greedy,
    uncovered: &'a Uncovered<'a>,
    /// By factor: the uncovered weight that it is in.
    pub(super) factor_weights: Vec<f64>,
    /// By factor: its rank under the factor orders that do not change while a row is filled. Higher
    /// goes first.
    standings: Vec<f64>,
    factors: Ranking,
    values: Ranking,
    start: Candidate<'a>,
}

/// A valid row in which the factors that are filled so far are locked.
#[derive(Clone)]
pub(super) struct Candidate<'a> {
    pub(super) entry: PlannedRow,
    free: Vec<usize>,
    /// One or two tables of scores. The first is used to choose values, and the last to choose
    /// factors.
    value_scores: Vec<ValueScores<'a>>,
}

impl<'a> Filler<'a> {
    /// For rows that hold the locked cells of `start`.
    pub(super) fn new(
        layers: Greedy,
        uncovered: &'a Uncovered<'a>,
        weighted_share: f64,
        start: PlannedRow,
        steps: &mut u64,
    ) -> Self {
        let space = uncovered.goal.space;
        let (ids, levels) = (&space.ids, space.model().levels());
        let by_value = |factor| uncovered.by_value[ids.of_factor(factor)].iter().copied();
        let factors = 0..levels.len();
        let factor_weights = uncovered.by_factor();
        let standing = |factor: usize| match layers.factor_order {
            FactorOrder::Size => levels[factor] as f64,
            FactorOrder::Hybrid => by_value(factor).fold(0.0, f64::max),
            _ => factor_weights[factor],
        };

        let mut value_scores = Vec::new();
        for rule in layers.scoring_rules() {
            let share = |factor: usize| match rule {
                ValueChoice::Random | ValueChoice::Completed => 0.0,
                ValueChoice::Density => 1.0 / levels[factor] as f64,
                ValueChoice::WeightedDensity => weighted_share,
            };
            let mut scores = ValueScores::new(uncovered, share, steps);
            for cell in start.locked_cells() {
                *steps += scores.fix(cell);
            }
            value_scores.push(scores);
        }
        Self {
            layers,
            uncovered,
            standings: factors.clone().map(standing).collect(),
            factors: Ranking::new(layers.factor_tie, &factor_weights, |_| 0),
            values: Ranking::new(layers.value_tie, &uncovered.by_value, |id| {
                uncovered.uses[id]
            }),
            factor_weights,
            start: Candidate {
                free: factors.filter(|&it| !start.locked[it]).collect(),
                entry: start,
                value_scores,
            },
        }
    }

    /// Fills a row, unless its first factor cannot take `first_value`.
    ///
    /// `watch` hears of each cell, with the scores of all ids at that point.
    pub(super) fn fill(
        &self,
        worker: &mut Worker<'_>,
        mut first_value: Option<usize>,
        watch: &mut dyn FnMut(Cell, Option<&[f64]>),
    ) -> Result<Option<Candidate<'a>>, Error> {
        let ids = &worker.goal.space.ids;
        let mut row = self.start.clone();
        while !row.free.is_empty() {
            let factor = self.take_factor(worker, &mut row);
            let mut offers: Vec<usize> = match first_value.take() {
                Some(value) => ids.of_factor(factor).skip(value).take(1).collect(),
                None => ids.of_factor(factor).collect(),
            };
            let fixed = ids.factors() - row.free.len() - 1;
            let scores = match self.layers.value_choice {
                ValueChoice::Random => None,
                ValueChoice::Completed if fixed + 1 < worker.goal.scopes[0].strength => {
                    Some(self.uncovered.by_value.as_slice())
                }
                _ => Some(row.value_scores[0].scores.as_slice()),
            };
            let cell = loop {
                if offers.is_empty() {
                    return Ok(None);
                }
                worker.steps += 50 + 2 * offers.len() as u64;
                let id = self
                    .values
                    .take_best(&mut offers, scores, &mut worker.random);
                let cell = ids.cell(id);
                if try_lock(worker, &mut row.entry, &[cell])? {
                    break cell;
                }
            };
            watch(cell, scores);
            for scores in &mut row.value_scores {
                worker.steps += scores.fix(cell);
            }
        }
        Ok(Some(row))
    }

    fn take_factor(&self, worker: &mut Worker<'_>, row: &mut Candidate<'_>) -> usize {
        let present;
        let scores = match self.layers.factor_order {
            FactorOrder::Random => None,
            FactorOrder::Hybrid if row.free.len() < self.standings.len() => None,
            FactorOrder::Hybrid | FactorOrder::Size | FactorOrder::Weight => {
                worker.steps += 2 * row.free.len() as u64;
                Some(self.standings.as_slice())
            }
            order @ (FactorOrder::Completed | FactorOrder::Density) => {
                worker.steps += 2 * self.uncovered.uses.len() as u64;
                present = row.factor_scores(worker, order == FactorOrder::Density);
                Some(present.as_slice())
            }
        };
        self.factors
            .take_best(&mut row.free, scores, &mut worker.random)
    }
}

impl Candidate<'_> {
    /// The weight that the row newly covers, once it is full.
    pub(super) fn gain(&self) -> f64 {
        self.value_scores[0].total.round()
    }

    /// By factor: the sum, or the mean, of its values' scores.
    fn factor_scores(&self, worker: &Worker<'_>, is_mean: bool) -> Vec<f64> {
        let (ids, levels) = (&worker.goal.space.ids, worker.goal.space.model().levels());
        let scores = self.value_scores[self.value_scores.len() - 1]
            .scores
            .as_slice();
        let mut all = vec![0.0; levels.len()];
        let (totals, factor_of, mut id) = (all.as_mut_slice(), &*ids.factor_of, 0);
        while id + 1 < scores.len() {
            let parts = if is_mean { levels[factor_of[id]] } else { 1 };
            totals[factor_of[id]] += scores[id] / parts as f64;
            id += 1;
        }
        all
    }
}

impl Greedy {
    /// The rule that scores values, and then the one that scores factors if that is another.
    pub(super) fn scoring_rules(self) -> Vec<ValueChoice> {
        let mut rules = vec![self.value_choice];
        match self.factor_order {
            FactorOrder::Completed => rules.push(ValueChoice::Completed),
            FactorOrder::Density => rules.push(ValueChoice::Density),
            _ => {}
        }
        rules.dedup();
        rules
    }
}
