//! `cargo combi features`: plans sets of cargo features, and runs a command on each.
//!
//! For each package:
//!
//! 1. [`rules`] gathers what the flags and the manifest say about its features.
//! 2. [`model`] makes each feature a factor with the values `off` and `on`. What one feature turns
//!    on, and each rule, becomes a constraint.
//! 3. [`sets`] plans rows of that model. Each row is one set of features.
//! 4. [`confirm`] asks cargo what each set would really build.
//! 5. [`run`](mod@run) runs the command on each set, and [`summary`] says what they covered.

mod cargo_hack;
mod command;
mod confirm;
mod dev_dependencies;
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
mod targets;
mod thinning;

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use combi_core::Row;
use combi_formats::Names;

use crate::cargo::{self, CargoArguments};
use crate::command_result::CommandResult;
use crate::commands::model_args::strength_parser;
use crate::commands::plan_args::PlanArgs;
use crate::tables::json_rows;
use crate::terminal::output;
use cargo_hack::CargoHackFlags;
use command::CargoCommand;
use graph::comma_separated;
use packages::PackageArgs;
use partition::Partition;
use resolver::Resolver;
use rules::{FeatureRules, RunContext};
use run::RunArgs;
use sets::{FeatureSets, PlanSettings};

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
    /// A command that lacks its `--`, as cargo-hack takes it. It is only read to say so.
    #[arg(hide = true)]
    misplaced: Vec<String>,
    /// The cargo command to run with each set, such as `test --lib`
    #[arg(last = true)]
    command: Vec<OsString>,
    /// How to print the sets when there is no command
    #[arg(long, default_value = "text", conflicts_with = "command")]
    format: SetsFormat,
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
    rules: Box<FeatureRules>,
    #[command(flatten)]
    cargo: SharedOptions,
    #[command(flatten)]
    cargo_hack: CargoHackFlags,
}

/// Cargo's options that bear on the plan, and so are useful without a command too.
#[derive(clap::Args)]
#[command(next_help_heading = "Passed on to cargo")]
struct SharedOptions {
    /// Plan and build for this target; repeatable
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// Override a setting of cargo's; repeatable
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    config: Vec<String>,
    /// Leave Cargo.lock unchanged
    #[arg(long)]
    locked: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    frozen: bool,
}

impl SharedOptions {
    fn arguments(&self) -> CargoArguments {
        let mut arguments = CargoArguments::default();
        let words = &mut arguments.cargo;
        words.extend(self.target.iter().map(|it| format!("--target={it}")));
        words.extend(self.config.iter().map(|it| format!("--config={it}")));
        words.extend(self.locked.then(|| "--locked".to_owned()));
        words.extend(self.offline.then(|| "--offline".to_owned()));
        words.extend(self.frozen.then(|| "--frozen".to_owned()));
        arguments
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SetsFormat {
    Text,
    Github,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    args.cargo_hack.answer()?;
    if !args.misplaced.is_empty() {
        let command = args.misplaced.join(" ");
        bail!("put the command last, after `--`: `cargo combi features … -- {command}`");
    }
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let mut options = args.cargo.arguments();
    let mut command = None;
    if !args.command.is_empty() {
        let command = command.insert(CargoCommand::new(&args.command, &options)?);
        options = command.resolver_options();
    }
    let subcommands = command.iter().flat_map(CargoCommand::names).collect();
    let context = RunContext::new(subcommands, &options);

    let packages = args.packages.select(&metadata, &args.rules, &context)?;
    if !args.packages.ignore_unknown_features {
        rules::check_names(&args.rules, &packages)?;
    }
    if !args.rules.ignore_other_tools {
        rules::mention_workspace_keys(&metadata, &context)?;
    }

    let settings = PlanSettings {
        options: args.plan.options(),
        strength: args.strength,
        has_command: command.is_some(),
    };
    let mut planned = Vec::new();
    for package in packages {
        let resolver = Resolver::new(package, &metadata, command.as_ref(), &options);
        let sets = rules::of(package, &args.rules, &context)
            .and_then(|rules| FeatureSets::plan(package, resolver, rules, &settings))
            .with_context(|| format!("cannot plan the features of {}", package.name))?;
        planned.push(sets);
    }
    if let Some(partition) = args.partition {
        keep_part(&mut planned, partition);
    }
    let has_first_resolver = dev_dependencies::has_first_resolver(&metadata);
    for sets in &mut planned {
        confirm::confirm(sets, command.as_ref(), has_first_resolver);
    }

    if let Some(command) = &command {
        return run::run_all(command, &planned, &args.run);
    }
    output::print(&match args.format {
        SetsFormat::Text => as_text(&planned),
        SetsFormat::Github => as_matrix(&planned)?,
    })?;
    for sets in &planned {
        output::summary(summary::lines(sets, false).join("\n"));
    }
    Ok(CommandResult::Passed)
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
