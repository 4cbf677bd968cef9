//! What the search found, and what to do with it.

use std::collections::BTreeMap;

use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::wording::count;

use crate::commands::report::first_line;
use crate::harness::{CargoArguments, Function};
use crate::shrink::{Cause, Findings};
use crate::terminal::shell;

/// Plans drop the `r#` that a parameter with one of these names has in the source.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

pub(super) fn describe(
    function: &Function,
    arguments: &CargoArguments,
    findings: &Findings,
    failures: &BTreeMap<Row, String>,
) -> String {
    let names = &function.plan.names;
    let mut paragraphs = Vec::new();
    if !findings.flaky.is_empty() {
        let rows = findings
            .flaky
            .iter()
            .map(|row| format!("  flaky: {}\n", names.row(row)));
        paragraphs.push(format!(
            "The failure is flaky, or depends on other tests: the same values passed and failed.\n{}",
            rows.collect::<String>()
        ));
    }
    if findings.unexplained > 0 {
        let rows = count(findings.unexplained, "failing row");
        paragraphs.push(format!("The search stopped with {rows} unexplained.\n"));
    }
    for cause in &findings.causes {
        let replay = replay_command(function, arguments, &cause.row);
        paragraphs.push(describe_cause(names, cause, &failures[&cause.row], &replay));
    }
    paragraphs.join("\n")
}

fn describe_cause(names: &Names, cause: &Cause, failure: &str, replay: &str) -> String {
    let mut text = match &cause.cells[..] {
        [] => "Every row that was tried fails, whatever its values.\n".to_owned(),
        cells => format!("Smallest failing combination:\n{}\n", names.cells(cells)),
    };
    if !failure.is_empty() {
        text += &format!("  failure: {}\n", first_line(failure));
    }
    if !cause.cells.is_empty() {
        text += &format!("  keep it: {}\n", pin(names, &cause.cells));
    }
    text + &format!("  run it:  {replay}\n")
}

/// The option that makes the attribute always run these cells.
fn pin(names: &Names, cells: &[Cell]) -> String {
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

fn as_parameter(name: &str) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    format!("{}{name}", if is_keyword { "r#" } else { "" })
}

/// A string names any value by its label. Variants, integers and bools read better bare.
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

fn replay_command(function: &Function, arguments: &CargoArguments, row: &Row) -> String {
    let names = &function.plan.names;
    let word = |cell: Cell| format!("{}={}", names.factor(cell.factor), names.label(cell));
    let mut words = vec![function.name()];
    words.extend(Cell::of_row(row).into_iter().map(word));
    words.extend(arguments.words().map(str::to_owned));
    format!("cargo combi replay {}", shell::join(&words))
}
