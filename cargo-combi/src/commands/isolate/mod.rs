//! `cargo combi isolate`: the smallest combination that makes a function fail.
//!
//! 1. It needs some rows that fail and some that pass. [`start`] takes them from the latest run if it
//!    can, and otherwise runs the planned rows.
//! 2. [`shrink`](crate::shrink) picks more rows to tell which values matter, and [`runner`] runs them.
//! 3. [`findings`] prints each failing combination, and [`pin`] adds it to the source on request.

mod common;
mod findings;
mod pin;
mod runner;
mod start;

use std::time::Duration;

use anyhow::{Result, bail};
use combi_core::Row;
use combi_formats::text::wording::count;

use crate::cargo::{Build, FunctionArgs};
use crate::command_result::CommandResult;
use crate::function::{Found, Function, PastRow, seconds};
use crate::shrink::{self, Findings, Trial};
use crate::terminal::output;
use runner::{Outdated, RowRunner};
use start::{RowFilter, StartingRows};

const EXAMPLES: &str = "\
Examples:
  cargo combi isolate round_trips
  cargo combi isolate round_trips --pin                 Also add what it finds to the attribute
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

    /// Add each failing combination to the source as a pin, so that every plan holds it
    #[arg(long)]
    pin: bool,

    /// Take a row that runs this long to have hung [default: 30, and less once one has hung]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let (test, mut arguments) = args.function.split();
    let timeout = arguments.take_own("--timeout", seconds)?.or(args.timeout);
    let should_pin = arguments.take_flag("--pin") || args.pin;
    let with_ignored = arguments.has(&["--ignored", "--include-ignored"]);
    let words = arguments.take_positionals();

    // A name may match several matrices. Matrices made by one helper function often have the same
    // bug, so stop at the first that fails. Try first those that failed in the latest run.
    let with_past = |found: Found| (found.function.rows_in_latest_run(), found);
    let all = Found::all(&test, &Build::new(arguments))?;
    let mut all: Vec<_> = all.into_iter().map(with_past).collect();
    all.sort_by_key(|(past, _)| !past.iter().any(|it| it.outcome.is_failure()));

    for (past, found) in all {
        found.function.ensure_variable("`isolate`")?;
        let given = found.row_with(&words)?;
        let function = able_to_run(found.function, &past)?;
        let asks_for_ignored = given
            .as_ref()
            .is_some_and(|it| function.plan.is_ignored(it));
        let filter = RowFilter::new(&function, with_ignored || asks_for_ignored);
        let mut runner = RowRunner::new(&function, timeout);
        if let Some(findings) = isolate(&function, &filter, &past, given, &mut runner)? {
            if should_pin {
                pin::add_all(&function, &findings.causes)?;
            }
            return Ok(CommandResult::Failed);
        }
    }
    Ok(CommandResult::Passed)
}

/// Rebuilds the function if this build cannot run a row that failed in the latest run.
///
/// Types and consts are compiled only in the combinations that the plan uses. If that run had a
/// different plan, build again with its overrides.
fn able_to_run(function: Function, past: &[PastRow]) -> Result<Function> {
    let runnable = function.runnable();
    let is_out_of_reach = |it: &&PastRow| it.outcome.is_failure() && !runnable.holds(&it.row);
    match past.iter().find(is_out_of_reach) {
        Some(failed) => function.built_under(failed.overrides),
        None => Ok(function),
    }
}

/// Explains the function's failures, and prints them. There are no findings if nothing fails.
fn isolate(
    function: &Function,
    filter: &RowFilter,
    past: &[PastRow],
    given: Option<Row>,
    runner: &mut RowRunner<'_>,
) -> Result<Option<Findings>> {
    let mut attempt = || {
        let Some(start) = StartingRows::from_records(filter, past, given.as_ref(), runner)? else {
            return Ok(None);
        };
        let findings = explain(function, filter, &start, runner)?;
        start.check_recorded_failures(&findings.causes, runner)?;
        Ok::<_, anyhow::Error>(Some((start, findings)))
    };
    let from_records = match attempt() {
        Err(error) if error.is::<Outdated>() => {
            output::note(format!("{error}, so the search starts afresh"));
            runner.forget_records();
            None
        }
        result => result?,
    };
    let (start, findings) = match from_records {
        Some(found) => found,
        None => {
            let start = StartingRows::by_running(function, filter, past, given, runner)?;
            if start.rows_that(Trial::Fails) == 0 && start.surprises.is_empty() {
                return without_failures(function, past, &start, runner);
            }
            let findings = explain(function, filter, &start, runner)?;
            (start, findings)
        }
    };
    let failures = runner.finish();
    output::print(&findings::describe(
        function,
        &findings,
        &start.surprises,
        failures,
    ))?;
    if findings.causes.iter().any(|cause| cause.cells.is_empty()) {
        findings::explain_why_none_pass(function, past);
    }
    Ok(Some(findings))
}

fn explain(
    function: &Function,
    filter: &RowFilter,
    start: &StartingRows,
    runner: &mut RowRunner<'_>,
) -> Result<Findings> {
    let failed = start.rows_that(Trial::Fails);
    if failed == 0 {
        return Ok(Findings::default());
    }
    let rows = count(start.known.len(), "row");
    output::status("Isolating", format_args!("{failed} of {rows} failed"));
    let known = start.known.clone();
    shrink::explain(&function.space()?, filter.ordinary(), known, &mut |row| {
        runner.rerun(row)
    })
}

/// Handles the case in which no row fails by itself. Runs the whole plan in one process, since the
/// failure that the user saw may come from state that rows share.
fn without_failures(
    function: &Function,
    past: &[PastRow],
    start: &StartingRows,
    runner: &RowRunner<'_>,
) -> Result<Option<Findings>> {
    let name = function.name();
    if start.rows_that(Trial::Passes) == 0 && !start.ran_inverted_rows {
        findings::explain_why_none_pass(function, past);
        bail!("no row of `{name}` passed or failed, so there is nothing to go on");
    }
    if let Some(failure) = runner.run_together()? {
        output::print(&format!(
            "No row of {name} fails alone, but they fail in one process. So they share state, \
             or are flaky.\n  failure: {failure}\n"
        ))?;
        return Ok(Some(Findings::default()));
    }
    output::print(&format!(
        "No row of {name} fails, so there is nothing to isolate.\n"
    ))?;
    if let inconclusive @ 1.. = start.rows_that(Trial::Inconclusive) {
        let rows = count(inconclusive, "row");
        output::note(format!(
            "{rows} neither passed nor failed, as after `skip!`"
        ));
    }
    Ok(None)
}
