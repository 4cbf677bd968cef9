//! `cargo combi isolate`: the smallest combination that makes a function fail.

mod findings;
mod runner;

use std::time::Duration;

use anyhow::{Result, bail};
use combi_formats::wording::count;

use crate::harness::{CargoArguments, Function, FunctionArgs};
use crate::shrink::{self, Trial};
use crate::terminal::output;
use crate::verdict::Verdict;
use runner::Runner;

const EXAMPLES: &str = "\
Examples:
  cargo combi isolate round_trips
  cargo combi isolate tests::round_trips --timeout 120 -p storage --release

It exits with 1 if the function fails, and with 0 if every row passes.";

/// Re-run a failing function with other values, to find the smallest combination that fails
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    function: FunctionArgs,

    /// Take a row that runs this long to have hung [default: 30, and less once one has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let mut arguments = CargoArguments::from(args.function.forwarded);
    let timeout = arguments.take_own("--timeout", seconds)?.or(args.timeout);
    let function = Function::find(&args.function.test, &arguments, &[])?;
    let (name, rows) = (function.name(), count(function.plan.rows.len(), "row"));

    output::status("Running", format_args!("the {rows} of {name}"));
    let mut runner = Runner::new(&function, timeout);
    let known = runner.run_plan()?;
    let fared = |trial| known.iter().filter(|(_, other)| *other == trial).count();
    match (fared(Trial::Fails), fared(Trial::Passes)) {
        (0, 0) => bail!("every row of `{name}` was skipped, so there is nothing to go on"),
        (0, _) => {
            output::print(&format!(
                "No row of {name} fails, so there is nothing to isolate.\n"
            ))?;
            return Ok(Verdict::Passed);
        }
        (failed, _) => output::status("Isolating", format_args!("{failed} of {rows} failed")),
    }

    let space = function.space()?;
    let findings = shrink::explain(&space, function.runnable(), known, &mut |row| {
        runner.rerun(row)
    })?;
    let failures = runner.finish();
    output::print(&findings::describe(
        &function, &arguments, &findings, &failures,
    ))?;
    Ok(Verdict::Failed)
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text
        .parse::<f64>()
        .ok()
        .filter(|number| (0.001..=1e6).contains(number));
    number
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "give from 0.001 to 1000000 seconds".into())
}
