//! The subcommands, each in a module of its own with its `Args` and its `run`.

mod compare;
mod completions;
mod features;
mod freeze;
mod generate;
mod isolate;
mod measure;
mod migrate;
mod model_args;
mod plan_args;
mod replay;
mod report;
mod test;
mod tune;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::command_result::CommandResult;

const EXAMPLES: &str = "\
Examples:
  cargo combi migrate                         See what your rstest matrices would shrink to
  cargo combi test --min-coverage 90          Run the tests and report what they covered
  cargo combi isolate round_trips             Find the combination that makes a test fail
  cargo combi tune round_trips --budget 25    Choose its rows by the code that they run
  cargo combi generate model.txt --budget 25  Plan 25 rows from a PICT or ACTS model
  cargo combi features --budget 8 -- check    Check 8 well-chosen sets of cargo features

Exit codes: 0 success; 1 a failed test or a missed minimum; 2 bad usage or input.";

/// Budgeted combinatorial testing: plans, coverage reports and failure isolation
#[derive(Parser)]
#[command(name = "cargo-combi", bin_name = "cargo combi", version, after_help = EXAMPLES)]
pub(crate) enum Command {
    Migrate(migrate::Args),
    Test(test::Args),
    Report(report::Args),
    Isolate(isolate::Args),
    Replay(replay::Args),
    Freeze(freeze::Args),
    Tune(tune::Args),
    Generate(generate::Args),
    Measure(measure::Args),
    Compare(compare::Args),
    Features(features::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<CommandResult> {
        match self {
            Self::Migrate(args) => migrate::run(args),
            Self::Test(args) => test::run(args),
            Self::Report(args) => report::run(args),
            Self::Isolate(args) => isolate::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Freeze(args) => freeze::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Measure(args) => measure::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Features(args) => features::run(args),
            Self::Completions(args) => completions::run(args, Self::command()),
        }
    }
}
