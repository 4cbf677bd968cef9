//! All that a matrix has been told, and the plan that follows from it.

use std::panic::Location;
use std::path::PathBuf;

use combi_core::{Cell, Constraint, Limits, Model, Options, Space};
use combi_formats::records::{MatrixCall, Overrides, PlanRecord, SourceLine};
use combi_formats::table::{PackageTable, Reading, Table};
use combi_formats::{LabelledModel, Names};

use super::caller::{self, Caller};
use super::variation::Variation;

#[derive(Debug)]
pub(super) struct Design {
    /// Where the matrix was made.
    pub(super) place: &'static Location<'static>,
    pub(super) name: Option<String>,
    /// Each factor's name, with the labels of its values.
    pub(super) factors: Vec<(String, Vec<String>)>,
    pub(super) strength: usize,
    pub(super) groups: Vec<(usize, Vec<usize>)>,
    /// What must hold, and where that was written.
    pub(super) required: Vec<(Constraint, &'static Location<'static>)>,
    pub(super) avoided: Vec<Constraint>,
    pub(super) weights: Vec<(Cell, f64)>,
    /// The budget and the pins.
    pub(super) options: Options,
    pub(super) keep: Option<PathBuf>,
    pub(super) seed: Option<u64>,
}

impl Design {
    pub(super) fn new(place: &'static Location<'static>) -> Self {
        Self {
            place,
            name: None,
            factors: Vec::new(),
            strength: 2,
            groups: Vec::new(),
            required: Vec::new(),
            avoided: Vec::new(),
            weights: Vec::new(),
            options: Options::default(),
            keep: None,
            seed: None,
        }
    }

    pub(super) fn names(&self) -> Names {
        Names::new(self.factors.clone())
    }

    pub(super) fn levels(&self) -> Vec<usize> {
        self.factors.iter().map(|it| it.1.len()).collect()
    }

    /// What reports call the matrix when they total its callers.
    pub(super) fn helper(&self) -> String {
        let name = self.name.clone();
        name.unwrap_or_else(|| caller::describe(self.place))
    }

    /// Plans this caller's rows, or says why that cannot be done.
    pub(super) fn plan(&self, caller: &Caller) -> Result<PlanRecord, String> {
        let (names, overrides) = (self.names(), Overrides::from_env()?);
        let kept = self.read_kept(&names)?;
        let mut written = self.options.clone();
        written.kept = kept.rows;

        let labelled = self.model(overrides);
        let model = labelled.model().clone();
        let variation = Variation {
            seed: self.seed.unwrap_or(caller.seed),
            avoided: &self.avoided,
            weights: &self.weights,
        };
        let plan = Space::new(model.clone(), overrides.limits())
            .and_then(|space| variation.plan(&space, &overrides.apply(&written)))
            .map_err(|error| labelled.explain(&error))?;

        let row_names = plan.rows.iter().map(|row| names.row(row)).collect();
        let mut record = PlanRecord::new(names, model, &plan, row_names, overrides);
        record.ignored_columns = kept.ignored_columns;
        Ok(self.described(record, caller))
    }

    /// A record with no rows, for a matrix that was never run.
    pub(super) fn unplanned(&self, caller: &Caller) -> PlanRecord {
        let overrides = Overrides::from_env().unwrap_or_default();
        let mut model = self.model(overrides).model().clone();
        // A report must be able to count the tuples of any model in it.
        if Space::new(model.clone(), Limits::MACRO).is_err() {
            model = Model::new(self.levels()).with_strength(1);
        }
        self.described(
            PlanRecord::unplanned(self.names(), model, overrides),
            caller,
        )
    }

    fn model(&self, overrides: Overrides) -> LabelledModel<String> {
        let mut model = overrides.raise(Model::new(self.levels()).with_strength(self.strength));
        for (strength, factors) in &self.groups {
            model = model.group(*strength, factors.iter().copied());
        }
        for &(cell, weight) in &self.weights {
            model = model.weight(cell, weight);
        }
        model = self.avoided.iter().cloned().fold(model, Model::avoid);

        let mut labelled = LabelledModel::new(model, Vec::new());
        for ((rule, place), number) in self.required.iter().zip(1..) {
            let label = format!("rule {number}, counted from 1, at {place}");
            labelled.require(rule.clone(), label);
        }
        labelled
    }

    fn described(&self, mut record: PlanRecord, caller: &Caller) -> PlanRecord {
        let file = self.place.file().replace('\\', "/");
        // When tests run, cargo does not say which of a package's targets they are in.
        record.origin += &format!(", {file}");
        record.source = Some(SourceLine {
            file,
            line: self.place.line(),
        });
        record.budget = Some(self.options.budget);
        record.fixed = caller.is_nested;
        record.pins = self.options.pins.clone();
        record.keep = self.keep.as_ref().map(|path| path.display().to_string());
        record.matrix = Some(MatrixCall {
            helper: self.helper(),
            test: caller.test.clone(),
        });
        record
    }

    fn read_kept(&self, names: &Names) -> Result<Table, String> {
        let read = |path: &PathBuf| PackageTable::read(path, names, Reading::Kept);
        let kept = self.keep.as_ref().map(read).transpose()?.flatten();
        Ok(kept.map(|it| it.table).unwrap_or_default())
    }
}
