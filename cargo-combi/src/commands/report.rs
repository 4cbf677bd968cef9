//! `cargo combi report`: what one run covered, or several together.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cargo::CargoArguments;
use crate::command_result::CommandResult;
use crate::records::{self, RunRecords};
use crate::report::{self, Gate, Report, ReportFormat};
use crate::terminal::output;
use crate::terminal::source::SourceFile;

const EXAMPLES: &str = "\
Examples:
  cargo combi report                                        The latest run
  cargo combi report --output coverage.html
  cargo combi report shard-1 shard-2 --min-coverage 100     Shards or rounds, merged

It exits with 1 if a test failed, a minimum was missed, or records are lacking.";

/// Report what the latest run covered, or merge shards and rounds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Directories that were each a COMBI_DIR; the latest run of each is merged
    #[arg(value_name = "DIR")]
    directories: Vec<PathBuf>,

    /// The form of the report [default: by the output's extension, or else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<ReportFormat>,

    /// Write to this file instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Show every function and module, however many there are
    #[arg(long, short = 'v', alias = "verbose")]
    full: bool,

    #[command(flatten)]
    gate: Gate,

    /// The workspace whose latest run to report, if not the one around this directory
    #[arg(short, long, value_name = "PATH", conflicts_with = "directories")]
    manifest_path: Option<PathBuf>,

    /// The target directory that the tests were given, if any
    #[arg(long, value_name = "DIR", conflicts_with = "directories")]
    target_dir: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<CommandResult> {
    let mut directories = Vec::new();
    for directory in &args.directories {
        ensure!(
            directory.is_dir(),
            "{} is not a directory; a relative COMBI_DIR lies in the workspace's root",
            directory.display()
        );
        if !directories.contains(directory) {
            directories.push(directory.clone());
        }
    }
    let mut found = Vec::new();
    if directories.is_empty() {
        let mut arguments = CargoArguments::default();
        for (option, path) in [
            ("--manifest-path", &args.manifest_path),
            ("--target-dir", &args.target_dir),
        ] {
            path.iter()
                .for_each(|path| arguments.add_path(option, path));
        }
        found.push(records::latest(&arguments)?);
    }
    for directory in directories {
        let run = RunRecords::latest(&directory)?;
        found.push((directory, run));
    }

    let (mut runs, mut empty) = (Vec::new(), Vec::new());
    for (directory, run) in found {
        match run {
            Some(run) => runs.push(run),
            None => empty.push(format!("{} holds no run records", directory.display())),
        }
    }
    let file = args.output.as_deref();
    if let Some(file) = file {
        check_replaceable(file, &runs)?;
    }
    let mut report = Report::merge(&runs, args.gate)?;
    report.gaps.extend(empty);
    let format = args.format.or_else(|| ReportFormat::of_path(file?));
    report.deliver(format.unwrap_or_default(), args.full, file)
}

/// Refuses to put the report in the place of a record or a model.
fn check_replaceable(file: &Path, runs: &[RunRecords]) -> Result<()> {
    let is_in = |run: &RunRecords| output::target(file).starts_with(output::target(&run.path));
    ensure!(
        !runs.iter().any(is_in),
        "refusing to write {} among the run's records; name another file",
        file.display()
    );
    // An earlier report in text could pass for a model in PICT's loose format.
    let is_model = |source: SourceFile| source.is_model() && !report::is_text_report(&source.text);
    ensure!(
        !(file.is_file() && SourceFile::read(file).is_ok_and(is_model)),
        "refusing to overwrite the model {}; name another file",
        file.display()
    );
    Ok(())
}
