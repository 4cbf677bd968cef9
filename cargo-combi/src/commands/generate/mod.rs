//! `cargo combi generate`: plans rows for a model file.

mod destination;
mod given;

use anyhow::Result;
use combi_core::Effort;
use combi_formats::coverage::CoverageReport;

use crate::command_result::CommandResult;
use crate::commands::model_args::ModelArgs;
use crate::commands::plan_args::{self, PlanArgs};
use crate::terminal::{interrupt, output};
use destination::RowsDestination;
use given::GivenArgs;

/// The summary also reports coverage at the next strength (triples, for a plan of pairs) if there
/// are at most this many such tuples. Counting them adds little to the planning time.
const CHEAP_TUPLES: u64 = 250_000;

const EXAMPLES: &str = "\
Examples:
  cargo combi generate model.txt                      As few rows as cover every pair
  cargo combi generate --levels \"3^4 2^6\" --budget 10  The 10 rows that cover the most
  cargo combi generate ci.txt --format github         A job matrix for GitHub Actions
  cargo combi generate model.txt --keep plan.csv --output plan.csv
                                                      Follow a model's edits with few changes

Rows go to stdout, most valuable first, and the summary goes to stderr.
Ctrl-C prints the best plan so far.";

/// Plan rows from a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    destination: RowsDestination,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    given: GivenArgs,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    if let Some(output) = &args.destination.output {
        args.model.check_output(output)?;
        output::check_not_an_input(output, args.given.read_only_files())?;
    }
    args.destination.check(args.given.keep.as_deref())?;
    let model = args.model.load()?;
    let mut options = args.plan.options();
    let given = args.given.read_into(&mut options, &model)?;

    interrupt::stop_early_on_ctrl_c();
    let plan = plan_args::plan(&model.space, &options).map_err(|error| given.explain(&error))?;
    let kept = args.given.keep.as_deref().zip(given.kept.as_ref());
    args.destination.write(&model.file, &plan.rows, kept)?;

    let report = CoverageReport::of_plan(&model.space, &model.file.names, &plan, &options);
    let mut lines = report.lines();
    if options.effort != Effort::Quick && !plan.cancelled {
        lines.extend(report.next_strength_line(CHEAP_TUPLES));
    }
    output::summary(lines.join("\n"));
    Ok(CommandResult::Passed)
}
