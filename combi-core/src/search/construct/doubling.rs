//! Twice the columns at strength 3, by Roux's construction as Chateauneuf and Kreher extended it.

use super::Array;

/// An array for all triples of twice as many columns, from one for all `triples` and one for all
/// `pairs` of the same columns.
///
/// Each symbol `x` becomes the two columns `x` and `x + shift`. The rows of `triples` are used
/// once, with a shift of 0. The rows of `pairs` are used once with each other shift.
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
