//! How many of the mutants that a whole product catches are caught by random, pairwise and tuned
//! rows, and by rows for the change, on crates from crates.io. It needs cargo-mutants, and a build of `cargo-combi`.

mod changes;
mod mutants;
mod study;
mod subject;
mod tuned;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use combi_benchmarks::recount;

use study::{Method, Study};
use subject::SUBJECTS;

const BUDGETS: [usize; 3] = [10, 25, 50];
const METHODS: [Method; 3] = [Method::Random, Method::Pairwise, Method::Tuned];
const SEEDS: u64 = 20;

#[derive(Parser)]
struct Args {
    /// How many mutants of each subject to try, each of which takes about a second
    #[arg(long, default_value_t = 250)]
    mutants: usize,

    /// Where builds, maps and the rows that catch each mutant are kept for the next run
    #[arg(long, default_value = "target/faults")]
    folder: PathBuf,
}

fn main() -> Result<()> {
    let args = Args::parse();
    fs::create_dir_all(&args.folder)?;
    let folder = args.folder.canonicalize()?;

    println!(
        "Percent of the product's catches at {BUDGETS:?} rows, as the mean of {SEEDS} seeds.\n"
    );
    println!(
        "| Crate | Rows | Mutants caught | Random | Pairwise | Tuned | Tuned, of pairwise's pairs |"
    );
    println!("|---|--:|--:|---|---|---|---|");
    let mut means = [[0.0; BUDGETS.len()]; METHODS.len() + 1];
    let mut studies = Vec::new();
    for subject in &SUBJECTS {
        let study = Study::of(subject, args.mutants, &folder)?;
        let columns = columns(&study)?;
        let (rows, caught) = (study.space.count_rows(usize::MAX), study.faults.len());
        println!(
            "| {} | {rows} | {caught} | {} |",
            subject.name,
            cells(&columns)
        );
        for (mean, figure) in means
            .as_flattened_mut()
            .iter_mut()
            .zip(columns.as_flattened())
        {
            *mean += figure / SUBJECTS.len() as f64;
        }
        studies.push(study);
    }
    println!("| mean | | | {} |", cells(&means));
    print_changes(&studies)
}

fn print_changes(studies: &[Study]) -> Result<()> {
    println!(
        "\nWith rows for the change, as the mean of {} seeds.\n",
        changes::SEEDS
    );
    println!(
        "| Crate | {} | Longest choice |",
        changes::COLUMNS.join(" | ")
    );
    println!("|---|{}--:|", "--:|".repeat(changes::COLUMNS.len()));
    let cells =
        |figures: [f64; changes::COLUMNS.len()]| figures.map(|it| format!("{it:.1}")).join(" | ");
    let mut means = [0.0; changes::COLUMNS.len()];
    for (subject, study) in SUBJECTS.iter().zip(studies) {
        let (figures, longest) = changes::columns(study)?;
        println!("| {} | {} | {longest:.0?} |", subject.name, cells(figures));
        for (mean, figure) in means.iter_mut().zip(figures) {
            *mean += figure / studies.len() as f64;
        }
    }
    println!("| mean | {} | |", cells(means));
    Ok(())
}

/// For each budget: what each method catches, and then the tuned plan's share of the pairs.
fn columns(study: &Study) -> Result<[[f64; BUDGETS.len()]; METHODS.len() + 1]> {
    let mut columns = [[0.0; BUDGETS.len()]; METHODS.len() + 1];
    for (at, budget) in BUDGETS.into_iter().enumerate() {
        for seed in 0..SEEDS {
            let [random, pairwise, tuned] = METHODS.map(|it| study.rows(it, budget, seed));
            let (random, pairwise, tuned) = (random?, pairwise?, tuned?);
            let pairs = recount::tuples(2, &tuned) as f64 / recount::tuples(2, &pairwise) as f64;
            let shares = [
                study.caught(&random),
                study.caught(&pairwise),
                study.caught(&tuned),
                pairs,
            ];
            for (column, share) in columns.iter_mut().zip(shares) {
                column[at] += 100.0 * share / SEEDS as f64;
            }
        }
    }
    Ok(columns)
}

fn cells(columns: &[[f64; BUDGETS.len()]]) -> String {
    let cell = |figures: &[f64; BUDGETS.len()]| figures.map(|it| format!("{it:.1}")).join(" / ");
    columns.iter().map(cell).collect::<Vec<_>>().join(" | ")
}
