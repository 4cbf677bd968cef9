//! Reading a table's rows.

use combi_core::Cell;

use super::conflict::conflict_markers;
use super::guard;
use super::header::{self, Header};
use super::records::{self, Field, Records};
use super::rows::{OtherColumn, Reading, Table};
use crate::names::Names;
use crate::text::input::{ReadError, SAVE_AS_UTF8, content_start};
use crate::text::wording::quoted;

/// Reads a table as people save one: with commas, semicolons or tabs, any line ending, a byte
/// order mark, a title, empty rows, and its columns in any order and letter case.
pub fn read(text: &str, names: &Names, reading: Reading) -> Result<Table, ReadError> {
    if let Some(marker) = conflict_markers(text, names).first() {
        let remedy = match reading {
            Reading::Kept => "resolve it, or let `cargo combi freeze` merge both sides",
            _ => "resolve it",
        };
        let line =
            marker.span.start..marker.span.start + text[marker.span.clone()].trim_end().len();
        let message = format!("this is the mark of a merge conflict; {remedy}");
        return Err(ReadError::new(text, line, message));
    }
    let Some((fields, records)) = header::find(text, names) else {
        return Ok(Table::default());
    };
    let above = &text[content_start(text)..records::span(&fields).start];
    let title = above
        .trim_end_matches(|c| c != '\n' && c != '\r')
        .to_owned();
    let separator = (fields.len() > 1).then_some(records.separator);
    let header =
        Header::new(text, fields, names, reading).map_err(|error| match text.find('\0') {
            Some(at) => ReadError::new(
                text,
                at..at + 1,
                format!("this is a NUL character; {SAVE_AS_UTF8}"),
            ),
            None => error,
        })?;
    let mut table = RowReader::new(text, names, reading, header).read(records)?;
    (table.layout.title, table.layout.separator) = (title, separator);
    Ok(table)
}

/// Reads comma-separated partial rows that have no header, but every factor in its order.
pub fn read_headless(text: &str, names: &Names) -> Result<Table, ReadError> {
    let header = Header {
        fields: Vec::new(),
        factors: (0..names.factors().len()).map(Some).collect(),
    };
    RowReader::new(text, names, Reading::Partial, header).read(Records::new(text, b',', names))
}

struct RowReader<'a> {
    header: Header,
    table: Table,
    text: &'a str,
    names: &'a Names,
    reading: Reading,
}

impl<'a> RowReader<'a> {
    fn new(text: &'a str, names: &'a Names, reading: Reading, header: Header) -> Self {
        let ignored = header.other_columns().map(|f| f.text.trim().to_owned());
        let mut table = Table {
            ignored_columns: ignored.collect(),
            ..Table::default()
        };
        let columns = header.fields.iter().zip(&header.factors).enumerate();
        let others = columns.filter(|(_, (_, factor))| factor.is_none());
        let others = others
            .enumerate()
            .map(|(others_before, (index, (field, _)))| OtherColumn {
                name: field.text.clone(),
                position: index - others_before,
                cells: Vec::new(),
            });
        table.layout.other_columns = others.collect();
        Self {
            header,
            table,
            text,
            names,
            reading,
        }
    }

    fn read(mut self, records: Records<'_>) -> Result<Table, ReadError> {
        for record in records {
            self.add(&record)?;
        }
        Ok(self.table)
    }

    fn add(&mut self, record: &[Field]) -> Result<(), ReadError> {
        if self.repeats_header(record) {
            return Ok(());
        }
        self.check_shape(record)?;
        let span = records::span(record);
        let left_off = Field {
            text: String::new(),
            span: span.end..span.end,
        };
        let (row, dropped_before) = (self.table.rows.len(), self.table.dropped_values);
        let mut cells = Vec::new();
        for column in 0..self.header.factors.len() {
            if let Some(factor) = self.header.factors[column] {
                cells.extend(self.cell(factor, record.get(column).unwrap_or(&left_off))?);
            }
        }
        cells.sort_unstable();
        let row = self.table.push(cells, span).then_some(row);
        self.keep_other_cells(row, record);
        if self.table.dropped_values > dropped_before {
            match row {
                Some(row) => self.table.outdated_rows.push(row),
                None => self.table.lost_rows += 1,
            }
        }
        Ok(())
    }

    fn keep_other_cells(&mut self, row: Option<usize>, record: &[Field]) {
        let layout = &mut self.table.layout;
        let fields = record.iter().zip(&self.header.factors);
        let fields = fields.filter(|(_, factor)| factor.is_none());
        for (column, (field, _)) in layout.other_columns.iter_mut().zip(fields) {
            match row {
                _ if field.is_blank() => {}
                Some(row) => column.cells.push((row, field.text.clone())),
                None => layout.stray_cells.push(field.text.clone()),
            }
        }
    }

    /// Whether `record` is the header again, as in tables that were joined end to end.
    fn repeats_header(&self, record: &[Field]) -> bool {
        let header = &self.header;
        let is_no_value = |(field, factor): (&Field, &Option<usize>)| {
            factor.is_some_and(|factor| self.names.value_called(factor, &field.text).is_none())
        };
        record
            .iter()
            .map(|f| &f.text)
            .eq(header.fields.iter().map(|f| &f.text))
            && record.iter().zip(&header.factors).any(is_no_value)
    }

    fn cell(&mut self, factor: usize, field: &Field) -> Result<Option<Cell>, ReadError> {
        let found = self.value(factor, &field.text);
        let is_open = matches!(field.text.trim(), "" | "*");
        let message = match (found, self.reading) {
            (Some(value), _) => return Ok(Some(Cell::new(factor, value))),
            (None, Reading::Partial | Reading::Kept) if is_open => return Ok(None),
            (None, Reading::Suite) if field.text.trim() == "*" => return Ok(None),
            (None, Reading::Kept) if !self.names.is_ambiguous(factor, &field.text) => {
                self.table.dropped_values += 1;
                let label = field.text.trim();
                // Remove the apostrophe that `guard.rs` adds for spreadsheets. A label that also
                // ends in one is a `char` literal, and keeps both.
                let label = match label.strip_prefix('\'') {
                    Some(guarded) if !guarded.ends_with('\'') => guarded,
                    _ => label,
                };
                self.table.unknown_labels.insert((factor, label.to_owned()));
                return Ok(None);
            }
            (None, _) if field.is_blank() => {
                format!(
                    "this row has no value for {}",
                    quoted(self.names.factor(factor))
                )
            }
            (None, _) => self.names.unknown_value(factor, &field.text).to_string(),
        };
        Err(ReadError::new(self.text, field.span.clone(), message))
    }

    fn value(&self, factor: usize, text: &str) -> Option<usize> {
        let find = |label| self.names.value_called(factor, label);
        let found = find(guard::undo(text, self.names.labels(factor)));
        // A value's alias may also have the apostrophe that `guard.rs` adds.
        found.or_else(|| find(text.strip_prefix('\'')?))
    }

    fn check_shape(&self, record: &[Field]) -> Result<(), ReadError> {
        // A stray quotation mark makes one field of all the rows that follow it.
        let is_unclosed = |field: &&Field| {
            field.text.contains(['\n', '\r'])
                && !self.text[field.span.clone()].trim_end().ends_with('"')
        };
        let mut extra = record.iter().skip(self.header.factors.len());
        let (field, message) = if let Some(field) = record.iter().find(is_unclosed) {
            (field, "this quotation mark is not closed")
        } else if let Some(field) = extra.find(|field| !field.is_blank()) {
            (
                field,
                "this cell has no column; put a value that holds the separator in quotes",
            )
        } else {
            return Ok(());
        };
        Err(ReadError::new(self.text, field.span.clone(), message))
    }
}
