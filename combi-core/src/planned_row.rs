//! A row of a plan that is being made, with its locked cells.

use crate::logic::Solver;
use crate::tuples::{Grid, Ids};
use crate::{Cell, Error, Row};

/// A valid row, and what a search may not change in it.
#[derive(Clone)]
pub(crate) struct PlannedRow {
    pub(crate) row: Row,
    /// For each factor, whether its value has to stay, as the values of a pin or a kept row do.
    pub(crate) locked: Vec<bool>,
    /// Whether the row is there to hold one of the user's pins.
    pub(crate) is_pinned: bool,
    /// If the row comes from a kept plan, its position there.
    pub(crate) origin: Option<usize>,
}

impl PlannedRow {
    pub(crate) fn free(row: Row) -> Self {
        let locked = vec![false; row.len()];
        Self {
            row,
            locked,
            is_pinned: false,
            origin: None,
        }
    }

    /// A random valid row with `cells` locked, if any row holds them.
    pub(crate) fn holding(cells: &[Cell], solver: &mut Solver<'_>) -> Result<Option<Self>, Error> {
        let preferred = solver.random_row()?;
        Ok(solver.nearest(cells, &preferred)?.map(|row| {
            let mut entry = Self::free(row);
            entry.lock(cells);
            entry
        }))
    }

    pub(crate) fn lock(&mut self, cells: &[Cell]) {
        for cell in cells {
            self.locked[cell.factor] = true;
        }
    }

    /// Whether the row has locked another value for one of `cells`.
    pub(crate) fn clashes_with(&self, mut cells: &[Cell]) -> bool {
        let (row, locked) = (self.row.as_slice(), self.locked.as_slice());
        while let [cell, rest @ ..] = cells {
            if locked[cell.factor] && row[cell.factor] != cell.value {
                return true;
            }
            cells = rest;
        }
        false
    }

    pub(crate) fn locked_cells(&self) -> Vec<Cell> {
        let mut cells = Cell::of_row(&self.row);
        cells.retain(|cell| self.locked[cell.factor]);
        cells
    }

    /// Whether the row may be dropped: it is neither a pin's row nor a kept one.
    pub(crate) fn is_optional(&self) -> bool {
        !self.is_pinned && self.origin.is_none()
    }
}

pub(crate) fn grid_of(ids: &Ids, planned: &[PlannedRow]) -> Grid {
    Grid::of_ids(
        ids,
        planned.iter().map(|entry| ids.of_row(&entry.row)).collect(),
    )
}

/// Puts kept rows first, in their old order.
pub(crate) fn sort_by_origin(planned: &mut [PlannedRow]) {
    planned.sort_by_cached_key(|entry| entry.origin.unwrap_or(usize::MAX));
}

pub(crate) fn rows_of(planned: &[PlannedRow]) -> Vec<Row> {
    planned.iter().map(|entry| entry.row.clone()).collect()
}

/// Adds the `chosen` of `rows`, with no cell locked.
pub(crate) fn push_chosen(planned: &mut Vec<PlannedRow>, rows: &[Row], chosen: &[usize]) {
    for &row in chosen {
        planned.push(PlannedRow::free(rows[row].clone()));
    }
}
