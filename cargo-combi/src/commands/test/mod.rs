//! `cargo combi test`: run the tests, then report.

mod run;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};

use crate::commands::report::{self, Format, Report};
use crate::harness::{CargoArguments, Forwarded};
use crate::verdict::Verdict;
use crate::{cargo, records};
use run::Run;

const EXAMPLES: &str = "\
Examples:
  cargo combi test
  cargo combi test --min-coverage 90 --workspace --all-features
  cargo combi test --nextest --partition count:1/2";

/// Options of other subcommands, which cargo would refuse with no word of where they belong.
const MISPLACED: [(&str, &str); 4] = [
    ("--format", "follow it with `cargo combi report --format …`"),
    ("--output", "follow it with `cargo combi report --output …`"),
    ("--budget", "set the variable COMBI_BUDGET"),
    ("--round", "set the variable COMBI_ROUND"),
];

/// Run the tests, then report what they covered
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Use `cargo nextest run`, which then takes the other arguments
    #[arg(long)]
    nextest: bool,

    /// Fail unless each function and group passed this percentage of its tuples
    #[arg(long, value_name = "P", value_parser = report::percentage)]
    min_coverage: Option<f64>,

    #[command(flatten)]
    forwarded: Forwarded,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let nextest = arguments.take_flag("--nextest") || args.nextest;
    let minimum = arguments
        .take_own("--min-coverage", report::percentage)?
        .or(args.min_coverage);
    for (option, remedy) in MISPLACED {
        if arguments
            .cargo
            .iter()
            .any(|word| word.split('=').next() == Some(option))
        {
            bail!("`cargo combi test` has no `{option}`; {remedy}");
        }
    }
    let mut command = test_command(nextest, &arguments);
    if arguments.has(&["--list", "--no-run", "--help", "-h"]) {
        return without_tests(&mut command, minimum);
    }

    // It begins before the build, lest an earlier run stay the latest when that fails.
    let mut run = Run::begin(records_directory(&arguments)?)?;
    let status = if nextest {
        run.under_nextest(&mut command)
    } else {
        run.under_cargo(&mut command, &arguments)
    };
    let ended = run.end(status.as_ref().ok());
    status?;

    let report = Report::merge(&[ended?], minimum)?;
    report::deliver(&report, Format::Text, None)
}

fn test_command(nextest: bool, arguments: &CargoArguments) -> Command {
    let mut command = cargo::command();
    if nextest {
        command.args(["nextest", "run"]);
        if may_rule_out_binaries(arguments) {
            // Filtersets add up. This one fits no test, but nextest must ask each binary to know.
            command.args(["-E", "test(=combi.lists.every.binary)"]);
        }
    } else {
        command.arg("test");
    }
    command.args(arguments.words());
    command
}

/// Whether a filterset could keep nextest from starting a binary that this machine can run.
fn may_rule_out_binaries(arguments: &CargoArguments) -> bool {
    let is_filterset = |word: &str| word.starts_with("-E") || word.starts_with("--filter");
    arguments.cargo.iter().any(|word| is_filterset(word))
        && !arguments.words().any(|word| word.contains("platform("))
}

/// Hands on a call that runs no test, and so must leave the latest run as it is.
fn without_tests(command: &mut Command, minimum: Option<f64>) -> Result<Verdict> {
    if minimum.is_some() {
        bail!("`--min-coverage` needs the tests to run, and these arguments run none");
    }
    match cargo::run(command)? {
        status if status.success() => Ok(Verdict::Passed),
        status => bail!("cargo failed ({status})"),
    }
}

fn records_directory(arguments: &CargoArguments) -> Result<PathBuf> {
    let remapped = || Some(arguments.path("--workspace-remap")?.join("Cargo.toml"));
    let manifest = arguments.path("--manifest-path").or_else(remapped);
    let target = arguments.path("--target-dir");
    records::directory(manifest.as_deref(), target.as_deref())
}
