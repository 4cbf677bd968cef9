//! The syntax that all records share: lines of tab-separated fields, the first being a keyword.

use std::fmt;
use std::str::FromStr;

/// The version of the record format. A later version may add keywords that start with `x_`
/// without raising it: readers skip those.
pub const FORMAT: u32 = 1;

/// Why a record cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable(String);

impl Unreadable {
    pub(super) fn new(reason: &str) -> Self {
        Self(reason.to_owned())
    }

    pub(super) fn cut_short() -> Self {
        Self::new("it is cut short")
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unreadable {}

/// One line of a record, still escaped.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    number: usize,
    pub(super) text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn keyword(self) -> &'a str {
        self.text.split('\t').next().unwrap_or_default()
    }

    /// The fields after the keyword.
    pub(super) fn fields(self) -> Vec<String> {
        self.text.split('\t').skip(1).map(unescape).collect()
    }

    pub(super) fn field(self, index: usize) -> Result<String, Unreadable> {
        let field = self.text.split('\t').nth(index + 1);
        field.map(unescape).ok_or_else(|| self.malformed())
    }

    pub(super) fn parse<T: FromStr>(self, index: usize) -> Result<T, Unreadable> {
        self.field(index)?.parse().map_err(|_| self.malformed())
    }

    pub(super) fn indices(self, index: usize) -> Result<Vec<usize>, Unreadable> {
        read_indices(&self.field(index)?).ok_or_else(|| self.malformed())
    }

    /// Accepts an unknown line if its keyword is one that a later version may add.
    pub(super) fn skip(self) -> Result<(), Unreadable> {
        if self.keyword().starts_with("x_") {
            Ok(())
        } else {
            Err(self.malformed())
        }
    }

    pub(super) fn malformed(self) -> Unreadable {
        Unreadable(format!("line {} is malformed", self.number))
    }

    /// Checks that this line opens a record of `kind`, in a format that this version reads.
    pub(super) fn expect_header(self, kind: &str) -> Result<(), Unreadable> {
        if self.keyword() != kind {
            return Err(Unreadable(format!(
                "line {} should start with `{kind}`",
                self.number
            )));
        }
        match self.parse(0)? {
            FORMAT => Ok(()),
            other => Err(Unreadable(format!(
                "it has format {other}, and this version of combi reads format {FORMAT}; \
                 update cargo-combi"
            ))),
        }
    }
}

/// Splits a record into lines. Writers end every line with a line feed, so a record that lacks the
/// last one was cut short.
pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>, Unreadable> {
    if !text.ends_with('\n') {
        return Err(Unreadable::cut_short());
    }
    let numbered = text.lines().zip(1..);
    Ok(numbered
        .map(|(text, number)| Line { number, text })
        .collect())
}

/// The lines between a file's header and its closing `end`.
pub(super) fn enclosed<'a>(text: &'a str, kind: &str) -> Result<Vec<Line<'a>>, Unreadable> {
    let mut lines = lines(text)?;
    lines.remove(0).expect_header(kind)?;
    match lines.pop() {
        Some(last) if last.text == "end" => Ok(lines),
        _ => Err(Unreadable::cut_short()),
    }
}

/// Appends one line to `out`.
pub(super) fn write(out: &mut String, keyword: &str, fields: &[&dyn fmt::Display]) {
    out.push_str(keyword);
    for field in fields {
        out.push('\t');
        for c in field.to_string().chars() {
            match c {
                '\\' => out.push_str("\\\\"),
                '\t' => out.push_str("\\t"),
                '\n' => out.push_str("\\n"),
                '\r' => out.push_str("\\r"),
                '\0' => out.push_str("\\0"),
                other => out.push(other),
            }
        }
    }
    out.push('\n');
}

/// Appends a line of one field for each of `values`, which may be an `Option`.
pub(super) fn write_each(
    out: &mut String,
    keyword: &str,
    values: impl IntoIterator<Item: fmt::Display>,
) {
    for value in values {
        write(out, keyword, &[&value]);
    }
}

pub(super) fn unescape(field: &str) -> String {
    let mut text = String::with_capacity(field.len());
    let mut rest = field;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let mut chars = escaped.chars();
        text.push_str(plain);
        text.push(match chars.next() {
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('0') => '\0',
            other => other.unwrap_or('\\'),
        });
        rest = chars.as_str();
    }
    text + rest
}

/// Writes indices as `0,2,1`.
pub fn write_indices(indices: &[usize]) -> String {
    let numbers: Vec<_> = indices.iter().map(usize::to_string).collect();
    numbers.join(",")
}

/// Reads what [`write_indices`] wrote. An empty list cannot be read, and gives `None`.
pub fn read_indices(text: &str) -> Option<Vec<usize>> {
    text.split(',').map(|number| number.parse().ok()).collect()
}

/// The 64-bit FNV-1a hash of these lines, which is the same on every machine.
pub fn hash(lines: &[&str]) -> u64 {
    let add = |hash: Fnv, line: &&str| hash.with(line.as_bytes()).with(b"\n");
    lines.iter().fold(Fnv::NEW, add).0
}

/// The [`hash`] as sixteen hex digits.
pub fn fingerprint(lines: &[&str]) -> String {
    format!("{:016x}", hash(lines))
}

/// An FNV-1a hash in progress. It is implemented here because it must work in a `const fn`.
#[derive(Clone, Copy)]
pub(super) struct Fnv(pub(super) u64);

impl Fnv {
    pub(super) const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    pub(super) const fn with(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            bytes = rest;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_as_a_field() {
        let awkward = ["", "a\tb", "line\r\nbreak", "\\n", "\\", "nul\0", "日本"];
        for text in awkward {
            let mut out = String::new();
            write(&mut out, "key", &[&text, &7]);
            let read = lines(&out).unwrap();
            assert_eq!(read.len(), 1);
            assert_eq!(read[0].fields(), [text, "7"]);
        }
    }

    #[test]
    fn a_later_format_asks_for_an_update() {
        let error = enclosed("combi_stamp\t2\nend\n", "combi_stamp")
            .err()
            .unwrap();
        assert!(error.to_string().contains("update cargo-combi"), "{error}");
    }
}
