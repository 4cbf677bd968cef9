//! The total of a run-time matrix over all the tests that call it through one helper.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use combi_core::{Cell, Row};

use super::prose::Note;
use super::report::CoverageReport;
use crate::records::{Outcome, PlanRecord};
use crate::text::wording::{self, count};

/// To find the rows that never ran, every combination of values is enumerated. That is not done if
/// there are more combinations than this.
const LARGEST_PRODUCT: usize = 10_000;

/// What the callers of one matrix covered together.
pub struct CallerTotal {
    /// The matrix's name, or else its place in the source.
    pub name: String,
    /// The indices of its callers in the reports that were passed to `all`.
    pub callers: Vec<usize>,
    /// The coverage of all the callers' distinct rows. A row that ran several times has the
    /// greatest of its outcomes, so a failure outweighs a pass.
    pub report: CoverageReport,
}

impl CallerTotal {
    /// A total for each matrix that has several callers.
    ///
    /// A helper may build the matrix with fewer values for some callers. Their rows count toward
    /// the widest model (the one with the most combinations to cover) that allows them. Callers
    /// that fit no wider model get a total of their own.
    pub fn all<'a>(reports: impl IntoIterator<Item = &'a CoverageReport>) -> Vec<Self> {
        let mut reports: Vec<_> = reports.into_iter().enumerate().collect();
        reports.sort_by_key(|(_, report)| Reverse(report.scopes()[0].planned.feasible));
        let mut helpers: BTreeMap<_, Vec<Union<'_>>> = BTreeMap::new();
        for (place, report) in reports {
            let plan = report.plan();
            let Some(call) = plan.matrix.as_ref().filter(|it| !it.helper.is_empty()) else {
                continue;
            };
            let package = &plan.origin.package;
            let unions = helpers.entry((&call.helper, package)).or_default();
            if !unions.iter_mut().any(|union| union.add(place, report)) {
                let mut union = Union::within(plan);
                union.add(place, report);
                unions.push(union);
            }
        }
        let mut totals = Vec::new();
        for ((name, _), unions) in helpers {
            let shared = unions.into_iter().filter(|union| union.callers.len() > 1);
            totals.extend(shared.filter_map(|union| union.into_total(name)));
        }
        totals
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

    /// How many valid rows the matrix has, unless its product is too large to go through.
    pub fn valid_rows(&self) -> Option<usize> {
        Some(self.each_valid_row()?.count())
    }

    /// The valid rows that no caller ran, in order, unless the product is too large to go through.
    pub fn rows_never_run(&self) -> Option<Vec<Row>> {
        let (ran, valid) = (self.rows_run(), self.each_valid_row()?);
        Some(
            valid
                .filter(|row| ran.binary_search(row).is_err())
                .collect(),
        )
    }

    fn each_valid_row(&self) -> Option<impl Iterator<Item = Row>> {
        let model = &self.report.plan().model;
        let mut levels = model.levels().iter();
        let product = levels.try_fold(1_usize, |product, &level| product.checked_mul(level));
        let row_at = |mut rank: usize| {
            let mut row = model.levels().to_vec();
            for value in row.iter_mut().rev() {
                (rank, *value) = (rank / *value, rank % *value);
            }
            row
        };
        let ranks = 0..product.filter(|&product| product <= LARGEST_PRODUCT)?;
        Some(ranks.map(row_at).filter(|row| model.allows(row)))
    }
}

/// The rows of some callers, in the model of the widest.
struct Union<'a> {
    widest: &'a PlanRecord,
    callers: Vec<usize>,
    outcomes: BTreeMap<Row, Outcome>,
}

impl<'a> Union<'a> {
    fn within(widest: &'a PlanRecord) -> Self {
        Self {
            widest,
            callers: Vec::new(),
            outcomes: BTreeMap::new(),
        }
    }

    /// Adds a caller if it fits, and says whether it did.
    fn add(&mut self, place: usize, caller: &CoverageReport) -> bool {
        let Some(rows) = self.translate(caller.plan()) else {
            return false;
        };
        for (row, &outcome) in rows.into_iter().zip(caller.outcomes()) {
            let greatest = self.outcomes.entry(row).or_default();
            *greatest = outcome.max(*greatest);
        }
        self.callers.push(place);
        true
    }

    /// Converts a plan's rows to the value indices of the widest model, by matching labels. `None`
    /// if the factors or strength differ, or that model lacks one of the values or forbids one of
    /// the rows.
    fn translate(&self, plan: &PlanRecord) -> Option<Vec<Row>> {
        let (names, model) = (&self.widest.names, &self.widest.model);
        if plan.names.factors() != names.factors() || plan.model.strength() != model.strength() {
            return None;
        }
        let places_of = |factor: usize| -> Option<Vec<usize>> {
            let places: HashMap<_, _> = names.labels(factor).iter().zip(0..).collect();
            let labels = plan.names.labels(factor).iter();
            labels.map(|label| places.get(label).copied()).collect()
        };
        let places: Vec<_> = (0..names.factors().len())
            .map(places_of)
            .collect::<Option<_>>()?;
        let translated = |row: &Row| {
            let row: Row = row
                .iter()
                .zip(&places)
                .map(|(&it, places)| places[it])
                .collect();
            model.allows(&row).then_some(row)
        };
        plan.rows.iter().map(translated).collect()
    }

    fn into_total(mut self, name: &str) -> Option<CallerTotal> {
        let mut plan = self.widest.clone();
        plan.forget_plan_facts();
        let outcomes;
        (plan.rows, outcomes) = self.outcomes.into_iter().unzip();
        plan.row_names = plan.rows.iter().map(|row| plan.names.row(row)).collect();
        self.callers.sort_unstable();
        Some(CallerTotal {
            name: name.to_owned(),
            callers: self.callers,
            report: CoverageReport::new(plan, outcomes).ok()?,
        })
    }
}
