//! What a user added to a table: a title, and columns such as an owner or an expected result.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use combi_core::{Cell, Row};
use combi_formats::table::{OtherColumn, Table};
use combi_formats::text::wording;

use crate::terminal::output;

#[derive(Default)]
pub(crate) struct Additions {
    pub(super) title: String,
    pub(super) columns: Vec<Column>,
    /// Whether they were read from TSV. Text such as `=x` is not escaped there, so it must be
    /// escaped if it is written as CSV, or a spreadsheet would take it for a formula.
    pub(super) are_from_tsv: bool,
}

pub(super) struct Column {
    /// How many columns of factors stand to its left.
    pub(super) position: usize,
    /// The heading, and then a cell for each row.
    pub(super) cells: Vec<String>,
}

impl Additions {
    /// The title and the user's own columns of `old`, arranged for the new `rows`.
    ///
    /// A cell stays only if its row stays with all the same values, since a note such as an expected
    /// result would be wrong for any other row. A warning quotes the cells that are left out.
    pub(crate) fn carry(old: &Table, rows: &[Row]) -> Self {
        let others = old.layout.other_columns.iter();
        let others: Vec<&OtherColumn> = others
            .filter(|column| !column.name.trim().is_empty() || !column.cells.is_empty())
            .collect();
        let successors = if others.is_empty() {
            Vec::new()
        } else {
            successors(old, rows)
        };

        let (mut columns, mut lost) = (Vec::new(), Vec::new());
        for other in others {
            let mut cells = vec![String::new(); 1 + rows.len()];
            cells[0].clone_from(&other.name);
            for (row, text) in &other.cells {
                match successors[*row] {
                    Some(successor) => cells[1 + successor].clone_from(text),
                    None => lost.push(text),
                }
            }
            columns.push(Column {
                position: other.position,
                cells,
            });
        }
        lost.extend(&old.layout.stray_cells);
        if !lost.is_empty() {
            let lost: Vec<String> = lost.into_iter().map(|text| wording::quoted(text)).collect();
            output::warn(format!(
                "these cells of other columns are left out, since their rows change or go: {}",
                wording::list(&lost, 12)
            ));
        }
        Self {
            title: old.layout.title.replace("\r\n", "\n"),
            columns,
            are_from_tsv: old.layout.separator == Some(b'\t'),
        }
    }
}

/// For each row of `old`, the place in `rows` of a row with the same values, if there is one. No
/// two old rows get the same place.
pub(super) fn successors(old: &Table, rows: &[Row]) -> Vec<Option<usize>> {
    let mut order: Vec<usize> = (0..old.rows.len()).collect();
    order.retain(|index| old.outdated_rows.binary_search(index).is_err());
    // Match the rows with the most values first. A row with missing values fits many new rows, and
    // must not take the only one that a full row fits.
    order.sort_by_key(|&index| Reverse(old.rows[index].len()));

    let mut free: BTreeSet<usize> = (0..rows.len()).collect();
    let mut successors = vec![None; old.rows.len()];
    for index in order {
        let fits = |new: &usize| Cell::all_in(&old.rows[index], &rows[*new]);
        // Kept rows stay in their order, so the row in the same place is the likeliest.
        let found = free
            .range(index..)
            .chain(free.range(..index))
            .copied()
            .find(fits);
        successors[index] = found.and_then(|new| free.take(&new));
    }
    successors
}
