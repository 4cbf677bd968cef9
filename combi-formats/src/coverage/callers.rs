//! The total of a run-time matrix over all the tests that call it through one helper.

use std::collections::BTreeMap;

use combi_core::{Budget, Cell, Options, Row};

use super::prose::Note;
use super::report::CoverageReport;
use crate::record::{Outcome, PlanRecord};
use crate::wording::{self, count};

/// Valid rows are counted, and those that never ran are named, up to this many.
const MOST_ROWS: usize = 10_000;

/// What the callers of one matrix covered together.
pub struct CallerTotal {
    /// The matrix's name, or else its place in the source.
    pub name: String,
    /// The places of its callers among the reports that were given.
    pub callers: Vec<usize>,
    /// The account of every distinct row, each with its greatest outcome.
    pub report: CoverageReport,
}

impl CallerTotal {
    /// A total for each matrix that has several callers. Callers whose models differ are totalled
    /// apart, since their tuples do not add up.
    pub fn all<'a>(reports: impl IntoIterator<Item = &'a CoverageReport>) -> Vec<Self> {
        let mut helpers: BTreeMap<_, Vec<Vec<(usize, &CoverageReport)>>> = BTreeMap::new();
        for (place, report) in reports.into_iter().enumerate() {
            let plan = report.plan();
            let Some(call) = plan.matrix.as_ref().filter(|it| !it.helper.is_empty()) else {
                continue;
            };
            let package = plan.origin.split(',').next();
            let shapes = helpers.entry((&call.helper, package)).or_default();
            match shapes
                .iter_mut()
                .find(|it| has_same_model(it[0].1.plan(), plan))
            {
                Some(callers) => callers.push((place, report)),
                None => shapes.push(vec![(place, report)]),
            }
        }
        let mut totals = Vec::new();
        for ((name, _), shapes) in helpers {
            let shared = shapes.iter().filter(|callers| callers.len() > 1);
            totals.extend(shared.filter_map(|callers| Self::of(name, callers)));
        }
        totals
    }

    fn of(name: &str, callers: &[(usize, &CoverageReport)]) -> Option<Self> {
        let mut outcomes: BTreeMap<&Row, Outcome> = BTreeMap::new();
        for (_, caller) in callers {
            for (row, &outcome) in caller.plan().rows.iter().zip(caller.outcomes()) {
                let greatest = outcomes.entry(row).or_default();
                *greatest = outcome.max(*greatest);
            }
        }
        let mut plan = callers[0].1.plan().clone();
        plan.forget_plan_facts();
        plan.rows = outcomes.keys().map(|&row| row.clone()).collect();
        plan.row_names = plan.rows.iter().map(|row| plan.names.row(row)).collect();
        Some(Self {
            name: name.to_owned(),
            callers: callers.iter().map(|&(place, _)| place).collect(),
            report: CoverageReport::new(plan, outcomes.into_values().collect()).ok()?,
        })
    }

    /// `54 of 54 pairs (100%) over 8 callers, which ran 52 of its 81 rows`.
    pub fn headline(&self) -> String {
        let coverage = wording::coverage(self.report.scopes()[0].passed);
        let (callers, ran) = (count(self.callers.len(), "caller"), self.rows_run().len());
        let rows = match self.valid_rows() {
            Some(valid) => format!("{ran} of its {}", count(valid, "row")),
            None => count(ran, "distinct row"),
        };
        format!("{coverage} over {callers}, which ran {rows}")
    }

    /// What no caller ran. A note names at most `shown` tuples or rows.
    pub fn notes(&self, shown: usize) -> Vec<Note> {
        let report = &self.report;
        let mut notes = Vec::new();
        notes
            .extend(report.note_on_values("values that no caller ran", &report.values_never_run()));
        for scope in report.scopes() {
            let (first, total) = (report.missing(scope, shown), scope.passed.missing());
            notes.extend(report.note_on_tuples(&scope.title("missing"), &first, total));
        }
        let unrun = self.rows_never_run().unwrap_or_default();
        let first: Vec<_> = unrun
            .iter()
            .take(shown)
            .map(|it| Cell::of_row(it))
            .collect();
        notes.extend(report.note_on_tuples("rows that no caller ran", &first, unrun.len() as u64));
        notes
    }

    /// The distinct rows that some caller ran and did not skip, in order.
    pub fn rows_run(&self) -> Vec<Row> {
        self.report.rows_where(|outcome| outcome > Outcome::Skipped)
    }

    /// How many valid rows the matrix has, unless they are too many to count.
    pub fn valid_rows(&self) -> Option<usize> {
        Some(self.report.space().count_rows(MOST_ROWS + 1)).filter(|&rows| rows <= MOST_ROWS)
    }

    /// The valid rows that no caller ran, unless they are too many to list.
    pub fn rows_never_run(&self) -> Option<Vec<Row>> {
        let ran = self.rows_run();
        if self.valid_rows()? == ran.len() {
            return Some(Vec::new());
        }
        let every_row = self.report.space().plan(&Options::new(Budget::All));
        let mut rows = every_row.ok()?.rows;
        rows.retain(|row| ran.binary_search(row).is_err());
        rows.sort_unstable();
        Some(rows)
    }
}

fn has_same_model(one: &PlanRecord, other: &PlanRecord) -> bool {
    one.names == other.names && one.model == other.model
}
