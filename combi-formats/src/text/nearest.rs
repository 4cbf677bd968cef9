//! Suggesting a name for a misspelt one.

use crate::text::wording;

/// Longer words are not typed by hand, and comparing them would be slow.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is most likely a misspelling of, if any is close.
///
/// ```
/// assert_eq!(combi_formats::nearest("codce", &["page", "codec"]), Some("codec"));
/// assert_eq!(combi_formats::nearest("threads", &["page", "codec"]), None);
/// ```
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = normalised(word);
    let scored = candidates.iter().filter_map(|&candidate| {
        distance_if_alike(&word, &normalised(candidate)).map(|distance| (candidate, distance))
    });
    scored
        .min_by_key(|&(_, distance)| distance)
        .map(|(candidate, _)| candidate)
}

/// The end of an error message about an unknown `word`: the nearest candidate, or else a list.
///
/// ```
/// use combi_formats::suggestion;
///
/// assert_eq!(suggestion("lz5", ["Raw", "Lz4"]), "did you mean `Lz4`?");
/// assert_eq!(suggestion("gzip", ["Raw", "Lz4"]), "expected one of `Raw`, `Lz4`");
/// ```
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(name) = nearest(word, &candidates) {
        return format!("did you mean {}?", wording::quoted(name));
    }
    let quoted: Vec<String> = candidates
        .iter()
        .map(|name| wording::quoted(name))
        .collect();
    match quoted.as_slice() {
        [] => "there are none".to_owned(),
        [only] => format!("expected {only}"),
        _ => format!("expected one of {}", wording::list(&quoted, 8)),
    }
}

fn normalised(word: &str) -> String {
    word.to_lowercase().chars().take(LONGEST_WORD).collect()
}

/// The edit distance between two words, if at most a third of their letters differ or one is the
/// other cut short.
fn distance_if_alike(a: &str, b: &str) -> Option<usize> {
    let lengths = [a, b].map(|word| word.chars().count());
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    if shorter >= 3 && (a.starts_with(b) || b.starts_with(a)) {
        return Some(longer - shorter);
    }
    let allowed = (longer + 1) / 3;
    if longer - shorter > allowed {
        return None;
    }
    Some(strsim::osa_distance(a, b)).filter(|&distance| distance <= allowed)
}
