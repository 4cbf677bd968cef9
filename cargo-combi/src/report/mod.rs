//! What one or more runs covered, as text, Markdown, HTML or JSON.
//!
//! `merge` turns records into a [`Report`], `gate` judges it, and each format has a file.

mod absent;
mod extra;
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
mod unused;

use std::path::Path;

use anyhow::Result;

use crate::command_result::CommandResult;
use crate::terminal::output;
pub(crate) use gate::{Gate, Minimum, percentage};
pub(crate) use model::Report;
pub(crate) use text::is_report as is_text_report;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    #[default]
    Text,
    Json,
    /// For a CI job summary
    #[value(alias = "md")]
    Markdown,
    /// One page that needs no other file
    Html,
}

impl ReportFormat {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

impl Report {
    /// Prints the report after the tests' own output, or else on stderr, and gives its result.
    pub(crate) fn show(&self, full: bool, on_stderr: bool) -> Result<CommandResult> {
        let text = text::render(self, full);
        if on_stderr {
            output::summary(text.trim_end());
        } else {
            output::print_styled(&text)?;
        }
        Ok(self.result())
    }

    /// Writes the report, and returns its result. Unless `full` is set, the functions that need no
    /// attention may be summarised.
    pub(crate) fn deliver(
        &self,
        format: ReportFormat,
        full: bool,
        file: Option<&Path>,
    ) -> Result<CommandResult> {
        let document = match format {
            ReportFormat::Text if file.is_none() => return self.show(full, false),
            ReportFormat::Text => {
                anstream::adapter::strip_str(&text::render(self, full)).to_string()
            }
            ReportFormat::Json => json::render(self),
            ReportFormat::Markdown => markdown::render(self, full),
            ReportFormat::Html => html::render(self),
        };
        output::deliver(file, &document)?;
        // Whoever sent the report elsewhere still needs to see what was judged, and why it fails.
        self.runs.iter().for_each(|run| output::status("Read", run));
        self.errors().iter().for_each(output::error);
        Ok(self.result())
    }
}
