//! The map of a subject's rows, as `cargo combi tune` makes it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cargo_combi::map::{CodeMap, Snapshot};
use combi_benchmarks::{command, cost};
use combi_core::{Budget, Options, Row, Space};
use combi_scratch::WITH_COMBI;

use crate::subject::Subject;

const BUDGET: usize = 25;

/// Runs the command on the subject, unless `cache` holds its map already. Other budgets and
/// seeds can then be tuned without running the pool again.
pub(crate) fn snapshot(
    subject: &Subject,
    factors: &[(String, usize)],
    space: &Space,
    cache: &Path,
) -> Result<Snapshot> {
    if cache.exists() {
        return read(cache);
    }
    let package = subject.package(cache.with_file_name("").as_path(), "tuned", WITH_COMBI)?;
    package.write("src/lib.rs", &test(subject, factors)?);
    let unfinished = cache.with_extension("unfinished");
    let mut tune = command::combi()?;
    package
        .enter(&mut tune)
        .args(["tune", "subject", "--map"])
        .arg(&unfinished);
    tune.args(subject.crates.iter().flat_map(|it| ["--measure", it.name]));
    let (output, _) = cost::of_command(&mut tune)?;

    let snapshot = read(&unfinished)?;
    let mut table = csv::Reader::from_reader(&output.stdout[..]);
    let written: Vec<Row> = table.deserialize().collect::<Result<_, _>>()?;
    let chosen = space.tune(
        &snapshot.pools[0].profiles(),
        &Options::new(Budget::Rows(BUDGET)),
    )?;
    ensure!(
        written == chosen.rows,
        "the command chose other rows than the benchmark does"
    );
    fs::rename(unfinished, cache)?;
    Ok(snapshot)
}

/// A budgeted function whose values are indices. The matrix is in its body, as a user's would be.
fn test(subject: &Subject, factors: &[(String, usize)]) -> Result<String> {
    let parameter = |(name, levels): &(_, _)| format!("#[range(0..{levels})] {name}: usize,");
    let parameters: String = factors.iter().map(parameter).collect();
    let row: String = factors.iter().map(|(name, _)| format!("{name},")).collect();
    Ok(format!(
        "#![cfg(test)]
         #[macro_use] mod matrix;
         #[budgeted_combinations::budgeted_combinations(budget = {BUDGET})]
         fn subject({parameters}) {{ mod body {{\n{}}} body::run(&[{row}]); }}",
        subject.source()?
    ))
}

fn read(map: &Path) -> Result<Snapshot> {
    CodeMap::read(map)?
        .snapshots
        .pop()
        .context("the map is empty")
}
