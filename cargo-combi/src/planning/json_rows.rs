//! Rows as JSON, plain or as a job matrix for GitHub Actions.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::wording::quoted;
use serde_json::Value;

use crate::terminal::output;

const MOST_GITHUB_JOBS: usize = 256;

/// An array with an object for each row, one to a line.
pub(crate) fn array(names: &Names, rows: &[Row]) -> String {
    let objects = objects(names.factors(), names, rows);
    format!("[\n  {}\n]\n", objects.join(",\n  "))
}

/// One line that `fromJSON` turns into a job for each row. It has `include` alone, since GitHub
/// would multiply any other keys together.
pub(crate) fn github_matrix(names: &Names, rows: &[Row]) -> Result<String> {
    ensure!(
        rows.len() <= MOST_GITHUB_JOBS,
        "the plan has {} jobs, and a GitHub matrix may have {MOST_GITHUB_JOBS}; set a lower `--budget`",
        rows.len()
    );
    let objects = objects(&github_keys(names)?, names, rows);
    Ok(format!("{{\"include\":[{}]}}\n", objects.join(",")))
}

/// Values stay strings, so that the version `1.70` does not become the number 1.7.
fn objects(keys: &[String], names: &Names, rows: &[Row]) -> Vec<String> {
    let member = |(factor, &value): (usize, &usize)| {
        let label = names.label(Cell::new(factor, value));
        format!(
            "{}:{}",
            Value::from(keys[factor].as_str()),
            Value::from(label)
        )
    };
    let members = |row: &Row| {
        row.iter()
            .enumerate()
            .map(member)
            .collect::<Vec<_>>()
            .join(",")
    };
    rows.iter()
        .map(|row| format!("{{{}}}", members(row)))
        .collect()
}

/// The factors' names as a workflow can write them after `matrix.`, where letter case is ignored.
fn github_keys(names: &Names) -> Result<Vec<String>> {
    let mut owners = HashMap::new();
    let mut keys = Vec::new();
    for name in names.factors() {
        let mut key = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        if key.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            key.insert(0, '_');
        }
        if let Some(other) = owners.insert(key.to_ascii_lowercase(), name) {
            let (other, name) = (quoted(other), quoted(name));
            bail!("{other} and {name} would both be `matrix.{key}`; rename one");
        }
        if key != *name {
            output::note(format!("{} is `matrix.{key}`", quoted(name)));
        }
        keys.push(key);
    }
    Ok(keys)
}
