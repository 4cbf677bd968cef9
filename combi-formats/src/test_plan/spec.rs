//! What a test asks of the planner.

use std::path::MAIN_SEPARATOR;

use combi_core::{Limits, Model, Options, Space};

use crate::Names;
use crate::records::{Expectations, KeptFile, Origin, Overrides, PlanRecord, WrittenOptions};
use crate::table::{PackageTable, Table};

/// Enough to show what was renamed, without copying a whole file into the test binary.
const MOST_UNKNOWN_LABELS: usize = 20;

/// All that a test's source says about its rows. It is plain data, and knows nothing of the
/// environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestSpec {
    /// The factors and their values.
    pub names: Names,
    /// The numbers of values, the strengths, the constraints and the weights.
    pub model: Model,
    /// The budget, pins, algorithm, effort and seed. [`Self::keep`] and [`Self::choose_among`] add
    /// the rows of files.
    pub options: Options,
    /// The rows that are not simply expected to pass.
    pub expectations: Expectations,
    /// The percentage of tuples below which the plan is refused.
    pub min_coverage: Option<f64>,
    /// The `COMBI_` variables do not apply.
    pub fixed: bool,
    /// Which of many equally good plans to take, so that the callers of one matrix run different
    /// rows. 0 is the usual plan. A test that keeps its rows in a file always takes that one.
    pub variant: u64,
    /// The path of the `keep` file, as written.
    pub(super) keep: Option<String>,
    /// What that file held, if it was read.
    pub(super) kept_table: Option<Table>,
    /// The path of the `candidates` file, as written.
    candidates: Option<String>,
}

impl TestSpec {
    /// A test that asks for as few rows as cover every tuple of `model`.
    pub fn new(names: Names, model: Model) -> Self {
        Self {
            names,
            model,
            options: Options::default(),
            expectations: Expectations::default(),
            min_coverage: None,
            fixed: false,
            variant: 0,
            keep: None,
            kept_table: None,
            candidates: None,
        }
    }

    /// The spec of a test that has been built, so that a command can plan it again.
    ///
    /// A record holds neither the rows of its `keep` and `candidates` files, nor how the search was
    /// steered (`algorithm`, `effort`, `seed`), so these are left at their defaults.
    pub fn of_record(record: &PlanRecord) -> Self {
        let written = &record.written;
        let mut options = Options::new(written.budget.unwrap_or_default());
        options.pins.clone_from(&written.pins);
        Self {
            options,
            expectations: record.expectations.clone(),
            min_coverage: written.min_coverage,
            fixed: written.fixed,
            keep: written.keep.clone(),
            ..Self::new(record.names.clone(), record.model.clone())
        }
    }

    /// Starts from the rows of the file at `path`, and changes as few as it must. `table` is `None`
    /// if the file has yet to be written.
    pub fn keep(&mut self, path: &str, table: Option<PackageTable>) {
        let table = table.map(|it| it.table).unwrap_or_default();
        self.options.kept.clone_from(&table.rows);
        self.keep = Some(portable(path));
        self.kept_table = Some(table);
    }

    /// Takes rows only from the file at `path`.
    pub fn choose_among(&mut self, path: &str, table: &PackageTable) {
        self.options.candidates = Some(table.table.whole_rows());
        self.candidates = Some(portable(path));
    }

    /// The record of a test that never asked for its rows, so that reports still know of it.
    pub fn record_as_unused(&self, origin: Origin, overrides: Overrides) -> PlanRecord {
        let mut record = self.record(origin);
        // Its `keep` file was never read, which is not the same as an empty one.
        record.kept_file = KeptFile::default();
        record.overrides = overrides.affecting(&self.model);
        record.model = record.overrides.raise_strength(record.model);
        // Nothing has checked this model, and a report must be able to count its tuples.
        if Space::new(record.model.clone(), Limits::MACRO).is_err() {
            record.model = Model::new(self.names.levels()).with_strength(1);
        }
        record
    }

    /// The part of a record that follows from the source alone.
    pub(super) fn record(&self, origin: Origin) -> PlanRecord {
        let mut record = PlanRecord::without_rows(self.names.clone(), self.model.clone());
        record.origin = origin;
        record.expectations = self.expectations.clone();
        record.kept_file = self.kept_table.as_ref().map(describe).unwrap_or_default();
        record.written = WrittenOptions {
            budget: Some(self.options.budget),
            pins: self.options.pins.clone(),
            keep: self.keep.clone(),
            min_coverage: self.min_coverage,
            has_candidates: self.options.candidates.is_some(),
            candidates: self.candidates.clone(),
            fixed: self.fixed,
            ignored: false,
        };
        record
    }
}

fn describe(table: &Table) -> KeptFile {
    let unknown_labels = table.unknown_labels.iter().take(MOST_UNKNOWN_LABELS);
    KeptFile {
        fingerprint: Some(table.fingerprint()),
        ignored_columns: table.ignored_columns.clone(),
        unknown_labels: unknown_labels.cloned().collect(),
    }
}

/// With forward slashes, so that the records of different systems agree.
fn portable(path: &str) -> String {
    path.replace(MAIN_SEPARATOR, "/")
}
