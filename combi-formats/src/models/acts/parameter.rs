//! A parameter's line: `Name (enum) : a, [base], c ; invalid`.

use std::collections::HashMap;

use crate::models::declarations::{Declarations, Value};
use crate::models::spanned::Spanned;
use crate::wording::quoted;
use crate::{ReadError, suggestion};

/// A parameter's type, with what its values mean to constraints.
pub(super) enum Kind {
    Enum,
    Int(Vec<i128>),
    Boolean(Vec<bool>),
}

const TYPES: [&str; 3] = ["enum", "int", "boolean"];

pub(super) fn declare<'a>(
    line: Spanned<'a>,
    declarations: &mut Declarations<'a>,
) -> Result<Kind, ReadError> {
    let expected = || line.error("expected a parameter, such as `Name (enum) : value, value`");
    let (head, list) = line.split_once(':').ok_or_else(expected)?;
    let (name, _) = head.split_once('(').ok_or_else(expected)?;
    let after_name = head.skip(name.as_str().len()).trim();
    let written_type = after_name.enclosed('(', ')').ok_or_else(expected)?;
    let type_name = written_type.as_str().to_lowercase();
    if !TYPES.contains(&type_name.as_str()) {
        let hint = suggestion(&type_name, TYPES);
        return Err(written_type.error(format!("there is no type {}; {hint}", quoted(&type_name))));
    }

    let (valid, invalid) = list.split_once(';').unwrap_or((list, list.end()));
    let invalid = invalid.items().filter(|item| !item.is_empty());
    let (mut values, mut seen) = (Vec::new(), HashMap::new());
    for (item, is_negative) in valid
        .items()
        .map(|i| (i, false))
        .chain(invalid.map(|i| (i, true)))
    {
        // Brackets mark the base choice, which only ACTS's base-choice algorithm uses.
        let item = item.enclosed('[', ']').unwrap_or(item);
        check_value(item, &type_name)?;
        let value = Value {
            is_negative,
            ..Value::plain(item.as_str())
        };
        if *seen.entry(value.name).or_insert(is_negative) != is_negative {
            return Err(item.error("this value is listed as both valid and invalid"));
        }
        declarations.count(&value, item)?;
        values.push(value);
    }
    if values.iter().any(|value| value.is_negative) {
        let name = quoted(name.as_str());
        declarations.notes.push(format!(
            "the values of {name} after `;` are read as invalid inputs"
        ));
    }
    declarations.add(name, values)?;

    let declared = declarations
        .parameters
        .last()
        .into_iter()
        .flat_map(|p| &p.values);
    Ok(match type_name.as_str() {
        "int" => Kind::Int(
            declared
                .filter_map(|value| value.name.parse().ok())
                .collect(),
        ),
        "boolean" => Kind::Boolean(declared.filter_map(|value| boolean(value.name)).collect()),
        _ => Kind::Enum,
    })
}

fn check_value(item: Spanned<'_>, type_name: &str) -> Result<(), ReadError> {
    let text = item.as_str();
    let wanted = match type_name {
        _ if text.is_empty() => return Err(item.error("expected a value")),
        "int" if text.parse::<i128>().is_err() => "an integer",
        "boolean" if boolean(text).is_none() => "`true` or `false`",
        _ => return Ok(()),
    };
    Err(item.error(format!("expected {wanted}, found {}", quoted(text))))
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}
