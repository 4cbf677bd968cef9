//! The arguments of `cargo combi tune`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;
use std::{mem, thread};

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use clap::{Args as _, FromArgMatches};
use combi_core::Budget;

use crate::cargo::{CargoArguments, Forwarded};
use crate::function::seconds;

const EXAMPLES: &str = "\
Examples:
  cargo combi tune --all            Tune the workspace, and add `keep` where it is needed
  cargo combi tune --all --check    In a nightly job: fail if tuning has gone stale
  cargo combi tune round_trips --output plans/round_trips.csv
  cargo combi tune round_trips --budget 25 --measure csv-core --release

It exits with 1 if any row that it tried fails.";

/// Choose rows by the code that they run, and keep them in files
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi tune [OPTIONS] <TEST|--all> [CARGO_ARGS]..."
)]
pub(crate) struct Args {
    /// Tune every function and matrix of the workspace, or of the packages given with `-p`
    #[arg(long)]
    all: bool,

    /// Change nothing, and exit with 1 if tuning would reach code that a plan misses
    #[arg(long)]
    check: bool,

    /// Choose all rows anew. Otherwise a kept row stays unless it must go to reach more code
    #[arg(long)]
    fresh: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    forwarded: Forwarded,
}

/// What the user asked for.
pub(super) struct TuneRequest {
    /// The function or matrix to tune. Without one, all are.
    pub(super) test: Option<String>,
    pub(super) check: bool,
    pub(super) fresh: bool,
    pub(super) settings: Settings,
    pub(super) arguments: CargoArguments,
}

/// The options that take a value.
#[derive(clap::Args)]
pub(super) struct Settings {
    /// How many rows to choose, or `complete` [default: the function's own budget]
    #[arg(long, value_name = "N")]
    pub(super) budget: Option<Budget>,

    /// The CSV or TSV file to replace; by default one function's rows go to stdout
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,

    /// How many rows to try for each function, besides its planned ones [default: 5000]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    pool: Option<usize>,

    /// Chooses the sample of rows to try, and breaks ties between them [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Measure this dependency too, besides the workspace's own packages
    #[arg(long, value_name = "PACKAGE", value_delimiter = ',')]
    pub(super) measure: Vec<String>,

    /// Try no more rows after this long, which all functions share [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// Take a row that runs this long to have hung [default: 30, and less once one has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,

    /// How many rows to run at once [default: one on each core]
    #[arg(long, value_name = "N")]
    processes: Option<NonZero<usize>>,

    /// Where to write the map for `test --changed` [default: combi.map in cargo's target directory]
    #[arg(long, value_name = "FILE")]
    pub(super) map: Option<PathBuf>,
}

impl TryFrom<Args> for TuneRequest {
    type Error = anyhow::Error;

    fn try_from(args: Args) -> Result<Self> {
        let (mut arguments, mut settings) = (CargoArguments::from(args.forwarded), args.settings);
        settings.take_from(&mut arguments)?;
        let check = arguments.take_flag("--check") || args.check;
        let fresh = arguments.take_flag("--fresh") || args.fresh;
        let test = Some(arguments.take_positionals().join(" ")).filter(|test| !test.is_empty());
        // After a function's name, `--all` is cargo's old word for `--workspace`.
        let all = args.all || (test.is_none() && arguments.take_flag("--all"));

        let is_for_one = settings.budget.is_some() || settings.output.is_some();
        ensure!(
            !(all && test.is_some()),
            "name a function or give `--all`, and not both"
        );
        ensure!(
            test.is_some() || all || check,
            "name the function to tune, or give `--all` for the whole workspace"
        );
        ensure!(
            !(check && (fresh || is_for_one)),
            "`--check` judges the present plans, so it takes no `--fresh`, `--budget` or `--output`"
        );
        ensure!(
            test.is_some() || !is_for_one,
            "`--budget` and `--output` are for one function, so name it in place of `--all`"
        );
        let names_packages = !arguments.values("-p --package").is_empty();
        if test.is_none() && !names_packages && !arguments.has(&["--workspace"]) {
            arguments.cargo.push("--workspace".to_owned());
        }
        Ok(Self {
            test,
            check,
            fresh,
            settings,
            arguments,
        })
    }
}

impl Settings {
    /// Moves these options from cargo's `arguments` into `self`. They end up there if the user
    /// types them after one of cargo's.
    fn take_from(&mut self, arguments: &mut CargoArguments) -> Result<()> {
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

    /// The options with which a later command tries the same rows in the same way.
    pub(super) fn words(&self) -> Vec<String> {
        let seconds = |time: Duration| time.as_secs_f64().to_string();
        let options = [
            (
                "--measure",
                (!self.measure.is_empty()).then(|| self.measure.join(",")),
            ),
            (
                "--map",
                self.map.as_ref().map(|it| it.display().to_string()),
            ),
            ("--pool", self.pool.map(|it| it.to_string())),
            ("--seed", self.seed.map(|it| it.to_string())),
            ("--time-limit", self.time_limit.map(seconds)),
            ("--timeout", self.timeout.map(seconds)),
            ("--processes", self.processes.map(|it| it.to_string())),
        ];
        let given = options.into_iter();
        let given = given.filter_map(|(name, value)| Some([name.to_owned(), value?]));
        given.flatten().collect()
    }

    pub(super) fn pool(&self) -> usize {
        self.pool.unwrap_or(5000)
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(super) fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(600))
    }

    pub(super) fn processes(&self) -> usize {
        let cores = || thread::available_parallelism().ok();
        self.processes.or_else(cores).map_or(1, NonZero::get)
    }
}
