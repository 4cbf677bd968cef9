//! The arguments of `cargo combi tune`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;
use std::{mem, thread};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args as _, FromArgMatches};
use combi_core::Budget;

use crate::cargo::{CargoArguments, FunctionArgs};
use crate::function::seconds;

const EXAMPLES: &str = "\
Examples:
  cargo combi tune round_trips --output plans/round_trips.csv
  cargo combi tune round_trips --budget 25 --measure csv-core --release

Then add `keep = \"plans/round_trips.csv\"` to the function's attribute.
It exits with 1 if any row that it tried fails.";

/// Choose a function's rows by the code that they run, and write them for `keep`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) function: FunctionArgs,

    #[command(flatten)]
    pub(super) settings: Settings,
}

#[derive(clap::Args)]
pub(super) struct Settings {
    /// How many rows to choose, or `complete` [default: the function's own budget]
    #[arg(long, value_name = "N")]
    pub(super) budget: Option<Budget>,

    /// The most rows to try [default: 5000]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    pool: Option<usize>,

    /// Chooses the sample, and among rows of about the same worth [default: 0]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,

    /// The CSV or TSV file to replace; by default the rows go to stdout
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,

    /// Measure this dependency too, besides the workspace's own packages
    #[arg(long, value_name = "PACKAGE", value_delimiter = ',')]
    pub(super) measure: Vec<String>,

    /// Start no more rows after this long, and use those that have run [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// Take a row that runs this long to have hung [default: 30, and less once one has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,

    /// How many rows to run at once [default: one on each core]
    #[arg(long, value_name = "N")]
    processes: Option<NonZero<usize>>,

    /// Write the regions of each row here, for the benchmark of faults
    #[arg(long, value_name = "FILE", hide = true)]
    pub(super) profiles: Option<PathBuf>,
}

impl Settings {
    /// Takes back those of these options that were typed among cargo's.
    pub(super) fn take_from(&mut self, arguments: &mut CargoArguments) -> Result<()> {
        let parser = clap::Command::new("cargo combi tune").args_override_self(true);
        let parser = Self::augment_args_for_update(parser.no_binary_name(true));
        let mut words = Vec::new();
        for name in parser.get_arguments().filter_map(clap::Arg::get_long) {
            let values = arguments.take_options(&format!("--{name}"));
            words.extend(values.iter().map(|value| format!("--{name}={value}")));
        }
        let measured = mem::take(&mut self.measure);
        self.update_from_arg_matches(&parser.get_matches_from(words))?;
        self.measure.extend(measured);
        Ok(())
    }

    pub(super) fn pool(&self) -> usize {
        self.pool.unwrap_or(5000)
    }

    pub(super) fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(600))
    }

    pub(super) fn processes(&self) -> usize {
        let cores = || thread::available_parallelism().ok();
        self.processes.or_else(cores).map_or(1, NonZero::get)
    }
}
