//! What is to be covered: factors, strengths, constraints and priorities, all by index.

mod canonical;
mod check;
mod constraint;
mod overflow;
mod text;

pub use constraint::{Comparison, Constraint, Operator, Term};
pub use text::ParseModelError;

use std::sync::Arc;

use crate::{Cell, ceilings};

/// Factors that are covered together at one strength.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// How many factors each tuple spans; at most the number of `factors`.
    pub strength: usize,
    /// The factors, ascending.
    pub factors: Vec<usize>,
}

/// Factors, and what is asked of the rows that combine them.
///
/// A model is plain data. [`Space::new`](crate::Space::new) checks it.
///
/// ```
/// use combi_core::{Cell, Constraint, Model};
///
/// let model = Model::new([3, 2, 4])
///     .forbid(Constraint::all([Constraint::is(0, 0), Constraint::is(1, 1)]))
///     .weight(Cell::new(2, 3), 5.0);
/// assert!(model.allows(&[0, 0, 3]));
/// assert!(!model.allows(&[0, 1, 3]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    levels: Vec<usize>,
    strength: usize,
    groups: Vec<Group>,
    /// The constraints that every row must satisfy. Clones of the model share them, since those of
    /// a large system take tens of megabytes.
    pub(crate) required: Arc<Vec<Constraint>>,
    pub(crate) avoided: Vec<Constraint>,
    pub(crate) weights: Vec<(Cell, f64)>,
    pub(crate) masks: Vec<Cell>,
}

impl Model {
    /// The highest strength of a model or a group.
    pub const MAX_STRENGTH: usize = ceilings::STRENGTH;

    /// A pairwise model whose factors have these numbers of values.
    pub fn new(levels: impl IntoIterator<Item = usize>) -> Self {
        Self {
            levels: levels.into_iter().collect(),
            strength: 2,
            groups: Vec::new(),
            required: Arc::default(),
            avoided: Vec::new(),
            weights: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// Covers tuples of `strength` factors, or of all factors if there are fewer.
    #[must_use]
    pub fn with_strength(mut self, strength: usize) -> Self {
        self.strength = strength;
        self
    }

    /// Also covers `factors` at `strength`.
    #[must_use]
    pub fn group(mut self, strength: usize, factors: impl IntoIterator<Item = usize>) -> Self {
        let mut factors: Vec<_> = factors.into_iter().collect();
        factors.sort_unstable();
        factors.dedup();
        let strength = strength.min(factors.len());
        self.groups.push(Group { strength, factors });
        self
    }

    /// Allows only rows where `constraint` holds.
    ///
    /// An error names a constraint by its position, from 0, among all the calls of `require` and
    /// `forbid`.
    #[must_use]
    pub fn require(mut self, constraint: Constraint) -> Self {
        Arc::make_mut(&mut self.required).push(constraint);
        self
    }

    /// Allows no row where `constraint` holds.
    #[must_use]
    pub fn forbid(self, constraint: Constraint) -> Self {
        self.require(!constraint)
    }

    /// Discourages rows where `constraint` holds. They stay valid, but tuples that need them are
    /// covered last.
    #[must_use]
    pub fn avoid(mut self, constraint: Constraint) -> Self {
        self.avoided.push(constraint);
        self
    }

    /// Sets a value's priority, which is 1 by default. A tuple's weight is the product of its
    /// values' priorities, and heavier tuples are preferred when not all can be covered.
    #[must_use]
    pub fn weight(mut self, cell: Cell, weight: f64) -> Self {
        self.weights.push((cell, weight));
        self
    }

    /// Marks a value as *masking*: it ends a test before the row's other values matter, as an
    /// invalid input does.
    ///
    /// In a row that holds a masking value, only the tuples that include one count as covered.
    #[must_use]
    pub fn mask(mut self, cell: Cell) -> Self {
        self.masks.push(cell);
        self
    }

    /// The number of values of each factor.
    pub fn levels(&self) -> &[usize] {
        &self.levels
    }

    /// How many factors each tuple spans.
    pub fn strength(&self) -> usize {
        self.strength.min(self.levels.len())
    }

    /// The groups, in the order added.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The constraints from `require` and `forbid`, in the order added. Each must hold in a valid
    /// row, so a forbidden one appears negated.
    pub fn constraints(&self) -> &[Constraint] {
        &self.required
    }

    /// Whether `row` has one value of each factor and breaks no constraint.
    pub fn allows(&self, row: &[usize]) -> bool {
        self.fits(row) && self.first_broken(row).is_none()
    }

    /// The index in `constraints` of the first one that `row` breaks.
    pub fn first_broken(&self, row: &[usize]) -> Option<usize> {
        self.required.iter().position(|rule| !rule.holds(row))
    }

    /// Whether the model asks only for pairs, has constraints, and has no masking values or avoided
    /// rows. The pair search handles only such models.
    pub(crate) fn is_constrained_pairwise(&self) -> bool {
        self.strength() == 2
            && self.groups.iter().all(|group| group.strength <= 2)
            && !self.required.is_empty()
            && self.masks.is_empty()
            && self.avoided.is_empty()
    }

    pub(crate) fn fits(&self, row: &[usize]) -> bool {
        row.len() == self.levels.len() && row.iter().zip(&self.levels).all(|(v, level)| v < level)
    }

    pub(crate) fn avoids(&self, row: &[usize]) -> bool {
        self.avoided.iter().any(|avoided| avoided.holds(row))
    }

    /// Whether setting `cell` would turn `row` from a row that is not avoided into one that is.
    pub(crate) fn becomes_avoided(&self, row: &[usize], cell: Cell) -> bool {
        !self.avoided.is_empty() && !self.avoids(row) && {
            let mut changed = row.to_vec();
            changed[cell.factor] = cell.value;
            self.avoids(&changed)
        }
    }

    /// A constraint that holds in exactly the rows that have a masking value.
    pub(crate) fn masking(&self) -> Constraint {
        Constraint::any(
            self.masks
                .iter()
                .map(|it| Constraint::is(it.factor, it.value)),
        )
    }

    pub(crate) fn is_masked(&self, row: &[usize]) -> bool {
        self.masks.iter().any(|mask| mask.is_in(row))
    }
}
