//! Arithmetic in PICT constraints, which PICT itself lacks.
//!
//! The planner computes with integers, so a number here is a fraction of two integer terms. That
//! keeps decimals and division exact: `0.1 + 0.2 = 0.3` holds, and `1 / 2` is `0.5`.

use combi_core::{Comparison, Constraint, Operator, Term};
use combi_formats::ReadError;
use combi_formats::text::wording::quoted;

use super::comparison::Datum;
use super::expression::{Expression, Form};
use crate::models::spanned::Spanned;

/// The most constants and parameters (leaves) that one term's tree may hold. Dividing by a
/// parameter copies parts of the term, so it can grow quickly.
const MOST_LEAVES: usize = 150;

const TOO_LARGE: &str = "this arithmetic has too many steps or digits to be exact; simplify it";

/// The constraint that `comparison` holds between `left` and `right`. It is false where either side
/// divides by zero.
pub(super) fn compare(
    left: &Expression<'_>,
    comparison: Comparison,
    right: &Expression<'_>,
) -> Result<Constraint, ReadError> {
    let mut parts = Vec::new();
    let (a, b) = (evaluate(left, &mut parts)?, evaluate(right, &mut parts)?);
    let too_large = || left.written.to(right.written).error(TOO_LARGE);
    let (a, b, denominator) = a.over_one_denominator(b).ok_or_else(too_large)?;
    parts.push(match denominator.term {
        Term::Constant(1..) => Constraint::Compare(a.term, comparison, b.term),
        // Multiplying both sides by a negative denominator turns the comparison round.
        term => Constraint::Compare(term, Comparison::Gt, Term::Constant(0)).if_else(
            Constraint::Compare(a.term.clone(), comparison, b.term.clone()),
            Constraint::Compare(b.term, comparison, a.term),
        ),
    });
    Ok(Constraint::all(parts))
}

/// About how many values the terms of `expression` can hold.
pub(super) fn cost(expression: &Expression<'_>) -> usize {
    match &expression.form {
        Form::Literal(_) => MOST_LEAVES,
        Form::Parameter(domain) => MOST_LEAVES * domain.data.len(),
        Form::Binary(left, _, right) => cost(left) + cost(right),
    }
}

/// The value of `expression`. Adds to `conditions` that no divisor in it is zero.
fn evaluate(
    expression: &Expression<'_>,
    conditions: &mut Vec<Constraint>,
) -> Result<Fraction, ReadError> {
    let written = expression.written;
    let fraction = match &expression.form {
        Form::Literal(literal) => {
            let (numbers, scale) = scaled(std::slice::from_ref(literal), written)?;
            Some(Fraction::new(Integer::constant(numbers[0]), scale))
        }
        Form::Parameter(domain) => {
            let (numbers, scale) = scaled(&domain.data, written)?;
            Some(Fraction::new(
                Integer::factor(domain.factor, numbers),
                scale,
            ))
        }
        Form::Binary(left, operator, right) => {
            let (a, b) = (evaluate(left, conditions)?, evaluate(right, conditions)?);
            if matches!(operator, Operator::Div | Operator::Rem) {
                if b.numerator.largest == 0 {
                    return Err(right.written.error("this divides by zero"));
                }
                let divisor = b.numerator.term.clone();
                conditions.push(Constraint::Compare(
                    divisor,
                    Comparison::Ne,
                    Term::Constant(0),
                ));
            }
            a.apply(*operator, b)
        }
    };
    fraction.ok_or_else(|| written.error(TOO_LARGE))
}

/// The numbers times the power of ten that makes them all whole, and that power.
fn scaled(data: &[Datum], written: Spanned<'_>) -> Result<(Vec<i128>, i128), ReadError> {
    let mut decimals = Vec::new();
    for datum in data {
        let Datum::Number(number) = datum else {
            let shown = quoted(written.as_str());
            return Err(written.error(format!("arithmetic is for numbers, and {shown} holds text")));
        };
        // Past 2^53 a float has lost the last digits that were written.
        if number.abs() >= 2_f64.powi(53) {
            return Err(written.error(TOO_LARGE));
        }
        decimals.push(number.to_string());
    }
    let parts = decimals
        .iter()
        .map(|it| it.split_once('.').unwrap_or((it, "")));
    let places = parts
        .clone()
        .map(|(_, fraction)| fraction.len())
        .max()
        .unwrap_or(0);
    let numbers =
        parts.map(|(whole, fraction)| format!("{whole}{fraction:0<places$}").parse().ok());
    let scale = 10_i128.checked_pow(places as u32);
    numbers
        .collect::<Option<_>>()
        .zip(scale)
        .ok_or_else(|| written.error(TOO_LARGE))
}

struct Fraction {
    numerator: Integer,
    denominator: Integer,
}

impl Fraction {
    fn new(numerator: Integer, denominator: i128) -> Self {
        let denominator = Integer::constant(denominator);
        Self {
            numerator,
            denominator,
        }
    }

    fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        let (numerator, denominator) = match operator {
            Operator::Mul => (
                self.numerator.times(other.numerator)?,
                self.denominator.times(other.denominator)?,
            ),
            Operator::Div => (
                self.numerator.times(other.denominator)?,
                self.denominator.times(other.numerator)?,
            ),
            _ => {
                let (a, b, denominator) = self.over_one_denominator(other)?;
                (a.apply(operator, b)?, denominator)
            }
        };
        Some(Self {
            numerator,
            denominator,
        })
    }

    /// The two numerators over a common denominator, and that denominator.
    fn over_one_denominator(self, other: Self) -> Option<(Integer, Integer, Integer)> {
        if self.denominator.term == other.denominator.term {
            return Some((self.numerator, other.numerator, self.denominator));
        }
        Some((
            self.numerator.times(other.denominator.clone())?,
            other.numerator.times(self.denominator.clone())?,
            self.denominator.times(other.denominator)?,
        ))
    }
}

/// An integer term that has at most `MOST_LEAVES` leaves and cannot overflow. An operation returns
/// `None` if its result could break either limit.
#[derive(Clone)]
struct Integer {
    term: Term,
    /// A bound on its absolute value.
    largest: i128,
    leaves: usize,
}

impl Integer {
    fn constant(number: i128) -> Self {
        Self {
            term: Term::Constant(number),
            largest: number.saturating_abs(),
            leaves: 1,
        }
    }

    fn factor(factor: usize, numbers: Vec<i128>) -> Self {
        let largest = numbers
            .iter()
            .map(|it| it.saturating_abs())
            .max()
            .unwrap_or(0);
        Self {
            term: Term::Factor { factor, numbers },
            largest,
            leaves: 1,
        }
    }

    fn times(self, other: Self) -> Option<Self> {
        match (&self.term, &other.term) {
            (Term::Constant(1), _) => Some(other),
            (_, Term::Constant(1)) => Some(self),
            _ => self.apply(Operator::Mul, other),
        }
    }

    fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        if let (&Term::Constant(a), &Term::Constant(b)) = (&self.term, &other.term) {
            return operator.apply(a, b).map(Self::constant);
        }
        let largest = match operator {
            Operator::Mul => self.largest.checked_mul(other.largest)?,
            _ => self.largest.checked_add(other.largest)?,
        };
        let leaves = Some(self.leaves + other.leaves).filter(|&it| it <= MOST_LEAVES)?;
        Some(Self {
            term: Term::binary(self.term, operator, other.term),
            largest,
            leaves,
        })
    }
}
