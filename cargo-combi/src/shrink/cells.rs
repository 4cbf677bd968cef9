//! Sets of cells: some of a row's values, and the constraint that a row hold them.

use combi_core::{Cell, Constraint, Row};

/// The constraint that a row hold all of `cells`.
pub(crate) fn holding(cells: &[Cell]) -> Constraint {
    Constraint::all(
        cells
            .iter()
            .map(|cell| Constraint::is(cell.factor, cell.value)),
    )
}

/// The cells that a row has in these factors.
pub(crate) fn cells_of(row: &Row, factors: &[usize]) -> Vec<Cell> {
    factors
        .iter()
        .map(|&factor| Cell::new(factor, row[factor]))
        .collect()
}

/// All of `cells` but one.
pub(super) fn without(cells: &[Cell], left_out: Cell) -> Vec<Cell> {
    cells
        .iter()
        .copied()
        .filter(|&cell| cell != left_out)
        .collect()
}

/// The factors in which two rows differ.
pub(crate) fn differences(a: &Row, b: &Row) -> Vec<usize> {
    (0..a.len())
        .filter(|&factor| a[factor] != b[factor])
        .collect()
}
