//! The function or run-time matrix that `isolate`, `replay`, `freeze` and `tune` work on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use combi_core::{Cell, Constraint, Limits, Row, Space};
use combi_formats::hint::Invocation;
use combi_formats::records::{Declared, Origin, PlanRecord, RowKey, unraw, without_crate};
use combi_formats::table::{self, Reading};
use combi_formats::test_plan::TestSpec;

use crate::cargo::Binary;
use crate::shrink::cells::{cells_of, holding};
use crate::terminal::output;
use crate::terminal::source::SourceFile;

#[derive(Clone)]
pub(crate) struct Function {
    /// Its full path, starting with the crate's name.
    pub(crate) path: String,
    pub(crate) plan: PlanRecord,
    pub(crate) binary: Arc<Binary>,
    pub(super) fingerprint: String,
    /// The test that calls it, if it is a matrix and that is known.
    pub(super) caller: Option<String>,
    /// Set for a matrix that was found by a test run which ended early. Such a matrix may have
    /// callers that were not seen.
    pub(crate) is_from_short_run: bool,
    /// Another package or target of the build has a function of the same path.
    pub(super) has_twin: bool,
}

impl Function {
    /// The functions of these binaries, by path.
    pub(crate) fn all_in(binaries: &[Arc<Binary>]) -> Result<Vec<Self>> {
        let mut functions = Vec::new();
        for binary in binaries {
            for declared in binary.manifest.functions() {
                functions.push(Self::read(declared, binary)?);
            }
        }
        Self::sort(&mut functions);
        Ok(functions)
    }

    pub(super) fn read(declared: Declared<'_>, binary: &Arc<Binary>) -> Result<Self> {
        let path = declared.path.to_owned();
        let plan = declared.read();
        Ok(Self {
            plan: plan.with_context(|| format!("cannot read the plan of `{path}`"))?,
            path,
            binary: Arc::clone(binary),
            fingerprint: declared.fingerprint().to_owned(),
            caller: None,
            is_from_short_run: false,
            has_twin: false,
        })
    }

    /// Sorts by path, and sets `has_twin` on the functions that share a path.
    pub(super) fn sort(functions: &mut [Self]) {
        functions.sort_by(|a, b| (&a.path, &a.plan.origin).cmp(&(&b.path, &b.plan.origin)));
        for same_path in functions.chunk_by_mut(|a, b| a.path == b.path) {
            let has_twin = same_path.len() > 1;
            same_path.iter_mut().for_each(|it| it.has_twin = has_twin);
        }
    }

    /// Its name as reports show it, and as a user types it.
    pub(crate) fn name(&self) -> String {
        let origin = self.has_twin.then_some(&self.plan.origin);
        display_name(&unraw(&self.path), origin)
    }

    /// The test that calls it, if it is a matrix and that is known.
    pub(crate) fn caller(&self) -> Option<&str> {
        self.caller.as_deref()
    }

    /// Its `keep` file, if it has one.
    pub(crate) fn keep_file(&self) -> Option<PathBuf> {
        let path = self.plan.written.keep.as_ref()?;
        Some(self.binary.package_dir.join(path))
    }

    /// Whether `file` is its `keep` file, which need not exist yet.
    pub(crate) fn keeps(&self, file: &Path) -> bool {
        self.keep_file().is_some_and(|it| is_same_file(&it, file))
    }

    /// Whether `file` is the one that its rows are chosen from.
    pub(crate) fn has_candidates_in(&self, file: &Path) -> bool {
        self.candidates_file()
            .is_some_and(|it| is_same_file(&it, file))
    }

    fn candidates_file(&self) -> Option<PathBuf> {
        let path = self.plan.written.candidates.as_ref()?;
        Some(self.binary.package_dir.join(path))
    }

    /// The planner's input, as the function's source gives it. The rows of its `keep` file are not
    /// included.
    pub(crate) fn spec(&self) -> Result<TestSpec> {
        let mut spec = TestSpec::of_record(&self.plan);
        if let Some(file) = self.candidates_file() {
            let source = SourceFile::read(&file)?;
            let table = table::read(&source.text, &spec.names, Reading::Whole);
            spec.options.candidates = Some(table.map_err(|it| source.error(it))?.whole_rows());
        }
        Ok(spec)
    }

    /// Whether both are calls of one run-time matrix.
    pub(crate) fn shares_matrix_with(&self, other: &Self) -> bool {
        let calls = self.plan.matrix.as_ref().zip(other.plan.matrix.as_ref());
        // A name may be used again in another package.
        calls.is_some_and(|(one, other)| one.helper == other.helper)
            && self.binary.package_dir == other.binary.package_dir
    }

    /// Fails if the function is `fixed`, which allows only its planned rows to run. `who` names the
    /// command that needs other rows, for the message.
    pub(crate) fn ensure_variable(&self, who: &str) -> Result<()> {
        ensure!(
            !self.plan.written.fixed,
            "{who} cannot vary `{}`: it is `fixed`, so only its planned rows may run",
            self.name()
        );
        Ok(())
    }

    /// How the records refer to a row of it.
    pub(crate) fn key_of(&self, row: &Row) -> RowKey {
        RowKey {
            path: self.path.clone(),
            fingerprint: self.fingerprint.clone(),
            values: row.clone(),
        }
    }

    /// The name under which the test runner knows a planned row.
    pub(crate) fn test_name(&self, row: usize) -> String {
        let (function, row) = (without_crate(&self.path), &self.plan.row_names[row]);
        format!("{function}::{row}")
    }

    pub(crate) fn space(&self) -> Result<Space> {
        Ok(Space::new(self.plan.model.clone(), Limits::NONE)?)
    }

    /// The constraint that a row must meet for this binary to run it. Factors that are types or
    /// consts are fixed at compile time, so they can only be combined as some planned row combines
    /// them.
    pub(crate) fn runnable(&self) -> Constraint {
        let compiled = |row| holding(&cells_of(row, &self.plan.compiled_in));
        Constraint::any(self.plan.rows.iter().map(compiled))
    }

    /// The values that these `factor=value` words name.
    pub(crate) fn cells(&self, words: &[String]) -> Result<Vec<Cell>> {
        let names = &self.plan.names;
        let mut cells: Vec<Cell> = Vec::new();
        for word in words {
            let cell = names.find_cell(word)?;
            let agrees = |other: &Cell| other.factor != cell.factor || *other == cell;
            let factor = names.factor(cell.factor);
            ensure!(cells.iter().all(agrees), "`{factor}` is given two values");
            cells.push(cell);
        }
        Ok(cells)
    }

    /// A row that holds `cells` and can be run: a planned one, if there is one.
    pub(crate) fn row_holding(&self, cells: &[Cell]) -> Result<Row> {
        let (plan, wanted) = (&self.plan, holding(cells));
        if let Some(planned) = plan.rows.iter().find(|row| wanted.holds(row)) {
            return Ok(planned.clone());
        }
        self.ensure_variable("combi")?;
        let (space, words) = (self.space()?, plan.names.cells(cells));
        let valid = space
            .nearest_valid(cells, &plan.rows[0])?
            .with_context(|| format!("the function's constraints rule out {words}"))?;
        let runnable = space.find_row(cells, &valid, &self.runnable())?;
        runnable.with_context(|| {
            format!(
                "the types and consts of {words} were not compiled together; pin them to run them"
            )
        })
    }

    /// A command line to suggest to the user. It runs `subcommand` on this function, or on one row
    /// of it, with the settings of the present build.
    pub(crate) fn hint(&self, subcommand: &str, row: Option<&Row>) -> String {
        let (plan, invocation) = (
            &self.plan,
            Invocation::current(self.binary.build.typed.words()),
        );
        invocation.hint_on_row(plan.overrides, subcommand, &self.name(), &plan.names, row)
    }
}

/// The name by which reports show a function, and commands find it. Its `origin` is needed where
/// another package or target has a function of the same path.
pub(crate) fn display_name(path: &str, origin: Option<&Origin>) -> String {
    match origin {
        Some(origin) => format!("[{origin}] {path}"),
        None => path.to_owned(),
    }
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_file(one: &Path, other: &Path) -> bool {
    output::target(one) == output::target(other) || output::is_same_file(one, other)
}
