//! A matrix's factors and options, and their conversion to a `TestSpec`. The attribute uses the
//! same planner, so both choose the same rows.

use std::env;
use std::panic::Location;
use std::path::PathBuf;

use combi_core::{Cell, Constraint, Model, Options};
use combi_formats::records::{MatrixCall, Origin, OriginTarget, Overrides, PlanRecord, SourceLine};
use combi_formats::table::{PackageTable, Reading};
use combi_formats::test_plan::{Planner, Refusal, TestSpec};
use combi_formats::{LabelledModel, Names};

use super::caller::{self, Caller};

#[derive(Debug)]
pub(super) struct MatrixDesign {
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
    /// Without a seed, each calling test gets its own variant of the plan: different rows that are
    /// equally good.
    pub(super) seed: Option<u64>,
}

impl MatrixDesign {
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
        let labelled = self.model();
        let mut spec = self.spec(labelled.model(), caller);
        if let Some(path) = &self.keep {
            let table = PackageTable::read(path, &spec.names, Reading::Kept)?;
            spec.keep(&path.to_string_lossy(), table);
        }

        let explain = |refusal| match refusal {
            Refusal::Core(cause) => labelled.explain(&cause),
            other => other.to_string(),
        };
        let planner = Planner::new(spec, Overrides::from_env()?).map_err(explain)?;
        let plan = planner.plan().map_err(explain)?;
        Ok(self.with_call(planner.record(self.origin(), Some(plan)), caller))
    }

    /// A record with no rows, for a matrix that was never run.
    pub(super) fn unplanned(&self, caller: &Caller) -> PlanRecord {
        let mut spec = self.spec(self.model().model(), caller);
        if let Some(path) = &self.keep {
            spec.keep(&path.to_string_lossy(), None);
        }
        // This runs in a destructor, where a badly set variable is not worth a panic.
        let overrides = Overrides::from_env().unwrap_or_default();
        self.with_call(spec.record_as_unused(self.origin(), overrides), caller)
    }

    fn spec(&self, model: &Model, caller: &Caller) -> TestSpec {
        let mut spec = TestSpec::new(self.names(), model.clone());
        spec.options = self.options.clone();
        match self.seed {
            Some(seed) => spec.options.seed = seed,
            None => spec.variant = caller.seed,
        }
        spec
    }

    /// The model, with each rule labelled by its place, for a message about a conflict.
    fn model(&self) -> LabelledModel<String> {
        let mut model = Model::new(self.levels()).with_strength(self.strength);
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

    fn origin(&self) -> Origin {
        Origin {
            package: env::var("CARGO_PKG_NAME").unwrap_or_default(),
            target: OriginTarget::File(self.file()),
        }
    }

    /// The source file, spelled the same on every system.
    fn file(&self) -> String {
        self.place.file().replace('\\', "/")
    }

    /// Adds what the planner does not know: the rows' names, the matrix's place and its caller.
    fn with_call(&self, mut record: PlanRecord, caller: &Caller) -> PlanRecord {
        let names = record.rows.iter().map(|row| record.names.row(row));
        record.row_names = names.collect();
        record.source = Some(SourceLine {
            file: self.file(),
            line: self.place.line(),
        });
        // A matrix inside another's row can be replayed only with that row.
        record.written.fixed = caller.is_nested;
        record.matrix = Some(MatrixCall {
            helper: self.helper(),
            test: caller.test.clone(),
        });
        record
    }
}
