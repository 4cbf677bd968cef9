//! Plans a test as its source and the environment ask: around its known failures, within its share
//! of a module's budget, and under the `COMBI_` overrides.

mod demand;
mod set_apart;
mod share;

use combi_core::{Budget, Error, Kept, Options, Plan, Space};

pub use self::demand::RowDemand;
use self::set_apart::Spaces;
pub use self::share::divide;
use crate::coverage::CoverageReport;
use crate::records::{Overrides, PlanRecord};
use crate::text::wording;

/// Why a test cannot be planned.
#[derive(Debug)]
pub enum Refusal {
    /// The planner's own reason.
    Planner(Error),
    /// No row satisfies this `xfail`, so it would go on hiding a bug that has been fixed.
    UncheckedFailure(usize),
    /// The plan covers less than its minimum. Holds the message, with the remedy.
    BelowMinimum(String),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Planner(error)
    }
}

/// A test's rows, or why the environment left it with none.
#[derive(Debug)]
pub struct Planned {
    /// Its rows have no names yet.
    pub record: PlanRecord,
    /// Set if the environment asks for too much. The test should then fail with this message.
    pub too_large: Option<String>,
}

/// A test that is ready to be planned.
pub struct Planner {
    /// All but the rows. Its overrides are those that change this test's plan.
    record: PlanRecord,
    /// Round 0 at the written budget.
    written: Options,
    min_coverage: Option<f64>,
    spaces: Spaces,
}

impl Planner {
    /// Takes a `record` without rows, and the options that the source gives.
    pub fn new(
        mut record: PlanRecord,
        written: Options,
        min_coverage: Option<f64>,
    ) -> Result<Self, Refusal> {
        let PlanRecord {
            model, overrides, ..
        } = &mut record;
        overrides.strength = overrides
            .strength
            .filter(|&it| it.min(model.levels().len()) > model.strength());
        if record.fixed {
            record.overrides = Overrides::default();
        }
        let spaces = Spaces::new(record.model.clone(), &record)?;
        for (index, known) in record.xfail.iter().enumerate() {
            spaces
                .find(&[], &known.when, &written)?
                .ok_or(Refusal::UncheckedFailure(index))?;
        }
        Ok(Self {
            record,
            written,
            min_coverage,
            spaces,
        })
    }

    /// The valid rows.
    pub fn space(&self) -> &Space {
        &self.spaces.whole
    }

    /// Whether the environment replaces the budget.
    pub fn has_budget_from_environment(&self) -> bool {
        self.record.overrides.budget.is_some()
    }

    /// Whether the environment may change the number of rows.
    pub fn is_resized(&self) -> bool {
        self.has_budget_from_environment() || self.record.overrides.strength.is_some()
    }

    /// What the test could do with rows of a module's budget, of which there are `limit`.
    pub fn demand(&self, limit: usize) -> Result<RowDemand, Refusal> {
        Ok(self
            .spaces
            .demand(&self.written, limit, self.min_coverage)?)
    }

    /// Makes a share of a module's budget the written one.
    pub fn set_budget(&mut self, rows: usize) {
        self.written.budget = Budget::Rows(rows);
    }

    /// The plan that the source alone asks for.
    pub fn written_plan(&self) -> Result<Plan, Refusal> {
        self.checked_plan(&self.written)
    }

    /// The plan that is to run.
    pub fn plan(&self) -> Result<Planned, Refusal> {
        let mut record = self.record.clone();
        (record.budget, record.pins) = (Some(self.written.budget), self.written.pins.clone());
        record.has_candidates = self.written.candidates.is_some();
        let overrides = record.overrides;
        let mut plan = match self.plan_under(overrides) {
            Err(Refusal::Planner(
                cause @ (Error::TooManyRows { .. }
                | Error::TooMuchWork { .. }
                | Error::TooManyTuples { .. }),
            )) if self.is_resized() => {
                let message = format!(
                    "{} asks too much of this function: {cause}",
                    overrides.assignments().join(" ")
                );
                return Ok(Planned {
                    record,
                    too_large: Some(message),
                });
            }
            plan => plan?,
        };
        if record.keep.is_some() && overrides.plans_as_written() {
            // A file without rows keeps nothing, which the summary should not pass over.
            plan.kept.get_or_insert(Kept {
                added: plan.rows.len(),
                ..Kept::default()
            });
        } else {
            record.ignored_columns.clear();
        }
        // With rows set apart, the bounds are about only a part of the plan.
        if record.xfail.is_empty() && record.marks.is_empty() {
            (record.most_possible, record.fewest_rows) =
                (Some(plan.most_possible), Some(plan.fewest_rows));
        }
        (record.complete_budget, record.kept, record.cycle) =
            (plan.complete_budget, plan.kept, plan.cycle);
        (record.model, record.rows) = (overrides.raise(record.model), plan.rows);
        Ok(Planned {
            record,
            too_large: None,
        })
    }

    fn plan_under(&self, overrides: Overrides) -> Result<Plan, Refusal> {
        let mut wanted = overrides.apply(&self.written);
        if overrides.plans_as_written() {
            return self.checked_plan(&wanted);
        }
        if self.min_coverage.is_some() {
            self.written_plan()?;
        }
        // Like pins, known failures always run.
        if let (Some(_), Budget::Rows(rows)) = (overrides.budget, &mut wanted.budget) {
            *rows = (wanted.pins.len() + self.record.xfail.len()).max(*rows);
        }
        if overrides.strength.is_none() {
            return Ok(self.spaces.plan(&wanted)?);
        }
        wanted.kept.clear();
        Ok(Spaces::new(overrides.raise(self.record.model.clone()), &self.record)?.plan(&wanted)?)
    }

    /// A plan that reaches the minimum in every scope.
    fn checked_plan(&self, options: &Options) -> Result<Plan, Refusal> {
        let mut plan = self.spaces.plan(options)?;
        let Some(minimum) = self.min_coverage else {
            return Ok(plan);
        };
        if !self.record.xfail.is_empty() || !self.record.marks.is_empty() {
            let mut record = self.record.clone();
            record.rows.clone_from(&plan.rows);
            let report = CoverageReport::new(record, Vec::new())?;
            plan.coverage = report.scopes().iter().map(|it| it.planned).collect();
        }
        let Some(scope) = plan.coverage.iter().position(|it| !it.reaches(minimum)) else {
            return Ok(plan);
        };
        let remedy = match self.spaces.budget_for(minimum, &self.written) {
            Ok(Some(rows)) => &format!("`budget = {rows}` would reach it"),
            _ if options.candidates.is_some() => "even all the candidates would not reach it",
            _ if !self.record.xfail.is_empty() => {
                "what only `xfail` rows hold stays in the total, and is not covered"
            }
            _ => "no budget within the limit of rows would reach it",
        };
        let mut covered = wording::coverage(plan.coverage[scope]);
        if scope > 0 {
            let factors = self.space().scopes()[scope].factors.iter();
            let factors: Vec<_> = factors
                .map(|&it| self.record.names.factor(it).to_owned())
                .collect();
            covered += &format!(" of the group {}", wording::list(&factors, 6));
        }
        let rows = wording::count(plan.rows.len(), "row");
        Err(Refusal::BelowMinimum(format!(
            "with {rows} the plan covers {covered}, less than {minimum}%; {remedy}"
        )))
    }
}
