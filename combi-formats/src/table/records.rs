//! Splitting a table's text into fields that know their place in it.

use std::collections::HashSet;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::names::Names;
use crate::text::input::content_start;

pub(super) struct Field {
    pub(super) text: String,
    pub(super) span: Range<usize>,
}

impl Field {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of a table that hold anything. Each has at least one field.
pub(super) struct Records<'a> {
    text: &'a str,
    offset: usize,
    pub(super) separator: u8,
    reader: Reader,
    /// The names and labels that start with a quotation mark. In a tab-separated file they are read
    /// literally, since PICT and most other tools do not use quoting in TSV.
    verbatim: HashSet<&'a str>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: u8, names: &'a Names) -> Self {
        let is_verbatim = |word: &&str| separator == b'\t' && word.starts_with('"');
        Self {
            text,
            offset: content_start(text),
            separator,
            reader: ReaderBuilder::new().delimiter(separator).build(),
            verbatim: names.words().filter(is_verbatim).collect(),
        }
    }

    /// Reads every quotation mark from here on as CSV does, even between tabs.
    pub(super) fn expect_quoting(&mut self) {
        self.verbatim.clear();
    }

    /// The next field, and whether it is the last of its record.
    fn field(&mut self) -> Option<(Field, bool)> {
        let start = self.offset;
        let (mut content, mut buffer) = (Vec::new(), [0; 128]);
        if let Some(word) = self.verbatim_word() {
            // Feed the CSV parser a letter in place of the word, so that its leading quote opens no
            // field.
            self.reader.read_field(b"x", &mut buffer);
            content.extend_from_slice(self.text[word.clone()].as_bytes());
            self.offset = word.end;
        }
        loop {
            let rest = &self.text.as_bytes()[self.offset..];
            let (result, read, written) = self.reader.read_field(rest, &mut buffer);
            self.offset += read;
            content.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    let text = String::from_utf8_lossy(&content).into_owned();
                    let span = self.span_since(start);
                    return Some((Field { text, span }, record_end));
                }
            }
        }
    }

    /// The place of the next field, if it is one of the verbatim words.
    fn verbatim_word(&self) -> Option<Range<usize>> {
        if self.verbatim.is_empty() {
            return None;
        }
        let rest = &self.text[self.offset..];
        // After a tab, a line break ends an empty field. Elsewhere it is skipped.
        let is_line_start = !self.text[..self.offset].ends_with('\t');
        let field = if is_line_start {
            rest.trim_start_matches(['\r', '\n'])
        } else {
            rest
        };
        let word = field.split(['\t', '\r', '\n']).next()?;
        let start = self.text.len() - field.len();
        self.verbatim
            .contains(word)
            .then_some(start..start + word.len())
    }

    /// What was read since `start`, less the separator and the line breaks around it.
    fn span_since(&self, start: usize) -> Range<usize> {
        let read = &self.text[start..self.offset];
        let read = read
            .strip_suffix([char::from(self.separator), '\r', '\n'])
            .unwrap_or(read);
        let end = start + read.len();
        end - read.trim_start().len()..end
    }
}

impl Iterator for Records<'_> {
    type Item = Vec<Field>;

    fn next(&mut self) -> Option<Vec<Field>> {
        let mut record = Vec::new();
        loop {
            let (field, is_last) = self.field()?;
            record.push(field);
            if is_last && record.iter().all(Field::is_blank) {
                record.clear();
            } else if is_last {
                return Some(record);
            }
        }
    }
}

/// The span of a whole record.
pub(super) fn span(record: &[Field]) -> Range<usize> {
    record[0].span.start..record[record.len() - 1].span.end
}
