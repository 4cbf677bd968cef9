//! Reading a file with a merge conflict as two tables, and joining them.

use anyhow::{Result, bail, ensure};
use combi_formats::Names;
use combi_formats::table::{self, ConflictMarker, Reading, Table};

use crate::terminal::source::SourceFile;

/// The tables in a file: none if it is missing, two if it has a conflict, and otherwise one.
pub(super) struct FileSides(pub(super) Vec<Table>);

/// The part of a file that a line is in.
#[derive(Clone, Copy, PartialEq)]
enum ConflictPart {
    Shared,
    Ours,
    /// What both branches began from, which git shows in its `diff3` style.
    Base,
    Theirs,
}

impl FileSides {
    pub(super) fn read(source: Option<&SourceFile>, names: &Names) -> Result<Self> {
        let Some(source) = source else {
            return Ok(Self(Vec::new()));
        };
        ensure!(!source.is_model(), "it is a model");
        let read = |source: &SourceFile| {
            table::read(&source.text, names, Reading::Kept).map_err(|error| source.error(error))
        };
        let markers = table::conflict_markers(&source.text, names);
        if markers.is_empty() {
            return Ok(Self(vec![read(source)?]));
        }
        let mut tables = Vec::new();
        for part in [ConflictPart::Ours, ConflictPart::Theirs] {
            // Read each side twice. The first copy has blank lines in place of the other side, so
            // that an error has the file's own line number. The table comes from a second copy
            // without those blank lines, which would otherwise become part of its title.
            read(&side(source, &markers, part, "\n")?)?;
            tables.push(read(&side(source, &markers, part, "")?)?);
        }
        Ok(Self(tables))
    }

    pub(super) fn has_conflict(&self) -> bool {
        self.0.len() > 1
    }

    /// The table, if the file exists and has no conflict.
    pub(super) fn only(&self) -> Option<&Table> {
        self.0.first().filter(|_| !self.has_conflict())
    }

    /// One table with the rows of our side of the conflict, and then the rows that only their side
    /// has. It keeps the notes of both sides.
    pub(super) fn union(&self) -> Table {
        let mut union = self.0.first().cloned().unwrap_or_default();
        if let Some(theirs) = self.0.get(1) {
            join(&mut union, theirs);
        }
        union
    }
}

/// The file as one branch had it, with `filler` in place of each other line.
fn side(
    source: &SourceFile,
    markers: &[ConflictMarker],
    wanted: ConflictPart,
    filler: &str,
) -> Result<SourceFile> {
    let mut text = String::new();
    let (mut part, mut unread) = (ConflictPart::Shared, 0);
    for marker in markers {
        let lines = &source.text[unread..marker.span.start];
        if part == ConflictPart::Shared || part == wanted {
            text += lines;
        } else {
            text += &filler.repeat(lines.lines().count());
        }
        text += filler;
        unread = marker.span.end;
        part = match (part, marker.sign) {
            (ConflictPart::Shared, '<') => ConflictPart::Ours,
            (ConflictPart::Ours, '|') => ConflictPart::Base,
            (ConflictPart::Ours | ConflictPart::Base, '=') => ConflictPart::Theirs,
            (ConflictPart::Theirs, '>') => ConflictPart::Shared,
            _ => bail!(source.point(marker.span.clone(), "this conflict marker is out of place")),
        };
    }
    if let Some(last) = markers.last().filter(|_| part != ConflictPart::Shared) {
        bail!(source.point(
            last.span.clone(),
            "this conflict has no closing `>>>>>>>` line"
        ));
    }
    text += &source.text[unread..];
    let name = source.name.clone();
    Ok(SourceFile { name, text })
}

fn join(ours: &mut Table, theirs: &Table) {
    // Where each of their rows is in the joined table.
    let mut places = Vec::new();
    for (row, cells) in theirs.rows.iter().enumerate() {
        let is_outdated = theirs.outdated_rows.contains(&row);
        let is_same = |&other: &usize| {
            ours.rows[other] == *cells && ours.outdated_rows.contains(&other) == is_outdated
        };
        let place = (0..ours.rows.len())
            .find(is_same)
            .unwrap_or(ours.rows.len());
        if place == ours.rows.len() {
            ours.rows.push(cells.clone());
            ours.spans.push(theirs.spans[row].clone());
            ours.outdated_rows.extend(is_outdated.then_some(place));
        }
        places.push(place);
    }

    let columns = &mut ours.layout.other_columns;
    for column in &theirs.layout.other_columns {
        let index = columns.iter().position(|it| it.name == column.name);
        let index = index.unwrap_or(columns.len());
        if index == columns.len() {
            columns.push(column.clone());
            columns[index].cells.clear();
        }
        let cells = &mut columns[index].cells;
        for (row, note) in &column.cells {
            match cells.iter_mut().find(|(other, _)| *other == places[*row]) {
                Some((_, our_note)) if our_note == note => {}
                Some((_, our_note)) => *our_note += &format!(" / {note}"),
                None => cells.push((places[*row], note.clone())),
            }
        }
        cells.sort_unstable();
    }
    columns.sort_by_key(|column| column.position);

    ours.dropped_values += theirs.dropped_values;
    ours.lost_rows = ours.lost_rows.max(theirs.lost_rows);
    ours.unknown_labels
        .extend(theirs.unknown_labels.iter().cloned());
    ours.layout
        .stray_cells
        .extend(theirs.layout.stray_cells.iter().cloned());
    ours.layout.separator = ours.layout.separator.or(theirs.layout.separator);
    for line in theirs.layout.title.split_inclusive('\n') {
        if !ours.layout.title.contains(line) {
            ours.layout.title += line;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<FileSides> {
        let source = SourceFile {
            name: "t.csv".to_owned(),
            text: text.to_owned(),
        };
        FileSides::read(Some(&source), &Names::numbered(&[3, 3]))
    }

    #[test]
    fn both_sides_are_read_with_their_notes_and_the_base_is_not() {
        let plain = "f0,f1,why\n0,0,\n<<<<<<< HEAD\n1,1,ours\n0,1,\n||||||| base\n2,2,\n\
            =======\n1,1,theirs\n1,2,bug\n>>>>>>> topic\n0,2,\n";
        let whole_file = "\u{feff}<<<<<<< HEAD\nwhy;f0;f1\n;0;0\nours;1;1\n;0;1\n;0;2\n\
            =======\nf1,f0,why\n1,1,theirs\n2,1,bug\n>>>>>>> topic";
        for text in [
            plain,
            &plain.replace('\n', "\r\n"),
            &plain.replace('\n', "\r"),
            &plain
                .replace('\n', ",\n")
                .replace("=======", "\"=======\",\"\""),
            &plain.replace(',', "|"),
            whole_file,
        ] {
            let union = read(text).unwrap().union();
            assert_eq!(
                union.whole_rows(),
                [[0, 0], [1, 1], [0, 1], [0, 2], [1, 2]],
                "{text}"
            );
            let notes = [(1, "ours / theirs".to_owned()), (4, "bug".to_owned())];
            assert_eq!(union.layout.other_columns[0].cells, notes);
            assert_eq!(union.layout.title, "");
        }
    }

    #[test]
    fn a_broken_conflict_is_refused_at_its_line() {
        for (text, place) in [
            ("f0,f1\n<<<<<<< a\n0,0\n=======\n1,1\n", "t.csv:4"),
            ("f0,f1\n<<<<<<< a\n0,0\n>>>>>>> b\n", "t.csv:4"),
            (
                "f0,f1\n<<<<<<< a\n0,0\n=======\n1,1,1\n>>>>>>> b\n",
                "t.csv:5",
            ),
        ] {
            let message = read(text).err().unwrap().to_string();
            assert!(message.contains(place), "{message}");
        }
    }
}
