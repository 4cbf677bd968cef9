//! `cargo combi measure`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use combi_core::{Coverage, Row};
use combi_formats::table::{Reading, Table};
use combi_formats::wording;

use crate::planning::account::Account;
use crate::planning::model_args::{Loaded, ModelArgs};
use crate::report::percentage;
use crate::terminal::output;
use crate::terminal::source::Source;
use crate::verdict::Verdict;

/// Counting this many tuples at the next strength takes a fraction of a second.
const CHEAP_TUPLES: u64 = 2_000_000;

const MOST_INVALID_ROWS_SHOWN: usize = 5;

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
    /// List at most this many missing tuples of the model, and of each group
    #[arg(long, value_name = "N", default_value_t = 100)]
    missing: usize,
    /// Exit with 1 if the model, or any group, is covered less than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_coverage: Option<f64>,
}

pub(crate) fn run(mut args: Args) -> Result<Verdict> {
    if args.model.levels.is_some() && args.rows.is_none() {
        args.rows = args.model.path.take();
    }
    let path = args
        .rows
        .context("give the table of rows to measure after the model")?;
    let model = args.model.load()?;
    let source = Source::read(&path)?;
    let table = source.table(&model.file.names, Reading::Whole)?;
    ensure!(!table.rows.is_empty(), "{} holds no rows", source.name);
    let rows = valid_rows(&model, &source, &table);

    let (space, names) = (&model.space, &model.file.names);
    let noun = if rows.len() < table.rows.len() {
        "valid row"
    } else {
        "row"
    };
    let account = Account {
        space,
        names,
        rows: &rows,
        noun,
    };
    let scopes = 0..space.scopes().len();
    let coverage: Vec<Coverage> = scopes.map(|scope| space.coverage(scope, &rows)).collect();
    let mut lines = account.lines(&coverage);
    lines.extend(account.next_strength_line(CHEAP_TUPLES));
    for (scope, &coverage) in coverage.iter().enumerate() {
        lines.extend(missing_lines(&account, scope, coverage, args.missing));
    }
    output::print(&(lines.join("\n") + "\n"))?;

    match args.min_coverage {
        Some(minimum) if !coverage.iter().all(|scope| scope.reaches(minimum)) => {
            output::error(format!("coverage is below the minimum of {minimum}%"));
            Ok(Verdict::Failed)
        }
        _ => Ok(Verdict::Passed),
    }
}

/// The rows that the model allows, after a warning about the others.
fn valid_rows(model: &Loaded, source: &Source, table: &Table) -> Vec<Row> {
    let (mut valid, mut invalid) = (Vec::new(), 0);
    for (row, span) in table.whole_rows().into_iter().zip(&table.spans) {
        let Some(broken) = model.space.model().first_broken(&row) else {
            valid.push(row);
            continue;
        };
        invalid += 1;
        if invalid <= MOST_INVALID_ROWS_SHOWN {
            let message = "this row is invalid: it breaks a constraint, so it covers nothing";
            output::warn(source.point(span.clone(), message) + &model.show_constraints(&[broken]));
        }
    }
    if invalid > MOST_INVALID_ROWS_SHOWN {
        output::warn(format!("{invalid} rows in all are invalid"));
    }
    valid
}

fn missing_lines(
    account: &Account<'_>,
    scope: usize,
    coverage: Coverage,
    at_most: usize,
) -> Vec<String> {
    if coverage.is_complete() || at_most == 0 {
        return Vec::new();
    }
    let tuples = wording::tuples(coverage.strength);
    let mut lines = vec![match scope {
        0 => format!("missing {tuples}:"),
        _ => format!("missing {tuples} of {}:", account.scope_name(scope)),
    }];
    let missing = account.space.missing(scope, account.rows, at_most);
    lines.extend(
        missing
            .iter()
            .map(|tuple| format!("  {}", account.names.cells(tuple))),
    );
    let more = coverage.missing() - missing.len() as u64;
    if more > 0 {
        lines.push(format!(
            "  and {more} more, which a higher `--missing` would list"
        ));
    }
    lines
}
