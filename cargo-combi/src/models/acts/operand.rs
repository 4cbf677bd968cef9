//! What the parts of an ACTS constraint mean.
//!
//! That depends on their neighbours: `disk` is a value in `Store = disk`, and a misspelt parameter
//! in `disk > 4`.

use combi_core::{Comparison, Constraint, Term};
use combi_formats::text::wording::quoted;
use combi_formats::{Names, ReadError};

use super::parameter::{ParameterKind, boolean};
use crate::models::declarations::Declarations;
use crate::models::spanned::Spanned;

pub(super) struct Operand<'a> {
    pub(super) meaning: Meaning<'a>,
    pub(super) written: Spanned<'a>,
}

pub(super) enum Meaning<'a> {
    Parameter(usize),
    /// Text in quotes.
    Text(&'a str),
    /// A bare word that names no parameter: `true`, `false`, a value, or a mistake.
    Word(&'a str),
    Number(Term),
    Condition(Constraint),
}

/// The model's parameters and their types.
pub(super) struct Types<'a> {
    pub(super) declarations: &'a Declarations<'a>,
    pub(super) names: &'a Names,
    pub(super) kinds: &'a [ParameterKind],
}

impl Types<'_> {
    pub(super) fn condition(&self, operand: Operand<'_>) -> Result<Constraint, ReadError> {
        match operand.meaning {
            Meaning::Condition(constraint) => return Ok(constraint),
            Meaning::Word(word) if boolean(word) == Some(true) => return Ok(Constraint::all([])),
            Meaning::Word(word) if boolean(word) == Some(false) => return Ok(Constraint::any([])),
            _ => {}
        }
        match self
            .parameter(&operand)?
            .map(|factor| (factor, &self.kinds[factor]))
        {
            Some((factor, ParameterKind::Boolean(truths))) => Ok(Constraint::one_of(
                factor,
                (0..truths.len()).filter(|&v| truths[v]),
            )),
            _ => Err(mismatch(&operand, "true or false")),
        }
    }

    pub(super) fn number(&self, operand: Operand<'_>) -> Result<Term, ReadError> {
        if let Meaning::Number(term) = operand.meaning {
            return Ok(term);
        }
        match self
            .parameter(&operand)?
            .map(|factor| (factor, &self.kinds[factor]))
        {
            Some((factor, ParameterKind::Int(numbers))) => Ok(Term::Factor {
                factor,
                numbers: numbers.clone(),
            }),
            _ => Err(mismatch(&operand, "an integer")),
        }
    }

    /// The parameter that `operand` names. A bare word here can only be meant as one.
    fn parameter(&self, operand: &Operand<'_>) -> Result<Option<usize>, ReadError> {
        match operand.meaning {
            Meaning::Parameter(factor) => Ok(Some(factor)),
            Meaning::Word(word) if boolean(word).is_none() => {
                self.declarations.look_up(word, operand.written).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether `operand` is itself a condition, such as `(A > 1)`. An equality of two conditions is
    /// written as "if left then right, else not right", which doubles its size.
    pub(super) fn is_compound(operand: &Operand<'_>) -> bool {
        matches!(operand.meaning, Meaning::Condition(_))
    }

    pub(super) fn equal(
        &self,
        left: Operand<'_>,
        right: Operand<'_>,
    ) -> Result<Constraint, ReadError> {
        if Self::is_compound(&left) || Self::is_compound(&right) {
            return self.equivalent(left, right);
        }
        // Put the parameter on the left, so that a bare word on the right is read as its value.
        // With no parameter, put the word there, so that it is reported as an unknown one.
        let (left, right) = match (&left.meaning, &right.meaning) {
            (Meaning::Parameter(_), _)
            | (Meaning::Word(_), Meaning::Text(_) | Meaning::Word(_)) => (left, right),
            (_, Meaning::Parameter(_) | Meaning::Word(_)) => (right, left),
            _ => (left, right),
        };
        let Some(factor) = self.parameter(&left)? else {
            return self.ordered(left, Comparison::Eq, right);
        };
        let is_enum = |factor: usize| matches!(self.kinds[factor], ParameterKind::Enum);
        match (&self.kinds[factor], &right.meaning) {
            (_, Meaning::Text(label)) => self.has_value(factor, label, right.written),
            (_, Meaning::Number(Term::Constant(number))) => {
                self.has_value(factor, &number.to_string(), right.written)
            }
            (ParameterKind::Boolean(_), _) => self.equivalent(left, right),
            (ParameterKind::Int(_), _) => self.ordered(left, Comparison::Eq, right),
            (ParameterKind::Enum, Meaning::Word(word)) => {
                self.has_value(factor, word, right.written)
            }
            (ParameterKind::Enum, &Meaning::Parameter(other)) if is_enum(other) => self
                .same_label(factor, other)
                .map_err(|error| right.written.error(error)),
            (ParameterKind::Enum, _) => {
                Err(mismatch(&right, "a value in quotes or an enum parameter"))
            }
        }
    }

    /// `left != right`, which is not `!(left = right)`: both are false where a side divides by zero.
    pub(super) fn unequal(
        &self,
        left: Operand<'_>,
        right: Operand<'_>,
    ) -> Result<Constraint, ReadError> {
        Ok(match self.equal(left, right)? {
            Constraint::Compare(left, Comparison::Eq, right) => {
                Constraint::Compare(left, Comparison::Ne, right)
            }
            equal => !equal,
        })
    }

    pub(super) fn ordered(
        &self,
        left: Operand<'_>,
        comparison: Comparison,
        right: Operand<'_>,
    ) -> Result<Constraint, ReadError> {
        Ok(Constraint::Compare(
            self.number(left)?,
            comparison,
            self.number(right)?,
        ))
    }

    fn equivalent(&self, left: Operand<'_>, right: Operand<'_>) -> Result<Constraint, ReadError> {
        let literal = |operand: &Operand<'_>| match operand.meaning {
            Meaning::Word(word) => boolean(word),
            _ => None,
        };
        match (literal(&left), literal(&right)) {
            (_, Some(true)) => self.condition(left),
            (_, Some(false)) => Ok(!self.condition(left)?),
            (Some(_), None) => self.equivalent(right, left),
            (None, None) => {
                let (left, right) = (self.condition(left)?, self.condition(right)?);
                Ok(left.if_else(right.clone(), !right))
            }
        }
    }

    fn has_value(
        &self,
        factor: usize,
        label: &str,
        at: Spanned<'_>,
    ) -> Result<Constraint, ReadError> {
        let value = self
            .names
            .find_value(factor, label)
            .map_err(|unknown| at.error(unknown))?;
        Ok(Constraint::is(factor, value))
    }

    fn same_label(&self, a: usize, b: usize) -> Result<Constraint, combi_core::Error> {
        if a == b {
            return Ok(Constraint::all([]));
        }
        let (of_a, of_b) = (self.names.labels(a), self.names.labels(b));
        Constraint::from_fn(&[(a, of_a.len()), (b, of_b.len())], |values: &[usize]| {
            of_a[values[0]] == of_b[values[1]]
        })
    }
}

fn mismatch(operand: &Operand<'_>, wanted: &str) -> ReadError {
    let written = operand.written;
    written.error(format!(
        "expected something that is {wanted}, found {}",
        quoted(written.as_str())
    ))
}
