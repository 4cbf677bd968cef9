//! A parsed Rust file, and where its syntax lies in its text.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use syn::spanned::Spanned;

use super::Edit;
use crate::terminal::{output, shortened};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) struct RustFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) syntax: syn::File,
    /// The length of a byte order mark and a `#!` line. syn counts bytes from after them.
    skipped: usize,
}

impl RustFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path);
        let text = text.with_context(|| format!("cannot read {}", shortened(path).display()))?;
        Self::parse(path, text)
    }

    pub(crate) fn parse(path: &Path, text: String) -> Result<Self> {
        let syntax = syn::parse_file(&text).map_err(|error| {
            let (name, line) = (shortened(path).display(), error.span().start().line);
            anyhow!("{name}:{line} does not parse as Rust: {error}")
        })?;
        let mark = text.len() - text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).len();
        Ok(Self {
            path: path.to_owned(),
            skipped: mark + syntax.shebang.as_ref().map_or(0, String::len),
            syntax,
            text,
        })
    }

    /// The bytes of a piece of this file's syntax.
    pub(crate) fn range(&self, syntax: &impl Spanned) -> Range<usize> {
        let range = syntax.span().byte_range();
        range.start + self.skipped..range.end + self.skipped
    }

    /// The file's own line ending, for the lines that an edit adds.
    pub(crate) fn newline(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    /// Where the line that holds this byte starts.
    pub(crate) fn line_start(&self, at: usize) -> usize {
        let newline = self.text[..at].rfind('\n');
        newline.map_or(self.skipped, |newline| newline + 1)
    }

    /// Where the line after the one that holds this byte starts.
    pub(crate) fn next_line_start(&self, at: usize) -> usize {
        let newline = self.text[at..].find('\n');
        newline.map_or(self.text.len(), |newline| at + newline + 1)
    }

    /// The spaces and tabs that start the line that holds this byte.
    pub(crate) fn indentation(&self, at: usize) -> &str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Whether only indentation stands before this byte on its line.
    pub(crate) fn starts_line(&self, at: usize) -> bool {
        self.line_start(at) + self.indentation(at).len() == at
    }

    /// Replaces the file on disk with its text after these edits, and gives that text.
    pub(crate) fn save_with(&self, edits: impl IntoIterator<Item = Edit>) -> Result<String> {
        let edited = Edit::apply(&self.text, edits);
        // Saving the same text would make cargo build again.
        if edited != self.text {
            output::save(&self.path, &edited)?;
        }
        Ok(edited)
    }
}
