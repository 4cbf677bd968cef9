//! Naming the formats of other tools, which would otherwise fail as bad PICT.

use combi_formats::ReadError;

use super::spanned::Spanned;

/// An error that names the format of `text`, if it is one that is known but not read.
pub(super) fn recognise(text: Spanned<'_>) -> Option<ReadError> {
    let (line, format) = text
        .lines()
        .find_map(|line| Some((line, format_of(text, line)?)))?;
    Some(line.error(format!(
        "this looks like {format}, which is not read; write the model for PICT, ACTS, CASA or DIMACS"
    )))
}

fn format_of(text: Spanned<'_>, line: Spanned<'_>) -> Option<&'static str> {
    let is_first = line.span().start == text.span().start;
    let mut words = line.as_str().split_whitespace();
    match (words.next()?, words.next()) {
        ("Model", Some(name)) if !name.starts_with(':') && !line.as_str().contains(',') => {
            Some("a CTWedge model")
        }
        ("features", None) => Some("a UVL feature model"),
        ("{" | "[", None) if is_first => Some("JSON"),
        (word, _) if is_first && (word.starts_with("{\"") || word.starts_with("[{")) => {
            Some("JSON")
        }
        _ => None,
    }
}
