//! `cargo combi replay`: one combination, planned or not.

use anyhow::Result;

use crate::cargo::{Build, FunctionArgs};
use crate::command_result::CommandResult;
use crate::function::{Found, Launch};
use crate::terminal::output;

const EXAMPLES: &str = "\
Examples:
  cargo combi replay round_trips::codec_lz4_page_512    A row, as any run printed it
  cargo combi replay round_trips codec=Lz4 page=512
  cargo combi replay round_trips 'codec=Zstd(19)' -p storage --features zstd

A factor that is left out takes a value that the constraints allow.";

/// Run one combination of a function's values, planned or not
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi replay <TEST> [FACTOR=VALUE]... [CARGO_ARGS]... [-- <TEST_ARGS>...]"
)]
pub(crate) struct Args {
    #[command(flatten)]
    function: FunctionArgs,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let (test, mut arguments) = args.function.split();
    let words = arguments.take_positionals();
    let found = Found::one(&test, &Build::new(arguments))?;
    let (function, plan) = (&found.function, &found.function.plan);
    let row = found.row_with(&words)?.unwrap_or(plan.rows[0].clone());

    let values = plan.names.row(&row);
    output::status("Replaying", format!("{} with {values}", function.name()));
    if plan.matrix.is_none() && !plan.rows.contains(&row) {
        output::note("this row is not in the plan, so the harness shows it under another's name");
    }
    let outcome = Launch::row(function, &row).shown()?.outcome;
    output::print(&format!("{}: {values}\n", outcome.name()))?;
    if outcome.is_failure() {
        return Ok(CommandResult::Failed);
    }
    Ok(CommandResult::Passed)
}
