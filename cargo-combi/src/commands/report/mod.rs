//! `cargo combi report`: what one run covered, or several together.

mod function;
mod html;
mod json;
mod markdown;
mod merge;
mod model;
mod module;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use combi_formats::wording;

use crate::records::{self, RunRecords};
use crate::terminal::output;
use crate::verdict::Verdict;
pub(crate) use function::first_line;
pub(crate) use model::Report;

const EXAMPLES: &str = "\
Examples:
  cargo combi report                                        The latest run
  cargo combi report --output coverage.html
  cargo combi report shard-1 shard-2 --min-coverage 100     Shards or rounds, merged

It exits with 1 if a test failed, a minimum was missed, or there are no records.";

/// Report what the latest run covered, or merge shards and rounds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Directories that were each a COMBI_DIR; the latest run of each is merged
    #[arg(value_name = "DIR")]
    directories: Vec<PathBuf>,

    /// The form of the report [default: by the output's extension, or else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Fail unless each function and group passed this percentage of its tuples
    #[arg(long, value_name = "P", value_parser = percentage)]
    min_coverage: Option<f64>,

    /// The workspace whose latest run to report, if not the one around this directory
    #[arg(long, value_name = "PATH", conflicts_with = "directories")]
    manifest_path: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    /// For a CI job summary
    #[value(alias = "md")]
    Markdown,
    /// One page that needs no other file
    Html,
}

impl Format {
    fn of_path(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

pub(crate) fn run(args: Args) -> Result<Verdict> {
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
    if args.directories.is_empty() {
        directories.push(records::directory(args.manifest_path.as_deref(), None)?);
    }

    let (mut runs, mut empty) = (Vec::new(), Vec::new());
    for directory in &directories {
        match RunRecords::latest(directory)? {
            Some(run) => runs.push(run),
            None => empty.push(format!("{} holds no run records", directory.display())),
        }
    }
    let mut report = Report::merge(&runs, args.min_coverage)?;
    report.gaps.extend(empty);
    if args.directories.is_empty() {
        report.age = runs.first().and_then(|run| run.written.elapsed().ok());
    }
    let file = args.output.as_deref();
    let format = args.format.or_else(|| Format::of_path(file?));
    deliver(&report, format.unwrap_or_default(), file)
}

/// Writes the report, and gives its verdict.
pub(crate) fn deliver(report: &Report, format: Format, file: Option<&Path>) -> Result<Verdict> {
    let document = match format {
        Format::Text => text::render(report),
        Format::Json => json::render(report),
        Format::Markdown => markdown::render(report),
        Format::Html => html::render(report),
    };
    match (format, file) {
        (Format::Text, None) => output::print_styled(&document)?,
        (Format::Text, file) => {
            output::deliver(file, &anstream::adapter::strip_str(&document).to_string())?
        }
        (_, file) => output::deliver(file, &document)?,
    }
    // Whoever sent the report elsewhere still needs to see why the command fails.
    if file.is_some() || !matches!(format, Format::Text) {
        report.gaps.iter().for_each(output::warn);
        report.objections().iter().for_each(output::error);
    }
    Ok(report.verdict())
}

pub(crate) fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    wording::minimum(number).map_err(str::to_owned)
}
