//! Writing row tables, and replacing one without losing what the user added to it.

mod additions;
pub(crate) mod json_rows;
mod kept;
mod render;

use combi_core::{Cell, Row};
use combi_formats::table::Table;

pub(crate) use additions::Additions;
pub(crate) use kept::{KeptTable, build_for_writing, keep_path, relative_path, retry_if_stale};
pub(crate) use render::{Dialect, render, render_with};

/// Whether `table` is `rows`, whole and in their order.
pub(crate) fn holds_exactly(table: &Table, rows: &[Row]) -> bool {
    let rows: Vec<Vec<Cell>> = rows.iter().map(|row| Cell::of_row(row)).collect();
    table.dropped_values == 0 && table.rows == rows
}
