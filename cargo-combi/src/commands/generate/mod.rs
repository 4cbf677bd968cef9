//! `cargo combi generate`.

mod given;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use combi_core::{Effort, Row};
use combi_formats::Names;
use combi_formats::table::{self, Dialect};

use crate::planning::account::Account;
use crate::planning::json_rows;
use crate::planning::model_args::ModelArgs;
use crate::planning::plan_args::{self, PlanArgs};
use crate::terminal::output;
use crate::verdict::Verdict;
use given::GivenArgs;

/// Counting this many tuples at the next strength adds little to the time that planning took.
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
    /// How to write the rows [default: tsv, or what the name of the output file says]
    #[arg(long)]
    format: Option<Format>,
    /// Write the rows to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    given: GivenArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Tsv,
    Csv,
    Json,
    Github,
}

impl Format {
    fn of_path(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    fn write(self, names: &Names, rows: &[Row]) -> Result<String> {
        Ok(match self {
            Self::Tsv => table::write(names, rows, Dialect::Tsv),
            Self::Csv => table::write(names, rows, Dialect::Csv),
            Self::Json => json_rows::array(names, rows),
            Self::Github => json_rows::github_matrix(names, rows)?,
        })
    }
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let model = args.model.load()?;
    let mut options = args.plan.options();
    let places = args.given.read_into(&mut options, &model)?;

    plan_args::stop_early_on_ctrl_c();
    let plan = plan_args::plan(&model.space, &options).map_err(|error| places.explain(&error))?;

    let path = args.output.as_deref();
    let format = args
        .format
        .or_else(|| Format::of_path(path?))
        .unwrap_or(Format::Tsv);
    let (names, rows) = model.file.rotate_aliases(&plan.rows);
    output::deliver(path, &format.write(&names, &rows)?)?;

    let account = Account {
        space: &model.space,
        names: &model.file.names,
        rows: &plan.rows,
        noun: "row",
    };
    let mut lines = account.plan_lines(&plan, &options);
    if options.effort != Effort::Quick && !plan.cancelled {
        lines.extend(account.next_strength_line(CHEAP_TUPLES));
    }
    output::summary(lines.join("\n"));
    Ok(Verdict::Passed)
}
