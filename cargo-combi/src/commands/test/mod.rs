//! `cargo combi test`: run the tests, then report.

mod conditions;
mod run;
mod runner;
mod selection;

use std::process::{Command, ExitStatus};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use combi_formats::records::store::Destination;

use crate::cargo::{Binary, Build, CargoArguments, Forwarded, Runner};
use crate::function::Invocation;
use crate::report::{Format, Gate, Minimum, Report};
use crate::verdict::Verdict;
use crate::{cargo, records};
use conditions::Condition;
use run::RunInProgress;

const EXAMPLES: &str = "\
Examples:
  cargo combi test
  cargo combi test --min-coverage 90 --workspace --all-features
  cargo combi test --where codec=Lz4 page=512
  cargo combi test --nextest --partition count:1/2";

/// Options of other subcommands, which cargo would refuse without saying where they belong.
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

    /// Run only the rows that hold this value, and those of any FACTOR=VALUE that follows
    #[arg(long = "where", value_name = "FACTOR=VALUE")]
    conditions: Vec<String>,

    /// Report on every function and module, however many there are
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    forwarded: Forwarded,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let runner = match arguments.take_flag("--nextest") || args.nextest {
        true => Runner::Nextest,
        false => Runner::Cargo,
    };
    let minimum = arguments.take_own("--min-coverage", Minimum::parse)?;
    let gate = Gate {
        minimum: minimum.or(args.gate.minimum),
        allow_ignored: arguments.take_flag("--allow-ignored") || args.gate.allow_ignored,
    };
    let full = arguments.take_flag("--full") || args.full || arguments.has(&["-v", "--verbose"]);
    let conditions = conditions::take(args.conditions, &mut arguments)?;
    for (option, remedy) in MISPLACED {
        let is_absent = arguments.take_options(option).is_empty();
        ensure!(is_absent, "`cargo combi test` has no `{option}`; {remedy}");
    }
    if arguments.has(&["--list", "--no-run", "--help", "-h"]) {
        ensure!(
            gate.minimum.is_none(),
            "`--min-coverage` needs the tests to run, and these arguments run none"
        );
        return without_tests(runner, &arguments, &conditions);
    }

    // The run begins before the build, so that an earlier one is not the latest if that fails.
    let mut run = RunInProgress::begin(destination(&arguments)?)?;
    let status = run_tests(&mut run, runner, &arguments, &conditions);
    let ended = run.end(status.as_ref().ok());
    status?;

    let records = [ended?];
    conditions::check_recorded(&conditions, &records[0])?;
    Report::merge(&records, gate)?.deliver(Format::Text, full, None)
}

fn run_tests(
    run: &mut RunInProgress,
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
) -> Result<ExitStatus> {
    run.note(Invocation::current(&arguments.for_building(runner)))?;
    // The runner may never start a binary: cargo stops at the first that fails, and nextest's
    // filters can rule one out. So the run is told of every function first.
    let binaries = build(runner, arguments)?;
    for binary in binaries.iter().flatten() {
        run.declare(&binary.manifest)?;
    }
    let commands = commands(runner, arguments, conditions, || Ok(binaries))?;
    let status = run_all(commands, |command| run.record(command))?;
    runner::check_started(runner, status)?;
    Ok(status)
}

/// Hands on a call that runs no test, and so must leave the latest run as it is.
fn without_tests(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
) -> Result<Verdict> {
    let commands = commands(runner, arguments, conditions, || build(runner, arguments))?;
    match run_all(commands, cargo::run)? {
        status if status.success() => Ok(Verdict::Passed),
        status => bail!("cargo failed ({status})"),
    }
}

fn commands(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: impl FnOnce() -> Result<Option<Vec<Arc<Binary>>>>,
) -> Result<Vec<Command>> {
    match conditions {
        [] => Ok(vec![runner::command(runner, arguments)]),
        _ => selection::commands(runner, arguments, conditions, binaries()?),
    }
}

/// Runs every command, and gives the status of the last that failed, or else success.
fn run_all(
    commands: Vec<Command>,
    run: impl Fn(&mut Command) -> Result<ExitStatus>,
) -> Result<ExitStatus> {
    commands
        .into_iter()
        .try_fold(ExitStatus::default(), |so_far, mut command| {
            let status = run(&mut command)?;
            Ok(if status.success() { so_far } else { status })
        })
}

/// The binaries that the runner is about to build, if the arguments tell which those are.
fn build(runner: Runner, arguments: &CargoArguments) -> Result<Option<Vec<Arc<Binary>>>> {
    let build = Build::new(match runner {
        Runner::Cargo => arguments.clone(),
        Runner::Nextest => arguments.for_building(runner),
    });
    let are_known = runner::binaries_are_known(runner, arguments);
    are_known.then(|| Binary::build_all(&build)).transpose()
}

fn destination(arguments: &CargoArguments) -> Result<Destination> {
    let remapped = || Some(arguments.path("--workspace-remap")?.join("Cargo.toml"));
    let manifest = arguments.path("-m --manifest-path").or_else(remapped);
    let target = arguments.path("--target-dir");
    records::destination(manifest.as_deref(), target.as_deref())
}
