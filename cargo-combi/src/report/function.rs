//! One function's part of a report. A run-time matrix's total over its callers is shown as one too.

use std::cmp::Reverse;

use combi_core::{Cell, Row};
use combi_formats::coverage::{CallerTotal, CoverageReport, Note, ScopeCoverage};
use combi_formats::records::{Outcome, PlanRecord};
use combi_formats::text::wording::{self, count};

use super::extra::{self, ExtraRow};
use super::unused::UnusedValues;
use crate::terminal::first_line;

pub(super) struct FunctionReport {
    /// Its path, with `[package]` in front if another function has the same path.
    pub(super) name: String,
    pub(super) path: String,
    pub(super) subject: ReportSubject,
    /// For each row, what the records say of it besides its outcome.
    pub(super) details: Vec<RowDetails>,
    pub(super) extra_rows: Vec<ExtraRow>,
    /// How many different plans its rows come from, and of which rounds.
    pub(super) plans: usize,
    pub(super) rounds: Vec<u64>,
    /// The command that isolates its failure.
    pub(super) hint: Option<String>,
    pub(super) unused: Option<UnusedValues>,
    /// Each way in which it falls short of the minimum.
    pub(super) misses: Vec<String>,
}

pub(super) enum ReportSubject {
    Test(CoverageReport),
    Total(CallerTotal),
}

#[derive(Clone, Default)]
pub(super) struct RowDetails {
    /// Its panic's message, or the reason for its outcome.
    pub(super) message: String,
    pub(super) seconds: Option<f64>,
}

pub(super) struct ReportedRow<'a> {
    pub(super) name: &'a str,
    pub(super) values: &'a Row,
    pub(super) outcome: Outcome,
    pub(super) message: &'a str,
    pub(super) seconds: Option<f64>,
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Failed,
    Partial,
    NotRun,
    Complete,
}

impl Status {
    /// Its spelling for programs.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Partial => "partial",
            Self::NotRun => "not_run",
            Self::Complete => "complete",
        }
    }
}

/// The name of a status or an outcome, for people.
pub(super) fn label(name: &str) -> String {
    name.replace('_', " ")
}

impl FunctionReport {
    /// The total of a matrix. Messages and times stay with its callers, which do different work.
    pub(super) fn total(total: CallerTotal) -> Self {
        Self {
            name: format!("matrix {}", total.name),
            path: String::new(),
            details: vec![RowDetails::default(); total.report.plan().rows.len()],
            subject: ReportSubject::Total(total),
            extra_rows: Vec::new(),
            plans: 1,
            rounds: Vec::new(),
            hint: None,
            unused: None,
            misses: Vec::new(),
        }
    }

    pub(super) fn coverage(&self) -> &CoverageReport {
        match &self.subject {
            ReportSubject::Test(coverage) => coverage,
            ReportSubject::Total(total) => &total.report,
        }
    }

    pub(super) fn as_total(&self) -> Option<&CallerTotal> {
        match &self.subject {
            ReportSubject::Test(_) => None,
            ReportSubject::Total(total) => Some(total),
        }
    }

    pub(super) fn status(&self) -> Status {
        match self.coverage() {
            coverage if coverage.failed() || self.has_failed_extra_row() => Status::Failed,
            coverage if !coverage.ran() => Status::NotRun,
            coverage if coverage.is_complete() => Status::Complete,
            _ => Status::Partial,
        }
    }

    pub(super) fn has_failed_extra_row(&self) -> bool {
        self.extra_rows.iter().any(|row| row.outcome.is_failure())
    }

    /// Whether it makes the command fail.
    pub(super) fn is_problem(&self) -> bool {
        self.status() == Status::Failed || !self.misses.is_empty()
    }

    /// Whether even a short report must show it: it makes the command fail, or one of its values is
    /// in no row.
    pub(super) fn stays_in_sight(&self) -> bool {
        self.is_problem() || self.unused.is_some()
    }

    pub(super) fn has_known_failures(&self) -> bool {
        !self.coverage().plan().expectations.xfail.is_empty()
    }

    /// Whether a short report may just count it, without naming it.
    pub(super) fn is_unremarkable(&self) -> bool {
        self.status() == Status::Complete && !self.has_known_failures() && self.as_total().is_none()
    }

    /// A key that sorts by how much a reader needs to see it, the problems first.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let is_notable = self.has_known_failures() || self.as_total().is_some();
        let (problem, failed) = (self.is_problem(), self.status() == Status::Failed);
        // Covering less than was planned means that rows were skipped or filtered out, which the
        // user may not know. That ranks above a gap from a short budget, which the user chose.
        let whole = &self.coverage().scopes()[0];
        let is_below_plan = whole.passed.covered < whole.planned.covered;
        (
            Reverse((
                problem,
                failed,
                self.unused.is_some(),
                is_notable,
                is_below_plan,
            )),
            self.status(),
        )
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = ReportedRow<'_>> {
        let (plan, outcomes) = (self.coverage().plan(), self.coverage().outcomes());
        (0..plan.rows.len()).map(|row| ReportedRow {
            name: &plan.row_names[row],
            values: &plan.rows[row],
            outcome: outcomes[row],
            message: &self.details[row].message,
            seconds: self.details[row].seconds,
        })
    }

    pub(super) fn extra_rows(&self) -> impl Iterator<Item = ReportedRow<'_>> {
        self.extra_rows.iter().map(|row| ReportedRow {
            name: &row.name,
            values: &row.values,
            outcome: row.outcome,
            message: &row.message,
            seconds: row.seconds,
        })
    }

    /// Each value of each factor, as `factor=value`.
    pub(super) fn values(&self) -> impl Iterator<Item = String> {
        let names = &self.coverage().plan().names;
        let levels = names.levels().into_iter().enumerate();
        levels.flat_map(move |(f, level)| (0..level).map(move |v| names.cell(Cell::new(f, v))))
    }

    /// The time of all its rows, if any has one.
    pub(super) fn seconds(&self) -> Option<f64> {
        let times = self.details.iter().filter_map(|row| row.seconds);
        times.reduce(|sum, time| sum + time)
    }

    /// `src/lib.rs:12`.
    pub(super) fn source(&self) -> Option<String> {
        let source = self.coverage().plan().source.as_ref()?;
        Some(format!("{}:{}", source.file, source.line))
    }

    pub(super) fn headline(&self, scope: &ScopeCoverage) -> String {
        match self.as_total() {
            Some(total) if scope.index == 0 => total.headline(),
            _ => self.coverage().headline(scope),
        }
    }

    /// How its rows fared, or for a total how many there were.
    pub(super) fn tally(&self) -> String {
        let Some(total) = self.as_total() else {
            return self.coverage().tally();
        };
        let (callers, ran) = (count(total.callers.len(), "caller"), total.rows_run().len());
        match total.valid_rows() {
            Some(valid) => format!("{callers} ran {ran} of {}", count(valid, "row")),
            None => format!("{callers} ran {}", count(ran, "distinct row")),
        }
    }

    /// What else a reader should know. A note names at most `shown` tuples.
    pub(super) fn notes(&self, shown: usize) -> Vec<Note> {
        if let Some(total) = self.as_total() {
            return total.notes(shown);
        }
        let rounds: Vec<String> = self.rounds.iter().map(u64::to_string).collect();
        let merged = match (self.plans, rounds.len()) {
            (1, _) => None,
            (plans, 1) => Some(format!("{plans} different plans")),
            _ => Some(format!("rounds {}", wording::list(&rounds, 12))),
        };
        let merged = merged.map(|plans| Note::plain(format!("the rows of {plans}, together")));
        let hint = self.hint.clone();
        let hint = hint.map(|hint| Note::naming("to find the cause", hint));
        let notes = merged.into_iter().chain(self.coverage().notes(shown));
        notes.chain(self.note_on_unused()).chain(hint).collect()
    }

    fn note_on_unused(&self) -> Option<Note> {
        Some(self.unused.as_ref()?.note(self.coverage()))
    }

    /// The notes that even a short report keeps in sight.
    pub(super) fn brief_notes(&self) -> Vec<Note> {
        if let Some(total) = self.as_total() {
            return total.notes(1);
        }
        let known = self.coverage().plan().expectations.xfail.iter();
        let known = known.map(|it| Note::naming("xfail", first_line(&it.why)));
        known.chain(self.note_on_unused()).collect()
    }

    /// A note for each row that ran and unexpectedly did not pass, the worst first.
    pub(super) fn notes_on_rows(&self, shown: usize) -> Vec<Note> {
        let failed = self.coverage().failed();
        let is_notable = |row: &ReportedRow<'_>| match row.outcome {
            Outcome::Failed | Outcome::Crashed | Outcome::Skipped => true,
            // When one row fails its test, the test's other rows stay unconfirmed. They are worth a
            // note only if no row failed.
            Outcome::Unconfirmed => !failed,
            Outcome::Passed | Outcome::KnownFailure | Outcome::NotRun => false,
        };
        // A matrix's total has no notes on rows. Its callers have them.
        let rows = self.rows().filter(|_| self.as_total().is_none());
        let mut rows: Vec<_> = rows.filter(is_notable).collect();
        rows.sort_by_key(|row| Reverse(row.outcome));
        // A conviction is a combination of values that is blamed for some failing rows. Those rows
        // share one note, which shows the first row's message.
        let mut convictions = self.coverage().convictions();
        convictions.retain(|it| it.rows.len() > 1);
        rows.retain(|row| {
            !convictions
                .iter()
                .any(|it| it.rows[1..].contains(row.values))
        });
        let names = &self.coverage().plan().names;
        let note = |row: &ReportedRow<'_>| {
            let values = match convictions.iter().find(|it| it.rows[0] == *row.values) {
                Some(it) => format!(
                    "{} with {}",
                    count(it.rows.len(), "row"),
                    names.cells(&it.cells)
                ),
                None => names.row(row.values),
            };
            let text = match first_line(row.message) {
                message if message.is_empty() => values,
                message => format!("{values} ({message})"),
            };
            Note::naming(&label(row.outcome.name()), text)
        };
        let more = rows.len().checked_sub(shown).filter(|&more| more > 0);
        let more = more.map(|more| Note::plain(format!("and {more} more such rows")));
        let extra = extra::notes(&self.extra_rows, self.coverage().plan(), shown);
        rows.iter()
            .take(shown)
            .map(note)
            .chain(more)
            .chain(extra)
            .collect()
    }
}

/// The package that a plan was compiled in.
pub(super) fn package(plan: &PlanRecord) -> &str {
    &plan.origin.package
}
