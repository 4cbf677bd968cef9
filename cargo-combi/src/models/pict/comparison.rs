//! What PICT's comparisons mean: numbers compare by value, and text in upper case.

use std::cmp::Ordering;

use combi_core::{Comparison, Constraint};
use combi_formats::text::wording::quoted;
use combi_formats::{ReadError, suggestion};

use super::{pattern, versions};
use crate::models::declarations::{DeclaredParameter, upper_case};
use crate::models::spanned::Spanned;

#[derive(PartialEq, PartialOrd)]
pub(super) enum Datum {
    Number(f64),
    Text(String),
}

impl Datum {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(upper_case(text))
    }

    /// A decimal or hexadecimal number.
    pub(super) fn number(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let Some(digits) = unsigned
            .strip_prefix("0x")
            .or_else(|| unsigned.strip_prefix("0X"))
        else {
            return text.parse().ok().map(Self::Number);
        };
        // Rust's parser would take a second sign, as in `0x+1`.
        if digits.starts_with('+') {
            return None;
        }
        let size = u128::from_str_radix(digits, 16).ok()? as f64;
        Some(Self::Number(if text.starts_with('-') {
            -size
        } else {
            size
        }))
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
pub(super) struct ParameterData<'a> {
    pub(super) factor: usize,
    is_versions: bool,
    parameter: &'a DeclaredParameter<'a>,
    pub(super) data: Vec<Datum>,
}

impl<'a> ParameterData<'a> {
    /// A parameter is numeric only if all its values are.
    pub(super) fn new(factor: usize, parameter: &'a DeclaredParameter<'a>) -> Self {
        let names = || parameter.values.iter().map(|value| value.name);
        let numbers: Option<Vec<Datum>> = names().map(Datum::number).collect();
        Self {
            factor,
            is_versions: versions::are_versions(&names().collect::<Vec<_>>()),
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

    /// The first name of each value, with what constraints take it for.
    pub(super) fn labelled(&self) -> Vec<(&str, &Datum)> {
        let names = self.parameter.values.iter().map(|value| value.name);
        names.zip(&self.data).collect()
    }

    /// A note, if the values look like versions and a comparison with one of `others` gives the
    /// wrong answer for versions. As numbers, `3.10` is less than `3.9`.
    pub(super) fn misorders_versions(
        &self,
        relation: Relation,
        others: Vec<(&str, &Datum)>,
    ) -> Option<String> {
        /// Enough for any list of versions, and quick for any model.
        const MOST_COMPARED: usize = 30;
        let Relation::Order(comparison) = relation else {
            return None;
        };
        let labels = || others.iter().map(|other| other.0).collect::<Vec<_>>();
        if !self.is_versions && !versions::are_versions(&labels()) {
            return None;
        }
        let own = self.labelled().into_iter().take(MOST_COMPARED);
        let mut pairs = own.flat_map(|a| others.iter().take(MOST_COMPARED).map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| {
            versions::compare(a.0, comparison, b.0) == Some(!relation.holds(a.1, b.1))
        })?;
        let kind = if a.1.is_number() { "numbers" } else { "text" };
        let order = match a.1.partial_cmp(b.1)? {
            Ordering::Less => "is less than",
            Ordering::Equal => "equals",
            Ordering::Greater => "is greater than",
        };
        let (name, a, b) = (quoted(self.parameter.name), quoted(a.0), quoted(b.0));
        Some(format!(
            "{name} is compared as {kind}, not as versions, so {a} {order} {b}; to choose versions, \
             write them as text, such as `v1.2`, and list them with `IN`"
        ))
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

    /// Refuses a literal that names no value. One that names an alias gets only a note: PICT
    /// accepts it, and takes it to match nothing.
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
