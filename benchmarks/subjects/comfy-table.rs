//! Lays out a table under comfy-table's arrangements, constraints and styles.

use comfy_table::ColumnConstraint::{self, *};
use comfy_table::Width::{Fixed, Percentage};
use comfy_table::{CellAlignment, ContentArrangement, Row, Table, TableStyle, presets};

type Cells = &'static [&'static [&'static str]];

const SHORT: Cells = &[&["id", "name", "ok"], &["1", "Ada", "yes"]];
const LONG: Cells = &[
    &["key", "a longer heading", "n"],
    &["unbreakable", "to be wrapped", "7"],
];
const WIDE: Cells = &[&["名前", "😀 é"], &["日本語の表", "two\nlines"]];
const RAGGED: Cells = &[&["a", ""], &["only one"], &["x", "", "extra cell"]];

matrix!(lay_out {
    cells: [SHORT, LONG, WIDE, RAGGED],
    arrangement: [
        ContentArrangement::Disabled,
        ContentArrangement::Dynamic,
        ContentArrangement::DynamicFullWidth,
    ],
    width: [8, 25, 60],
    constraints: [
        &[][..],
        &[Hidden, ContentWidth][..],
        &[Absolute(Fixed(6)), LowerBoundary(Percentage(40))][..],
        &[LowerBoundary(Fixed(12)), LowerBoundary(Fixed(9))][..],
        &[
            UpperBoundary(Percentage(30)),
            Boundaries {
                lower: Fixed(4),
                upper: Fixed(9)
            }
        ][..],
    ],
    style: [presets::UTF8_FULL, presets::ASCII_NO_BORDERS],
    alignment: [CellAlignment::Left, CellAlignment::Center],
    header: [true, false],
    max_height: [None, Some(1)],
});

fn lay_out(
    cells: Cells,
    arrangement: ContentArrangement,
    width: u16,
    constraints: &[ColumnConstraint],
    style: TableStyle,
    alignment: CellAlignment,
    header: bool,
    max_height: Option<usize>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(style)
        .set_content_arrangement(arrangement)
        .set_width(width);
    for (index, cells) in cells.iter().enumerate() {
        let mut row = Row::from(cells.iter());
        if let Some(lines) = max_height {
            row.max_height(lines);
        }
        if header && index == 0 {
            table.set_header(row);
        } else {
            table.add_row(row);
        }
    }
    table.set_constraints(constraints.iter().copied());
    for column in table.column_iter_mut() {
        column.set_cell_alignment(alignment);
    }
    table.to_string()
}
