//! One numbering for the values of all factors.

use std::ops::Range;

use crate::Cell;

/// Gives every value of a model a number, its *id*. The first factor's values come first, then the
/// second's, and so on. With levels 2 and 3, the ids are 0 and 1, and 2 to 4.
///
/// The last id is the *blank*: the only value of an imaginary last factor, which every row holds.
/// Loops that expect a tuple to have a second value use it at strength 1, so that one loop serves
/// every strength.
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
