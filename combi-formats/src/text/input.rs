//! Reading a user's file, and pointing at a mistake in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// What to do about a file in another encoding.
pub const SAVE_AS_UTF8: &str =
    "save the file as UTF-8, which Excel calls \"CSV UTF-8\" and PowerShell `-Encoding utf8`";

/// Reads a file of at most [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe has no size to ask for, so the limit is on the reading itself.
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let message = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Reads a UTF-8 file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<String> {
    String::from_utf8(read_bytes(path)?).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        let line = ReadError::new(&valid, valid.len()..valid.len(), "").line;
        let message = format!(
            "line {line} is in another encoding than UTF-8, such as UTF-16 or a code page; {SAVE_AS_UTF8}"
        );
        io::Error::new(io::ErrorKind::InvalidData, message)
    })
}

/// Where the content of `text` begins: after its byte order mark, if it has one.
pub fn content_start(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// A mistake at one place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// What is wrong and, where that is known, how to mend it.
    pub message: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
}

impl ReadError {
    /// An error about the bytes `span` of `text`.
    ///
    /// # Panics
    /// If `span` does not start at a character of `text`, or at its end.
    pub fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let before = &text[..span.start];
        let before = &before[content_start(before)..];
        let line_breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let on_this_line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        Self {
            message: message.into(),
            line: line_breaks + 1,
            column: on_this_line.chars().count() + 1,
            span,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = (self.line, self.column);
        write!(f, "line {line}, column {column}: {}", self.message)
    }
}

impl std::error::Error for ReadError {}
