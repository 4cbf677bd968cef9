//! Turning off the features that a plan's coverage does not need.
//!
//! Most feature bugs are a feature that compiles only when another one is also on, so a small set
//! finds more of them. It also builds faster.

use combi_core::{Cell, Row};

use super::extremes::Extremes;
use super::factors::{OFF, ON};
use crate::models::holders::RowsByValue;

/// Turns off what it can in each row that is not `pinned`. The rows stay valid and distinct, and
/// together still cover every combination of `strength` features that they covered.
pub(super) fn thin(rows: &mut [Row], pinned: &[Row], strength: usize, extremes: &Extremes<'_>) {
    // A row that loses a feature now covers combinations with that feature off. Another row may
    // then no longer be needed for those, so repeat until nothing changes.
    while thin_once(rows, pinned, strength, extremes) {}
}

/// One pass over the rows. Says whether it changed any.
fn thin_once(rows: &mut [Row], pinned: &[Row], strength: usize, extremes: &Extremes<'_>) -> bool {
    let mut is_changed = false;
    let cells: Vec<Vec<Cell>> = rows.iter().map(|row| Cell::of_row(row)).collect();
    let factors = cells.first().map_or(0, Vec::len);
    let mut holders = RowsByValue::new(&vec![2; factors], &cells);
    // The planner puts last the rows that add the least, so they can lose the most features.
    for index in (0..rows.len()).rev() {
        if pinned.contains(&rows[index]) {
            continue;
        }
        let mut row = rows[index].clone();
        let mut others = holders.all();
        others.set(index, false);
        for factor in 0..factors {
            // Whether other rows cover every combination that this one covers with `factor` on.
            let is_spare = |factor: usize| {
                let mut holding = others.clone();
                holding.intersect_with(holders.of(Cell::new(factor, ON)));
                holders.hold_all_extensions(&holding, &cells[index], factor, strength - 1)
            };
            if row[factor] == ON && is_spare(factor) {
                extremes.try_change(&mut row, Cell::new(factor, OFF), |new, changed| {
                    changed.iter().all(|&it| it == factor || is_spare(it)) && !rows.contains(new)
                });
            }
        }
        holders.replace(index, &cells[index], &Cell::of_row(&row));
        is_changed |= rows[index] != row;
        rows[index] = row;
    }
    is_changed
}
