//! `cargo combi isolate`: the smallest combination that makes a function fail.

mod common;
mod findings;
mod pin;
mod runner;

use std::time::Duration;

use anyhow::{Result, bail};
use combi_core::Row;
use combi_formats::wording::count;

use crate::harness::{Build, Found, Function, FunctionArgs, seconds};
use crate::shrink::{self, Trial};
use crate::terminal::output;
use crate::verdict::Verdict;
use runner::Runner;

const EXAMPLES: &str = "\
Examples:
  cargo combi isolate round_trips
  cargo combi isolate round_trips codec=Lz4 page=512    Also try a row that is not planned
  cargo combi isolate tests::round_trips --timeout 120 -p storage --release

It exits with 1 if the function fails, and with 0 if every row passes.";

/// Re-run a failing function with other values, to find the smallest combination that fails
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi isolate [OPTIONS] <TEST> [FACTOR=VALUE]... [CARGO_ARGS]... [-- <TEST_ARGS>...]"
)]
pub(crate) struct Args {
    #[command(flatten)]
    function: FunctionArgs,

    /// Take a row that runs this long to have hung [default: 30, and less once one has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let (test, mut arguments) = args.function.split();
    let timeout = arguments.take_own("--timeout", seconds)?.or(args.timeout);
    let words = arguments.take_positionals();
    let found = Found::search(&test, &Build::new(arguments))?;
    isolate(&found.function, found.row_with(&words)?, timeout)
}

/// Runs the planned rows and any `given` one, and explains those that fail.
fn isolate(function: &Function, given: Option<Row>, timeout: Option<Duration>) -> Result<Verdict> {
    let mut rows = function.plan.rows.clone();
    rows.extend(given.filter(|row| !function.plan.rows.contains(row)));
    let (name, all) = (function.name(), count(rows.len(), "row"));

    output::status("Running", format_args!("the {all} of {name}, each alone"));
    let mut runner = Runner::new(function, timeout);
    let known = runner.run_each(rows)?;
    let fared = |trial| known.iter().filter(|(_, other)| *other == trial).count();
    match (fared(Trial::Fails), fared(Trial::Passes)) {
        (0, 0) => bail!("every row of `{name}` was skipped, so there is nothing to go on"),
        (0, _) => return without_failures(&runner, &name, fared(Trial::Inconclusive)),
        (failed, _) => output::status("Isolating", format_args!("{failed} of {all} failed")),
    }

    let (space, runnable) = (function.space()?, function.runnable());
    let findings = shrink::explain(&space, runnable, known, &mut |row| runner.rerun(row))?;
    output::print(&findings::describe(function, &findings, &runner.finish()))?;
    Ok(Verdict::Failed)
}

/// No row fails alone. The failure that the user saw may need rows that share a process.
fn without_failures(runner: &Runner<'_>, name: &str, inconclusive: usize) -> Result<Verdict> {
    if let Some(failure) = runner.run_together()? {
        output::print(&format!(
            "No row of {name} fails alone, but they fail in one process. So they share state, \
             or are flaky.\n  failure: {failure}\n"
        ))?;
        return Ok(Verdict::Failed);
    }
    output::print(&format!(
        "No row of {name} fails, so there is nothing to isolate.\n"
    ))?;
    if inconclusive > 0 {
        let rows = count(inconclusive, "row");
        output::note(format!("{rows} did not run to a verdict"));
    }
    Ok(Verdict::Passed)
}
