//! `cargo combi replay`: one combination, planned or not.

use anyhow::{Context, Result, ensure};
use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::record::Outcome;

use crate::harness::{CargoArguments, Function, FunctionArgs, Launch};
use crate::shrink::cells::holding;
use crate::terminal::output;
use crate::verdict::Verdict;

const EXAMPLES: &str = "\
Examples:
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

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let mut arguments = CargoArguments::from(args.function.forwarded);
    let words = arguments.take_assignments();
    let function = Function::find(&args.function.test, &arguments, &[])?;
    let names = &function.plan.names;
    let row = complete(&function, &read_cells(names, &words)?)?;

    output::status(
        "Replaying",
        format_args!("{} with {}", function.name(), names.row(&row)),
    );
    if !function.plan.rows.contains(&row) {
        output::note("this row is not in the plan, so the harness shows it under another's name");
    }
    let (outcome, _) = Launch::any(&function, &row).in_view()?.worst();
    output::print(&format!("{}: {}\n", outcome.name(), names.row(&row)))?;
    Ok(match outcome {
        Outcome::Passed | Outcome::Skipped => Verdict::Passed,
        _ => Verdict::Failed,
    })
}

fn read_cells(names: &Names, words: &[String]) -> Result<Vec<Cell>> {
    let mut cells: Vec<Cell> = Vec::new();
    for word in words {
        let cell = names.find_cell(word)?;
        let is_new = cells
            .iter()
            .all(|other| other.factor != cell.factor || *other == cell);
        ensure!(
            is_new,
            "`{}` is given two values",
            names.factor(cell.factor)
        );
        cells.push(cell);
    }
    Ok(cells)
}

/// A row that holds `cells`: a planned one if there is one.
fn complete(function: &Function, cells: &[Cell]) -> Result<Row> {
    let (plan, wanted) = (&function.plan, holding(cells));
    if let Some(planned) = plan.rows.iter().find(|row| wanted.holds(row)) {
        return Ok(planned.clone());
    }
    let (space, words) = (function.space()?, plan.names.cells(cells));
    let valid = space.nearest_valid(cells, &plan.rows[0])?;
    let valid = valid.with_context(|| format!("the function's constraints rule out {words}"))?;
    space
        .find_row(cells, &valid, &function.runnable())?
        .with_context(|| {
            format!(
                "the types and consts of {words} were not compiled together; pin them to run them"
            )
        })
}
