//! `cargo combi test`: run the tests, then report.
//!
//! 1. The tests are built, and the run is told of every function in them (`run`).
//! 2. `libtest` or `nextest` starts the runner, and reads its verdicts as they go by (`relay`).
//! 3. Those verdicts settle the rows, and show which tests did not run (`verdicts`).
//! 4. Under `--changed`, more rows run for the code that differs from the map (`changed`).
//! 5. The records are merged into a report, which the gate judges.
//!
//! A row is one combination of a function's values, and a verdict is the runner's pass or fail for
//! a test. The gate is the minimum coverage that the user asks for. The map, written by `tune`,
//! records which rows run which code.

mod changed;
mod conditions;
mod event;
mod libtest;
mod nextest;
mod relay;
mod run;
mod selection;
mod verdicts;

use std::process::Command;
use std::sync::Arc;

use anyhow::{Result, ensure};
use combi_formats::hint::Invocation;
use combi_formats::records::store::Destination;

use crate::cargo::{Argument, Binary, Build, CargoArguments, Forwarded, Runner};
use crate::command_result::CommandResult;
use crate::report::{Gate, Minimum, Report};
use crate::{cargo, records};
use changed::{ChangedArgs, ChangedRequest};
use conditions::Condition;
use libtest::Filter;
use nextest::NextestBinary;
use run::RunInProgress;
use verdicts::RunnerReport;

const EXAMPLES: &str = "\
Examples:
  cargo combi test
  cargo combi test --min-coverage 90 --workspace --all-features
  cargo combi test --changed --min-coverage planned
  cargo combi test --where codec=Lz4 page=512
  cargo combi test --nextest --partition slice:1/2";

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
    changed: ChangedArgs,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    forwarded: Forwarded,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let runner = if arguments.take_flag("--nextest") || args.nextest {
        Runner::Nextest
    } else {
        Runner::Cargo
    };
    let minimum = arguments.take_own("--min-coverage", Minimum::parse)?;
    let gate = Gate {
        minimum: minimum.or(args.gate.minimum),
        allow_ignored: arguments.take_flag("--allow-ignored") || args.gate.allow_ignored,
        allow_unused_values: arguments.take_flag("--allow-unused-values")
            || args.gate.allow_unused_values,
    };
    let full = arguments.take_flag("--full") || args.full || arguments.has(&["-v", "--verbose"]);
    let conditions = conditions::take(args.conditions, &mut arguments)?;
    let changed = args.changed.take_from(&mut arguments)?;
    ensure!(
        changed.is_none() || conditions.is_empty(),
        "`--changed` adds rows and `--where` leaves rows out, so give only one"
    );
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

    // Begin the run before building. If the build fails, a later `cargo combi report` must not
    // present an earlier run as the latest.
    let mut run = RunInProgress::begin(destination(&arguments)?)?;
    let ran = run_tests(&mut run, runner, &arguments, &conditions, changed.as_ref());
    let ended = run.end();
    ran?;

    let report = Report::merge(&[ended?], gate)?;
    report.show(full, stdout_is_for_programs(runner, &arguments))
}

fn run_tests(
    run: &mut RunInProgress,
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    changed: Option<&ChangedRequest>,
) -> Result<()> {
    run.note(Invocation::current(arguments.for_building(runner).words()))?;
    let built = build(runner, arguments)?;
    ensure!(
        built.is_some() || changed.is_none(),
        "`--changed` must build the tests, so it cannot go with an archive, a rerun or `--doc`"
    );
    let built = built.as_deref();
    let said = run_planned_rows(run, runner, arguments, conditions, built)?;
    run.settle(&said)?;
    if let (Some(changed), Some(binaries)) = (changed, built) {
        let events = changed.run(binaries, &run.records()?)?;
        run.append(&events)?;
    }
    Ok(())
}

fn run_planned_rows(
    run: &mut RunInProgress,
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    built: Option<&[Arc<Binary>]>,
) -> Result<RunnerReport> {
    let mut commands = match conditions {
        [] if runner == Runner::Nextest => vec![nextest::command(arguments)],
        [] => vec![plain_command(runner, arguments)],
        _ => selection::commands(runner, arguments, conditions, built, true)?,
    };
    for command in &mut commands {
        run.admit(command);
        conditions::hand_on(conditions, command);
    }

    // The runner may never start a binary: cargo stops at the first that fails, and nextest's
    // filters can rule one out. So record every function first, and the report can then show those
    // that did not run.
    let binaries = built.unwrap_or_default();
    for binary in binaries {
        run.declare(&binary.manifest)?;
        run.explain_if_unrecorded(&binary.executable)?;
    }
    if runner == Runner::Cargo {
        return libtest::run(commands, binaries, &Filter::of(arguments));
    }
    let mut suites = Vec::new();
    if built.is_none() || binaries.iter().any(|binary| binary.has_matrices) {
        suites = NextestBinary::list(arguments)?;
    }
    for suite in suites
        .iter()
        .filter(|it| it.manifest.functions().next().is_some())
    {
        run.declare(&suite.manifest)?;
    }
    nextest::run(commands, &suites, arguments)
}

/// Runs a command that runs no tests, such as `--list`. It starts no new run in the records, so the
/// latest real run stays the latest.
fn without_tests(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
) -> Result<CommandResult> {
    let mut commands = vec![plain_command(runner, arguments)];
    if !conditions.is_empty() {
        let built = build(runner, arguments)?;
        commands = selection::commands(runner, arguments, conditions, built.as_deref(), false)?;
    }
    for mut command in commands {
        conditions::hand_on(conditions, &mut command);
        let status = cargo::run(&mut command)?;
        ensure!(status.success(), "cargo failed ({status})");
    }
    Ok(CommandResult::Passed)
}

/// The runner, with just the arguments that the user gave.
fn plain_command(runner: Runner, arguments: &CargoArguments) -> Command {
    let mut command = cargo::command();
    match runner {
        Runner::Cargo => command.arg("test"),
        Runner::Nextest => command.args(["nextest", "run"]),
    };
    command.args(arguments.words());
    command
}

/// The binaries that the runner is about to build, if the arguments tell which those are.
fn build(runner: Runner, arguments: &CargoArguments) -> Result<Option<Vec<Arc<Binary>>>> {
    let for_cargo = match runner {
        Runner::Cargo if arguments.has(&["--doc"]) => return Ok(None),
        Runner::Nextest if nextest::reuses_a_build(arguments) => return Ok(None),
        Runner::Cargo => arguments.clone(),
        Runner::Nextest => arguments.for_building(runner),
    };
    Binary::build_all(&Build::new(for_cargo)).map(Some)
}

/// Whether the runner was asked for JSON or XML, which our report must not spoil.
fn stdout_is_for_programs(runner: Runner, arguments: &CargoArguments) -> bool {
    if runner == Runner::Nextest {
        return nextest::prints_json(arguments);
    }
    let is_for_programs = |argument: &Argument| match argument {
        Argument::Option(_, format) if argument.is("--message-format --format") => {
            format.contains("json") || format == "junit"
        }
        _ => false,
    };
    let of_cargo = Argument::of_runner(&arguments.cargo);
    let of_libtest = Argument::of_libtest(&arguments.tests);
    of_cargo.iter().chain(&of_libtest).any(is_for_programs)
}

fn destination(arguments: &CargoArguments) -> Result<Destination> {
    let mut arguments = arguments.clone();
    if let (Some(root), None) = (
        arguments.path("--workspace-remap"),
        arguments.path("--manifest-path"),
    ) {
        arguments.add_path("--manifest-path", &root.join("Cargo.toml"));
    }
    records::destination(&arguments)
}
