//! One numbering for the values of all factors.

use std::ops::Range;

use crate::Cell;

/// Values are numbered factor after factor.
///
/// After them comes the *blank*: the one value of an imaginary last factor, which every row holds.
/// It stands in for the missing partner at strength 1, so that one loop serves every strength.
pub(crate) struct Ids {
    starts: Box<[usize]>,
    pub(crate) factor_of: Box<[usize]>,
}

impl Ids {
    pub(crate) fn new(levels: &[usize]) -> Self {
        let (mut starts, mut factor_of) = (vec![0], Vec::new());
        for (factor, &level) in levels.iter().chain(&[1]).enumerate() {
            factor_of.resize(factor_of.len() + level, factor);
            starts.push(factor_of.len());
        }
        Self {
            starts: starts.into(),
            factor_of: factor_of.into(),
        }
    }

    /// The number of ids, with the blank.
    pub(crate) fn count(&self) -> usize {
        self.factor_of.len()
    }

    /// The number of real factors, which is also the index of the imaginary one.
    pub(crate) fn factors(&self) -> usize {
        self.starts.len() - 2
    }

    pub(crate) fn of(&self, cell: Cell) -> usize {
        self.starts[cell.factor] + cell.value
    }

    pub(crate) fn of_factor(&self, factor: usize) -> Range<usize> {
        self.starts[factor]..self.starts[factor + 1]
    }

    /// The ids of a row, and the blank.
    pub(crate) fn of_row(&self, row: &[usize]) -> Vec<usize> {
        let values = row.iter().chain(&[0]);
        values
            .zip(&self.starts)
            .map(|(value, start)| start + value)
            .collect()
    }

    pub(crate) fn cell(&self, id: usize) -> Cell {
        let factor = self.factor_of[id];
        Cell::new(factor, id - self.starts[factor])
    }

    pub(crate) fn cells(&self, ids: &[usize]) -> Vec<Cell> {
        ids.iter().map(|&id| self.cell(id)).collect()
    }
}
