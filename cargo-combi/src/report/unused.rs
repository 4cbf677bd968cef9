//! The values that a plan leaves out altogether, so that no run of it can try them.

use combi_core::{Budget, Cell};
use combi_formats::coverage::{CoverageReport, Note, values};
use combi_formats::records::Overrides;
use combi_formats::test_plan::{Planner, TestSpec};

/// How many budgets are tried in search of the smallest that runs every value.
const MOST_TRIES: usize = 12;

/// Values that a valid row could hold, and no planned row does.
pub(super) struct UnusedValues {
    pub(super) cells: Vec<Cell>,
    /// A budget at which the plan has every value, if one was found.
    pub(super) budget: Option<usize>,
}

impl UnusedValues {
    pub(super) fn of(coverage: &CoverageReport) -> Option<Self> {
        let rows = &coverage.plan().rows;
        let cells = coverage.space().unused_values(rows);
        // A function with no rows at all is reported as not run.
        (!rows.is_empty() && !cells.is_empty()).then(|| Self {
            cells,
            budget: sufficient_budget(coverage),
        })
    }

    pub(super) fn note(&self, coverage: &CoverageReport) -> Note {
        let names = values(&coverage.plan().names, &self.cells);
        Note::naming(&format!("in no row ({})", self.remedy()), names)
    }

    pub(super) fn remedy(&self) -> String {
        match self.budget {
            Some(budget) => format!("a budget of {budget} runs every value"),
            None => "a pin or a larger budget would add it".to_owned(),
        }
    }
}

/// Plans at rising budgets, since constraints and pins may take more rows than a factor has values.
fn sufficient_budget(coverage: &CoverageReport) -> Option<usize> {
    let (space, plan) = (coverage.space(), coverage.plan());
    if plan.written.has_candidates {
        return None;
    }
    let mut possible = plan.model.levels().to_vec();
    for cell in space.impossible_values() {
        possible[cell.factor] -= 1;
    }
    let least = possible.into_iter().fold(plan.rows.len() + 1, usize::max);
    let rows_at = |budget: usize| {
        let mut spec = TestSpec::of_record(plan);
        spec.options.budget = Budget::Rows(budget);
        let planner = Planner::new(spec, Overrides::default())?;
        match plan.written.keep {
            Some(_) => planner.plan_keeping(&plan.rows),
            None => planner.plan(),
        }
    };
    let runs_every_value =
        |&budget: &usize| rows_at(budget).is_ok_and(|it| space.unused_values(&it.rows).is_empty());
    let found = (least..least + MOST_TRIES).find(runs_every_value);
    found.or(plan.facts.complete_budget)
}
