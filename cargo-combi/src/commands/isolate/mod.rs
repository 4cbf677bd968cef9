//! `cargo combi isolate`: the smallest combination that makes a function fail.

mod common;
mod findings;
mod pin;
mod runner;

use std::time::Duration;

use anyhow::{Result, bail};
use combi_core::{Constraint, Row};
use combi_formats::records::{Mark, PlanRecord, RowKind};
use combi_formats::text::wording::count;

use crate::cargo::{Build, FunctionArgs};
use crate::function::{Found, Function, seconds};
use crate::shrink::{self, Findings, Trial};
use crate::terminal::output;
use crate::verdict::Verdict;
use runner::RowRunner;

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
    let with_ignored = arguments.has(&["--ignored", "--include-ignored"]);
    let words = arguments.take_positionals();
    // The first matrix that fails is enough. Those of one helper often share their fault.
    for found in Found::all(&test, &Build::new(arguments))? {
        let given = found.row_with(&words)?;
        if isolate(&found.function, given, with_ignored, timeout)? == Verdict::Failed {
            return Ok(Verdict::Failed);
        }
    }
    Ok(Verdict::Passed)
}

/// Runs the planned rows and any `given` one, and explains those that fail.
fn isolate(
    function: &Function,
    given: Option<Row>,
    with_ignored: bool,
    timeout: Option<Duration>,
) -> Result<Verdict> {
    function.ensure_variable("`isolate`")?;
    let (name, plan) = (function.name(), &function.plan);
    let with_ignored = with_ignored || given.as_ref().is_some_and(|row| plan.is_ignored(row));
    let left_out = marked(plan, |mark| *mark == Mark::Ignore && !with_ignored);
    let should_panic = marked(plan, |mark| matches!(mark, Mark::ShouldPanic(_)));
    // In such a row it is passing that fails the test, so it says nothing of any other.
    let inverted = Constraint::any([
        plan.expectations.condition(RowKind::KnownToFail),
        should_panic,
    ]);

    let mut rows = plan.rows.clone();
    rows.extend(given.filter(|row| !plan.rows.contains(row)));
    if let ignored @ 1.. = rows.extract_if(.., |row| left_out.holds(row)).count() {
        let rows = count(ignored, "ignored row");
        output::note(format!(
            "leaving out {rows}, which `-- --include-ignored` runs"
        ));
    }
    let all = count(rows.len(), "row");
    output::status("Running", format_args!("the {all} of {name}, each alone"));
    let mut runner = RowRunner::new(function, timeout);
    let (expected_to_fail, known): (Vec<_>, Vec<_>) = runner
        .run_each(rows)?
        .into_iter()
        .partition(|(row, _)| inverted.holds(row));
    let surprises = expected_to_fail.iter().filter(|it| it.1 == Trial::Fails);
    let surprises: Vec<&Row> = surprises.map(|(row, _)| row).collect();

    let fared = |trial| known.iter().filter(|(_, other)| *other == trial).count();
    let findings = match (fared(Trial::Fails), fared(Trial::Passes)) {
        (0, _) if !surprises.is_empty() => Findings::default(),
        (0, 0) if expected_to_fail.is_empty() => {
            bail!("no row of `{name}` passed or failed, so there is nothing to go on")
        }
        (0, _) => return without_failures(&runner, &name, fared(Trial::Inconclusive)),
        (failed, _) => {
            output::status("Isolating", format_args!("{failed} of {all} failed"));
            let allowed = Constraint::all([function.runnable(), !left_out, !inverted]);
            shrink::explain(&function.space()?, allowed, known, &mut |row| {
                runner.rerun(row)
            })?
        }
    };
    let failures = runner.finish();
    output::print(&findings::describe(
        function, &findings, &surprises, &failures,
    ))?;
    Ok(Verdict::Failed)
}

/// The constraint that a row hold a value with such a mark.
fn marked(plan: &PlanRecord, is_wanted: impl Fn(&Mark) -> bool) -> Constraint {
    let marks = plan
        .expectations
        .marks
        .iter()
        .filter(|(_, mark)| is_wanted(mark));
    Constraint::any(marks.map(|(cell, _)| Constraint::is(cell.factor, cell.value)))
}

/// No row fails alone. The failure that the user saw may need rows that share a process.
fn without_failures(runner: &RowRunner<'_>, name: &str, inconclusive: usize) -> Result<Verdict> {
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
