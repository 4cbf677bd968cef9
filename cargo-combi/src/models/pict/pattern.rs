//! The patterns of `LIKE`.

/// Whether all of `text` fits `pattern`, in which `*` is any run of characters and `?` is one.
pub(super) fn matches(text: &str, pattern: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    // `fits[n]` says whether the first `n` characters of the text match the pattern so far.
    let mut fits = vec![false; text.len() + 1];
    fits[0] = true;
    for symbol in pattern.chars() {
        if symbol == '*' {
            let shortest = fits.iter().position(|&fit| fit).unwrap_or(fits.len());
            fits[shortest..].fill(true);
        } else {
            for length in (0..text.len()).rev() {
                fits[length + 1] = fits[length] && (symbol == '?' || symbol == text[length]);
            }
            fits[0] = false;
        }
    }
    fits[text.len()]
}
