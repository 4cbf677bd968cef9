//! `cargo combi freeze`: a function's present rows, as a file for `keep`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use combi_formats::records::Overrides;
use combi_formats::text::wording::count;
use combi_formats::variables;

use crate::cargo::{Binary, Build, CargoArguments, Forwarded};
use crate::function::{Found, Function, MatrixRun, RunEnd};
use crate::tables::{self, Dialect};
use crate::terminal::{output, shortened};
use crate::verdict::Verdict;

const EXAMPLES: &str = "\
Examples:
  cargo combi freeze round_trips --output plans/round_trips.csv
  cargo combi freeze --all --workspace      Accept every repair of a kept plan
  cargo combi freeze --check --workspace    In CI: fail if a kept plan is out of date

After the first, add `keep = \"plans/round_trips.csv\"` to the function's attribute.";

/// Write a function's present rows, for `keep`
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi freeze [OPTIONS] <TEST|--all|--check> [CARGO_ARGS]..."
)]
pub(crate) struct Args {
    /// The CSV or TSV file to replace; by default the rows go to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Rewrite the `keep` file of every function that has one
    #[arg(long)]
    all: bool,

    /// Write nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    forwarded: Forwarded,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let file = arguments.take_own("--output", |path| Ok(PathBuf::from(path)))?;
    let file = file.or(args.output);
    let check = arguments.take_flag("--check") || args.check;
    let test = Some(arguments.take_positionals().join(" ")).filter(|test| !test.is_empty());
    // After a function's name, `--all` is cargo's old word for `--workspace`.
    let all = args.all || (test.is_none() && arguments.take_flag("--all"));
    ensure!(
        !(all && test.is_some()),
        "name a function or give `--all`, and not both"
    );
    ensure!(
        test.is_some() || ((all || check) && file.is_none()),
        "name the function to freeze, or give `--all` for every `keep` file"
    );

    let overrides = Overrides::from_env().map_err(anyhow::Error::msg)?;
    if overrides != Overrides::default() {
        let set = overrides.assignments().join(" ");
        let message = format!("with {set}, these may not be the usual rows");
        ensure!(!all && !check, "{message}; unset it first");
        output::warn(message);
    }

    // With this set, a function compiles although its `keep` file is yet to be written.
    let build = Build::new(arguments).env(variables::FREEZE, "1");
    let Some(test) = test else {
        return freeze(kept_files(&build)?, check);
    };
    let function = Found::with_callers(&test, &Binary::build_all(&build)?)?.remove(0);
    match file.or_else(|| function.keep_file().filter(|_| check)) {
        Some(file) => freeze(vec![(function, file)], check),
        None if check => bail!("`{}` has no `keep` file to check", function.name()),
        None => {
            let plan = &function.plan;
            output::print(&tables::render(&plan.names, &plan.rows, Dialect::Csv))?;
            Ok(Verdict::Passed)
        }
    }
}

/// Every function and matrix that has a `keep` file, with that file.
fn kept_files(build: &Build) -> Result<Vec<(Function, PathBuf)>> {
    let binaries = Binary::build_all(build)?;
    let mut functions = Function::all_in(&binaries)?;
    let run = MatrixRun::of_all(&binaries)?;
    if run.end != RunEnd::Passed {
        output::warn("a test failed; any matrix that it did not reach is left out");
    }
    functions.extend(run.matrices);
    ensure!(
        functions.iter().all(|it| !it.is_from_short_run),
        "the tests did not run to their end, so nothing is written"
    );
    // A matrix that is built and never run has no plan.
    functions.retain(|function| !function.plan.rows.is_empty());
    let with_file = |function: Function| function.keep_file().map(|file| (function, file));
    let kept: Vec<_> = functions.into_iter().filter_map(with_file).collect();
    if kept.is_empty() {
        output::warn("no function of these targets has a `keep` file; try `--workspace`");
    }
    Ok(kept)
}

/// Brings each file up to date, or with `check` only says which are not.
fn freeze(functions: Vec<(Function, PathBuf)>, check: bool) -> Result<Verdict> {
    let updates = updates(&functions)?;
    let mut outdated = 0;
    for (file, Update { function, text }) in &updates {
        let (name, place) = (function.name(), shortened(file).display());
        let rows = count(function.plan.rows.len(), "row");
        match text {
            None => output::status("Unchanged", format!("{rows} of {name} in {place}")),
            Some(_) if check => {
                outdated += 1;
                output::error(format!("{place} does not hold the present rows of {name}"));
            }
            Some(text) => {
                output::save(file, text)?;
                output::status("Froze", format!("{rows} of {name} in {place}"));
            }
        }
    }
    Ok(if outdated > 0 {
        Verdict::Failed
    } else {
        Verdict::Passed
    })
}

/// What one function would make of its file.
struct Update<'a> {
    function: &'a Function,
    /// There is none if the file holds its rows already.
    text: Option<String>,
}

/// Settles every file before any is written, so that an error leaves them all as they were.
fn updates(functions: &[(Function, PathBuf)]) -> Result<BTreeMap<PathBuf, Update<'_>>> {
    let mut updates = BTreeMap::new();
    for (function, file) in functions {
        let text = tables::replacement(file, &function.plan.names, &function.plan.rows)
            .with_context(|| format!("cannot freeze `{}`", function.name()))?;
        match updates.entry(output::target(file)) {
            Entry::Vacant(entry) => drop(entry.insert(Update { function, text })),
            // The callers of a matrix may have different rows until one's are kept for all.
            Entry::Occupied(mut entry) if entry.get().function.shares_matrix_with(function) => {
                if entry.get().text.is_none() {
                    entry.insert(Update { function, text });
                }
            }
            Entry::Occupied(entry) => ensure!(
                entry.get().text == text,
                "`{}` and `{}` both keep {}, but their rows differ; give each a file of its own",
                entry.get().function.name(),
                function.name(),
                shortened(file).display()
            ),
        }
    }
    Ok(updates)
}
