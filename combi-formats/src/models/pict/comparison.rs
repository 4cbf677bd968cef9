//! What PICT's comparisons mean: numbers compare by value, and text in upper case.

use combi_core::{Comparison, Constraint};

use super::pattern;
use crate::models::declarations::Parameter;
use crate::models::spanned::Spanned;
use crate::wording::quoted;
use crate::{ReadError, suggestion};

#[derive(PartialEq, PartialOrd)]
pub(super) enum Datum {
    Number(f64),
    Text(String),
}

impl Datum {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.to_uppercase())
    }

    /// A decimal or hexadecimal number.
    pub(super) fn number(text: &str) -> Option<Self> {
        let number = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(digits) => u64::from_str_radix(digits, 16).ok()? as f64,
            None => text.parse().ok()?,
        };
        Some(Self::Number(number))
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// About how long a comparison takes.
    fn size(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Text(text) => 1 + text.len(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Order(Comparison),
    Like,
}

impl Relation {
    fn holds(self, left: &Datum, right: &Datum) -> bool {
        match (self, left, right) {
            (Self::Like, Datum::Text(text), Datum::Text(wanted)) => pattern::matches(text, wanted),
            (Self::Like, ..) => false,
            (Self::Order(comparison), ..) => comparison.holds(left, right),
        }
    }

    /// About how long it takes to relate each of `left` to each of `right`.
    pub(super) fn cost(self, left: &[Datum], right: &[Datum]) -> usize {
        let size = |data: &[Datum]| match self {
            Self::Like => data.iter().map(Datum::size).sum(),
            Self::Order(_) => data.len(),
        };
        size(left).saturating_mul(size(right))
    }
}

/// A parameter as constraints see it: by the first name of each value.
pub(super) struct Domain<'a> {
    factor: usize,
    parameter: &'a Parameter<'a>,
    pub(super) data: Vec<Datum>,
}

impl<'a> Domain<'a> {
    /// A parameter is numeric only if all its values are.
    pub(super) fn new(factor: usize, parameter: &'a Parameter<'a>) -> Self {
        let names = || parameter.values.iter().map(|value| value.name);
        let numbers: Option<Vec<Datum>> = names().map(Datum::number).collect();
        Self {
            factor,
            parameter,
            data: numbers.unwrap_or_else(|| names().map(Datum::text).collect()),
        }
    }

    pub(super) fn is_negative(&self) -> Constraint {
        let values = &self.parameter.values;
        Constraint::one_of(
            self.factor,
            (0..values.len()).filter(|&v| values[v].is_negative),
        )
    }

    /// The values that stand in `relation` to a literal.
    pub(super) fn select(
        &self,
        relation: Relation,
        literal: &Datum,
        at: Spanned<'_>,
    ) -> Result<Constraint, ReadError> {
        self.check_types(relation, literal, at)?;
        let values = (0..self.data.len()).filter(|&v| relation.holds(&self.data[v], literal));
        Ok(Constraint::one_of(self.factor, values))
    }

    /// The pairs of values that stand in `relation`.
    pub(super) fn relate(
        &self,
        relation: Relation,
        other: &Self,
        at: Spanned<'_>,
    ) -> Result<Constraint, ReadError> {
        if self.factor == other.factor {
            return Err(at.error("this compares a parameter with itself"));
        }
        self.check_types(relation, &other.data[0], at)?;
        let factors = [self, other].map(|domain| (domain.factor, domain.data.len()));
        let holds =
            |values: &[usize]| relation.holds(&self.data[values[0]], &other.data[values[1]]);
        Constraint::from_fn(&factors, holds).map_err(|error| at.error(error))
    }

    fn check_types(
        &self,
        relation: Relation,
        other: &Datum,
        at: Spanned<'_>,
    ) -> Result<(), ReadError> {
        let problem = match (self.data[0].is_number(), other.is_number()) {
            (true, _) if relation == Relation::Like => "holds numbers, and `LIKE` is for text",
            (true, false) => "holds numbers, so it cannot be compared with text",
            (false, true) => {
                "holds text, so it cannot be compared with a number; text goes in quotes"
            }
            _ => return Ok(()),
        };
        Err(at.error(format!("{} {problem}", quoted(self.parameter.name))))
    }

    /// Refuses a literal that names no value. One that names an alias gets a note, since PICT
    /// gives it a meaning, if a surprising one.
    pub(super) fn check_named(
        &self,
        literal: &Datum,
        at: Spanned<'_>,
    ) -> Result<Option<String>, ReadError> {
        if self.data.contains(literal) {
            return Ok(None);
        }
        let written = at.enclosed('"', '"').unwrap_or(at).as_str();
        let (values, shown) = (&self.parameter.values, quoted(written));
        let is_written = |alias: &&str| Datum::text(alias) == Datum::text(written);
        if let Some(value) = values
            .iter()
            .find(|value| value.aliases.iter().any(is_written))
        {
            let first = quoted(value.name);
            return Ok(Some(format!(
                "{shown} matches nothing: constraints know that value only as {first}"
            )));
        }
        let hint = suggestion(written, values.iter().map(|value| value.name));
        Err(at.error(format!(
            "{} has no value {shown}; {hint}",
            quoted(self.parameter.name)
        )))
    }
}
