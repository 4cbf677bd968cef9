//! Rows and their cells, by index.

/// One test: the index of a value for each factor.
pub type Row = Vec<usize>;

/// One value of one factor. A tuple, or a partial row, is a list of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The factor's index in the model.
    pub factor: usize,
    /// The value's index in the factor.
    pub value: usize,
}

impl Cell {
    /// Value `value` of factor `factor`.
    pub const fn new(factor: usize, value: usize) -> Self {
        Self { factor, value }
    }

    /// Every cell of a whole row.
    pub fn of_row(row: &[usize]) -> Vec<Self> {
        let cell = |(factor, &value)| Self::new(factor, value);
        row.iter().enumerate().map(cell).collect()
    }

    /// Whether `row` has this value.
    pub fn is_in(self, row: &[usize]) -> bool {
        row.get(self.factor) == Some(&self.value)
    }

    /// Whether `row` has all of `cells`.
    pub fn all_in(cells: &[Self], row: &[usize]) -> bool {
        cells.iter().all(|cell| cell.is_in(row))
    }
}
