//! What a table must hold, and what reading it gives.

use std::collections::BTreeSet;
use std::ops::Range;

use combi_core::{Cell, Kept, Row};

use crate::records::fingerprint;

/// What a table's rows must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Every row has a value for every factor.
    Whole,
    /// As `Whole`, but `*` stands for any value, as in the suites that ACTS exports.
    Suite,
    /// Factors may be left out, and an empty cell or `*` leaves one open in its row.
    Partial,
    /// As `Partial`, but the model may have changed since: what it no longer has is dropped.
    Kept,
}

/// The rows of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// Each row's cells, in the order of the factors.
    pub rows: Vec<Vec<Cell>>,
    /// Where each row stands in the text, for [`ReadError::new`](crate::ReadError::new).
    pub spans: Vec<Range<usize>>,
    /// The names of the columns that hold no factor.
    pub ignored_columns: Vec<String>,
    /// How many cells [`Reading::Kept`] dropped because their value is gone.
    pub dropped_values: usize,
    /// What those cells held, each with the index of its factor.
    pub unknown_labels: BTreeSet<(usize, String)>,
    /// The rows that lost such a cell, in rising order.
    pub outdated_rows: Vec<usize>,
    /// How many lines lost all their cells, and so are not among the rows.
    pub lost_rows: usize,
    /// All else in the file, for a writer that replaces it.
    pub layout: Layout,
}

impl Table {
    /// The rows of a table that was read as [`Reading::Whole`].
    pub fn whole_rows(&self) -> Vec<Row> {
        let values = |cells: &Vec<Cell>| cells.iter().map(|cell| cell.value).collect();
        self.rows.iter().map(values).collect()
    }

    /// A hash of all that a plan takes from the table. Notes and line endings play no part.
    pub fn fingerprint(&self) -> String {
        let mut text = String::new();
        for cells in &self.rows {
            for cell in cells {
                text += &format!("{}={} ", cell.factor, cell.value);
            }
            text.push('\n');
        }
        fingerprint(&[&text])
    }

    /// Corrects the planner's count of unchanged, changed and dropped rows. Unknown labels are
    /// removed before the planner sees the rows. So if all of a factor's labels were renamed, it
    /// thinks that the factor is new, and wrongly counts the rows as unchanged.
    pub fn recount(&self, mut kept: Kept) -> Kept {
        let intact = self.rows.len() - self.outdated_rows.len();
        let miscounted = kept.unchanged.saturating_sub(intact);
        kept.unchanged -= miscounted;
        kept.changed += miscounted;
        kept.dropped += self.lost_rows;
        kept
    }

    /// Adds a row, unless it has no cell. Says whether it did.
    pub fn push(&mut self, cells: Vec<Cell>, span: Range<usize>) -> bool {
        let is_row = !cells.is_empty();
        if is_row {
            self.rows.push(cells);
            self.spans.push(span);
        }
        is_row
    }
}

/// What a table's file holds beside its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The lines above the header.
    pub title: String,
    /// What stands between cells, unless the table has only one column.
    pub separator: Option<u8>,
    /// The columns that hold no factor, from left to right.
    pub other_columns: Vec<OtherColumn>,
    /// Their cells on lines that are no row, since they hold no value of any factor.
    pub stray_cells: Vec<String>,
}

/// A column that the user added, such as an owner or an expected result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OtherColumn {
    /// Its heading, which may be empty.
    pub name: String,
    /// How many columns of factors stand to its left.
    pub position: usize,
    /// Its cells that are not blank, each with the index of its row, in rising order.
    pub cells: Vec<(usize, String)>,
}
