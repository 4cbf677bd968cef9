//! The constraint tree that every front end builds.

use std::ops::Not;

use crate::{Error, ceilings};

/// A condition on a row.
///
/// ```
/// use combi_core::{Comparison, Constraint, Term};
///
/// let page = Term::Factor { factor: 1, numbers: vec![512, 4096] };
/// let large_page = Constraint::Compare(page, Comparison::Gt, Term::Constant(1024));
/// let rule = Constraint::is(0, 2).implies(large_page);
/// assert!(rule.holds(&[2, 1]));
/// assert!(!rule.holds(&[2, 0]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// The factor has one of these values.
    OneOf {
        /// The factor's index.
        factor: usize,
        /// Indices of its values.
        values: Vec<usize>,
    },
    /// The constraint does not hold.
    Not(Box<Constraint>),
    /// Every part holds; true if there are none.
    All(Vec<Constraint>),
    /// Some part holds; false if there are none.
    Any(Vec<Constraint>),
    /// Two integers compare so. False where either side divides by zero.
    ///
    /// A model in which either side [can overflow](Self::can_overflow) is refused.
    Compare(Term, Comparison, Term),
}

impl Constraint {
    /// The deepest nesting that a parser should accept, which keeps recursion within any stack.
    pub const MAX_DEPTH: usize = 200;

    /// The most combinations that [`from_fn`](Self::from_fn) tabulates.
    pub const MAX_TABULATED: usize = ceilings::TABULATED;

    /// The factor has this value.
    pub fn is(factor: usize, value: usize) -> Self {
        Self::one_of(factor, [value])
    }

    /// The factor has one of these values.
    pub fn one_of(factor: usize, values: impl IntoIterator<Item = usize>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        Self::OneOf { factor, values }
    }

    /// Every part holds.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::All(parts.into_iter().collect())
    }

    /// Some part holds.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Any(parts.into_iter().collect())
    }

    /// No two of `parts` hold.
    pub fn at_most_one(parts: &[Self]) -> Self {
        if parts.len() < 2 {
            return Self::all([]);
        }
        // Halving takes n log n terms, where forbidding each pair would take n².
        let (left, right) = parts.split_at(parts.len() / 2);
        let in_both = Self::all([left, right].map(|half| Self::Any(half.to_vec())));
        Self::all([!in_both, Self::at_most_one(left), Self::at_most_one(right)])
    }

    /// Where this holds, `then` does too.
    #[must_use]
    pub fn implies(self, then: Self) -> Self {
        Self::any([!self, then])
    }

    /// Where this holds, `then` does; elsewhere `otherwise` does.
    #[must_use]
    pub fn if_else(self, then: Self, otherwise: Self) -> Self {
        Self::all([self.clone().implies(then), Self::any([self, otherwise])])
    }

    /// Tabulates a predicate over a few factors, each given as its index and number of values.
    ///
    /// The predicate receives one value index for each of them, in the same order.
    ///
    /// # Errors
    ///
    /// [`Error::TableTooLarge`] above [`MAX_TABULATED`](Self::MAX_TABULATED) combinations.
    pub fn from_fn(
        factors: &[(usize, usize)],
        mut holds: impl FnMut(&[usize]) -> bool,
    ) -> Result<Self, Error> {
        let times_level = |product: usize, &(_, level)| product.saturating_mul(level);
        if factors.iter().fold(1, times_level) > Self::MAX_TABULATED {
            return Err(Error::TableTooLarge);
        }
        Ok(tabulate(factors, &mut Vec::new(), &mut holds))
    }

    /// Whether `row` satisfies this.
    pub fn holds(&self, row: &[usize]) -> bool {
        match self {
            Self::OneOf { factor, values } => row.get(*factor).is_some_and(|v| values.contains(v)),
            Self::Not(inner) => !inner.holds(row),
            Self::All(parts) => parts.iter().all(|part| part.holds(row)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(row)),
            Self::Compare(left, comparison, right) => {
                comparison.holds_if_defined(left.value(row), right.value(row))
            }
        }
    }
}

impl Not for Constraint {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// A decision tree in which values that lead to the same subtree share a branch.
fn tabulate(
    factors: &[(usize, usize)],
    chosen: &mut Vec<usize>,
    holds: &mut dyn FnMut(&[usize]) -> bool,
) -> Constraint {
    let Some(&(factor, level)) = factors.get(chosen.len()) else {
        // All of nothing is always true, and any of nothing is always false.
        return if holds(chosen) {
            Constraint::All(Vec::new())
        } else {
            Constraint::Any(Vec::new())
        };
    };
    let mut branches: Vec<(Vec<usize>, Constraint)> = Vec::new();
    for value in 0..level {
        chosen.push(value);
        let rest = tabulate(factors, chosen, holds);
        chosen.pop();
        match branches.iter_mut().find(|(_, known)| *known == rest) {
            Some((values, _)) => values.push(value),
            None => branches.push((vec![value], rest)),
        }
    }
    if branches.len() == 1 {
        return branches.remove(0).1;
    }
    let branch = |(values, rest)| Constraint::OneOf { factor, values }.implies(rest);
    Constraint::all(branches.into_iter().map(branch))
}

/// An integer that depends on the row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// The same in every row.
    Constant(i128),
    /// The number that stands for a factor's value.
    Factor {
        /// The factor's index.
        factor: usize,
        /// One number for each of its values.
        numbers: Vec<i128>,
    },
    /// Arithmetic on two terms.
    Binary(Box<Term>, Operator, Box<Term>),
}

impl Term {
    /// `left operator right`.
    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Binary(Box::new(left), operator, Box::new(right))
    }

    pub(crate) fn value(&self, row: &[usize]) -> Option<i128> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Factor { factor, numbers } => numbers.get(*row.get(*factor)?).copied(),
            Self::Binary(left, operator, right) => {
                operator.apply(left.value(row)?, right.value(row)?)
            }
        }
    }
}

/// How two integers relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
}

impl Comparison {
    /// Whether `left` relates so to `right`.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Lt => left < right,
            Self::Le => left <= right,
            Self::Gt => left > right,
            Self::Ge => left >= right,
        }
    }

    pub(crate) fn holds_if_defined(self, left: Option<i128>, right: Option<i128>) -> bool {
        matches!((left, right), (Some(left), Some(right)) if self.holds(left, right))
    }
}

/// Integer arithmetic, as Rust does it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`, which rounds toward zero.
    Div,
    /// `%`, which has the sign of its left side.
    Rem,
}

impl Operator {
    /// The result, unless it overflows or divides by zero.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => left.checked_div(right),
            Self::Rem => left.checked_rem(right),
        }
    }
}
