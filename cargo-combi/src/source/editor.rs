//! Edits to tests whose places are known from their plans.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::Result;
use combi_formats::records::SourceLine;

use super::{Edit, RustFile, calls, options};

/// Edits the tests of one build. Each edit is saved at once.
pub(crate) struct AttributeEditor {
    workspace_root: PathBuf,
    /// For each edit so far, the first line that it moved down, and by how many lines. The plans'
    /// line numbers are from before the edits, so they must be corrected by these amounts.
    added_lines: Vec<(SourceLine, usize)>,
}

/// An edit that is left to the user. It prints as a sentence that says what to do, and why.
#[derive(Debug)]
pub(crate) struct ManualEdit {
    instruction: String,
    reason: String,
}

impl AttributeEditor {
    pub(crate) fn new(workspace_root: &Path) -> Self {
        Self {
            workspace_root: workspace_root.to_owned(),
            added_lines: Vec::new(),
        }
    }

    /// Adds `option` at the end of a function's attribute, unless it has that very option already.
    ///
    /// `function` is the function's name, or a path that ends in it.
    pub(crate) fn add_option(
        &mut self,
        function: &str,
        place: &SourceLine,
        option: &str,
    ) -> Result<(), ManualEdit> {
        let name = function.rsplit("::").next().unwrap_or(function);
        let instruction = format!("add `{option}` to the attribute of `{name}`");
        // The attribute stands above the function's name, so new lines push the name down too.
        self.edit(place, place.line, &instruction, |file, line| {
            options::edits(file, name, line, option)
        })
    }

    /// Adds a call such as `keep("rows.csv")` after the `let` that makes a run-time matrix.
    pub(crate) fn add_call(&mut self, place: &SourceLine, call: &str) -> Result<(), ManualEdit> {
        let instruction = format!("call `.{call}` on the matrix");
        self.edit(place, place.line + 1, &instruction, |file, line| {
            calls::edits(file, line, call)
        })
    }

    /// Adds a call that names values, such as `pin(…)`, after a run-time matrix has its factors.
    pub(crate) fn add_call_after_factors(
        &mut self,
        place: &SourceLine,
        call: &str,
    ) -> Result<(), ManualEdit> {
        let instruction = format!("call `.{call}` on the matrix, after its last factor");
        self.edit(place, place.line + 1, &instruction, |file, line| {
            calls::edits_after_factors(file, line, call)
        })
    }

    fn edit(
        &mut self,
        place: &SourceLine,
        first_moved_line: u32,
        instruction: &str,
        edits_at: impl FnOnce(&RustFile, usize) -> Result<Vec<Edit>>,
    ) -> Result<(), ManualEdit> {
        let is_above = |edited: &SourceLine| edited.file == place.file && edited.line <= place.line;
        let above = self.added_lines.iter().filter(|(it, _)| is_above(it));
        let line = place.line as usize + above.map(|(_, count)| count).sum::<usize>();

        let added = RustFile::read(&self.workspace_root.join(&place.file)).and_then(|file| {
            let edited = file.save_with(edits_at(&file, line)?)?;
            Ok(edited.lines().count() - file.text.lines().count())
        });
        let added = added.map_err(|error| ManualEdit {
            instruction: format!("{instruction}, at {}:{}", place.file, place.line),
            reason: format!("{error:#}"),
        })?;
        let moved = SourceLine {
            file: place.file.clone(),
            line: first_moved_line,
        };
        self.added_lines.push((moved, added));
        Ok(())
    }
}

impl Display for ManualEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (instruction, reason) = (&self.instruction, &self.reason);
        write!(f, "{instruction}. It was not added for you: {reason}")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn lines_from_the_build_still_find_functions_after_edits_above_them() {
        let folder = tempfile::tempdir().unwrap();
        let module = |name: &str, more: &str| {
            format!("mod {name} {{ #[budgeted_combinations(\n fixed,\n{more})]\nfn f() {{}} }}\n")
        };
        let path = folder.path().join("a.rs");
        fs::write(&path, module("a", "") + &module("b", "")).unwrap();
        let mut editor = AttributeEditor::new(folder.path());
        let mut add = |line, option| {
            let file = "a.rs".to_owned();
            editor.add_option("m::f", &SourceLine { file, line }, option)
        };
        add(4, "pin(a = 1)").unwrap();
        add(8, "pin(b = 1)").unwrap();
        add(4, "pin(a = 2)").unwrap();
        let manual = add(1, "ordered").unwrap_err().to_string();
        assert!(manual.starts_with("add `ordered` to the attribute of `f`, at a.rs:1."));
        assert_eq!(
            fs::read_to_string(&path).unwrap(),
            module("a", " pin(a = 1),\n pin(a = 2),\n") + &module("b", " pin(b = 1),\n")
        );
    }
}
