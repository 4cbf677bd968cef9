//! Plans a complete pairwise array for every ACTS model in a folder, and checks it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cargo_combi::models;
use clap::Parser;
use combi_benchmarks::{command, cost, recount};
use combi_core::{Limits, Space};
use combi_formats::read_file;
use combi_formats::table::{self, Reading};

#[derive(Parser)]
struct Args {
    /// The folder that holds `acts/`
    models: PathBuf,
}

fn main() -> Result<()> {
    let entries = Args::parse().models.join("acts").read_dir()?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !path.ends_with("SOURCE.txt"));
    paths.sort();

    let (mut all_rows, mut times) = (0, Vec::new());
    println!("model\trows\tseconds");
    for path in &paths {
        let name = path.file_stem().unwrap_or_default().display();
        let (rows, time) = plan(path).with_context(|| name.to_string())?;
        println!("{name}\t{rows}\t{:.3}", time.as_secs_f64());
        all_rows += rows;
        times.push(time);
    }
    times.sort();
    let slowest = times.last().context("there are no models")?;
    let (count, median) = (times.len(), times[times.len() / 2]);
    println!(
        "{count} valid and complete arrays, {all_rows} rows; median {median:.2?}, slowest {slowest:.2?}"
    );
    Ok(())
}

/// The number of rows that the command prints, and its CPU time.
fn plan(path: &Path) -> Result<(usize, Duration)> {
    let (output, time) = cost::of_command(command::combi()?.arg("generate").arg(path))?;
    let file = models::read(&read_file(path)?)?;
    let rows =
        table::read(str::from_utf8(&output.stdout)?, &file.names, Reading::Whole)?.whole_rows();
    ensure!(
        rows.iter().all(|row| file.model.allows(row)),
        "a row is invalid"
    );
    let feasible = Space::new(file.model, Limits::COMMAND)?
        .coverage(0, &[])
        .feasible;
    let covered = recount::tuples(2, &rows);
    ensure!(
        covered == feasible,
        "the rows hold {covered} of {feasible} pairs"
    );
    Ok((rows.len(), time))
}
