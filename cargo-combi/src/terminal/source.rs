//! A user's file, kept so that an error can show the line at fault.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Error, Result, anyhow, bail};
use combi_formats::table::{self, Reading, Table};
use combi_formats::text::wording::{self, quoted};
use combi_formats::{Names, ReadError, SAVE_AS_UTF8};

use crate::models::{self, Format};
use crate::terminal::output;

pub(crate) struct SourceFile {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl SourceFile {
    /// Reads UTF-8, or the UTF-16 that a byte order mark announces.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes =
            combi_formats::read_bytes(path).with_context(|| format!("cannot read {name}"))?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self {
            name,
            text: text.into_owned(),
        };
        match source
            .text
            .match_indices(char::REPLACEMENT_CHARACTER)
            .next()
        {
            Some((at, mark)) if is_malformed => {
                let message = format!("this is not valid {}; {SAVE_AS_UTF8}", encoding.name());
                bail!(source.point(at..at + mark.len(), message))
            }
            _ => Ok(source),
        }
    }

    /// Whether the text is a model. Any CSV file would pass for PICT's `Name, value, value` form, so
    /// a PICT model counts only if its parameters have the usual colon.
    pub(crate) fn is_model(&self) -> bool {
        models::read(&self.text).is_ok_and(|file| {
            let lines = self.text.split(['\n', '\r']).map(str::trim);
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
            let mut parameters = lines.take(file.names.factors().len());
            file.format != Format::Pict || parameters.all(|line| line.contains(':'))
        })
    }

    /// Reads the text as a row table, and says what that left out.
    pub(crate) fn table(&self, names: &Names, reading: Reading) -> Result<Table> {
        let table = table::read(&self.text, names, reading).map_err(|error| self.error(error))?;
        let name = &self.name;
        if !table.ignored_columns.is_empty() {
            let columns: Vec<String> = table.ignored_columns.iter().map(|c| quoted(c)).collect();
            let columns = wording::list(&columns, 8);
            output::note(format!(
                "{name}: ignoring these columns, which are not factors: {columns}"
            ));
        }
        if table.dropped_values > 0 {
            let cells = wording::count(table.dropped_values, "cell");
            output::note(format!(
                "{name}: ignoring {cells} with a value that the model lacks"
            ));
        }
        Ok(table)
    }

    pub(crate) fn error(&self, error: ReadError) -> Error {
        anyhow!(self.point(error.span, error.message))
    }

    /// `message`, and under it the file, line and column of `span` with that line of the text.
    pub(crate) fn point(&self, span: Range<usize>, message: impl Display) -> String {
        format!("{message}\n{}", self.excerpt(span))
    }

    pub(crate) fn excerpt(&self, span: Range<usize>) -> String {
        let (before, after) = self.text.split_at(span.start);
        let before = before
            .rsplit(['\n', '\r', '\u{feff}'])
            .next()
            .unwrap_or(before);
        let after = after.split(['\n', '\r']).next().unwrap_or(after);
        let marked = before.len()..before.len() + span.len().min(after.len());
        let snippet = Snippet::source(format!("{before}{after}"))
            .path(&self.name)
            .line_start(ReadError::new(&self.text, span, "").line)
            .annotation(AnnotationKind::Primary.span(marked));
        Renderer::styled().render(&[Group::with_level(Level::ERROR).element(snippet)])
    }
}
