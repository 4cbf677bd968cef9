//! What the search found, and what to do with it.

use std::collections::BTreeMap;
use std::fs;

use combi_core::Row;
use combi_formats::Names;
use combi_formats::records::Outcome;
use combi_formats::text::wording::count;

use super::common::{self, Core};
use crate::function::{Function, PastRow, pin};
use crate::shrink::{Cause, Findings};
use crate::terminal::output;

/// `surprises` are rows that should have failed in a known way, and did not.
pub(super) fn describe(
    function: &Function,
    findings: &Findings,
    surprises: &[Row],
    failures: &BTreeMap<Row, String>,
) -> String {
    let names = &function.plan.names;
    let cores = common::cores(&findings.causes);
    let mut paragraphs: Vec<String> = cores.iter().map(|it| describe_core(names, it)).collect();
    if !findings.flaky.is_empty() {
        let line = |row: &Row| format!("  flaky: {}\n", names.row(row));
        let rows: String = findings.flaky.iter().map(line).collect();
        paragraphs.push(format!(
            "The failure is flaky: the same values passed and failed.\n{rows}"
        ));
    }
    if findings.unexplained > 0 {
        let rows = count(findings.unexplained, "failing row");
        paragraphs.push(format!("The search stopped with {rows} unexplained.\n"));
    }
    for cause in &findings.causes {
        paragraphs.push(describe_cause(function, cause, &failures[&cause.row]));
    }
    for row in surprises {
        let (values, replay) = (names.row(row), function.hint("replay", Some(row)));
        paragraphs.push(format!(
            "This row does not fail as expected:\n{values}\n  failure: {}\n  run it:  {replay}\n",
            failures[row]
        ));
    }
    paragraphs.join("\n")
}

fn describe_core(names: &Names, core: &Core<'_>) -> String {
    let (causes, shared) = (core.causes.len(), names.cells(&core.cells));
    let mut text = format!("Common to {causes} failing combinations:\n{shared}\n");
    for cause in &core.causes {
        let mut rest = cause.cells.clone();
        rest.retain(|cell| !core.cells.contains(cell));
        if !rest.is_empty() {
            text += &format!("  with {}\n", names.cells(&rest));
        }
    }
    text
}

fn describe_cause(function: &Function, cause: &Cause, failure: &str) -> String {
    let names = &function.plan.names;
    let mut text = match &cause.cells[..] {
        [] => "Every row that was tried fails, whatever its values.\n".to_owned(),
        cells => format!("Smallest failing combination:\n{}\n", names.cells(cells)),
    };
    if !failure.is_empty() {
        text += &format!("  failure: {failure}\n");
    }
    if !cause.cells.is_empty() {
        text += &format!("  keep it: {}\n", pin::source(&function.plan, &cause.cells));
    }
    let replay = function.hint("replay", Some(&cause.row));
    text + &format!("  run it:  {replay}\n")
}

/// Prints hints for when no row passes. The cause is then probably not the rows' values, but
/// something missing from their environment.
pub(super) fn explain_why_none_pass(function: &Function, past: &[PastRow]) {
    if let passed @ 1.. = past
        .iter()
        .filter(|it| it.outcome == Outcome::Passed)
        .count()
    {
        output::note(format!(
            "{} passed in the latest run. Unless the code has changed since, that run gave them \
             something that they lack here, such as a variable or a running service",
            count(passed, "row")
        ));
    }
    let mut folders = function.binary.package_dir.ancestors();
    let config = folders.find_map(|it| fs::read_to_string(it.join(".config/nextest.toml")).ok());
    // nextest runs setup scripts only for a configuration that opts in with these words.
    if config.is_some_and(|config| config.contains("setup-scripts")) {
        output::note(
            "this workspace has nextest setup scripts, and they have not run: rows run here as under \
             `cargo test`. Start what the scripts start and set the variables that they write to \
             $NEXTEST_ENV, then run this command again",
        );
    }
}
