//! Writing tuned rows, and seeing to it that the test will run them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use combi_core::{Budget, Row};
use combi_formats::records::unraw;
use combi_formats::text::wording::count;

use super::subject::TuneSubject;
use crate::function::Function;
use crate::source::AttributeEditor;
use crate::tables::{self, Dialect, KeptTable};
use crate::terminal::{output, shortened};

/// The folder, in a function's package, in which `--all` creates new files of rows.
const FOLDER: &str = "plans";

/// Gives the rows of one function to `--output` or to stdout, and says what it needs to run them.
pub(super) fn to_output(subject: &TuneSubject<'_>, rows: &[Row], has_output: bool) -> Result<()> {
    let function = subject.function();
    let mut needs = Vec::new();
    if subject.budget != function.plan.written.budget.unwrap_or_default() {
        needs.push(match subject.budget {
            Budget::Rows(rows) => format!("`{}`", option(function, "budget", &rows.to_string())),
            _ => "no `budget`".to_owned(),
        });
    }
    match &subject.table {
        Some(table) if has_output => {
            table.replace(rows)?;
            table.mention_unseen_rows();
            let file = table.path().display();
            output::status("Wrote", format!("{} to {file}", count(rows.len(), "row")));
            let kept = function.keep_file().map(|it| output::target(&it));
            if kept != Some(output::target(table.path())) {
                needs.push(format!("`{}`", keep_option(function, table.path())));
            }
        }
        _ => output::print(&tables::render(&function.plan.names, rows, Dialect::Csv))?,
    }
    if !needs.is_empty() {
        let needs = needs.join(" and ");
        output::note(format!("to run these rows, give {} {needs}", subject.name));
    }
    Ok(())
}

/// Writes the files of `--all`, and adds `keep` where it is lacking.
pub(super) struct Keeper {
    editor: AttributeEditor,
    /// The paths already in use. They are in lower case, since some file systems ignore case.
    claimed: HashSet<String>,
}

impl Keeper {
    pub(super) fn new(workspace_root: &Path, functions: &[&Function]) -> Self {
        let kept = functions.iter().filter_map(|function| function.keep_file());
        Self {
            editor: AttributeEditor::new(workspace_root),
            claimed: kept.map(|file| claim(&file)).collect(),
        }
    }

    /// Makes `rows` the subject's plan, and says in a few words what that took.
    pub(super) fn keep(&mut self, subject: &TuneSubject<'_>, rows: &[Row]) -> Result<String> {
        if let Some(table) = &subject.table {
            let (file, changes) = (shown(table.path()), table.changes(rows));
            table.mention_unseen_rows();
            return Ok(if table.replace(rows)? {
                format!("{file}: {changes}")
            } else {
                "unchanged".to_owned()
            });
        }
        let (function, file) = (subject.function(), self.new_file(subject, rows));
        KeptTable::open(&Vec::from_iter(subject.callers), &file)?.replace(rows)?;

        let option = keep_option(function, &file);
        let edited = match (&function.plan.source, option.strip_prefix('.')) {
            (Some(source), Some(call)) => self.editor.add_call(source, call),
            (Some(source), None) => self.editor.add_option(&function.path, source, &option),
            (None, _) => return Ok(format!("wrote {}; add `{option}` yourself", shown(&file))),
        };
        Ok(match edited {
            Ok(()) => format!("wrote {}, added `keep`", shown(&file)),
            Err(manual) => {
                output::note(manual);
                format!("wrote {}; add `keep` yourself", shown(&file))
            }
        })
    }

    /// A file for a subject that has none: `plans/NAME.csv`, or a longer name if that is taken.
    fn new_file(&mut self, subject: &TuneSubject<'_>, rows: &[Row]) -> PathBuf {
        let function = subject.function();
        // An unnamed matrix is identified by its file and line, which change with edits. Use the
        // function's path for it instead.
        let matrix = function.plan.matrix.as_ref().map(|call| &call.helper);
        let name = matrix.filter(|name| !name.contains(".rs:"));
        let name = unraw(name.unwrap_or(&function.path));
        let words: Vec<String> = name.split("::").map(file_word).collect();
        let endings = (0..words.len()).rev().map(|start| words[start..].join("_"));
        let numbered = (2..).map(|number| format!("{}_{number}", words.join("_")));

        // An existing file with exactly these rows may be reused. An earlier run may have written
        // it, and left it to the user to add `keep`.
        let text = tables::render(&function.plan.names, rows, Dialect::Csv);
        let is_free = |file: &PathBuf| {
            let is_ours = !file.exists() || fs::read_to_string(file).is_ok_and(|it| it == text);
            is_ours && self.claimed.insert(claim(file))
        };
        let folder = function.binary.package_dir.join(FOLDER);
        let mut files = endings
            .chain(numbered)
            .map(|stem| folder.join(stem + ".csv"));
        files.find(is_free).expect("there is always another number")
    }
}

/// A part of a name, with nothing in it that a file's name cannot have on some system.
fn file_word(word: &str) -> String {
    // Windows reserves these file names, and also `com` or `lpt` followed by a digit.
    const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
    let safe = |c: char| {
        if c.is_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let mut word: String = word.chars().take(60).map(safe).collect();
    let lower = word.to_lowercase();
    let is_port = matches!(lower.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    if is_port || DEVICES.contains(&&*lower) {
        word.push('_');
    }
    word
}

fn claim(file: &Path) -> String {
    output::target(file).to_string_lossy().to_lowercase()
}

fn shown(file: &Path) -> String {
    shortened(file).display().to_string()
}

fn keep_option(function: &Function, file: &Path) -> String {
    option(
        function,
        "keep",
        &format!("{:?}", tables::keep_path(function, file)),
    )
}

/// An option, as the function's attribute or matrix spells it.
fn option(function: &Function, name: &str, value: &str) -> String {
    match function.plan.matrix {
        Some(_) => format!(".{name}({value})"),
        None => format!("{name} = {value}"),
    }
}
