//! A change to some bytes of a text.

use std::ops::Range;

/// Replaces a range of bytes, which counts from the start of the unedited text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// Applies `edits`, which must not overlap. Insertions at one place keep their order, and come
    /// before a replacement that starts there.
    pub(crate) fn apply(text: &str, edits: impl IntoIterator<Item = Self>) -> String {
        let mut edits: Vec<Self> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let mut edited = String::with_capacity(text.len());
        let mut copied = 0;
        for edit in edits {
            edited += &text[copied..edit.range.start];
            edited += &edit.text;
            copied = edit.range.end;
        }
        edited + &text[copied..]
    }
}
