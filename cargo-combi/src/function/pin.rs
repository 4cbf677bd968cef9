//! The source text of a pin, which keeps a combination in every later plan.

use combi_core::Cell;
use combi_formats::Names;
use combi_formats::records::PlanRecord;

/// Rust's keywords. A plan stores a parameter `r#type` as `type`, so the `r#` must be put back when
/// we write source.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The attribute's option, or the matrix's call, that always runs these cells.
pub(crate) fn source(plan: &PlanRecord, cells: &[Cell]) -> String {
    match plan.matrix {
        Some(_) => format!("matrix.{};", call(&plan.names, cells)),
        None => option(&plan.names, cells),
    }
}

pub(crate) fn call(names: &Names, cells: &[Cell]) -> String {
    let pair = |&cell: &Cell| (names.factor(cell.factor), names.label(cell));
    let pairs: Vec<(&str, &str)> = cells.iter().map(pair).collect();
    format!("pin({pairs:?})")
}

pub(crate) fn option(names: &Names, cells: &[Cell]) -> String {
    let entry = |&cell: &Cell| {
        format!(
            "{} = {}",
            as_parameter(names.factor(cell.factor)),
            as_value(names.label(cell))
        )
    };
    format!(
        "pin({})",
        cells.iter().map(entry).collect::<Vec<_>>().join(", ")
    )
}

/// A parameter's name, or the path of one of its fields.
fn as_parameter(name: &str) -> String {
    let identifier = |word: &str| {
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == word);
        format!("{}{word}", if is_keyword { "r#" } else { "" })
    };
    let identifiers: Vec<String> = name.split('.').map(identifier).collect();
    identifiers.join(".")
}

/// How to write a value in `pin(…)`. Its label in quotes always works, but variants, integers and
/// bools read better without quotes.
fn as_value(label: &str) -> String {
    let is_variant = label.starts_with(|c: char| c.is_ascii_uppercase())
        && label.chars().all(|c| c.is_ascii_alphanumeric())
        && label != "Self";
    let is_integer = label
        .parse::<i64>()
        .is_ok_and(|number| number.to_string() == label);
    if is_variant || is_integer || label.parse::<bool>().is_ok() {
        label.to_owned()
    } else {
        format!("{label:?}")
    }
}
