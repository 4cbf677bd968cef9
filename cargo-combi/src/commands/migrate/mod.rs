//! `cargo combi migrate`: from rstest's and test-case's matrices to budgeted functions.
//!
//! 1. `survey` finds the workspace's source files, and `read` finds the matrices in each.
//! 2. `rewrite` works out the edits that would move each one, or why none would.
//! 3. `listing` prints them, with the seconds that `timing` measures if asked.
//! 4. `write` makes the edits, builds, and puts back whatever lost a test.
//!
//! A matrix is a function that those crates run with every combination of its values. To move it is
//! to rewrite it with `#[budgeted_combinations]`, which runs fewer of them.

mod backup;
mod listing;
mod matrix;
mod prerequisites;
mod read;
mod rewrite;
mod suite;
mod survey;
#[cfg(test)]
mod tests;
mod timing;
mod write;

use anyhow::{Result, bail};
use clap::ValueEnum;
use combi_formats::suggestion;

use self::matrix::ForeignMatrix;
use crate::cargo::{self, CargoArguments, Forwarded};
use crate::command_result::CommandResult;
use crate::terminal::output;

const EXAMPLES: &str = "\
Examples:
  cargo combi migrate                      List the matrices, and what each would shrink to
  cargo combi migrate --time               The same, in seconds too
  cargo combi migrate --write              Move those that would get smaller
  cargo combi migrate --write seek_all -p storage --all-features

A name is a function's, with as many of its modules as it takes to tell it from others.";

/// List a workspace's rstest and test-case matrices, and move them to combi
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "cargo combi migrate [OPTIONS] [NAME]... [CARGO_ARGS]... [-- <TEST_ARGS>...]"
)]
pub(crate) struct Args {
    /// Also run their tests once, for the seconds that each takes
    #[arg(long)]
    time: bool,

    /// Move those that would get smaller, or those named, and check that no test went missing
    #[arg(long)]
    write: bool,

    /// Let --write edit files that version control could not restore
    #[arg(long)]
    allow_dirty: bool,

    /// How to print the list
    #[arg(long, value_enum, default_value_t = ListingFormat::Text)]
    format: ListingFormat,

    #[command(flatten)]
    forwarded: Forwarded,
}

#[derive(Clone, Copy, ValueEnum)]
enum ListingFormat {
    Text,
    Json,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let mut arguments = CargoArguments::from(args.forwarded);
    let time = arguments.take_flag("--time") || args.time;
    let write = arguments.take_flag("--write") || args.write;
    let allow_dirty = arguments.take_flag("--allow-dirty") || args.allow_dirty;
    let format = arguments.take_own("--format", |word| ListingFormat::from_str(word, false))?;
    let names = arguments.take_positionals();

    let workspace = cargo::metadata_for(&arguments)?;
    let root = workspace.workspace_root.as_std_path();
    let survey = survey::survey(&workspace, &arguments)?;
    for skipped in &survey.skipped {
        output::warn(format!("{skipped}; it is skipped"));
    }
    let mut matrices = select(survey.matrices, &names)?;

    // Without names, the user asks only for the moves that save something.
    let is_wanted = |matrix: &ForeignMatrix| !names.is_empty() || matrix.gets_smaller();
    if write {
        let moving = matrices
            .iter()
            .filter(|it| is_wanted(it) && it.is_movable());
        prerequisites::check(&moving.collect::<Vec<_>>(), allow_dirty)?;
    }
    let mut has_failed = false;
    if time {
        has_failed |= timing::measure(&mut matrices, &arguments)? == CommandResult::Failed;
    }
    if write {
        has_failed |=
            write::write(&mut matrices, is_wanted, &arguments, root)? == CommandResult::Failed;
        has_failed |= !names.is_empty() && !matrices.iter().all(|it| it.is_moved);
    }

    output::print(&match format.unwrap_or(args.format) {
        ListingFormat::Json => listing::json(&matrices, root),
        ListingFormat::Text => listing::text(&matrices, write),
    })?;
    Ok(CommandResult::failed_if(has_failed))
}

/// The matrices that have these names, or all of them if there are no names.
fn select(mut matrices: Vec<ForeignMatrix>, names: &[String]) -> Result<Vec<ForeignMatrix>> {
    for name in names {
        if matrices.is_empty() {
            bail!("there is no matrix `{name}`; the workspace has none of rstest's or test-case's");
        }
        if !matrices.iter().any(|matrix| matrix.is_named(name)) {
            let hint = suggestion(name, matrices.iter().map(|it| it.name.as_str()));
            bail!("there is no matrix `{name}`; {hint}");
        }
    }
    if names.is_empty() {
        matrices.retain(|matrix| !matrix.is_only_cases);
    } else {
        matrices.retain(|matrix| names.iter().any(|name| matrix.is_named(name)));
    }
    Ok(matrices)
}
