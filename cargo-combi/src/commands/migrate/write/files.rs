//! Writes each file with the moves that still stand.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use anyhow::Result;
use syn::spanned::Spanned;

use crate::commands::migrate::backup::Backup;
use crate::commands::migrate::matrix::{ForeignMatrix, OriginalFile};
use crate::commands::migrate::rewrite::{self, imports::OtherFiles};
use crate::commands::migrate::survey::rust_files;
use crate::source::{Edit, RustFile};

/// A moved function, and where it now stands.
pub(super) struct Placed<'a> {
    /// Its index among the matrices that were given.
    pub(super) index: usize,
    pub(super) matrix: &'a ForeignMatrix,
    /// From its first attribute to the end of its body.
    pub(super) lines: RangeInclusive<usize>,
}

pub(super) fn write<'a>(
    matrices: &[&'a ForeignMatrix],
    backup: &Backup,
) -> Result<Vec<Placed<'a>>> {
    let mut by_file: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
    for (index, matrix) in matrices.iter().enumerate() {
        by_file.entry(&matrix.file.path).or_default().push(index);
    }
    let mut placed = Vec::new();
    for indices in by_file.values() {
        let original = &matrices[indices[0]].file;
        let moves = indices.iter().flat_map(|&it| &matrices[it].action);
        let edits: Vec<Edit> = moves.flat_map(|it| it.edits.clone()).collect();
        let file = RustFile::parse(&original.path, new_text(original, edits)?)?;
        let functions = file.functions();
        for &index in indices {
            let matrix = matrices[index];
            if let (Ok(_), Some(position)) = (&matrix.action, matrix.position) {
                let span = functions[position].1.span();
                let lines = span.start().line..=span.end().line;
                placed.push(Placed {
                    index,
                    matrix,
                    lines,
                });
            }
        }
        backup.write(original, file.text.clone())?;
    }
    Ok(placed)
}

/// Gives the matrices of edited files the lines that they have now.
pub(super) fn update_lines(matrices: &mut [ForeignMatrix]) -> Result<()> {
    let moved = matrices.iter().filter(|it| it.is_moved);
    for path in moved
        .map(|it| it.file.path.clone())
        .collect::<BTreeSet<_>>()
    {
        let file = RustFile::read(&path)?;
        let functions = file.functions();
        for matrix in matrices.iter_mut().filter(|it| it.file.path == path) {
            if let Some((_, function)) = matrix.position.and_then(|it| functions.get(it)) {
                matrix.line = function.sig.ident.span().start().line;
            }
        }
    }
    Ok(())
}

fn new_text(original: &OriginalFile, edits: Vec<Edit>) -> Result<String> {
    if edits.is_empty() {
        return Ok(original.text.clone());
    }
    let text = rewrite::apply(original, edits, original)?;
    // Format the new text only if the original was already formatted, so that rustfmt changes
    // nothing but our edits.
    if rustfmt(original, &original.text).as_ref() == Some(&original.text) {
        return Ok(rustfmt(original, &text).unwrap_or(text));
    }
    Ok(text)
}

/// The answers come from a search of the files' text. A wrong one leaves an unused import, or fails
/// the build that checks the move.
impl OtherFiles for OriginalFile {
    fn inherit(&self, attribute: &str) -> bool {
        let folder = self.path.parent().unwrap_or(&self.path);
        other_texts(self, folder).any(|text| {
            let has_import = text.contains("use rstest::") || text.contains("use test_case::");
            has_attribute(&text, attribute) && !has_import
        })
    }

    fn have_macro_with(&self, name: &str, attribute: &str) -> bool {
        let definition = format!("macro_rules! {name}");
        other_texts(self, &self.member.directory).any(|text| {
            let after = text.split_once(&definition);
            after.is_some_and(|(_, after)| has_attribute(after, attribute))
        })
    }
}

fn other_texts(file: &OriginalFile, folder: &Path) -> impl Iterator<Item = String> {
    let others = rust_files(folder).filter(|other| *other != file.path);
    others.flat_map(fs::read_to_string)
}

/// Whether the attribute stands in the text, alone or in a wrapper such as `test_log::test(…)`.
fn has_attribute(text: &str, attribute: &str) -> bool {
    let stands_after = |start| text.contains(&format!("{start}{attribute}"));
    stands_after("#[") || stands_after("test(")
}

/// The text as rustfmt would lay it out in that file, if rustfmt is installed.
fn rustfmt(file: &OriginalFile, text: &str) -> Option<String> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", &file.member.edition]);
    // rustfmt looks for its settings from the current directory upwards.
    command.current_dir(file.path.parent()?);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut input = child.stdin.take()?;
    let output = thread::scope(|scope| {
        scope.spawn(move || input.write_all(text.as_bytes()));
        child.wait_with_output()
    });
    String::from_utf8(output.ok().filter(|it| it.status.success())?.stdout).ok()
}
