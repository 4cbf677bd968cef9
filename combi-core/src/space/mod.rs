//! A checked model, with what follows from its constraints.

mod bounds;
mod coverage;
mod feasibility;
mod pair_proof;
mod reduced;

use std::fmt::{self, Debug, Formatter};
use std::sync::OnceLock;

pub(crate) use bounds::{Bounds, most_independent_switches, set_sizes};
pub use coverage::Coverage;
pub(crate) use reduced::Reduced;

use crate::logic::{Rules, Solver, ValidRows, smallest_conflict};
use crate::tuples::{Bits, Ids, Scope};
use crate::{Cell, Constraint, Error, Group, Limits, Model, Row};

/// The valid rows and feasible tuples of a [`Model`]: what plans are made in and measured against.
///
/// A tuple that no valid row can hold, through stated or implied constraints, is impossible, and
/// is in no count.
///
/// ```
/// use combi_core::{Constraint, Limits, Model, Space};
///
/// let both = |a, b| Constraint::all([a, b]);
/// let model = Model::new([2, 2, 2])
///     .forbid(both(Constraint::is(0, 0), Constraint::is(2, 0)))
///     .forbid(both(Constraint::is(1, 1), Constraint::is(2, 1)));
/// let space = Space::new(model, Limits::MACRO)?;
///
/// // Two pairs are forbidden, and together they rule out a third.
/// let coverage = space.coverage(0, &[vec![1, 0, 0]]);
/// assert_eq!((coverage.covered, coverage.feasible), (3, 9));
/// # Ok::<(), combi_core::Error>(())
/// ```
pub struct Space {
    model: Model,
    groups: Vec<Group>,
    pub(crate) limits: Limits,
    pub(crate) ids: Ids,
    /// One for each of `groups`, with consecutive indices.
    pub(crate) numbered: Vec<Scope>,
    pub(crate) rules: Rules,
    pub(crate) impossible: Bits,
    impossible_values: Vec<Cell>,
    feasible: Vec<u64>,
    /// One for each of `groups`.
    pub(crate) bounds: Vec<Bounds>,
    reduced: OnceLock<Reduced>,
}

impl Space {
    /// Checks `model` and finds its feasible tuples.
    ///
    /// # Errors
    ///
    /// If the model is malformed or past `limits`, or its constraints leave no row.
    pub fn new(model: Model, limits: Limits) -> Result<Self, Error> {
        model.check()?;
        limits.check_model(&model)?;
        let rules = rules_with(&model, &[], limits)?;
        let constraints = smallest_conflict(&rules, &[])?;
        if !constraints.is_empty() {
            return Err(Error::Unsatisfiable { constraints });
        }

        let ids = Ids::new(model.levels());
        let whole = Group {
            strength: model.strength(),
            factors: (0..ids.factors()).collect(),
        };
        let groups = [&[whole], model.groups()].concat();
        let mut numbered: Vec<Scope> = Vec::new();
        for group in &groups {
            let start = numbered.last().map_or(0, |last| last.indices.end);
            numbered.push(Scope::new(
                &ids,
                group.factors.clone(),
                group.strength,
                start,
            ));
        }
        let mut space = Self {
            model,
            groups,
            limits,
            ids,
            numbered,
            rules,
            impossible: Bits::default(),
            impossible_values: Vec::new(),
            feasible: Vec::new(),
            bounds: Vec::new(),
            reduced: OnceLock::new(),
        };
        space.find_impossible()?;
        Ok(space)
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What coverage is counted over: all factors at the model's strength, and then each group.
    pub fn scopes(&self) -> &[Group] {
        &self.groups
    }

    /// The values that no valid row holds.
    pub fn impossible_values(&self) -> Vec<Cell> {
        self.impossible_values.clone()
    }

    /// The number of valid rows, or `cap` if there are more or the solver cannot tell.
    pub fn count_rows(&self, cap: usize) -> usize {
        ValidRows::new(&self.rules, &[], cap)
            .map_or(cap, |rows| rows.count().min(cap as u128) as usize)
    }

    /// A valid row that holds `fixed` and differs little from `preferred`, if any holds it.
    ///
    /// # Errors
    ///
    /// If the arguments do not fit the model, or the solver gives up.
    pub fn nearest_valid(&self, fixed: &[Cell], preferred: &[usize]) -> Result<Option<Row>, Error> {
        self.nearest_under(&self.rules, fixed, preferred)
    }

    /// [`nearest_valid`](Self::nearest_valid), among the rows that `also` holds in.
    ///
    /// # Errors
    ///
    /// If the arguments do not fit the model, or the solver gives up.
    pub fn find_row(
        &self,
        fixed: &[Cell],
        preferred: &[usize],
        also: &Constraint,
    ) -> Result<Option<Row>, Error> {
        self.model.check_constraint(also)?;
        self.nearest_under(&self.rules_with(also)?, fixed, preferred)
    }

    fn nearest_under(
        &self,
        rules: &Rules,
        fixed: &[Cell],
        preferred: &[usize],
    ) -> Result<Option<Row>, Error> {
        self.model.check_cells(fixed)?;
        self.model.check_row(preferred)?;
        Solver::new(rules, 0).nearest(fixed, preferred)
    }

    /// The rules of the rows that are valid and not avoided.
    pub(crate) fn unavoided_rules(&self) -> Result<Rules, Error> {
        self.rules_with(&!Constraint::Any(self.model.avoided.clone()))
    }

    /// The rules of the valid rows in which `also` holds.
    pub(crate) fn rules_with(&self, also: &Constraint) -> Result<Rules, Error> {
        rules_with(&self.model, &[also], self.limits)
    }

    /// The number of tuple indices, over all scopes.
    pub(crate) fn tuples(&self) -> usize {
        self.numbered.last().map_or(0, |last| last.indices.end)
    }

    /// The scopes that a search must watch. A group whose strength is not above the model's is left
    /// out, since covering the whole model covers it too.
    pub(crate) fn searched(&self) -> impl Iterator<Item = (&Scope, &Bounds)> {
        let mut scopes = self.numbered.iter().zip(&self.bounds);
        let whole = scopes.next().into_iter();
        whole.chain(scopes.filter(|(scope, _)| scope.strength > self.model.strength()))
    }

    /// The model as the pairwise search sees it. It must be pairwise, and have no masking value.
    pub(crate) fn reduced(&self) -> &Reduced {
        self.reduced.get_or_init(|| Reduced::new(self))
    }

    /// For each factor, the number of its values that some valid row holds.
    pub(crate) fn possible_levels(&self) -> Vec<usize> {
        let mut levels = self.model.levels().to_vec();
        for cell in &self.impossible_values {
            levels[cell.factor] -= 1;
        }
        levels
    }

    /// The priority of each value, by id.
    pub(crate) fn value_weights(&self) -> Vec<f64> {
        let mut weights = vec![1.0; self.ids.count()];
        for &(cell, weight) in &self.model.weights {
            // Within this range, no product of six overflows or vanishes.
            weights[self.ids.of(cell)] = weight.clamp(1e-40, 1e40);
        }
        weights
    }
}

impl Debug for Space {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Space")
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

fn rules_with(model: &Model, also: &[&Constraint], limits: Limits) -> Result<Rules, Error> {
    let constraints: Vec<_> = model.required.iter().chain(also.iter().copied()).collect();
    Rules::new(model.levels(), &constraints, limits.conflicts)
}
