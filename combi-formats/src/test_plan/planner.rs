//! Takes one test through the stages of planning, and writes its record.

use combi_core::{Cell, Error, Kept, Limits, Options, Row, Space};

use super::demand::{self, RowDemand};
use super::minimum::PlanMinimum;
use super::ordinary::OrdinaryPart;
use super::refusal::Refusal;
use super::spaces::Spaces;
use super::spec::TestSpec;
use super::{budget, reserved};
use crate::records::{Origin, Overrides, PlanFacts, PlanRecord};

/// A test whose spec has been checked, and that is ready to be planned.
pub struct Planner {
    spec: TestSpec,
    /// Only those that change this test's plan.
    overrides: Overrides,
    /// The rows that the test's module has given it.
    share: Option<usize>,
    /// The valid rows at the strength in the source, whatever `COMBI_STRENGTH` says.
    spaces: Spaces,
    minimum: Option<PlanMinimum>,
}

/// A test's rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestPlan {
    /// Valid and distinct, the most valuable first.
    pub rows: Vec<Row>,
    /// What the planner learnt while it chose them.
    pub facts: PlanFacts,
}

impl Planner {
    /// Checks `spec`, which is to be planned under these `COMBI_` variables.
    pub fn new(spec: TestSpec, overrides: Overrides) -> Result<Self, Refusal> {
        let overrides = if spec.fixed {
            Overrides::default()
        } else {
            overrides.affecting(&spec.model)
        };
        let spaces = Spaces::new(spec.model.clone(), &spec.expectations, limits(overrides))?;
        for (index, known) in spec.expectations.xfail.iter().enumerate() {
            if spaces.find(&[], &known.when, &spec.options)?.is_none() {
                return Err(Refusal::UncheckedFailure(index));
            }
        }
        Ok(Self {
            minimum: PlanMinimum::of(&spec)?,
            spec,
            overrides,
            share: None,
            spaces,
        })
    }

    /// The valid rows.
    pub fn space(&self) -> &Space {
        &self.spaces.whole
    }

    /// The rows that are to run.
    pub fn plan(&self) -> Result<TestPlan, Refusal> {
        let options = budget::options(&self.spec, self.share, self.overrides);
        let mut plan = if self.overrides.plans_as_written() {
            self.plan_as_written(&options)?
        } else {
            self.plan_overridden(&options)
                .map_err(|refusal| self.blame_variables(refusal))?
        };
        if let (Some(table), Some(kept)) = (&self.spec.kept_table, &mut plan.facts.kept) {
            *kept = table.recount(*kept);
        }
        Ok(plan)
    }

    /// What the test binary will know of the test. The caller adds the names of the rows, and
    /// whatever else only it knows. There is no `plan` after [`Refusal::TooLarge`].
    pub fn record(&self, origin: Origin, plan: Option<TestPlan>) -> PlanRecord {
        let mut record = self.spec.record(origin);
        record.written.budget = Some(budget::decide(&self.spec, self.share, None));
        record.overrides = self.overrides;
        if !self.overrides.plans_as_written() {
            // These rows do not come from the kept file, so its faults do not explain them.
            record.kept_file.ignored_columns.clear();
            record.kept_file.unknown_labels.clear();
        }
        if let Some(plan) = plan {
            record.model = self.overrides.raise_strength(record.model);
            record.rows = plan.rows;
            record.facts = plan.facts;
        }
        record
    }

    /// Round 0 at the written budget and strength: the only plan to which `keep` and `min_coverage`
    /// apply.
    fn plan_as_written(&self, options: &Options) -> Result<TestPlan, Refusal> {
        let mut plan = self.search(&self.spaces, options)?;
        if let Some(minimum) = &self.minimum {
            minimum.enforce(&self.spec.names, &self.spaces, options, &plan.rows)?;
        }
        if self.spec.keep.is_some() {
            // A file without rows keeps nothing, and the summary should say so.
            plan.facts.kept.get_or_insert(Kept {
                added: plan.rows.len(),
                ..Kept::default()
            });
        }
        Ok(plan)
    }

    fn plan_overridden(&self, options: &Options) -> Result<TestPlan, Refusal> {
        // Check `min_coverage` against the plan as written, so that setting a variable cannot make
        // a test compile that otherwise would not.
        if self.minimum.is_some() {
            self.plan_as_written(&self.written_options())?;
        }
        if self.overrides.strength.is_none() {
            return self.search(&self.spaces, options);
        }
        let model = self.overrides.raise_strength(self.spec.model.clone());
        let stronger = Spaces::new(model, &self.spec.expectations, self.spaces.limits)?;
        self.search(&stronger, options)
    }

    /// Turns an exceeded limit into `Refusal::TooLarge` if `COMBI_BUDGET` or `COMBI_STRENGTH`
    /// resized the plan, since the test's source is then not at fault.
    fn blame_variables(&self, refusal: Refusal) -> Refusal {
        match refusal {
            Refusal::Core(cause) if self.overrides.resizes() && is_past_a_limit(&cause) => {
                let variables = self.overrides.assignments().join(" ");
                Refusal::TooLarge(format!(
                    "{variables} asks too much of this function: {cause}"
                ))
            }
            other => other,
        }
    }

    fn search(&self, spaces: &Spaces, options: &Options) -> Result<TestPlan, Refusal> {
        let variant = match self.spec.keep {
            Some(_) => 0,
            None => self.spec.variant,
        };
        let plan = reserved::plan(spaces, options, variant)?;
        let mut facts = PlanFacts::from(&plan);
        if !self.spec.expectations.is_empty() {
            // These bounds are for the rows that were searched for, and not for the whole plan.
            facts.most_possible = None;
            facts.fewest_rows = None;
        }
        Ok(TestPlan {
            rows: plan.rows,
            facts,
        })
    }

    fn written_options(&self) -> Options {
        budget::options(&self.spec, self.share, Overrides::default())
    }
}

/// For a function inside a module that has a budget.
impl Planner {
    /// Whether the function would take its budget from a module that shares one out.
    pub fn wants_share(&self) -> bool {
        budget::is_left_to_module(&self.spec, self.overrides)
    }

    /// What the function could do with a share of a module's `limit` rows.
    pub fn demand(&self, limit: usize) -> Result<RowDemand, Refusal> {
        Ok(demand::measure(&self.spec, &self.spaces, limit)?)
    }

    /// Takes the module's answer to [`Self::demand`].
    pub fn set_share(&mut self, rows: usize) {
        self.share = Some(rows);
    }

    /// The demand to report to the module for a function that was planned without a share, and
    /// produced this many `tests`. `shared_limit` is the module's budget, if the module divides it
    /// among its functions.
    ///
    /// The demand is always that of the source as written, so that setting a variable moves no
    /// other function's share.
    pub fn demand_once_planned(
        &self,
        tests: usize,
        shared_limit: Option<usize>,
    ) -> Result<RowDemand, Refusal> {
        if !self.overrides.resizes() {
            return Ok(RowDemand::exactly(tests));
        }
        let mut demand = match shared_limit {
            Some(limit) if budget::is_left_to_module(&self.spec, Overrides::default()) => {
                self.demand(limit)?
            }
            _ => {
                let written = self.plan_as_written(&self.written_options());
                RowDemand::exactly(written.map_or(tests, |plan| plan.rows.len()))
            }
        };
        demand.overridden = Some(tests);
        Ok(demand)
    }
}

/// For a command that chooses rows itself, and writes them to the test's `keep` file.
impl Planner {
    /// What is left to choose, if the known failures and marked rows of the `present` plan stay.
    pub fn ordinary_part(&self, present: &[Row]) -> Result<OrdinaryPart, Refusal> {
        let options = self.written_options();
        OrdinaryPart::new(&self.spaces, &options, present)
    }

    /// Whether `rows` reach the test's `min_coverage`, if it has one.
    pub fn meets_minimum(&self, rows: &[Row]) -> Result<bool, Refusal> {
        let is_met = |minimum: &PlanMinimum| minimum.first_shortfall(self.space(), rows).is_none();
        Ok(self.minimum.as_ref().is_none_or(is_met))
    }

    /// The plan that the test will have once its `keep` file holds `rows`.
    pub fn plan_keeping(&self, rows: &[Row]) -> Result<TestPlan, Refusal> {
        let mut options = self.written_options();
        options.kept = rows.iter().map(|row| Cell::of_row(row)).collect();
        self.plan_as_written(&options)
    }
}

/// The limits on a plan's size. They are higher under `COMBI_BUDGET` or `COMBI_STRENGTH`, which are
/// usually set for a nightly run that can afford to take longer.
fn limits(overrides: Overrides) -> Limits {
    if overrides.resizes() {
        Limits::MACRO_OVERRIDDEN
    } else {
        Limits::MACRO
    }
}

fn is_past_a_limit(error: &Error) -> bool {
    matches!(
        error,
        Error::TooManyRows { .. } | Error::TooMuchWork { .. } | Error::TooManyTuples { .. }
    )
}
