//! The markers that a merge leaves in a table which two branches both changed.
//!
//! ```text
//! codec,page
//! <<<<<<< HEAD
//! Lz4,512          our side
//! ||||||| base
//! Raw,512          what both began from, in git's `diff3` style only
//! =======
//! Zstd,512         their side
//! >>>>>>> feature
//! ```

use std::ops::Range;

use super::header;
use super::records::Records;
use crate::names::Names;
use crate::text::input::content_start;

/// Git repeats a marker's sign this often, or more if `conflict-marker-size` is set.
const MARKER_LENGTH: usize = 7;

/// A line that opens, divides or closes a conflict.
#[derive(Debug)]
pub struct ConflictMarker {
    /// `<`, `|`, `=` or `>`.
    pub sign: char,
    /// The line, with its ending.
    pub span: Range<usize>,
}

/// The markers in a table's text. There are none unless a conflict is opened.
pub fn conflict_markers(text: &str, names: &Names) -> Vec<ConflictMarker> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }
    let separator = header::find(text, names).map_or(b',', |(_, records)| records.separator);
    let mut markers = Vec::new();
    let mut all_are_labels = true;
    // Only the start of a record counts, since a quoted cell may hold any lines at all.
    let mut unread = content_start(text);
    let mut records = Records::new(text, separator, names).peekable();
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for line in text[unread..].split_inclusive(line_end) {
        let span = unread..unread + line.len();
        unread = span.end;
        let ends_earlier = |record: &Vec<_>| super::records::span(record).end <= span.start;
        while records.next_if(ends_earlier).is_some() {}
        let Some(first) = records.peek().map(|record| &record[0]) else {
            break;
        };
        if let Some(sign) = marker_sign(line)
            && first.span.start >= span.start
        {
            all_are_labels &= sign != '=' && names.words().any(|it| it == first.text);
            markers.push(ConflictMarker { sign, span });
        }
    }
    // A value may be called `<<<<<<< HEAD`, and a row that starts with it is just a row.
    if all_are_labels || markers.iter().all(|marker| marker.sign != '<') {
        markers.clear();
    }
    markers
}

/// The sign of the marker that `line` is, if it looks like one.
pub(super) fn marker_sign(line: &str) -> Option<char> {
    // A spreadsheet saves the line as a row, with empty cells and perhaps with quotation marks.
    let line = line.trim_matches([',', ';', '\t', '"', '\r', '\n']);
    let sign = line.chars().next().filter(|&sign| "<|=>".contains(sign))?;
    let rest = line.trim_start_matches(sign);
    let is_marker = line.len() - rest.len() >= MARKER_LENGTH
        && (rest.trim().is_empty() || (sign != '=' && rest.starts_with(' ')));
    is_marker.then_some(sign)
}
