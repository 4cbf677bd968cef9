//! The values that a plan leaves out altogether, so that no run of it can try them.

use std::fmt;

use combi_core::{Budget, Cell};
use combi_formats::coverage::{CoverageReport, Note, values};
use combi_formats::records::Overrides;
use combi_formats::test_plan::{Planner, TestSpec};

/// How many budgets are tried in search of the smallest that runs every value.
const MOST_TRIES: usize = 12;

/// Values that a valid row could hold, and no planned row does.
pub(super) struct UnusedValues {
    pub(super) cells: Vec<Cell>,
    pub(super) remedy: Remedy,
}

/// What would run the unused values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    /// Running round 0, the usual plan, would do. The reported plan is a later round, which had to
    /// spend its rows on the tuples that earlier rounds missed.
    FirstRound,
    Budget(usize),
    Unknown,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FirstRound => write!(f, "round 0 runs every value"),
            Self::Budget(budget) => write!(f, "a budget of {budget} runs every value"),
            Self::Unknown => write!(f, "a pin or a larger budget would add it"),
        }
    }
}

impl UnusedValues {
    pub(super) fn of(coverage: &CoverageReport) -> Option<Self> {
        let rows = &coverage.plan().rows;
        let cells = coverage.space().unused_values(rows);
        // A function with no rows at all is reported as not run.
        (!rows.is_empty() && !cells.is_empty()).then(|| Self {
            cells,
            remedy: remedy(coverage),
        })
    }

    pub(super) fn note(&self, coverage: &CoverageReport) -> Note {
        let names = values(&coverage.plan().names, &self.cells);
        Note::naming(&format!("in no row ({})", self.remedy), names)
    }
}

/// Finds what would make every value run, by planning again at rising budgets. The budget cannot
/// simply be calculated, since constraints and pins may need more rows than the largest factor has
/// values.
fn remedy(coverage: &CoverageReport) -> Remedy {
    let (space, plan) = (coverage.space(), coverage.plan());
    if plan.written.has_candidates {
        return Remedy::Unknown;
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
    if plan.overrides.round.is_some_and(|round| round > 0) && runs_every_value(&plan.rows.len()) {
        return Remedy::FirstRound;
    }
    let found = (least..least + MOST_TRIES).find(runs_every_value);
    found
        .or(plan.facts.complete_budget)
        .map_or(Remedy::Unknown, Remedy::Budget)
}
