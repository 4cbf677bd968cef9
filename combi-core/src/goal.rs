//! What a search is asked to cover: which tuples, how much each is worth, and with what rows.
//!
//! The first goal of a plan wants every feasible tuple. Others are derived from it. A later round,
//! for example, *strikes* out the tuples that earlier rounds covered, and so wants only the rest.

use std::sync::OnceLock;

use crate::logic::Rules;
use crate::planned_row::{PlannedRow, grid_of};
use crate::space::Bounds;
use crate::tuples::{Bits, Grid, Scope};
use crate::{Cell, Error, Space};

/// The weight of an ordinary tuple. It is above 1 so that the search can add fractions of it.
pub(crate) const UNIT: u16 = 8;

/// The weight of a tuple that is covered already and must stay so. See [`Goal::holding_on_to`].
pub(crate) const HELD: u16 = u16::MAX;

/// If values have priorities, weights are scaled so that the heaviest tuple weighs this much. No
/// weight is scaled below 2, because a weight of 1 marks a tuple that only avoided rows can hold.
const HEAVIEST: f64 = 8192.0;

/// The tuples that are wanted, their weights, and the rules of the rows that are to cover them.
#[derive(Clone)]
pub(crate) struct Goal<'a> {
    pub(crate) space: &'a Space,
    pub(crate) rules: &'a Rules,
    pub(crate) scopes: Vec<Scope>,
    /// The tuples that are impossible, or already covered.
    pub(crate) unwanted: Bits,
    /// By tuple index. It is made on first use, because the pair search needs none, and for a vast
    /// model it would take much memory.
    weights: OnceLock<Vec<u16>>,
    /// The mean weight of a tuple.
    pub(crate) unit: i64,
    /// Whether it matters more that every value is in some row than that any tuple is covered.
    pub(crate) every_value: bool,
    /// What no plan can beat, for each of `scopes`. The bounds assume that every feasible tuple is
    /// wanted, so they are dropped once a tuple is struck out.
    bounds: Vec<Bounds>,
    pub(crate) is_weighted: bool,
}

impl<'a> Goal<'a> {
    /// Every feasible tuple, with the model's priorities.
    pub(crate) fn new(space: &'a Space) -> Result<Self, Error> {
        let (scopes, bounds) = space
            .searched()
            .map(|(a, b)| (a.clone(), b.clone()))
            .unzip();
        let mut goal = Self::even(space, &space.rules, scopes);
        (goal.bounds, goal.unwanted) = (bounds, space.impossible.clone());
        let model = space.model();
        if !model.weights.is_empty() || !model.avoided.is_empty() {
            goal.weigh()?;
        }
        Ok(goal)
    }

    /// A goal in which every tuple of `scopes` has the same weight.
    fn even(space: &'a Space, rules: &'a Rules, scopes: Vec<Scope>) -> Self {
        Self {
            space,
            rules,
            scopes,
            unwanted: Bits::default(),
            weights: OnceLock::new(),
            unit: UNIT.into(),
            every_value: true,
            bounds: Vec::new(),
            is_weighted: false,
        }
    }

    /// By tuple index. An unwanted tuple weighs 0.
    pub(crate) fn weights(&self) -> &[u16] {
        self.weights.get_or_init(|| {
            let mut weights = vec![0; self.tuples()];
            for scope in &self.scopes {
                weights[scope.indices.clone()].fill(UNIT);
            }
            (self.unwanted).visit(0..weights.len(), |index| weights[index] = 0);
            weights
        })
    }

    /// The number of tuple indices.
    pub(crate) fn tuples(&self) -> usize {
        self.scopes.last().map_or(0, |last| last.indices.end)
    }

    /// The cells of the tuple with this index.
    pub(crate) fn tuple(&self, index: usize) -> Vec<Cell> {
        let scope = self.scopes.partition_point(|it| it.indices.end <= index);
        self.space.ids.cells(&self.scopes[scope].tuple(index))
    }

    /// Gives each tuple the product of its values' priorities, scaled to a whole number.
    fn weigh(&mut self) -> Result<(), Error> {
        let (space, of_value) = (self.space, self.space.value_weights());
        let no_rows = Grid::new(&space.ids, []);
        let visit_products = |visit: &mut dyn FnMut(usize, f64)| {
            for scope in &self.scopes {
                scope.walk(&no_rows, &mut |run| {
                    let shared: f64 = run.shared.iter().map(|&id| of_value[id]).product();
                    for (index, &id) in (run.start..).zip(run.ids) {
                        if !space.impossible.contains(index) {
                            visit(index, shared * of_value[id]);
                        }
                    }
                });
            }
        };
        let (mut heaviest, mut total, mut count) = (0.0_f64, 0, 0);
        let mut weights = vec![0; self.tuples()];
        visit_products(&mut |_, product| heaviest = heaviest.max(product));
        visit_products(&mut |index, product| {
            weights[index] = (product / heaviest * HEAVIEST).round().max(2.0) as u16;
            total += i64::from(weights[index]);
            count += 1;
        });
        if !space.model().avoided.is_empty() {
            let only_avoided = space.impossible_under(&space.unavoided_rules()?)?.tuples;
            only_avoided.visit(0..weights.len(), |index| {
                weights[index] = weights[index].min(1)
            });
        }
        (self.weights, self.unit, self.is_weighted) = (weights.into(), total / count.max(1), true);
        Ok(())
    }

    /// A goal under the same rules that wants only each single value to be in some row.
    pub(crate) fn values(&self) -> Self {
        let ids = &self.space.ids;
        let scope = Scope::new(ids, (0..ids.factors()).collect(), 1, 0);
        let mut goal = Self::even(self.space, self.rules, vec![scope]);
        for cell in self.space.impossible_values() {
            goal.unwanted.insert(ids.of(cell));
        }
        (goal.bounds).push(Bounds::of_values(&self.space.possible_levels()));
        goal
    }

    /// A cheaper goal by which to rank `rows` rows, with only the tuples of every n-th factor. It
    /// is `None` unless the model is so large that ranking by all tuples would take longer than
    /// searching.
    pub(crate) fn sample(&self, rows: usize) -> Option<Self> {
        /// The most tuples to visit in ranking, summed over all rows.
        const MOST_HELD: usize = 30_000_000;
        let (ids, strength) = (&self.space.ids, self.space.model().strength());
        let held = |stride: usize| {
            rows as u128 * crate::limits::choices(strength, (0..ids.factors() / stride).map(|_| 1))
        };
        let is_vast = self.tuples() > 4_000_000 || held(1) > 2 * MOST_HELD as u128;
        if ids.factors() < 150 || !is_vast || self.scopes.len() > 1 {
            return None;
        }
        let stride = (3..ids.factors() / 50).find(|&it| held(it) <= MOST_HELD as u128);
        let factors = (0..ids.factors()).step_by(stride.unwrap_or(ids.factors() / 50));
        let scope = Scope::new(ids, factors.collect(), strength, 0);
        let mut sample = Self::even(self.space, self.rules, vec![scope]);
        if self.is_weighted || self.bounds.is_empty() {
            let (whole, mut weights) = (&self.scopes[0], Vec::new());
            sample.scopes[0].walk(&Grid::new(ids, []), &mut |run| {
                let indices = (0..run.ids.len()).map(|at| whole.index(&run.tuple(at)));
                weights.extend(indices.map(|index| self.weight(index)));
            });
            sample.weights = weights.into();
        }
        Some(sample)
    }

    fn weight(&self, index: usize) -> u16 {
        match self.weights.get() {
            Some(weights) => weights[index],
            None => UNIT * u16::from(!self.unwanted.contains(index)),
        }
    }

    /// A goal that wants the tuples of `bonus`, without losing any tuple that `planned` hold now.
    ///
    /// The tuples held now get the weight `HELD`, which is thousands of times that of a bonus
    /// tuple. The indices of `bonus` must come after those of the space.
    pub(crate) fn holding_on_to(&self, planned: &[PlannedRow], bonus: &Scope) -> Self {
        let mut weights: Vec<_> = (self.weights().iter().map(|&it| it.min(1) * HELD)).collect();
        self.visit_missing(&grid_of(&self.space.ids, planned), |_, index| {
            weights[index] = 0
        });
        weights.resize(bonus.indices.start, 0);
        weights.resize(bonus.indices.end, UNIT);
        let scopes = [&self.scopes[..], std::slice::from_ref(bonus)].concat();
        Self {
            weights: weights.into(),
            bounds: vec![self.space.unconstrained_bounds(bonus)],
            every_value: self.every_value,
            ..Self::even(self.space, self.rules, scopes)
        }
    }

    /// A goal that wants the same tuples, and also each possible value. A value weighs `HELD`, so
    /// the search puts running every value first.
    pub(crate) fn with_values_first(&self) -> Self {
        let (ids, start) = (&self.space.ids, self.tuples());
        let values = Scope::new(ids, (0..ids.factors()).collect(), 1, start);
        let mut weights = self.weights().to_vec();
        weights.resize(values.indices.end, HELD);
        for cell in self.space.impossible_values() {
            weights[start + ids.of(cell)] = 0;
        }
        let scopes = [&self.scopes[..], &[values]].concat();
        Self {
            weights: weights.into(),
            ..Self::even(self.space, self.rules, scopes)
        }
    }

    /// The same tuples without their priorities, if they have any. A complete plan needs none.
    pub(crate) fn flattened(&self) -> Option<Self> {
        self.is_weighted.then(|| Self {
            unwanted: self.unwanted.clone(),
            every_value: self.every_value,
            bounds: self.bounds.clone(),
            ..Self::even(self.space, self.rules, self.scopes.clone())
        })
    }

    /// Gives up on a tuple.
    pub(crate) fn strike(&mut self, index: usize) {
        self.bounds.clear();
        self.unwanted.insert(index);
        if let Some(weight) = self.weights.get_mut().and_then(|it| it.get_mut(index)) {
            *weight = 0;
        }
    }

    /// Strikes out the tuples of those rows that the rules allow, and says whether any was wanted.
    pub(crate) fn strike_rows(&mut self, planned: &[PlannedRow]) -> bool {
        let (ids, before) = (&self.space.ids, self.wanted());
        let no_rows = Grid::new(ids, []);
        for entry in planned.iter().filter(|it| self.rules.allows(&it.row)) {
            let (row, mut weights) = (ids.of_row(&entry.row), self.weights.get_mut());
            for scope in &self.scopes {
                scope.visit_row(&no_rows, &row, |index| {
                    self.unwanted.insert(index);
                    if let Some(weights) = &mut weights {
                        weights[index] = 0;
                    }
                });
            }
        }
        self.bounds.clear();
        self.wanted() < before
    }

    /// Whether the model's strength is above 2. Each cell is then in far more tuples, so the
    /// searches use different strategies.
    pub(crate) fn is_above_pairs(&self) -> bool {
        self.space.model().strength() > 2
    }

    /// Whether some feasible tuples are not wanted.
    pub(crate) fn is_partial(&self) -> bool {
        self.bounds.is_empty()
    }

    /// The number of wanted tuples.
    pub(crate) fn wanted(&self) -> usize {
        let in_scope = |it: &Scope| it.indices.len() - self.unwanted.count(it.indices.clone());
        self.scopes.iter().map(in_scope).sum()
    }

    /// Visits the index of each wanted tuple, ascending.
    pub(crate) fn visit_wanted(&self, visit: impl FnMut(usize)) {
        let indices = self.scopes.iter().flat_map(|it| it.indices.clone());
        indices
            .filter(|&it| !self.unwanted.contains(it))
            .for_each(visit);
    }

    /// Whether no tuple is wanted any more.
    pub(crate) fn is_met(&self) -> bool {
        self.wanted() == 0
    }

    /// The weight of the wanted tuples that `planned` lack.
    pub(crate) fn shortfall(&self, planned: &[PlannedRow]) -> i64 {
        let allowed = planned.iter().map(|it| &it.row);
        let grid = Grid::new(&self.space.ids, allowed.filter(|it| self.rules.allows(it)));
        let mut shortfall = 0;
        self.visit_missing(&grid, |_, index| shortfall += i64::from(self.weight(index)));
        shortfall
    }

    pub(crate) fn is_met_by(&self, planned: &[PlannedRow]) -> bool {
        self.shortfall(planned) == 0
    }

    /// Visits the scope and index of each wanted tuple that no row of `grid` holds.
    pub(crate) fn visit_missing(&self, grid: &Grid, mut visit: impl FnMut(&Scope, usize)) {
        for scope in &self.scopes {
            scope.walk(grid, &mut |run| {
                let mut at = 0;
                while at < run.ids.len() {
                    if grid.first_holder(run.holders, run.ids[at]).is_none()
                        && !self.unwanted.contains(run.start + at)
                    {
                        visit(scope, run.start + at);
                    }
                    at += 1;
                }
            });
        }
    }

    /// The weight that one valid row covers, if that is the same for every row.
    pub(crate) fn weight_of_any_row(&self) -> Option<i64> {
        let sets = self.bounds.iter().map(|it| it.most_covered(1)).sum::<u64>();
        (!self.is_weighted && sets > 0).then_some(sets as i64 * self.unit)
    }

    /// A lower bound on the number of rows that meet the goal.
    pub(crate) fn fewest_rows(&self) -> usize {
        self.bounds
            .iter()
            .map(Bounds::fewest_rows)
            .max()
            .unwrap_or(0)
    }

    /// A lower bound on the weight that any plan of `rows` rows misses.
    pub(crate) fn least_shortfall(&self, rows: usize) -> i64 {
        let missed = |it: &Bounds| it.at_best(rows).missing();
        let lightest = if self.is_weighted { 1 } else { self.unit };
        self.bounds.iter().map(missed).sum::<u64>() as i64 * lightest
    }
}
