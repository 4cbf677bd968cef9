//! The rows of a kept file that hold a value which a `#[cfg]` leaves out of this build.
//!
//! Without the feature `zstd`, the row `Zstd,512` names a value that does not exist. The planner
//! treats it as any removed value, and runs a *stand-in* such as `Raw,512`. Writing that to the file
//! would lose the row for the builds that have the feature. So the stand-in is turned back.

use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::table::Table;
use combi_formats::text::wording::{self, quoted};

use crate::function::Function;
use crate::source::ConditionalCode;

/// The values and parameters that are in the file, but that a `#[cfg]` removes from this build.
/// They are called *unseen* here, and a row that has one is *hidden*.
pub(super) struct ConfiguredOut {
    /// The function's names, with each factor's unseen values after its others.
    names: Names,
    /// How many values each factor has in this build.
    levels: Vec<usize>,
    /// The headings of the columns that hold an unseen parameter.
    columns: Vec<String>,
    /// The rows that break a constraint which, it seems, only some builds have.
    ruled_out: Vec<Vec<Cell>>,
}

impl ConfiguredOut {
    /// Looks in the source for those labels and columns of `table` that this build does not know.
    pub(super) fn find(function: &Function, table: &Table) -> Self {
        let names = &function.plan.names;
        let columns = table.layout.other_columns.iter();
        let mut columns: Vec<String> = columns.map(|column| column.name.clone()).collect();
        let mut labels: Vec<Vec<String>> = (0..names.factors().len())
            .map(|it| names.labels(it).to_vec())
            .collect();
        let mut ruled_out = table.rows.clone();
        ruled_out.retain(|cells| {
            let row: Row = cells.iter().map(|cell| cell.value).collect();
            row.len() == labels.len() && !function.plan.model.allows(&row)
        });
        if !table.unknown_labels.is_empty() || !columns.is_empty() || !ruled_out.is_empty() {
            let source = function.plan.source.as_ref().map(|it| it.file.as_str());
            let code = ConditionalCode::around(&function.binary.package_dir, source);
            columns.retain(|name| code.declares(name));
            if !code.constrains(names.factors()) {
                ruled_out.clear();
            }
            for (factor, label) in &table.unknown_labels {
                if code.has_value(label, names.labels(*factor)) {
                    labels[*factor].push(label.clone());
                }
            }
        }
        Self {
            names: Names::new(names.factors().iter().cloned().zip(labels).collect()),
            levels: names.levels(),
            columns,
            ruled_out,
        }
    }

    /// The names with which the file is read and written. The tables that the other methods take
    /// must have been read with them.
    pub(super) fn names(&self) -> &Names {
        &self.names
    }

    /// The unseen values and parameters in words, if there are any.
    pub(super) fn describe(&self) -> Option<String> {
        let mut words: Vec<String> = self.columns.iter().map(|it| quoted(it)).collect();
        for (factor, &level) in self.levels.iter().enumerate() {
            let unseen = level..self.names.labels(factor).len();
            words.extend(unseen.map(|value| quoted(&self.names.cell(Cell::new(factor, value)))));
        }
        let ruled_out = self.ruled_out.iter();
        words.extend(ruled_out.map(|cells| quoted(&self.names.cells(cells))));
        (!words.is_empty()).then(|| wording::list(&words, 8))
    }

    /// Those of `cells` whose values this build has.
    pub(super) fn visible(&self, cells: &[Cell]) -> Vec<Cell> {
        let mut visible = cells.to_vec();
        visible.retain(|cell| cell.value < self.levels[cell.factor]);
        visible
    }

    /// Whether this build lacks some part of the row at this index.
    pub(super) fn hides(&self, table: &Table, row: usize) -> bool {
        let mut columns = table.layout.other_columns.iter();
        let has_unseen_parameter = columns.any(|column| {
            self.columns.contains(&column.name) && column.cells.iter().any(|cell| cell.0 == row)
        });
        let cells = &table.rows[row];
        has_unseen_parameter || self.visible(cells) != *cells || self.ruled_out.contains(cells)
    }

    /// Those of `rows` that stand in for a hidden row of `table`.
    pub(super) fn stand_ins(&self, table: &Table, rows: &[Row]) -> Vec<Row> {
        let places = self.places(table, rows).into_iter();
        places
            .filter_map(|(_, place)| Some(rows[place?].clone()))
            .collect()
    }

    /// `rows`, with the hidden rows of `table` back in their places.
    pub(super) fn restore(&self, table: &Table, rows: &[Row], budget: Option<usize>) -> Vec<Row> {
        let mut restored = rows.to_vec();
        let places = self.places(table, rows);
        for &(hidden, place) in &places {
            if let Some(place) = place {
                overwrite(&mut restored[place], &table.rows[hidden]);
            }
        }
        // With fewer values there are fewer distinct rows, so a hidden row may have no stand-in.
        for &(hidden, _) in places.iter().filter(|(_, place)| place.is_none()) {
            let mut row = vec![0; self.levels.len()];
            overwrite(&mut row, &table.rows[hidden]);
            restored.insert(hidden.min(restored.len()), row);
        }
        // The planner may have filled a hidden row's place in the budget with a new row. Remove new
        // rows, from the end, until the budget is met again.
        let is_new = |row: &Row| !table.rows.iter().any(|cells| Cell::all_in(cells, row));
        while budget.is_some_and(|budget| restored.len() > budget.max(rows.len()))
            && let Some(new) = restored.iter().rposition(is_new)
        {
            restored.remove(new);
        }
        restored
    }

    /// The index of each hidden row of `table`, with the place in `rows` of any stand-in.
    fn places(&self, table: &Table, rows: &[Row]) -> Vec<(usize, Option<usize>)> {
        let (hidden, seen): (Vec<usize>, Vec<usize>) =
            (0..table.rows.len()).partition(|&row| self.hides(table, row));
        if hidden.is_empty() {
            return Vec::new();
        }
        let mut free: Vec<usize> = (0..rows.len()).collect();
        let mut claim = |row: usize| {
            let cells = self.visible(&table.rows[row]);
            let fits = |place: &usize| Cell::all_in(&cells, &rows[*place]);
            // Kept rows stay in their order, so the row in the same place is the likeliest.
            let same_place = free.iter().position(|place| *place == row && fits(place));
            let found = same_place.or_else(|| free.iter().position(fits))?;
            Some(free.remove(found))
        };
        // Match the rows that are not hidden first, so that none of them is taken for a stand-in.
        for row in seen {
            claim(row);
        }
        hidden.into_iter().map(|row| (row, claim(row))).collect()
    }
}

fn overwrite(row: &mut Row, cells: &[Cell]) {
    for cell in cells {
        row[cell.factor] = cell.value;
    }
}
