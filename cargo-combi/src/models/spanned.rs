//! Text that knows its place in a file, so that an error can point at any part of it.

use std::ops::Range;

use combi_core::Model;
use combi_formats::text::wording::quoted;
use combi_formats::{ReadError, content_start};

#[derive(Clone, Copy)]
pub(super) struct Spanned<'a> {
    file: &'a str,
    /// What `start` and `end` count in: the file, or text that was decoded from it.
    text: &'a str,
    start: usize,
    end: usize,
    /// For decoded text, the start and end in the file of what it was decoded from.
    origin: Option<(usize, usize)>,
}

impl<'a> Spanned<'a> {
    /// All of a file but its byte order mark.
    pub(super) fn whole(file: &'a str) -> Self {
        Self {
            file,
            text: file,
            start: content_start(file),
            end: file.len(),
            origin: None,
        }
    }

    /// Pairs this span with its decoded `text`, such as `a < b` for XML's `a &lt; b`. Positions in
    /// the decoded text do not match the file, so an error in any part of it points at the whole
    /// span.
    pub(super) fn standing_for(self, text: &'a str) -> Self {
        Self {
            text,
            start: 0,
            end: text.len(),
            origin: Some((self.span().start, self.span().end)),
            ..self
        }
    }

    pub(super) fn file(self) -> &'a str {
        self.file
    }

    pub(super) fn as_str(self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// Its place in the file.
    pub(super) fn span(self) -> Range<usize> {
        let (start, end) = self.origin.unwrap_or((self.start, self.end));
        start..end
    }

    pub(super) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(super) fn error(self, message: impl ToString) -> ReadError {
        ReadError::new(self.file, self.span(), message.to_string())
    }

    /// The first `bytes`.
    pub(super) fn take(self, bytes: usize) -> Self {
        let end = self.start + bytes;
        Self { end, ..self }
    }

    /// All but the first `bytes`.
    pub(super) fn skip(self, bytes: usize) -> Self {
        let start = self.start + bytes;
        Self { start, ..self }
    }

    /// The empty text just after this.
    pub(super) fn end(self) -> Self {
        self.skip(self.end - self.start)
    }

    /// From the start of this to the end of `last`.
    pub(super) fn to(self, last: Self) -> Self {
        let end = last.end.max(self.start);
        Self { end, ..self }
    }

    pub(super) fn trim(self) -> Self {
        let rest = self.skip(self.as_str().len() - self.as_str().trim_start().len());
        rest.take(rest.as_str().trim_end().len())
    }

    /// The longest prefix in which every character `fits`.
    pub(super) fn take_while(self, fits: impl Fn(char) -> bool) -> Self {
        self.take(self.as_str().len() - self.as_str().trim_start_matches(fits).len())
    }

    /// The trimmed parts on either side of the first `separator`.
    pub(super) fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let at = self.as_str().find(separator)?;
        let after = self.skip(at + separator.len_utf8());
        Some((self.take(at).trim(), after.trim()))
    }

    /// The trimmed parts between separators, empty ones too.
    pub(super) fn split(self, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let all = rest?;
            let item = all.take_while(|c| !is_separator(c));
            let after = all.skip(item.as_str().len());
            let separator = after.as_str().chars().next();
            rest = separator.map(|c| after.skip(c.len_utf8()));
            Some(item.trim())
        })
    }

    /// The items of a comma-separated list.
    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        self.split(|c| c == ',')
    }

    pub(super) fn words(self) -> impl Iterator<Item = Self> {
        self.split(char::is_whitespace)
            .filter(|word| !word.is_empty())
    }

    /// The lines that are not blank, trimmed.
    pub(super) fn lines(self) -> impl Iterator<Item = Self> {
        self.split(is_line_break).filter(|line| !line.is_empty())
    }

    /// The [`lines`](Self::lines) that do not start with `comment`.
    pub(super) fn lines_without(self, comment: &'static str) -> impl Iterator<Item = Self> {
        self.lines()
            .filter(move |line| !line.as_str().starts_with(comment))
    }

    /// What stands between `open` and `close`, if this starts and ends with them.
    pub(super) fn enclosed(self, open: char, close: char) -> Option<Self> {
        let inner = self.as_str().strip_prefix(open)?.strip_suffix(close)?;
        Some(self.skip(open.len_utf8()).take(inner.len()).trim())
    }

    /// Reads a whole number, or says that `what` was expected.
    pub(super) fn number(self, what: &str) -> Result<usize, ReadError> {
        let text = self.as_str();
        text.parse().map_err(|_| match text {
            "" => self.error(format!("expected {what}")),
            _ if text.bytes().all(|b| b.is_ascii_digit()) => self.error("this number is too large"),
            _ => self.error(format!("expected {what}, found {}", quoted(text))),
        })
    }

    /// Reads a model's strength.
    pub(super) fn strength(self) -> Result<usize, ReadError> {
        match self.number("a strength")? {
            strength @ 1..=Model::MAX_STRENGTH => Ok(strength),
            _ => Err(self.error(format!(
                "the strength must be from 1 to {}",
                Model::MAX_STRENGTH
            ))),
        }
    }

    /// Reads a [`number`](Self::number) from 1 up.
    pub(super) fn positive(self, what: &str) -> Result<usize, ReadError> {
        match self.number(what)? {
            0 => Err(self.error(format!("{what} must be at least 1"))),
            number => Ok(number),
        }
    }
}

pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}
