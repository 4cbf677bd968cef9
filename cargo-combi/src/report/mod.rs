//! What one or more runs covered, as text, Markdown, HTML or JSON.
//!
//! `merge` turns records into a [`Report`], `gate` judges it, and each format has a file.

mod function;
mod gate;
mod html;
mod json;
mod markdown;
mod merge;
mod merged;
mod model;
mod module;
mod run;
mod text;

use std::path::Path;

use anyhow::Result;

use crate::terminal::output;
use crate::verdict::Verdict;
pub(crate) use gate::{Gate, Minimum, percentage};
pub(crate) use model::Report;
pub(crate) use text::is_report as is_text_report;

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

impl Report {
    /// Writes the report, and gives its verdict. Unless `full`, what is in order is summed up.
    pub(crate) fn deliver(
        &self,
        format: Format,
        full: bool,
        file: Option<&Path>,
    ) -> Result<Verdict> {
        let document = match format {
            Format::Text => text::render(self, full),
            Format::Json => json::render(self),
            Format::Markdown => markdown::render(self, full),
            Format::Html => html::render(self),
        };
        match (format, file) {
            (Format::Text, None) => {
                output::print_styled(&document)?;
                return Ok(self.verdict());
            }
            (Format::Text, file) => {
                output::deliver(file, &anstream::adapter::strip_str(&document).to_string())?;
            }
            (_, file) => output::deliver(file, &document)?,
        }
        // Whoever sent the report elsewhere still needs to see what was judged, and why it fails.
        self.runs.iter().for_each(|run| output::status("Read", run));
        self.errors().iter().for_each(output::error);
        Ok(self.verdict())
    }
}
