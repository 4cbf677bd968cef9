//! The *guard*: a leading apostrophe that makes a spreadsheet treat a cell as text. This file
//! decides when to add it, and removes it again.

use std::collections::HashSet;

use super::conflict::marker_sign;
use crate::text::spelling::plain_number;

/// Excel shows a longer number as `1.23457E+11`, and saves what it shows.
const MOST_DIGITS: usize = 11;

/// The cell to write for each of `words`, which are a header's names or one factor's labels.
///
/// For a spreadsheet, a word gets an apostrophe if it would be run as a formula, or saved as
/// something that no longer names it. In any table it gets one if it looks like the marker of a
/// merge conflict.
///
/// ```
/// let words = ["-O2", "1.1", "1.10", "1/2", "-7"].map(String::from);
/// let cells = combi_formats::table::guard(&words, true);
/// assert_eq!(cells, ["'-O2", "'1.1", "'1.10", "'1/2", "-7"]);
/// ```
pub fn guard(words: &[String], for_spreadsheet: bool) -> Vec<String> {
    // A spreadsheet would save the version `1.10` as its neighbour `1.1`.
    let mut seen = HashSet::new();
    let numbers = words.iter().filter_map(|word| plain_number(word));
    let twins: HashSet<_> = numbers.filter(|it| !seen.insert(it.clone())).collect();
    let has_twin = |word| plain_number(word).is_some_and(|it| twins.contains(&it));
    let cell = |word| {
        let is_at_risk =
            for_spreadsheet && (is_formula(word) || is_rewritten(word) || has_twin(word));
        // If the words include both `x` and `'x`, the second needs a guard too, or it would be read
        // back as the first.
        if is_at_risk || marker_sign(word).is_some() || undo(word, words) != word {
            format!("'{word}")
        } else {
            word.to_owned()
        }
    };
    words.iter().map(String::as_str).map(cell).collect()
}

/// `field` without its guard, if it is one of `words` behind an apostrophe. Any other apostrophe
/// is the word's own, as in the character `'-'`.
pub(super) fn undo<'a>(field: &'a str, words: &[String]) -> &'a str {
    let bare = field.strip_prefix('\'');
    bare.filter(|bare| words.iter().any(|word| word == bare))
        .unwrap_or(field)
}

/// Whether a spreadsheet would run `word` as a formula.
fn is_formula(word: &str) -> bool {
    let is_marked =
        word.starts_with(['\t', '\r']) || word.trim_start().starts_with(['=', '+', '-', '@']);
    is_marked && plain_number(word).is_none()
}

/// Whether a spreadsheet would save `word` as something that no longer names it: `1/2` and `3-4`
/// as dates, `1:30` as a time, or a long number rounded.
fn is_rewritten(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_joined = word.starts_with(|c: char| c.is_ascii_digit())
        && word.contains(['/', '-', ':'])
        && word.bytes().all(|byte| b"0123456789/-: ".contains(&byte));
    is_joined || (digits > MOST_DIGITS && plain_number(word).is_some())
}
