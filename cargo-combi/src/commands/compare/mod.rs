//! `cargo combi compare`: the algorithms side by side, as a table and box plots.

mod plot;
mod study;
mod table;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use combi_core::{Algorithm, Budget, Effort, Options, Pool};

use crate::command_result::CommandResult;
use crate::commands::model_args::ModelArgs;
use crate::commands::plan_args::choice;
use crate::terminal::output;
use study::Study;

const EXAMPLES: &str = "\
Examples:
  cargo combi compare model.txt --budgets 10,20,25 --runs 10
  cargo combi compare --levels \"3^13\" --budgets complete --algorithms auto,dda,ipog";

/// Plan one model with each algorithm, and show what each misses and how long it takes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Numbers of rows, or `complete` to compare the sizes of complete plans
    #[arg(
        long,
        alias = "budget",
        value_name = "N,...",
        value_delimiter = ',',
        default_value = "complete"
    )]
    budgets: Vec<Budget>,
    /// How many seeds to try with each algorithm and budget
    #[arg(long, value_name = "N", default_value = "10")]
    runs: NonZero<u16>,
    /// The algorithms to compare [default: all]
    #[arg(
        long,
        alias = "algorithm",
        value_name = "NAME,...",
        value_delimiter = ','
    )]
    #[arg(value_parser = choice::<Algorithm>(Algorithm::NAMES))]
    algorithms: Vec<Algorithm>,
    /// How long `auto` and `annealing` search
    #[arg(long, default_value = "normal", value_parser = choice::<Effort>(Effort::NAMES))]
    effort: Effort,
    /// The seed of the first run; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The number of random rows for `greedy_bca` and `random` [default: from --delta]
    #[arg(long, value_name = "ROWS", value_parser = pool_of_size)]
    pool: Option<Pool>,
    /// Make the pool so large that it lacks a combination with at most this chance [default: 2^-30]
    #[arg(long, value_name = "CHANCE", value_parser = pool_of_delta, conflicts_with = "pool")]
    delta: Option<Pool>,
    /// Where to write the box plots, as SVG
    #[arg(long, short, value_name = "FILE", default_value = "combi-compare.svg")]
    output: PathBuf,
    /// Print the table only
    #[arg(long, conflicts_with = "output")]
    no_plot: bool,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    if !args.no_plot {
        args.model.check_output(&args.output)?;
    }
    let loaded = args.model.load()?;
    if loaded.space.scopes().len() > 1 {
        output::note(
            "the plans also cover the model's groups, but the table counts only the model's own combinations",
        );
    }
    let mut options = Options::default();
    options.effort = args.effort;
    options.seed = args.seed;
    options.pool = args.pool.or(args.delta).unwrap_or_default();
    let algorithms = match args.algorithms.as_slice() {
        [] => Algorithm::NAMES.iter().flat_map(|it| it.parse()).collect(),
        chosen => distinct(chosen),
    };
    let study = Study::conduct(
        &loaded.space,
        &options,
        &algorithms,
        distinct(&args.budgets),
        args.runs.get(),
    )?;

    output::print(&table::render(&study))?;
    if !args.no_plot {
        let file_name = args.model.path.as_ref().and_then(|it| it.file_name());
        let name = file_name.map(|it| it.to_string_lossy().into_owned());
        let name = name.or(args.model.levels).unwrap_or_default();
        output::save(&args.output, plot::render(&name, &study))?;
        output::status("Plotted", args.output.display());
    }
    Ok(CommandResult::Passed)
}

fn distinct<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    let is_first = |&at: &usize| !items[..at].contains(&items[at]);
    (0..items.len())
        .filter(is_first)
        .map(|at| items[at])
        .collect()
}

fn pool_of_size(text: &str) -> Result<Pool, &'static str> {
    let pool = text.parse().ok().and_then(Pool::with_size);
    pool.ok_or("expected a number of rows from 1 up")
}

fn pool_of_delta(text: &str) -> Result<Pool, &'static str> {
    let pool = text.parse().ok().and_then(Pool::with_delta);
    pool.ok_or("expected a chance between 0 and 1, such as 0.01 or 1e-9")
}
