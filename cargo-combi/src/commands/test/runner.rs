//! Starting `cargo test` or nextest, and making sense of how it ended.

use std::process::{Command, ExitStatus};

use anyhow::{Result, bail};

use crate::cargo;
use crate::cargo::{Argument, CargoArguments, Runner};
use crate::terminal::output;

/// With these, nextest takes its binaries from an archive or its settings from an earlier run.
const NEXTEST_REUSE: &str = "--archive-file --binaries-metadata --cargo-metadata -R --rerun";

pub(super) const NEXTEST_FILTERSET: &str = "-E --filterset --filter-expr";

pub(super) fn command(runner: Runner, arguments: &CargoArguments) -> Command {
    let mut command = cargo::command();
    match runner {
        Runner::Cargo => command.arg("test"),
        Runner::Nextest => command.args(["nextest", "run"]),
    };
    if runner == Runner::Nextest && may_hide_binaries(arguments) {
        // Filtersets add up. This one fits no test, but nextest must ask each binary to know, and
        // a binary that is asked for its tests declares its functions.
        command.args(["-E", "test(=combi.lists.every.binary)"]);
    }
    command.args(arguments.words());
    command
}

/// Whether these arguments tell which binaries will run, so that we can build and read them first.
pub(super) fn binaries_are_known(runner: Runner, arguments: &CargoArguments) -> bool {
    !has(
        arguments,
        match runner {
            Runner::Cargo => "--doc",
            Runner::Nextest => NEXTEST_REUSE,
        },
    )
}

/// Whether a filterset could keep nextest from starting a binary that we have not read.
fn may_hide_binaries(arguments: &CargoArguments) -> bool {
    !binaries_are_known(Runner::Nextest, arguments)
        && has(arguments, NEXTEST_FILTERSET)
        // The binaries of another platform may be unable to start here.
        && !arguments.words().any(|word| word.contains("platform("))
}

fn has(arguments: &CargoArguments, names: &str) -> bool {
    let arguments = Argument::of_runner(&arguments.cargo);
    arguments.iter().any(|argument| argument.is(names))
}

/// Fails unless the runner got as far as its tests, which leaves something to report.
pub(super) fn check_started(runner: Runner, status: ExitStatus) -> Result<()> {
    // The codes are those of `nextest_metadata::NextestExitCode`.
    match (runner, status.code()) {
        (Runner::Cargo, _) | (Runner::Nextest, Some(0 | 100)) => {}
        (_, Some(4)) => output::note("nextest fails because no test was selected"),
        (_, Some(5)) => output::note("nextest fails because tests of the rerun are outstanding"),
        (_, Some(105)) => output::note("nextest fails because a setup script did"),
        _ => bail!("`cargo nextest run` could not run the tests ({status})"),
    }
    Ok(())
}
