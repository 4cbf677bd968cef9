//! `cargo combi features`: plans sets of cargo features, and runs a command on each.

mod command;
mod extremes;
mod factors;
mod graph;
mod model;
mod packages;
mod partition;
mod resolver;
mod rules;
mod run;
mod sets;
mod summary;
mod thinning;

use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::ValueEnum;
use combi_core::Row;
use combi_formats::Names;

use crate::cargo;
use crate::commands::model_args::strength_parser;
use crate::commands::plan_args::PlanArgs;
use crate::tables::json_rows;
use crate::terminal::output;
use crate::verdict::Verdict;
use command::CargoCommand;
use packages::PackageArgs;
use partition::Partition;
use resolver::{Resolver, comma_separated};
use rules::Rules;
use run::RunArgs;
use sets::{FeatureSets, Settings};

const EXAMPLES: &str = "\
Examples:
  cargo combi features --budget 8                   Print 8 sets, one to a line
  cargo combi features --budget 8 -- test --lib     Run `cargo test --lib` with each
  cargo combi features --each-feature -- check      Also check each feature alone
  cargo combi features --workspace --keep-going -- clippy -- -D warnings
  cargo combi features --mutually-exclusive-features rustls,native-tls --format github

The rules can also stand under [package.metadata.combi], with the same names.";

/// Plan sets of cargo features, and run a cargo command on each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The cargo command to run with each set, such as `test --lib`
    #[arg(last = true)]
    command: Vec<OsString>,
    /// How to print the sets when there is no command
    #[arg(long, default_value = "text", conflicts_with = "command")]
    format: Format,
    /// Cover the on/off combinations of every T features
    #[arg(long, value_name = "T", default_value_t = 2, value_parser = strength_parser())]
    strength: usize,
    /// Take only the Mth of N equal parts of the sets
    #[arg(long, value_name = "M/N")]
    partition: Option<Partition>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    packages: PackageArgs,
    #[command(flatten)]
    rules: Box<Rules>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Github,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let command = (!args.command.is_empty())
        .then(|| CargoCommand::new(&args.command))
        .transpose()?;
    let packages = args.packages.select(&metadata, &args.rules)?;
    rules::check_names(&args.rules, &packages)?;
    if !args.rules.ignore_other_tools {
        rules::mention_workspace_keys(&metadata);
    }

    let settings = Settings {
        options: args.plan.options(),
        strength: args.strength,
        has_command: command.is_some(),
    };
    let mut planned = Vec::new();
    for package in packages {
        let resolver = Resolver::new(package, &metadata, command.as_ref());
        let sets = rules::of(package, &args.rules)
            .and_then(|rules| FeatureSets::plan(package, resolver, rules, &settings));
        planned
            .push(sets.with_context(|| format!("cannot plan the features of {}", package.name))?);
    }
    if let Some(partition) = args.partition {
        keep_part(&mut planned, partition);
    }
    for sets in &mut planned {
        sets.confirm(settings.has_command);
    }

    if let Some(command) = &command {
        return run::run_all(command, &planned, &args.run);
    }
    output::print(&match args.format {
        Format::Text => as_text(&planned),
        Format::Github => as_matrix(&planned)?,
    })?;
    for sets in &planned {
        output::summary(summary::lines(sets, false).join("\n"));
    }
    Ok(Verdict::Passed)
}

fn keep_part(planned: &mut [FeatureSets<'_>], partition: Partition) {
    let mut total = 0;
    for sets in &mut *planned {
        sets.sets.retain(|_| {
            total += 1;
            partition.holds(total - 1)
        });
    }
    let kept = jobs(planned).count();
    output::note(format!(
        "{partition} has {kept} of the {total} sets; the summary counts only those"
    ));
}

/// Each set's package and list of features.
fn jobs<'a>(planned: &'a [FeatureSets<'_>]) -> impl Iterator<Item = (String, String)> + 'a {
    planned.iter().flat_map(|it| {
        it.sets
            .iter()
            .map(|set| (it.package.name.to_string(), comma_separated(&set.features)))
    })
}

/// A line for each set. With several packages, each line starts with its package and a tab.
fn as_text(planned: &[FeatureSets<'_>]) -> String {
    let line = |(package, features)| match planned.len() {
        1 => format!("{features}\n"),
        _ => format!("{package}\t{features}\n"),
    };
    jobs(planned).map(line).collect()
}

/// A job for each set, with the key `features` and, for several packages, `package`.
fn as_matrix(planned: &[FeatureSets<'_>]) -> Result<String> {
    let (packages, lists): (Vec<String>, Vec<String>) = jobs(planned).unzip();
    let jobs = lists.len();
    let mut columns = vec![("features".to_owned(), lists)];
    if planned.len() > 1 {
        columns.insert(0, ("package".to_owned(), packages));
    }
    let rows: Vec<Row> = (0..jobs).map(|job| vec![job; columns.len()]).collect();
    json_rows::github_matrix(&Names::new(columns), &rows)
}
