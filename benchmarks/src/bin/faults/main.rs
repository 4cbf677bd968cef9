//! How many of the mutants that a whole product catches are caught by random, pairwise and tuned
//! rows, on crates from crates.io. It needs cargo-mutants, and a build of `cargo-combi`.

mod mutants;
mod subject;
mod tuned;

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use combi_benchmarks::recount;
use combi_core::{Algorithm, Budget, Limits, Model, Options, Profiles, Row, Space};

use mutants::Kills;
use subject::SUBJECTS;

const BUDGETS: [usize; 3] = [10, 25, 50];
const METHODS: [Method; 3] = [Method::Random, Method::Pairwise, Method::Tuned];
const SEEDS: u64 = 20;

#[derive(Parser)]
struct Args {
    /// How many mutants of each subject to try, each of which takes about a second
    #[arg(long, default_value_t = 250)]
    mutants: usize,

    /// Where builds, profiles and the rows that catch each mutant are kept for the next run
    #[arg(long, default_value = "target/faults")]
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Random,
    Pairwise,
    Tuned,
}

/// All that is known of one subject.
struct Study {
    space: Space,
    profiles: Profiles,
    /// For each mutant that the product catches, the rows that do.
    catchers: Vec<BTreeSet<Row>>,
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
    for subject in &SUBJECTS {
        let mut hasher = DefaultHasher::new();
        (subject, subject.source()?).hash(&mut hasher);
        let cache = folder.join(format!("{}-{:x}", subject.name, hasher.finish()));
        let kills = mutants::kills(subject, args.mutants, &cache.with_extension("kills"))?;
        let levels = kills.factors.iter().map(|&(_, levels)| levels);
        let space = Space::new(Model::new(levels), Limits::NONE)?;
        let study = Study {
            profiles: tuned::profiles(
                subject,
                &kills.factors,
                &space,
                &cache.with_extension("reach"),
            )?,
            catchers: catchers(&kills, &space)?,
            space,
        };

        let columns = study.columns()?;
        let (rows, caught) = (study.space.count_rows(usize::MAX), study.catchers.len());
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
    }
    println!("| mean | | | {} |", cells(&means));
    Ok(())
}

fn catchers(kills: &Kills, space: &Space) -> Result<Vec<BTreeSet<Row>>> {
    let mut product = space.plan(&Options::new(Budget::All))?.rows;
    product.sort();
    let caught = kills
        .mutants
        .iter()
        .flatten()
        .filter(|rows| !rows.is_empty());
    Ok(caught
        .map(|rows| rows.iter().map(|&row| product[row].clone()).collect())
        .collect())
}

impl Study {
    /// For each budget: what each method catches, and then the tuned plan's share of the pairs.
    fn columns(&self) -> Result<[[f64; BUDGETS.len()]; METHODS.len() + 1]> {
        let mut columns = [[0.0; BUDGETS.len()]; METHODS.len() + 1];
        for (at, budget) in BUDGETS.into_iter().enumerate() {
            for seed in 0..SEEDS {
                let [random, pairwise, tuned] = METHODS.map(|it| self.rows(it, budget, seed));
                let (random, pairwise, tuned) = (random?, pairwise?, tuned?);
                let pairs =
                    recount::tuples(2, &tuned) as f64 / recount::tuples(2, &pairwise) as f64;
                let shares = [
                    self.caught(&random),
                    self.caught(&pairwise),
                    self.caught(&tuned),
                    pairs,
                ];
                for (column, share) in columns.iter_mut().zip(shares) {
                    column[at] += 100.0 * share / SEEDS as f64;
                }
            }
        }
        Ok(columns)
    }

    fn rows(&self, method: Method, budget: usize, seed: u64) -> Result<Vec<Row>> {
        let mut options = Options::new(Budget::Rows(budget));
        options.seed = seed;
        let plan = match method {
            Method::Random => {
                options.algorithm = Algorithm::Random;
                self.space.plan(&options)
            }
            Method::Pairwise => self.space.plan(&options),
            Method::Tuned => self.space.tune(&self.profiles, &options),
        };
        Ok(plan?.rows)
    }

    fn caught(&self, rows: &[Row]) -> f64 {
        let is_caught = |catchers: &&BTreeSet<Row>| rows.iter().any(|row| catchers.contains(row));
        self.catchers.iter().filter(is_caught).count() as f64 / self.catchers.len() as f64
    }
}

fn cells(columns: &[[f64; BUDGETS.len()]]) -> String {
    let cell = |figures: &[f64; BUDGETS.len()]| figures.map(|it| format!("{it:.1}")).join(" / ");
    columns.iter().map(cell).collect::<Vec<_>>().join(" | ")
}
