//! The smallest array for a model with one more factor than its strength, t.
//!
//! It has every combination of the t largest factors, and gives the next factor their sum, modulo
//! its size. A tuple with that factor leaves out one of the t, which has enough values to make the
//! sum anything. So every tuple is there, in no more rows than the t largest factors need by
//! themselves.

use super::Array;

pub(super) fn array(levels: &[usize], strength: usize, most_rows: usize) -> Option<Array> {
    let largest = &levels[..strength];
    let rows: usize = largest.iter().product();
    let row = |mut number: usize| {
        let mut row = Vec::new();
        for level in largest {
            row.push(number % level);
            number /= level;
        }
        // At strength 1 the sum is the first column, and serves every other.
        let summed = levels[strength..]
            .iter()
            .take(if strength == 1 { usize::MAX } else { 1 });
        let sum: usize = row.iter().sum();
        row.extend(summed.map(|level| sum % level));
        row
    };
    (rows <= most_rows).then(|| (0..rows).map(row).collect())
}
