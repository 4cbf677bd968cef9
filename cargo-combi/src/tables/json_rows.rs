//! Rows as JSON, plain or as a job matrix for GitHub Actions.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::text::wording::quoted;
use serde_json::{Value, json};

use crate::terminal::output;

const MOST_GITHUB_JOBS: usize = 256;

/// An array with an object for each row, one to a line.
pub(crate) fn array(names: &Names, rows: &[Row]) -> String {
    let objects = objects(names.factors(), names, rows);
    let objects: Vec<String> = objects.iter().map(Value::to_string).collect();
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
    let keys = github_keys(names)?;
    mention_false_strings(&keys, names);
    Ok(format!(
        "{}\n",
        json!({ "include": objects(&keys, names, rows) })
    ))
}

/// An object for each row. Values stay strings, so that the version `1.70` does not become 1.7.
fn objects(keys: &[String], names: &Names, rows: &[Row]) -> Vec<Value> {
    let member = |cell: Cell| (keys[cell.factor].as_str(), names.label(cell));
    rows.iter()
        .map(|row| Cell::of_row(row).into_iter().map(member).collect())
        .collect()
}

/// In a workflow's `if:`, every string but the empty one is true.
fn mention_false_strings(keys: &[String], names: &Names) {
    let is_false = |labels: &[String], label: &str| {
        label.eq_ignore_ascii_case("false")
            || (label == "0" && labels.len() == 2 && labels.contains(&"1".into()))
    };
    let found = keys.iter().enumerate().find_map(|(factor, key)| {
        let labels = names.labels(factor);
        Some((key, labels.iter().find(|label| is_false(labels, label))?))
    });
    if let Some((key, label)) = found {
        output::note(format!(
            "the values are strings, and GitHub takes even '{label}' as true; \
             compare them, as in `if: matrix.{key} != '{label}'`"
        ));
    }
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
