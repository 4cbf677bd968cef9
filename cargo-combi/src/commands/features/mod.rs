//! `cargo combi features`.

mod command;
mod graph;
mod packages;
mod rules;
mod run;
mod sets;
mod switches;

use std::ffi::OsString;

use anyhow::{Context, Result};
use cargo_metadata::Package;
use clap::ValueEnum;
use combi_core::Row;
use combi_formats::{Names, wording};

use crate::cargo;
use crate::planning::json_rows;
use crate::planning::model_args::strength_parser;
use crate::planning::plan_args::PlanArgs;
use crate::terminal::output;
use crate::verdict::Verdict;
use command::CargoCommand;
use packages::PackageArgs;
use rules::Rules;
use run::{RunArgs, Runner};
use sets::FeatureSets;

const EXAMPLES: &str = "\
Examples:
  cargo combi features --budget 8                   Print 8 sets, one to a line
  cargo combi features --budget 8 -- test --lib     Run `cargo test --lib` with each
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
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    packages: PackageArgs,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Github,
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let command = (!args.command.is_empty())
        .then(|| CargoCommand::new(&args.command, &metadata))
        .transpose()?;
    let packages = args.packages.select(&metadata)?;
    args.rules
        .check_names(packages.iter().flat_map(|package| package.features.keys()))?;

    let mut planned = Vec::new();
    for package in packages {
        let context = || format!("cannot plan the features of {}", package.name);
        planned.push(plan(package, command.as_ref(), &args).with_context(context)?);
    }

    if let Some(command) = &command {
        let args = &args.run;
        return Runner { command, args }.run_all(&planned);
    }
    output::print(&match args.format {
        Format::Text => as_text(&planned),
        Format::Github => as_matrix(&planned)?,
    })?;
    for sets in &planned {
        output::summary(&sets.summary);
    }
    Ok(Verdict::Passed)
}

fn plan<'a>(
    package: &'a Package,
    command: Option<&CargoCommand<'_>>,
    args: &Args,
) -> Result<FeatureSets<'a>> {
    let mut rules = Rules::of(package, &args.rules)?;
    let forced = command.map(|command| command.forced_features(package));
    if let Some(forced) = forced.transpose()?.filter(|forced| !forced.is_empty()) {
        output::note(format!(
            "{}: always on, since a dev-dependency asks for them: {}",
            package.name,
            wording::list(&forced, 8)
        ));
        rules.features.push(forced);
    }
    FeatureSets::plan(package, &rules, args.strength, &args.plan)
}

/// A line for each set. With several packages, each line starts with its package and a tab.
fn as_text(planned: &[FeatureSets<'_>]) -> String {
    let mut text = String::new();
    for sets in planned {
        for row in &sets.rows {
            if planned.len() > 1 {
                text += &format!("{}\t", sets.package.name);
            }
            text += &(sets.switches.list(row) + "\n");
        }
    }
    text
}

/// A job for each set, with the key `features` and, for several packages, `package`.
fn as_matrix(planned: &[FeatureSets<'_>]) -> Result<String> {
    let jobs = || {
        planned
            .iter()
            .flat_map(|sets| sets.rows.iter().map(move |row| (sets, row)))
    };
    let lists: Vec<String> = jobs().map(|(sets, row)| sets.switches.list(row)).collect();
    let mut columns = vec![("features".to_owned(), lists)];
    if planned.len() > 1 {
        let packages = jobs().map(|(sets, _)| sets.package.name.to_string());
        columns.insert(0, ("package".to_owned(), packages.collect()));
    }
    let rows: Vec<Row> = (0..jobs().count())
        .map(|job| vec![job; columns.len()])
        .collect();
    json_rows::github_matrix(&Names::new(columns), &rows)
}
