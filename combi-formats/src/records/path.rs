//! The paths of functions and modules, which records give from the crate's name on.

/// A path as the test harness shows it. A crate's root keeps its name.
pub fn without_crate(path: &str) -> &str {
    path.split_once("::").map_or(path, |(_, rest)| rest)
}

/// Whether `path` names something inside `module`. `m2::f` is not inside `m`.
pub fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module)
        .is_some_and(|rest| rest.starts_with("::"))
}

/// A path without the `r#` of raw identifiers, as users type it.
pub fn unraw(path: &str) -> String {
    let words = path.split("::").map(|word| word.trim_start_matches("r#"));
    words.collect::<Vec<_>>().join("::")
}

/// The outermost function or matrix that `name` runs in. A matrix inside another's row is called
/// `outer[row]`, for which this gives `outer`. A `[` after an `=` is part of a value's label, and
/// does not mean nesting.
pub fn outermost(name: &str) -> &str {
    match name.split_once('[') {
        Some((outer, _)) if !outer.contains('=') => outer,
        _ => name,
    }
}
