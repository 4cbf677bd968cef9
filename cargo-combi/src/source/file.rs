//! A parsed Rust file, and where its syntax lies in its text.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::Package;
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::{Edit, tokens};
use crate::terminal::{output, shortened};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The Rust files in and below the folders of a package's targets.
pub(super) fn rust_files(package: &Package) -> BTreeSet<PathBuf> {
    let targets = package.targets.iter().filter(|it| !it.is_custom_build());
    let folders: BTreeSet<_> = targets.filter_map(|it| it.src_path.parent()).collect();
    let pattern = |folder: &str| format!("{}/**/*.rs", glob::Pattern::escape(folder));
    let files = folders
        .iter()
        .flat_map(|it| glob::glob(&pattern(it.as_str())));
    files.flatten().flatten().collect()
}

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

    /// A piece of this file's syntax, as it was written.
    pub(crate) fn text_of(&self, syntax: &impl Spanned) -> &str {
        &self.text[self.range(syntax)]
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

    /// The edit that removes these bytes and the spaces after them, or their whole lines if nothing
    /// else stands there.
    pub(crate) fn removal(&self, range: Range<usize>) -> Edit {
        let next_line = self.next_line_start(range.end);
        let rest = &self.text[range.end..next_line];
        if self.starts_line(range.start) && rest.trim().is_empty() {
            return Edit::replace(self.line_start(range.start)..next_line, "");
        }
        Edit::replace(
            range.start..next_line - rest.trim_start_matches(' ').len(),
            "",
        )
    }

    /// The byte ranges of the comments in `range`, which must hold only `syntax` and comments.
    /// Comments with no token between them are returned as one range.
    pub(crate) fn comments(
        &self,
        range: Range<usize>,
        syntax: &impl ToTokens,
    ) -> Vec<Range<usize>> {
        let tokens = tokens::flatten(syntax);
        let tokens = tokens.iter().flat_map(|token| match token {
            TokenTree::Group(group) => vec![group.span_open(), group.span_close()],
            token => vec![token.span()],
        });
        let mut tokens: Vec<_> = tokens.map(|span| self.range(&span)).collect();
        tokens.push(range.end..range.end);
        tokens.sort_by_key(|token| token.start);

        // syn drops comments, so they are whatever stands between its tokens.
        let (mut comments, mut at) = (Vec::new(), range.start);
        for token in tokens {
            let gap = &self.text[at..token.start.max(at)];
            if !gap.trim().is_empty() {
                let start = at + gap.len() - gap.trim_start().len();
                comments.push(start..start + gap.trim().len());
            }
            at = at.max(token.end);
        }
        comments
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
