//! An index of which rows hold each value. The rows that hold a combination of values are the
//! intersection of its values' sets.

use combi_core::Cell;
use fixedbitset::FixedBitSet;

pub(crate) struct RowsByValue {
    rows: usize,
    by_factor_and_value: Vec<Vec<FixedBitSet>>,
}

impl RowsByValue {
    /// Takes each factor's number of values, and rows that may be partial.
    pub(crate) fn new(levels: &[usize], rows: &[Vec<Cell>]) -> Self {
        let none = FixedBitSet::with_capacity(rows.len());
        let mut holders = Self {
            rows: rows.len(),
            by_factor_and_value: levels
                .iter()
                .map(|&level| vec![none.clone(); level])
                .collect(),
        };
        for (index, cells) in rows.iter().enumerate() {
            holders.replace(index, &[], cells);
        }
        holders
    }

    pub(crate) fn replace(&mut self, row: usize, old: &[Cell], new: &[Cell]) {
        for (cells, is_held) in [(old, false), (new, true)] {
            for cell in cells {
                self.by_factor_and_value[cell.factor][cell.value].set(row, is_held);
            }
        }
    }

    /// Every row.
    pub(crate) fn all(&self) -> FixedBitSet {
        (0..self.rows).collect()
    }

    pub(crate) fn of(&self, cell: Cell) -> &FixedBitSet {
        &self.by_factor_and_value[cell.factor][cell.value]
    }

    /// Whether one of the rows `among` holds all of `tuple`.
    pub(crate) fn hold(&self, among: &FixedBitSet, tuple: &[Cell]) -> bool {
        let holding = |(index, &block): (usize, &usize)| {
            tuple
                .iter()
                .fold(block, |rows, &cell| rows & self.of(cell).as_slice()[index])
        };
        among
            .as_slice()
            .iter()
            .enumerate()
            .map(holding)
            .any(|rows| rows != 0)
    }

    /// Whether every combination of `size` cells from `cells` is held by at least one of the rows
    /// in `among`. Combinations with the cell of the factor `skipped` are not checked.
    pub(crate) fn hold_all_extensions(
        &self,
        among: &FixedBitSet,
        cells: &[Cell],
        skipped: usize,
        size: usize,
    ) -> bool {
        let mut choices = cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| cell.factor != skipped);
        match size {
            0 => !among.is_clear(),
            1 => choices.all(|(_, &cell)| !among.is_disjoint(self.of(cell))),
            _ => choices.all(|(index, &cell)| {
                let mut holding = among.clone();
                holding.intersect_with(self.of(cell));
                self.hold_all_extensions(&holding, &cells[..index], skipped, size - 1)
            }),
        }
    }
}
