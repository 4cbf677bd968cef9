//! `cargo combi freeze`: a function's present rows, as a file for `keep`.
//!
//! A row is one combination of a test's values. The `keep` option names a file of rows that the
//! planner changes as little as it can. The present rows are those that the test would run now.

mod ignored;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use combi_formats::hint::Invocation;
use combi_formats::records::Overrides;
use combi_formats::text::wording::count;

use crate::cargo::{Binary, Build, CargoArguments, Forwarded};
use crate::command_result::CommandResult;
use crate::function::{Found, Function, MatrixRun, RunEnd};
use crate::tables::{self, Dialect, KeptTable};
use crate::terminal::{output, shortened};

const EXAMPLES: &str = "\
Examples:
  cargo combi freeze round_trips --output plans/round_trips.csv
  cargo combi freeze --all --workspace      Update every kept file, after an edit or a merge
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

    /// Pass over the run-time matrices that only `#[ignore]`d tests call
    #[arg(long)]
    allow_ignored: bool,

    #[command(flatten)]
    forwarded: Forwarded,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let file = arguments.take_own("--output", |path| Ok(PathBuf::from(path)))?;
    let file = file.or(args.output);
    let check = arguments.take_flag("--check") || args.check;
    let allow_ignored = arguments.take_flag("--allow-ignored") || args.allow_ignored;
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

    let build = tables::build_for_writing(Build::new(arguments));
    tables::retry_if_stale(|| match &test {
        None => freeze_all(&build, check, allow_ignored),
        Some(test) if file.is_none() && !check => print_one(test, &build),
        Some(test) => freeze_one(test, file.as_deref(), &build, check),
    })
}

/// Prints the table of one function.
fn print_one(test: &str, build: &Build) -> Result<CommandResult> {
    let function = Function::find(test, build)?;
    let rows = match function.keep_file() {
        Some(file) => KeptTable::open(&[&function], &file)?
            .present_rows()
            .to_vec(),
        None => function.plan.rows.clone(),
    };
    output::print(&tables::render(&function.plan.names, &rows, Dialect::Csv))?;
    Ok(CommandResult::Passed)
}

/// Writes or checks one function's rows, in `file` or else in its `keep` file.
fn freeze_one(
    test: &str,
    file: Option<&Path>,
    build: &Build,
    check: bool,
) -> Result<CommandResult> {
    let binaries = Binary::build_all(build)?;
    let mut callers = Found::with_callers(test, &binaries)?;
    // Other functions may keep the same file.
    let mut others = Function::all_in(&binaries)?;
    others.retain(|it| (&it.path, &it.plan.origin) != (&callers[0].path, &callers[0].plan.origin));
    callers.extend(others.into_iter().filter(|it| !it.plan.rows.is_empty()));
    let function = &callers[0];
    let Some(file) = file.map(Path::to_owned).or(function.keep_file()) else {
        bail!("`{}` has no `keep` file to check", function.name());
    };
    let mut users = vec![function];
    users.extend(callers[1..].iter().filter(|caller| caller.keeps(&file)));
    let table = open(&users, &file)?;
    if check {
        let words = [
            function.name(),
            "--output".into(),
            shortened(&file).display().to_string(),
        ];
        return Ok(check_all(&[table], &remedy(build, &words)));
    }
    write_all(&[table])?;
    if !function.keeps(&file) {
        let (name, path) = (function.name(), tables::keep_path(function, &file));
        output::note(match function.plan.matrix {
            Some(_) => format!("to run these rows, give {name} `.keep({path:?})`"),
            None => format!("to run these rows, give {name} `keep = {path:?}`"),
        });
    }
    Ok(CommandResult::Passed)
}

/// Writes or checks the `keep` file of every function and matrix.
fn freeze_all(build: &Build, check: bool, allow_ignored: bool) -> Result<CommandResult> {
    let mut binaries = Binary::build_all(build)?;
    let mut functions = Function::all_in(&binaries)?;
    binaries.retain(|binary| binary.keeps_matrices);
    let run = MatrixRun::of_all(&binaries)?;
    functions.extend(run.matrices);

    let mut users: BTreeMap<PathBuf, Vec<&Function>> = BTreeMap::new();
    // A matrix that is built and never run has no rows to keep.
    for function in functions.iter().filter(|it| !it.plan.rows.is_empty()) {
        if let Some(file) = function.keep_file() {
            users
                .entry(output::target(&file))
                .or_default()
                .push(function);
        }
    }
    // Every file is opened, even after an error, so that one rebuild serves all that are stale.
    let tables: Vec<_> = users
        .iter()
        .map(|(file, users)| open(users, file))
        .collect();
    let tables: Vec<KeptTable<'_>> = tables.into_iter().collect::<Result<_>>()?;

    let mut doubts = Vec::new();
    if run.end != RunEnd::Passed {
        let failure = "a test failed, and the file of any matrix that it did not reach is left out; \
            `cargo test` shows which test, and `-- --skip NAME` passes over it";
        doubts.push(failure.to_owned());
    } else if !allow_ignored {
        doubts = ignored::doubts(&binaries, &functions)?;
    }
    if tables.is_empty() && doubts.is_empty() {
        output::warn("no function of these targets has a `keep` file; try `--workspace`");
    }
    if !check {
        write_all(&tables)?;
        doubts.iter().for_each(output::warn);
        return Ok(CommandResult::Passed);
    }
    let result = check_all(&tables, &remedy(build, &["--all".to_owned()]));
    doubts.iter().for_each(output::error);
    Ok(if doubts.is_empty() {
        result
    } else {
        CommandResult::Failed
    })
}

/// Opens a file and makes sure that it can be written, so that an error leaves every file as it was.
fn open<'a>(users: &[&'a Function], file: &Path) -> Result<KeptTable<'a>> {
    let table = KeptTable::open(users, file);
    let table = table.and_then(|table| table.check(table.present_rows()).map(|()| table));
    table.with_context(|| format!("cannot freeze `{}`", users[0].name()))
}

fn write_all(tables: &[KeptTable<'_>]) -> Result<()> {
    for table in tables {
        let rows = table.present_rows();
        table.mention_unseen_rows();
        if let Some(fault) = table.unknown_labels() {
            output::warn(format!("{}: {fault}", shortened(table.path()).display()));
        }
        if table.replace(rows)? {
            output::status(
                "Froze",
                format!("{}: {}", describe(table), table.changes(rows)),
            );
        } else {
            output::status("Unchanged", describe(table));
        }
    }
    Ok(())
}

/// Says which files do not hold their present rows, and why.
fn check_all(tables: &[KeptTable<'_>], remedy: &str) -> CommandResult {
    let mut result = CommandResult::Passed;
    for table in tables {
        let rows = table.present_rows();
        table.mention_unseen_rows();
        if table.holds(rows) {
            output::status("Unchanged", describe(table));
            continue;
        }
        let (file, name) = (shortened(table.path()).display(), table.function().name());
        let mut lines = vec![format!("{file} does not hold the present rows of {name}")];
        lines.extend(table.faults());
        lines.push(format!("the plan {}", table.changes(rows)));
        output::error(lines.join("\n  "));
        result = CommandResult::Failed;
    }
    if result == CommandResult::Failed {
        output::note(format!("to write the present rows: {remedy}"));
    }
    result
}

/// The `cargo combi freeze` command to suggest: `words`, with this build's cargo arguments.
fn remedy(build: &Build, words: &[String]) -> String {
    let words = [&["freeze".to_owned()], words].concat();
    Invocation::current(build.typed.words()).hint(Overrides::default(), &words)
}

/// `12 rows of round_trips in plans/round_trips.csv`.
fn describe(table: &KeptTable<'_>) -> String {
    let rows = count(table.present_rows().len(), "row");
    let (name, file) = (table.function().name(), shortened(table.path()).display());
    format!("{rows} of {name} in {file}")
}
