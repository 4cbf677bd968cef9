//! `cargo combi freeze`: a function's present rows, as a file for `keep`.

use std::path::PathBuf;

use anyhow::Result;
use combi_formats::record::Overrides;
use combi_formats::wording::count;

use crate::harness::{Build, Function, FunctionArgs};
use crate::planning::table::{self, Dialect};
use crate::terminal::output;
use crate::verdict::Verdict;

const EXAMPLES: &str = "\
Examples:
  cargo combi freeze round_trips --output plans/round_trips.csv

Then add `keep = \"plans/round_trips.csv\"` to the function's attribute.";

/// Write a function's present rows, for `keep`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    function: FunctionArgs,

    /// The CSV or TSV file to replace; by default the rows go to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let (test, mut arguments) = args.function.split();
    let file = arguments
        .take_own("--output", |path| Ok(PathBuf::from(path)))?
        .or(args.output);
    // With this set, a function compiles although its `keep` file is yet to be written.
    let function = Function::find(&test, &Build::new(arguments).env("COMBI_FREEZE", "1"))?;
    let plan = &function.plan;
    if plan.overrides != Overrides::default() {
        output::warn("COMBI_BUDGET or COMBI_ROUND is set, so these may not be the usual rows");
    }

    let Some(file) = file else {
        output::print(&table::render(&plan.names, &plan.rows, Dialect::Csv))?;
        return Ok(Verdict::Passed);
    };
    table::update(&file, &plan.names, &plan.rows)?;
    let rows = count(plan.rows.len(), "row");
    output::status(
        "Froze",
        format_args!("{rows} of {} in {}", function.name(), file.display()),
    );
    Ok(Verdict::Passed)
}
