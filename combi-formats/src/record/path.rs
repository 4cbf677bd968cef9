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
