//! The one way in which `freeze` and `tune` replace a file of kept rows.
//!
//! Such a file holds work that nothing can redo: rows that were tuned, or added for a bug, and the
//! user's notes. So it is replaced in steps, any of which may refuse:
//!
//! 1. [`build_for_writing`] lets the tests compile although the file is missing or has a conflict.
//! 2. [`KeptTable::open`] reads the file, and checks with [`guards`] that it may be replaced on the
//!    strength of this build.
//! 3. The command picks the rows, starting from [`KeptTable::present_rows`]. After a merge these come
//!    from both [`sides`] of the conflict, by [`replan`].
//! 4. [`KeptTable::replace`] puts back the rows that this build [cannot see](configured_out), and the
//!    user's notes, and saves the file unless somebody has changed it meanwhile.

mod configured_out;
mod guards;
mod replan;
mod sides;

use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use combi_core::{Budget, Cell, Kept, Row};
use combi_formats::Names;
use combi_formats::records::PlanRecord;
use combi_formats::table::Table;
use combi_formats::text::wording::{self, quoted};
use combi_formats::variables;

use super::additions::successors;
use super::{Additions, Dialect, holds_exactly, render_with};
use crate::cargo::Build;
use crate::function::Function;
use crate::terminal::source::SourceFile;
use crate::terminal::{output, shortened};
use configured_out::ConfiguredOut;
pub(crate) use guards::retry_if_stale;
use sides::FileSides;

/// The build for a command that is going to write `keep` files.
pub(crate) fn build_for_writing(build: Build) -> Build {
    // Cargo cannot watch a file that does not exist, so a function without its file watches this
    // variable instead. A new value each time has it built again, and look for the file again.
    build.env(variables::FREEZE, format!("{:?}", SystemTime::now()))
}

/// A file that is to hold the rows of one function, or of all the callers of one matrix.
pub(crate) struct KeptTable<'a> {
    /// The functions that share the file. The one whose rows are written comes first.
    users: Vec<&'a Function>,
    path: PathBuf,
    /// What the file held when it was opened, or `None` if it did not exist.
    source: Option<SourceFile>,
    has_conflict: bool,
    /// The file's table, or the union of both sides of a conflict. It is read with the names from
    /// `configured_out`, so it includes values that a `#[cfg]` hides from this build.
    table: Table,
    configured_out: ConfiguredOut,
    present: Vec<Row>,
}

impl<'a> KeptTable<'a> {
    /// Reads the file at `path`, which need not exist, and checks that `users` may replace it.
    pub(crate) fn open(users: &[&'a Function], path: &Path) -> Result<Self> {
        let function = users[0];
        guards::check_owner(function, path)?;
        guards::check_users_agree(users, path)?;
        let refusal = || {
            let file = shortened(path).display();
            format!("refusing to replace {file}; mend it, remove it or name another file")
        };
        let source = path.is_file().then(|| SourceFile::read(path));
        let source = source.transpose().with_context(refusal)?;
        let sides = FileSides::read(source.as_ref(), &function.plan.names).with_context(refusal)?;
        guards::check_builds_have_read(users, path, &sides)?;

        let configured_out = ConfiguredOut::find(function, &sides.union());
        let table = FileSides::read(source.as_ref(), configured_out.names())?.union();
        let has_no_known_value = table.rows.is_empty() && table.lost_rows > 0;
        ensure!(
            !has_no_known_value,
            "{}: it holds no value of these factors, only {}",
            refusal(),
            unknown_words(&table, &function.plan.names)
        );
        let noted = noted_cells(&table, &configured_out);
        let present = replan::present_rows(function, &sides, &noted)?;
        Ok(Self {
            users: users.to_vec(),
            path: path.to_owned(),
            source,
            has_conflict: sides.has_conflict(),
            table,
            configured_out,
            present,
        })
    }

    /// The function whose rows are written.
    pub(crate) fn function(&self) -> &'a Function {
        self.users[0]
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn has_conflict(&self) -> bool {
        self.has_conflict
    }

    /// The function's plan as it is now. If the file has a conflict, this is the smallest good plan
    /// from both sides.
    pub(crate) fn present_rows(&self) -> &[Row] {
        &self.present
    }

    /// The rows in the file that are whole and valid, from both sides of any conflict.
    pub(crate) fn valid_rows(&self) -> Vec<Row> {
        let plan = &self.function().plan;
        let mut rows = Vec::new();
        for cells in &self.table.rows {
            let cells = self.configured_out.visible(cells);
            let row: Row = cells.iter().map(|cell| cell.value).collect();
            if row.len() == plan.names.factors().len() && plan.model.allows(&row) {
                rows.push(row);
            }
        }
        rows
    }

    /// The present rows that must stay: those with a note in one of the user's own columns, and
    /// those that stand in for a row which this build cannot see.
    pub(crate) fn noted_rows(&self) -> Vec<Row> {
        let mut rows = self.configured_out.stand_ins(&self.table, &self.present);
        for cells in noted_cells(&self.table, &self.configured_out) {
            let row = self.present.iter().find(|row| Cell::all_in(&cells, row));
            rows.extend(row.filter(|row| !rows.contains(row)).cloned());
        }
        rows
    }

    /// Whether the file has just these rows already.
    pub(crate) fn holds(&self, rows: &[Row]) -> bool {
        let is_settled = self.source.is_some() && !self.has_conflict;
        is_settled && holds_exactly(&self.table, &self.with_unseen(rows))
    }

    /// What is wrong with the file, if it does not hold the present rows.
    pub(crate) fn faults(&self) -> Vec<String> {
        if self.source.is_none() {
            return vec!["it does not exist".to_owned()];
        }
        let mut faults = Vec::new();
        if self.has_conflict {
            faults.push("it has a merge conflict".to_owned());
        }
        faults.extend(self.unknown_labels());

        let names = &self.function().plan.names;
        let has_column = |factor| {
            let mut cells = self.table.rows.iter().flatten();
            cells.any(|cell| cell.factor == factor)
                || self.table.unknown_labels.iter().any(|it| it.0 == factor)
        };
        let lacking = (0..names.factors().len()).filter(|&factor| !has_column(factor));
        let lacking: Vec<String> = lacking.map(|it| quoted(names.factor(it))).collect();
        if !lacking.is_empty() {
            faults.push(format!(
                "it has no values for {}",
                wording::list(&lacking, 8)
            ));
        }
        faults
    }

    /// A sentence on the file's labels that name no value, if it has any.
    pub(crate) fn unknown_labels(&self) -> Option<String> {
        (!self.table.unknown_labels.is_empty()).then(|| {
            format!(
                "it names values that do not exist: {}. Their rows get other values, unless you \
                 rename them in the file too",
                unknown_words(&self.table, &self.function().plan.names)
            )
        })
    }

    /// How writing `rows` would change the file, as in `kept 9 rows, changed 3`.
    pub(crate) fn changes(&self, rows: &[Row]) -> String {
        let rows = self.with_unseen(rows);
        let unchanged = successors(&self.table, &rows).iter().flatten().count();
        let before = self.table.rows.len() + self.table.lost_rows;
        wording::kept(&Kept {
            unchanged,
            changed: before.min(rows.len()) - unchanged,
            added: rows.len().saturating_sub(before),
            dropped: before.saturating_sub(rows.len()),
        })
    }

    /// Fails if writing `rows` would lose something. It writes nothing.
    pub(crate) fn check(&self, rows: &[Row]) -> Result<()> {
        let file = shortened(&self.path).display();
        let names = &self.function().plan.names;
        if let Some(lost) = self.noted_rows().iter().find(|row| !rows.contains(row)) {
            bail!(
                "{file} would lose a row that must stay: {}",
                names.row(lost)
            );
        }
        guards::check_users_would_run(&self.users, rows, &self.path)?;
        let now = self
            .path
            .is_file()
            .then(|| SourceFile::read(&self.path))
            .transpose()?;
        ensure!(
            now.as_ref().map(|it| &it.text) == self.source.as_ref().map(|it| &it.text),
            "{file} changed while this command ran, so it is left as it is; run the command again"
        );
        Ok(())
    }

    /// Makes the file hold `rows`, and says whether that changed it. It keeps its separator, its
    /// title, and its other columns for the rows that stay.
    pub(crate) fn replace(&self, rows: &[Row]) -> Result<bool> {
        self.check(rows)?;
        if self.holds(rows) {
            return Ok(false);
        }
        let rows = self.with_unseen(rows);
        let dialect = Dialect::of_table(&self.table).unwrap_or(Dialect::of_path(&self.path));
        let additions = Additions::carry(&self.table, &rows);
        let text = render_with(self.configured_out.names(), &rows, dialect, &additions);
        output::save(&self.path, &text)?;
        Ok(true)
    }

    /// Says which of the file's values a `#[cfg]` hides from this build, if any.
    pub(crate) fn mention_unseen_rows(&self) {
        if let Some(unseen) = self.configured_out.describe() {
            let file = shortened(&self.path).display();
            output::note(format!(
                "{file} has {unseen}, which a `#[cfg]` leaves out of this build, so those rows stay \
                 as they are"
            ));
        }
    }

    /// `rows`, with the file's rows that a `#[cfg]` hides from this build put back.
    fn with_unseen(&self, rows: &[Row]) -> Vec<Row> {
        let budget = row_limit(&self.function().plan);
        self.configured_out.restore(&self.table, rows, budget)
    }
}

/// The rows of `table` that have a note, and all of whose values this build has.
fn noted_cells(table: &Table, configured_out: &ConfiguredOut) -> Vec<Vec<Cell>> {
    let columns = table.layout.other_columns.iter();
    let mut noted: Vec<usize> = columns.flat_map(|it| &it.cells).map(|it| it.0).collect();
    noted.sort_unstable();
    noted.dedup();
    noted.retain(|row| !table.outdated_rows.contains(row) && !configured_out.hides(table, *row));
    noted.iter().map(|&row| table.rows[row].clone()).collect()
}

fn unknown_words(table: &Table, names: &Names) -> String {
    let word =
        |(factor, label): &(usize, String)| quoted(&format!("{}={label}", names.factor(*factor)));
    wording::list(&Vec::from_iter(table.unknown_labels.iter().map(word)), 8)
}

/// The plan's budget, if that is a number of rows.
fn row_limit(plan: &PlanRecord) -> Option<usize> {
    match plan.written.budget? {
        Budget::Rows(rows) => Some(rows),
        _ => None,
    }
}

/// What to write after `keep =` to name `file`: its path from the function's package, with forward
/// slashes, so that it works in every checkout.
pub(crate) fn keep_path(function: &Function, file: &Path) -> String {
    let package = output::target(&function.binary.package_dir);
    relative_path(&package, &output::target(file))
}

/// The way from one absolute path to another, with forward slashes.
pub(crate) fn relative_path(from: &Path, to: &Path) -> String {
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(from, to)| from == to).count();
    if shared == 0 {
        // On Windows no path leads from one drive to another.
        let whole = to.display().to_string();
        return whole.trim_start_matches(r"\\?\").replace('\\', "/");
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|it| it.as_os_str().to_string_lossy()).collect();
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keep_path_starts_at_the_package_and_has_forward_slashes() {
        let root = std::env::temp_dir();
        let file = root.join("plans").join("t.csv");
        assert_eq!(relative_path(&root, &file), "plans/t.csv");
        assert_eq!(relative_path(&root.join("tests"), &file), "../plans/t.csv");
    }
}
