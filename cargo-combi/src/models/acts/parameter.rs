//! An ACTS parameter: its type, its valid values and its invalid ones.

use std::collections::HashMap;

use combi_formats::text::wording::quoted;
use combi_formats::{ReadError, suggestion};

use crate::models::declarations::{Declarations, DeclaredValue};
use crate::models::spanned::Spanned;

/// A parameter's type, as declared.
#[derive(Clone, Copy)]
pub(super) enum Type {
    Enum,
    Int,
    Boolean,
}

impl Type {
    /// ACTS's own name for a type, or one that exporters write.
    pub(super) fn named(written: Spanned<'_>) -> Result<Self, ReadError> {
        match written.as_str().to_lowercase().as_str() {
            "enum" | "enumeration" | "string" => Ok(Self::Enum),
            "int" | "integer" | "number" => Ok(Self::Int),
            "boolean" | "bool" => Ok(Self::Boolean),
            other => {
                let hint = suggestion(other, ["enum", "int", "boolean"]);
                Err(written.error(format!("there is no type {}; {hint}", quoted(other))))
            }
        }
    }

    fn check(self, value: Spanned<'_>) -> Result<(), ReadError> {
        let text = value.as_str();
        let wanted = match self {
            _ if text.is_empty() => return Err(value.error("expected a value")),
            Self::Int if text.parse::<i128>().is_err() => "an integer",
            Self::Boolean if boolean(text).is_none() => "`true` or `false`",
            _ => return Ok(()),
        };
        Err(value.error(format!("expected {wanted}, found {}", quoted(text))))
    }
}

/// A parameter's type, with what each of its values means to constraints.
pub(super) enum ParameterKind {
    Enum,
    Int(Vec<i128>),
    Boolean(Vec<bool>),
}

pub(super) fn declare<'a>(
    name: Spanned<'a>,
    value_type: Type,
    valid: impl Iterator<Item = Spanned<'a>>,
    invalid: impl Iterator<Item = Spanned<'a>>,
    declarations: &mut Declarations<'a>,
) -> Result<ParameterKind, ReadError> {
    let valid = valid.map(|written| (written, false));
    let invalid = invalid
        .filter(|it| !it.is_empty())
        .map(|written| (written, true));
    let (mut values, mut seen) = (Vec::new(), HashMap::new());
    for (written, is_negative) in valid.chain(invalid) {
        value_type.check(written)?;
        let value = DeclaredValue {
            is_negative,
            ..DeclaredValue::plain(written.as_str())
        };
        if *seen.entry(value.name).or_insert(is_negative) != is_negative {
            return Err(written.error("this value is listed as both valid and invalid"));
        }
        declarations.count(&value, written)?;
        values.push(value);
    }

    let declared = declarations.add(name, values)?.values.iter();
    let labels = declared.map(|value| value.name);
    Ok(match value_type {
        Type::Enum => ParameterKind::Enum,
        Type::Int => ParameterKind::Int(labels.filter_map(|label| label.parse().ok()).collect()),
        Type::Boolean => ParameterKind::Boolean(labels.filter_map(boolean).collect()),
    })
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}
