//! A parameter's line: `Name: value, alias | alias, weighted (3), ~negative, <Reused>`.

use combi_formats::ReadError;
use combi_formats::text::wording::quoted;

use crate::models::declarations::{Declarations, DeclaredValue, LOOKALIKE_MARKS};
use crate::models::spanned::Spanned;

pub(super) fn declare<'a>(
    line: Spanned<'a>,
    declarations: &mut Declarations<'a>,
) -> Result<(), ReadError> {
    let Some((name, list)) = line.split_once(':').or_else(|| line.split_once(',')) else {
        let mark = line.as_str().matches(LOOKALIKE_MARKS).next();
        let hint = mark.map(|mark| format!(", with ASCII marks in place of `{mark}`"));
        let hint = hint.unwrap_or_default();
        return Err(line.error(format!(
            "expected a parameter, such as `Name: value, value`{hint}"
        )));
    };
    refuse_undocumented(name)?;

    let mut values = Vec::new();
    for item in list.items() {
        for value in reused(item, declarations)?.unwrap_or_else(|| vec![value(item)]) {
            declarations.count(&value, item)?;
            values.push(value);
        }
    }
    if let Some(surprise) = surprise(&values) {
        declarations
            .notes
            .push(format!("{} {surprise}", quoted(name.as_str())));
    }
    declarations.add(name, values).map(drop)
}

fn refuse_undocumented(name: Spanned<'_>) -> Result<(), ReadError> {
    if name.as_str().starts_with('$') {
        return Err(name.error("result parameters, whose names start with `$`, are not supported"));
    }
    match name.split_once('@') {
        Some((_, strength)) if strength.as_str().parse::<f64>().is_ok() => Err(name.error(
            "a parameter's own strength (`Name @ N`) is not supported; use a sub-model, `{ A, B } @ N`",
        )),
        _ => Ok(()),
    }
}

/// If `item` is `<Other>`, returns the values of the earlier parameter `Other`. If there is no such
/// parameter, as for `<empty>`, the item is an ordinary value and this returns `None`. A name that
/// looks like a misspelt parameter is an error.
fn reused<'a>(
    item: Spanned<'a>,
    declarations: &mut Declarations<'a>,
) -> Result<Option<Vec<DeclaredValue<'a>>>, ReadError> {
    let Some(name) = item.enclosed('<', '>') else {
        return Ok(None);
    };
    if let Some(index) = declarations.find(name.as_str()) {
        return Ok(Some(declarations.parameters[index].values.clone()));
    }
    match declarations.guess(name.as_str()) {
        None => Ok(None),
        Some(meant) => {
            let (written, meant) = (quoted(name.as_str()), quoted(meant));
            Err(name.error(format!(
                "there is no earlier parameter {written}; did you mean {meant}?"
            )))
        }
    }
}

fn value(item: Spanned<'_>) -> DeclaredValue<'_> {
    let (names, weight) = match split_weight(item.as_str()) {
        Some((names, weight)) => (names, Some(weight)),
        None => (item.as_str(), None),
    };
    let mut names = names.split('|').map(str::trim);
    let first = names.next().unwrap_or_default();
    let negative = first.strip_prefix('~');
    DeclaredValue {
        name: negative.map_or(first, str::trim_start),
        aliases: names.collect(),
        weight,
        is_negative: negative.is_some(),
    }
}

/// Splits `name (3)` into the name and its weight. Parentheses that hold anything but a number
/// from 1 up are part of the name.
fn split_weight(item: &str) -> Option<(&str, f64)> {
    let (names, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    let weight: f64 = weight.trim().parse().ok()?;
    (1.0..=f64::from(u32::MAX))
        .contains(&weight)
        .then_some((names, weight.trunc()))
}

/// The text of a note, if PICT reads these values in a way that their author probably did not mean.
fn surprise(values: &[DeclaredValue<'_>]) -> Option<String> {
    if let [only] = values
        && only.name.contains([';', '\t'])
    {
        return Some("has only one value, since values are separated by commas".to_owned());
    }
    values.iter().find_map(|value| match value.name {
        "" => Some("has an empty value".to_owned()),
        name if name.contains(" #") => Some(format!(
            "has the value {}, since a comment needs a line of its own",
            quoted(name)
        )),
        name if name.starts_with('<') && name.ends_with('>') => Some(format!(
            "has the value {}, since no earlier parameter has that name",
            quoted(name)
        )),
        _ => None,
    })
}
