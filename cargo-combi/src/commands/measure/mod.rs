//! `cargo combi measure`: what an existing table of rows covers.

mod suite;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use combi_core::{Cell, Coverage};
use combi_formats::Names;
use combi_formats::coverage::CoverageReport;
use combi_formats::table::Reading;
use combi_formats::text::wording;

use crate::command_result::CommandResult;
use crate::commands::model_args::ModelArgs;
use crate::report::percentage;
use crate::terminal::output;
use crate::terminal::source::SourceFile;
use suite::Suite;

/// The summary also reports coverage at the next strength (triples, when measuring pairs) if there
/// are at most this many such tuples. Counting them takes a fraction of a second.
const CHEAP_TUPLES: u64 = 2_000_000;

const EXAMPLES: &str = "\
Examples:
  cargo combi measure model.txt suite.csv
  cargo combi measure model.txt suite.csv --strength 3 --min-coverage 80
  cargo combi measure --levels \"3^4\" rows.tsv";

/// Count what an existing suite covers, and list what it misses
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi measure [OPTIONS] <MODEL|--levels <LEVELS>> <ROWS>"
)]
pub(crate) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The suite: a CSV or TSV table with a column for each factor
    rows: Option<PathBuf>,
    /// List at most this many missing combinations of the model, and of each group
    #[arg(long, value_name = "N", default_value_t = 100)]
    missing: usize,
    /// Exit with 1 if the model, or any group, is covered less than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_coverage: Option<f64>,
}

pub(crate) fn run(mut args: Args) -> Result<CommandResult> {
    if args.model.levels.is_some() && args.rows.is_none() {
        args.rows = args.model.path.take();
    }
    let path = args
        .rows
        .context("give the table of rows to measure after the model")?;
    let model = args.model.load()?;
    let source = SourceFile::read(&path)?;
    let table = source.table(&model.file.names, Reading::Suite)?;
    ensure!(!table.rows.is_empty(), "{} holds no rows", source.name);
    let suite = Suite::of_valid_rows(&model, &source, &table)?;

    let (space, names) = (&model.space, &model.file.names);
    let noun = if suite.completed.len() < table.rows.len() {
        "valid row"
    } else {
        "row"
    };
    let report = CoverageReport::of_rows(space, names, suite.completed.clone()).calling_rows(noun);
    let scopes = 0..space.scopes().len();
    let (coverage, missing): (Vec<Coverage>, Vec<_>) = scopes
        .map(|scope| suite.measure(scope, args.missing))
        .unzip();
    let report = report.recounted(&coverage);
    let mut lines = report.lines();
    match suite.open_cells() {
        0 => lines.extend(report.next_strength_line(CHEAP_TUPLES)),
        open => lines.push(format!(
            "  not counted: {} with `*`",
            wording::count(open, "cell")
        )),
    }
    for (scope, (coverage, missing)) in coverage.iter().zip(missing).enumerate() {
        let of_scope = (scope > 0).then(|| format!(" of {}", report.scope_name(scope)));
        lines.extend(missing_lines(
            names,
            &of_scope.unwrap_or_default(),
            *coverage,
            &missing,
        ));
    }
    output::print(&(lines.join("\n") + "\n"))?;

    match args.min_coverage {
        Some(minimum) if !coverage.iter().all(|scope| scope.reaches(minimum)) => {
            output::error(format!("coverage is below the minimum of {minimum}%"));
            Ok(CommandResult::Failed)
        }
        _ => Ok(CommandResult::Passed),
    }
}

fn missing_lines(
    names: &Names,
    of_scope: &str,
    coverage: Coverage,
    missing: &[Vec<Cell>],
) -> Vec<String> {
    if missing.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "missing {}{of_scope}:",
        wording::tuples(coverage.strength)
    )];
    lines.extend(
        missing
            .iter()
            .map(|tuple| format!("  {}", names.cells(tuple))),
    );
    let more = coverage.missing() - missing.len() as u64;
    if more > 0 {
        lines.push(format!(
            "  and {more} more, which a higher `--missing` would list"
        ));
    }
    lines
}
