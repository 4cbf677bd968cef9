//! Writing row tables, and replacing one without losing what the user added to it.

mod additions;
pub(crate) mod json_rows;
mod kept;
mod render;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::table::{self, Reading, Table};

use crate::terminal::source::SourceFile;
pub(crate) use additions::Additions;
pub(crate) use kept::{KeptTable, build_for_writing, keep_path, retry_if_stale};
pub(crate) use render::{Dialect, render, render_with};

/// The text for a table of `rows` at `path`, or `None` if that file already holds just these rows.
///
/// The file keeps its separator, its title, and its other columns for the rows that stay. A file
/// that is not a table of these factors is an error.
pub(crate) fn replacement(path: &Path, names: &Names, rows: &[Row]) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(Some(render(names, rows, Dialect::of_path(path))));
    }
    let old = read_old(path, names).with_context(|| {
        format!(
            "refusing to replace {}; mend it, remove it or name another file",
            path.display()
        )
    })?;
    if holds_exactly(&old, rows) {
        return Ok(None);
    }
    let dialect = Dialect::of_table(&old).unwrap_or(Dialect::of_path(path));
    Ok(Some(render_with(
        names,
        rows,
        dialect,
        &Additions::carry(&old, rows),
    )))
}

fn read_old(path: &Path, names: &Names) -> Result<Table> {
    let source = SourceFile::read(path)?;
    ensure!(!source.is_model(), "it is a model");
    let table =
        table::read(&source.text, names, Reading::Kept).map_err(|error| source.error(error))?;
    ensure!(
        !table.rows.is_empty() || table.dropped_values == 0,
        "it holds no value of these factors"
    );
    Ok(table)
}

/// Whether `table` is `rows`, whole and in their order.
pub(crate) fn holds_exactly(table: &Table, rows: &[Row]) -> bool {
    let rows: Vec<Vec<Cell>> = rows.iter().map(|row| Cell::of_row(row)).collect();
    table.dropped_values == 0 && table.rows == rows
}
