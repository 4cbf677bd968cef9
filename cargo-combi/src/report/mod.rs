//! What one or more runs covered, in each of the formats that `test` and `report` write.

mod function;
mod html;
mod json;
mod markdown;
mod merge;
mod model;
mod module;
mod text;

use std::path::Path;

use anyhow::Result;
use combi_formats::wording;

use crate::terminal::output;
use crate::verdict::Verdict;
pub(crate) use model::Report;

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
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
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
