//! The third stage: calls the planner, as the options and the environment ask.

mod diagnostics;
mod files;
mod set_apart;

use combi_core::{Budget, Error as Refusal, Kept, Plan, Row, Space};
use combi_formats::record::{Overrides, PlanRecord};
use syn::Result;

use self::diagnostics::Diagnostics;
pub(crate) use self::files::Files;
use self::set_apart::Spaces;
use crate::model::Design;
use crate::module_budget::RowDemand;
use crate::parse::Options;

pub(crate) struct Planner<'a> {
    design: &'a Design,
    options: &'a Options,
    files: &'a Files,
    /// Those that change this function's plan.
    overrides: Overrides,
    spaces: Spaces,
    /// Round 0 at the written budget.
    written: combi_core::Options,
}

pub(crate) enum Outcome {
    Planned(Plan),
    /// The environment asks for too much. One valid row keeps the function in use.
    TooManyRows {
        message: String,
        sample: Vec<Row>,
    },
}

impl Outcome {
    pub(crate) fn rows(&self) -> &[Row] {
        match self {
            Self::Planned(plan) => &plan.rows,
            Self::TooManyRows { sample, .. } => sample,
        }
    }
}

impl<'a> Planner<'a> {
    pub(crate) fn new(
        design: &'a Design,
        options: &'a Options,
        files: &'a Files,
        mut overrides: Overrides,
    ) -> Result<Self> {
        let model = design.model.model();
        if options.fixed {
            overrides = Overrides::default();
        }
        overrides.strength = overrides
            .strength
            .filter(|&it| it.min(model.levels().len()) > model.strength());
        let diagnostics = Diagnostics {
            design,
            options,
            files,
        };
        let spaces = Spaces::new(model.clone(), design, overrides.limits())
            .map_err(|it| diagnostics.explain(&it))?;

        let mut written =
            combi_core::Options::new(options.budget.map_or(Budget::Complete, Budget::Rows));
        (written.algorithm, written.effort, written.seed) =
            (options.algorithm, options.effort, options.seed);
        written.pins = design.pins.iter().map(|(cells, _)| cells.clone()).collect();
        written.candidates = files.candidates.as_ref().map(|it| it.table.whole_rows());
        written.kept = files
            .kept
            .as_ref()
            .map(|it| it.table.rows.clone())
            .unwrap_or_default();
        diagnostics.check_known_failures(&spaces, &written)?;
        Ok(Self {
            design,
            options,
            files,
            overrides,
            spaces,
            written,
        })
    }

    /// The valid rows.
    pub(crate) fn space(&self) -> &Space {
        &self.spaces.whole
    }

    /// Whether the environment replaces the budget, so that no share of a module's is needed.
    pub(crate) fn has_budget_from_environment(&self) -> bool {
        self.overrides.budget.is_some()
    }

    /// Whether the environment may change the number of rows.
    pub(crate) fn is_resized(&self) -> bool {
        self.overrides.budget.is_some() || self.overrides.strength.is_some()
    }

    /// What the function could do with rows of a module's budget, of which there are `limit`.
    pub(crate) fn demand(&self, limit: usize) -> Result<RowDemand> {
        self.spaces
            .demand(&self.written, limit, self.options.min_coverage)
            .map_err(|it| self.explain(&it))
    }

    pub(crate) fn set_budget(&mut self, rows: usize) {
        self.written.budget = Budget::Rows(rows);
    }

    /// The plan that the source alone asks for.
    pub(crate) fn written_plan(&self) -> Result<Plan> {
        self.checked_plan(&self.written)
    }

    pub(crate) fn plan(&self) -> Result<Outcome> {
        let mut wanted = self.overrides.apply(&self.written);
        if self.overrides.plans_as_written() {
            return self.checked_plan(&wanted).map(Outcome::Planned);
        }
        if self.options.min_coverage.is_some() {
            self.written_plan()?;
        }
        // Like pins, known failures always run.
        if let (Some(_), Budget::Rows(rows)) = (self.overrides.budget, &mut wanted.budget) {
            *rows = (wanted.pins.len() + self.design.xfail.len()).max(*rows);
        }
        let plan = if self.overrides.strength.is_some() {
            wanted.kept.clear();
            let raised = self.overrides.raise(self.design.model.model().clone());
            Spaces::new(raised, self.design, self.overrides.limits())
                .and_then(|it| it.plan(&wanted))
        } else {
            self.spaces.plan(&wanted)
        };
        match plan {
            Err(
                cause @ (Refusal::TooManyRows { .. }
                | Refusal::TooMuchWork { .. }
                | Refusal::TooManyTuples { .. }),
            ) if self.is_resized() => {
                let anywhere = vec![0; self.design.names.factors().len()];
                let sample = self
                    .space()
                    .nearest_valid(&[], &anywhere)
                    .map_err(|it| self.explain(&it))?;
                let variables = self.overrides.assignments().join(" ");
                let message = format!("{variables} asks too much of this function: {cause}");
                Ok(Outcome::TooManyRows {
                    message,
                    sample: sample.into_iter().collect(),
                })
            }
            plan => plan.map(Outcome::Planned).map_err(|it| self.explain(&it)),
        }
    }

    /// What the test binary will know of the function. Its rows' names are left to the caller.
    pub(crate) fn record(&self, outcome: &Outcome) -> PlanRecord {
        let Self {
            design,
            options,
            files,
            overrides,
            written,
            ..
        } = self;
        let (names, model) = (design.names.clone(), design.model.model().clone());
        let mut record = match outcome {
            Outcome::Planned(plan) => {
                PlanRecord::new(names, overrides.raise(model), plan, Vec::new(), *overrides)
            }
            Outcome::TooManyRows { .. } => PlanRecord::unplanned(names, model, *overrides),
        };
        (record.budget, record.pins) = (Some(written.budget), written.pins.clone());
        (record.fixed, record.has_candidates) = (options.fixed, files.candidates.is_some());
        record.keep = options.keep.as_ref().map(|path| path.value());
        record.xfail = design
            .xfail
            .iter()
            .map(|(known, _)| known.clone())
            .collect();
        record.marks.clone_from(&design.marks);
        record.equated = design.guesses.equated.iter().cloned().collect();
        record.distinguished = design.guesses.distinguished.iter().cloned().collect();
        if !record.xfail.is_empty() || !record.marks.is_empty() {
            // These bounds are about a part of the rows.
            (record.most_possible, record.fewest_rows) = (None, None);
        }
        if let Some(file) = files.kept.as_ref().filter(|_| overrides.plans_as_written()) {
            // A file without rows keeps nothing, which the summary should not pass over.
            record.kept.get_or_insert(Kept {
                added: record.rows.len(),
                ..Kept::default()
            });
            record
                .ignored_columns
                .clone_from(&file.table.ignored_columns);
        }
        record
    }

    /// A plan that meets `min_coverage`.
    fn checked_plan(&self, options: &combi_core::Options) -> Result<Plan> {
        let plan = self.spaces.plan(options).map_err(|it| self.explain(&it))?;
        self.diagnostics()
            .check_minimum(&plan, &self.spaces, &self.written)
            .map(|()| plan)
    }

    fn explain(&self, refusal: &Refusal) -> syn::Error {
        self.diagnostics().explain(refusal)
    }

    fn diagnostics(&self) -> Diagnostics<'_> {
        Diagnostics {
            design: self.design,
            options: self.options,
            files: self.files,
        }
    }
}
