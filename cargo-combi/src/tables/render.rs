//! Rows as CSV or TSV that the table reader gives back unchanged.

use std::path::Path;

use combi_core::Row;
use combi_formats::Names;
use combi_formats::table::{Table, guard};
use csv::{QuoteStyle, WriterBuilder};

use super::additions::{Additions, Column};

/// The kind of table to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// For spreadsheets: commas, and an apostrophe before text that they would take for a formula.
    Csv,
    /// As `Csv`, with the separator that the user's file already has.
    CsvWith(u8),
    /// For programs: tabs, and labels as they are.
    Tsv,
}

impl Dialect {
    /// `Tsv` for a file whose name ends in `.tsv`, and otherwise `Csv`.
    pub(crate) fn of_path(path: &Path) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("tsv") => Self::Tsv,
            _ => Self::Csv,
        }
    }

    /// The dialect that `table` was written in. A table of one column has no separator to tell by,
    /// and gives `None`.
    pub(crate) fn of_table(table: &Table) -> Option<Self> {
        Some(match table.layout.separator? {
            b'\t' => Self::Tsv,
            b',' => Self::Csv,
            other => Self::CsvWith(other),
        })
    }

    fn separator(self) -> u8 {
        match self {
            Self::Csv => b',',
            Self::CsvWith(separator) => separator,
            Self::Tsv => b'\t',
        }
    }
}

/// A header of the factors' names, then a line for each row.
pub(crate) fn render(names: &Names, rows: &[Row], dialect: Dialect) -> String {
    render_with(names, rows, dialect, &Additions::default())
}

/// [`render`], with the user's own title and columns.
pub(crate) fn render_with(
    names: &Names,
    rows: &[Row],
    dialect: Dialect,
    additions: &Additions,
) -> String {
    let for_spreadsheet = dialect != Dialect::Tsv;
    let header = guard(names.factors(), for_spreadsheet);
    let labels = (0..header.len()).map(|factor| guard(names.labels(factor), for_spreadsheet));
    let labels: Vec<Vec<String>> = labels.collect();
    // Text such as `=x` was harmless in TSV, and would now be taken for a formula.
    let needs_guard = for_spreadsheet && additions.are_from_tsv;
    let mut added = Vec::new();
    for Column { cells, .. } in &additions.columns {
        added.push(if needs_guard {
            guard(cells, true)
        } else {
            cells.clone()
        });
    }

    let mut writer = WriterBuilder::new()
        .delimiter(dialect.separator())
        .quote_style(quote_style(
            dialect,
            header.iter().chain(labels.iter().flatten()),
            &added,
        ))
        .from_writer(additions.title.clone().into_bytes());
    let body = rows.iter().map(|row| {
        labels
            .iter()
            .zip(row)
            .map(|(all, &value)| &all[value])
            .collect()
    });
    for (line, fields) in [header.iter().collect()]
        .into_iter()
        .chain(body)
        .enumerate()
    {
        let mut fields: Vec<&String> = fields;
        // Readers skip blank lines, so a row whose labels are all blank starts with an apostrophe.
        let marked;
        if fields.iter().all(|field| field.trim().is_empty()) {
            marked = format!("'{}", fields[0]);
            fields[0] = &marked;
        }
        for (column, cells) in additions.columns.iter().zip(&added).rev() {
            fields.insert(column.position.min(header.len()), &cells[line]);
        }
        writer
            .write_record(fields)
            .expect("lines of one length go into memory");
    }
    let bytes = writer.into_inner().expect("memory needs no flushing");
    String::from_utf8(bytes).expect("the fields are text")
}

fn quote_style<'a>(
    dialect: Dialect,
    words: impl Iterator<Item = &'a String>,
    added: &'a [Vec<String>],
) -> QuoteStyle {
    let opens_quote = added.iter().flatten().any(|cell| cell.starts_with('"'));
    let mut fields = words.chain(added.iter().flatten());
    match dialect {
        // PICT and most other readers of TSV know no quoting, so it is a last resort.
        Dialect::Tsv if !opens_quote && !fields.any(|it| it.contains(['\t', '\r', '\n'])) => {
            QuoteStyle::Never
        }
        // Spreadsheets in many countries split a bare cell at a semicolon.
        Dialect::Csv if fields.any(|it| it.contains([';', '\t'])) => QuoteStyle::Always,
        Dialect::CsvWith(_) if fields.any(|it| it.contains('\t')) => QuoteStyle::Always,
        _ => QuoteStyle::Necessary,
    }
}

#[cfg(test)]
mod tests {
    use combi_formats::table::{self, Reading};

    use super::*;

    const AWKWARD: &[&str] = &[
        "",
        " ",
        "a b",
        " a",
        "a,b",
        "a|b",
        "\"",
        "\"q\"",
        "q",
        "=1+1",
        "'=1+1",
        "-O2",
        "-7",
        "@x",
        "+",
        "'",
        "'-'",
        "'a'",
        "*",
        "1.1",
        "1.10",
        "'1.10",
        "ß",
        "日本",
        "x",
        "X",
        "<<<<<<< HEAD",
        "=======",
        ">>>>>>> b",
        "a;b",
        "a\tb",
        "a\n<<<<<<< b\n=======\nc",
    ];

    fn names(factors: &[&str], labels: &[&str]) -> Names {
        let labels: Vec<String> = labels.iter().map(ToString::to_string).collect();
        Names::new(
            factors
                .iter()
                .map(|name| (name.to_string(), labels.clone()))
                .collect(),
        )
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        // The last three labels change how the whole table is quoted.
        for labels in [AWKWARD, &AWKWARD[..AWKWARD.len() - 3]] {
            let values = || 0..labels.len();
            let pairs: Vec<Row> = values()
                .flat_map(|a| values().map(move |b| vec![a, b]))
                .collect();
            let singles: Vec<Row> = values().map(|value| vec![value]).collect();
            for (factors, rows) in [(&["=a", "b, c"][..], pairs), (&["x"], singles)] {
                let names = names(factors, labels);
                for dialect in [Dialect::Csv, Dialect::CsvWith(b';'), Dialect::Tsv] {
                    let text = render(&names, &rows, dialect);
                    let read = table::read(&text, &names, Reading::Kept)
                        .unwrap()
                        .whole_rows();
                    let differing = rows.iter().zip(&read).find(|(a, b)| a != b);
                    assert_eq!(
                        (differing, read.len()),
                        (None, rows.len()),
                        "{dialect:?} {factors:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn csv_guards_labels_from_a_spreadsheet_and_tsv_has_them_as_they_are() {
        let labels = [
            "=SUM(A1)",
            "3-4",
            "1:30",
            "18446744073709551615",
            "2-way",
            "\"a b\"",
        ];
        let rows: Vec<Row> = (0..labels.len()).map(|value| vec![value]).collect();
        let text = |dialect| render(&names(&["v"], &labels), &rows, dialect).replace('\n', " ");
        assert_eq!(
            text(Dialect::Csv),
            r#"v '=SUM(A1) '3-4 '1:30 '18446744073709551615 2-way """a b""" "#
        );
        assert_eq!(
            text(Dialect::Tsv),
            r#"v =SUM(A1) 3-4 1:30 18446744073709551615 2-way "a b" "#
        );
    }
}
