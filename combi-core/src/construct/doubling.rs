//! Twice the columns at strength 3, by Roux's construction as Chateauneuf and Kreher extended it.

use super::Array;

/// Turns each symbol `x` into the two columns `x` and `x + shift`. The shift is 0 for the rows of
/// `triples`, and each other amount in turn for those of `pairs`.
pub(super) fn array(triples: &Array, pairs: &Array, symbols: usize) -> Array {
    let doubled = |row: &Vec<usize>, by: usize| {
        row.iter()
            .flat_map(|&it| [it, (it + by) % symbols])
            .collect()
    };
    let rotations = (1..symbols).flat_map(|by| pairs.iter().map(move |row| doubled(row, by)));
    triples
        .iter()
        .map(|row| doubled(row, 0))
        .chain(rotations)
        .collect()
}
