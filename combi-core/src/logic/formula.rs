//! Constraints with negation pushed to the leaves and constants folded, quick to evaluate.

use crate::{Cell, Comparison, Constraint, Term};

/// A condition that every row must satisfy. A constraint `a && b` becomes two rules.
pub(super) struct Rule {
    pub(super) formula: Formula,
    /// The number of the constraint that it came from.
    pub(super) constraint: usize,
}

pub(super) enum Formula {
    /// The factor has a value for which `allowed` is true. `allowed` is never all true or all
    /// false.
    In {
        factor: usize,
        allowed: Vec<bool>,
    },
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Arithmetic(Box<Arithmetic>),
}

/// A comparison over several factors, and the answer that it must give.
pub(super) struct Arithmetic {
    pub(super) left: Term,
    pub(super) right: Term,
    comparison: Comparison,
    expected: bool,
}

impl Arithmetic {
    pub(super) fn accepts(&self, left: Option<i128>, right: Option<i128>) -> bool {
        self.comparison.holds_if_defined(left, right) == self.expected
    }

    fn holds(&self, row: &[usize]) -> bool {
        self.accepts(self.left.value(row), self.right.value(row))
    }

    fn factors(&self) -> Vec<usize> {
        let (mut factors, mut terms) = (Vec::new(), vec![&self.left, &self.right]);
        while let Some(term) = terms.pop() {
            match term {
                Term::Constant(_) => {}
                Term::Factor { factor, .. } if factors.contains(factor) => {}
                Term::Factor { factor, .. } => factors.push(*factor),
                Term::Binary(left, _, right) => {
                    terms.push(left);
                    terms.push(right);
                }
            }
        }
        factors
    }
}

impl Formula {
    /// The formula that holds where `constraint` gives `expected`.
    pub(super) fn new(constraint: &Constraint, expected: bool, levels: &[usize]) -> Self {
        match constraint {
            Constraint::OneOf { factor, values } => {
                let mut allowed = vec![!expected; levels[*factor]];
                for &value in values {
                    allowed[value] = expected;
                }
                Self::membership(*factor, allowed)
            }
            Constraint::Not(inner) => Self::new(inner, !expected, levels),
            Constraint::All(parts) => Self::join(expected, parts, expected, levels),
            Constraint::Any(parts) => Self::join(!expected, parts, expected, levels),
            Constraint::Compare(left, comparison, right) => {
                let arithmetic = Arithmetic {
                    left: left.clone(),
                    right: right.clone(),
                    comparison: *comparison,
                    expected,
                };
                Self::arithmetic(arithmetic, levels)
            }
        }
    }

    fn constant(truth: bool) -> Self {
        Self::junction(truth, Vec::new())
    }

    fn junction(all: bool, parts: Vec<Self>) -> Self {
        if all {
            Self::All(parts)
        } else {
            Self::Any(parts)
        }
    }

    fn membership(factor: usize, allowed: Vec<bool>) -> Self {
        if allowed.contains(&!allowed[0]) {
            Self::In { factor, allowed }
        } else {
            Self::constant(allowed[0])
        }
    }

    fn join(all: bool, parts: &[Constraint], expected: bool, levels: &[usize]) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (Self::new(part, expected, levels), all) {
                (Self::All(mut inner), true) | (Self::Any(mut inner), false) => {
                    flat.append(&mut inner)
                }
                (Self::All(inner) | Self::Any(inner), _) if inner.is_empty() => {
                    return Self::constant(!all);
                }
                (other, _) => flat.push(other),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::junction(all, flat)
        }
    }

    fn arithmetic(arithmetic: Arithmetic, levels: &[usize]) -> Self {
        match arithmetic.factors()[..] {
            [] => Self::constant(arithmetic.holds(&[])),
            [factor] => {
                let mut row = vec![0; factor + 1];
                let allows = |value| {
                    row[factor] = value;
                    arithmetic.holds(&row)
                };
                Self::membership(factor, (0..levels[factor]).map(allows).collect())
            }
            _ => Self::Arithmetic(Box::new(arithmetic)),
        }
    }

    /// The search asks this for most moves, so it uses no iterators: they are slow unoptimised.
    pub(super) fn holds(&self, row: &[usize]) -> bool {
        let (mut parts, decisive): (&[Self], bool) = match self {
            Self::In { factor, allowed } => return allowed.as_slice()[row[*factor]],
            Self::Arithmetic(arithmetic) => return arithmetic.holds(row),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        while let [part, rest @ ..] = parts {
            if part.holds(row) == decisive {
                return decisive;
            }
            parts = rest;
        }
        !decisive
    }

    /// The formula as clauses over cells, unless it has arithmetic or they would be very many.
    pub(super) fn clauses(&self) -> Option<Vec<Vec<Cell>>> {
        const MOST_CLAUSES: usize = 1024;
        match self {
            Self::In { factor, allowed } => {
                let values = (0..allowed.len()).filter(|&value| allowed[value]);
                Some(vec![
                    values.map(|value| Cell::new(*factor, value)).collect(),
                ])
            }
            Self::All(parts) => {
                let parts: Option<Vec<_>> = parts.iter().map(Self::clauses).collect();
                Some(parts?.concat())
            }
            Self::Any(parts) => parts.iter().try_fold(vec![Vec::new()], |starts, part| {
                let ends = part
                    .clauses()
                    .filter(|it| it.len() * starts.len() <= MOST_CLAUSES)?;
                let joined = starts
                    .iter()
                    .flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat()));
                Some(joined.collect())
            }),
            Self::Arithmetic(_) => None,
        }
    }

    /// Visits each mention of a factor. The slice marks the values that satisfy that mention, and
    /// so cannot break the formula through it. It is `None` in arithmetic, where any value might.
    pub(super) fn visit_factors(&self, visit: &mut impl FnMut(usize, Option<&[bool]>)) {
        match self {
            Self::In { factor, allowed } => visit(*factor, Some(allowed)),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.visit_factors(visit);
                }
            }
            Self::Arithmetic(arithmetic) => {
                for factor in arithmetic.factors() {
                    visit(factor, None);
                }
            }
        }
    }
}
