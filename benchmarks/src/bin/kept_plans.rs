//! How many of a kept plan's rows change when its model is edited.

use anyhow::{Result, ensure};
use cargo_combi::models;
use combi_benchmarks::recount;
use combi_core::{Budget, Cell, Limits, Model, Options, Row, Space};

/// MySQL's options, as Cohen, Pavan and Vinodchandran model them.
const LEVELS: &str = "2^18 3^3 4 5";
const ROWS: usize = 25;

fn main() -> Result<()> {
    let levels = models::read_levels(LEVELS)?.names.levels();
    let old = plan(&levels, &[])?;

    let wider = [&levels[..], &[2]].concat();
    println!(
        "a new binary factor: {} rows change",
        changed(&old, &wider)?
    );

    let with_new_value = |factor: usize| {
        let mut levels = levels.clone();
        levels[factor] += 1;
        changed(&old, &levels)
    };
    let counts = (0..levels.len()).map(with_new_value);
    let counts = counts.collect::<Result<Vec<_>>>()?;
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    println!("a new value, in each factor in turn: {counts:?} rows change; mean {mean:.1}");
    Ok(())
}

/// How many of the `old` rows start no row of the plan that keeps them.
fn changed(old: &[Row], levels: &[usize]) -> Result<usize> {
    let new = plan(levels, old)?;
    let is_gone = |row: &&Row| !new.iter().any(|other| other.starts_with(row));
    Ok(old.iter().filter(is_gone).count())
}

/// A plan that must cover every pair.
fn plan(levels: &[usize], kept: &[Row]) -> Result<Vec<Row>> {
    let mut options = Options::new(Budget::Rows(ROWS));
    options.kept = kept.iter().map(|row| Cell::of_row(row)).collect();
    let space = Space::new(Model::new(levels.to_vec()), Limits::COMMAND)?;
    let rows = space.plan(&options)?.rows;

    let with_earlier = |f: usize| levels[f] * levels[..f].iter().sum::<usize>();
    let pairs: usize = (0..levels.len()).map(with_earlier).sum();
    let covered = recount::tuples(2, &rows);
    ensure!(
        covered == pairs as u64,
        "{levels:?}: {covered} of {pairs} pairs"
    );
    Ok(rows)
}
