//! Noticing versions that are compared as if they were numbers or text.

use combi_core::Comparison;

/// Whether `labels` read as versions: `1.9.0` and `v10`, or `3.9` where `3.10` or `3.12` follows.
pub(super) fn are_versions(labels: &[&str]) -> bool {
    let is_decimal = |label: &&str| label.parse::<f64>().is_ok();
    if !labels.iter().all(is_decimal) {
        return labels.iter().any(|label| parts(label).is_some());
    }
    // Nobody writes the number 3.1 as `3.10`.
    let has_idle_zero = |label: &&str| {
        label
            .split_once('.')
            .is_some_and(|(_, minor)| minor.len() > 1 && minor.ends_with('0'))
    };
    let as_numbers = labels.iter().map(|label| label.parse::<f64>().ok());
    labels.iter().any(has_idle_zero)
        || (labels.iter().map(|label| parts(label)).is_sorted() && !as_numbers.is_sorted())
}

/// Whether `comparison` holds between `left` and `right` as versions, or `None` if either is not a
/// version.
pub(super) fn compare(left: &str, comparison: Comparison, right: &str) -> Option<bool> {
    Some(comparison.holds(parts(left)?, parts(right)?))
}

/// The numbers of `v1.10.2`, less any zeros at the end.
fn parts(label: &str) -> Option<Vec<u64>> {
    let numbers = label.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
    let mut parts: Vec<u64> = numbers
        .split('.')
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    while parts.pop_if(|last| *last == 0).is_some() {}
    Some(parts)
}
