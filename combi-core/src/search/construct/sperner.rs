//! Pairwise arrays for two-valued factors, by Kleitman and Spencer, with the most columns possible.
//!
//! Each column has a 0 in the first row, and 1s in half of all rows, rounded up. Take two different
//! such columns. The first row has (0, 0). Their 1s are too many to avoid each other, which gives
//! (1, 1). Neither has all the other's 1s, which gives (0, 1) and (1, 0).

use super::Array;
use crate::random::Random;
use crate::space::most_independent_switches;

/// With more rows than this, random columns are nearly all compatible anyway.
const MOST_ROWS: usize = 16;

/// A symbol that no factor has, so that the cell is filled at random.
const UNSET: usize = usize::MAX;

pub(super) fn array(
    levels: &[usize],
    budget: Option<usize>,
    most_rows: usize,
    random: &mut Random,
) -> Option<Array> {
    let switches = levels.iter().filter(|&&level| level == 2).count() as u64;
    let fewest = (4..).find(|&rows| most_independent_switches(rows) >= switches)?;
    let rows = budget.unwrap_or(fewest);
    if switches < 4 || !(4..=most_rows.min(MOST_ROWS)).contains(&rows) {
        return None;
    }
    let is_half = |ones: &usize| ones.count_ones() as usize == rows.div_ceil(2);
    // Each number is a column: its bits are the cells of every row but the first.
    let halves: Vec<_> = (0..1 << (rows - 1)).filter(is_half).collect();
    let order = random.permutation(halves.len());
    let symbol = |row: usize, (column, &level): (usize, &usize)| match level {
        2 => halves[order[column % halves.len()]] << 1 >> row & 1,
        _ => UNSET,
    };
    Some(
        (0..rows)
            .map(|row| {
                levels
                    .iter()
                    .enumerate()
                    .map(|it| symbol(row, it))
                    .collect()
            })
            .collect(),
    )
}
