//! One function's part of a report.

use combi_core::Row;
use combi_formats::coverage::{CoverageReport, Note};
use combi_formats::record::{Outcome, PlanRecord};
use combi_formats::wording;

use crate::terminal::first_line;

pub(super) struct Function {
    /// Its path, after its package if another function has the same.
    pub(super) name: String,
    pub(super) path: String,
    pub(super) account: CoverageReport,
    /// For each row, its panic's message or its reason to skip.
    pub(super) messages: Vec<String>,
    /// How many different plans its rows come from, and of which rounds.
    pub(super) plans: usize,
    pub(super) rounds: Vec<u64>,
}

pub(super) struct ReportedRow<'a> {
    pub(super) name: &'a str,
    pub(super) values: &'a Row,
    pub(super) outcome: Outcome,
    pub(super) message: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Complete,
    Partial,
    Failed,
    NotRun,
}

impl Status {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::Failed => "failed",
            Self::NotRun => "not run",
        }
    }
}

impl Function {
    pub(super) fn status(&self) -> Status {
        let account = &self.account;
        if account.failed() {
            Status::Failed
        } else if !account.ran() {
            Status::NotRun
        } else if account
            .scopes()
            .iter()
            .all(|scope| scope.passed.is_complete())
        {
            Status::Complete
        } else {
            Status::Partial
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = ReportedRow<'_>> {
        let plan = self.account.plan();
        plan.rows
            .iter()
            .enumerate()
            .map(|(row, values)| ReportedRow {
                name: &plan.row_names[row],
                values,
                outcome: self.account.outcomes()[row],
                message: &self.messages[row],
            })
    }

    /// The account's notes, after one on merged plans. Each names at most `shown` tuples.
    pub(super) fn notes(&self, shown: usize) -> Vec<Note> {
        let rounds: Vec<String> = self.rounds.iter().map(u64::to_string).collect();
        let merged = match (self.plans, rounds.len()) {
            (1, _) => None,
            (plans, 1) => Some(format!("the rows of {plans} different plans, together")),
            _ => Some(format!(
                "the rows of rounds {}, together",
                wording::list(&rounds, 12)
            )),
        };
        merged
            .map(Note::plain)
            .into_iter()
            .chain(self.account.notes(shown))
            .chain(self.account.isolate_hint(&self.path, ""))
            .collect()
    }

    /// A note for each row that failed, crashed or was skipped, the worst first.
    pub(super) fn notes_on_rows(&self, shown: usize) -> Vec<Note> {
        let is_notable = |outcome: Outcome| outcome.is_failure() || outcome == Outcome::Skipped;
        let mut rows: Vec<_> = self.rows().filter(|row| is_notable(row.outcome)).collect();
        rows.sort_by_key(|row| !row.outcome.is_failure());
        let note = |row: &ReportedRow<'_>| {
            let values = self.account.plan().names.row(row.values);
            let text = match first_line(row.message) {
                message if message.is_empty() => values,
                message => format!("{values} ({message})"),
            };
            Note::naming(row.outcome.name(), text)
        };
        let more = rows.len().checked_sub(shown).filter(|&more| more > 0);
        let more = more.map(|more| Note::plain(format!("and {more} more such rows")));
        rows.iter().take(shown).map(note).chain(more).collect()
    }

    /// Each way in which it falls short of a minimum percentage.
    pub(super) fn misses(&self, minimum: f64) -> Vec<String> {
        if !self.account.ran() {
            return vec![format!(
                "{} was not run, so it misses the minimum",
                self.name
            )];
        }
        let short = self
            .account
            .scopes()
            .iter()
            .filter(|scope| !scope.passed.reaches(minimum));
        let miss = short.map(|scope| {
            let (title, coverage) = (scope.title(&self.name), wording::coverage(scope.passed));
            format!("{title} passed {coverage}, below the minimum of {minimum}%")
        });
        miss.collect()
    }
}

/// The package that a plan was compiled in.
pub(super) fn package(plan: &PlanRecord) -> &str {
    plan.origin.split(',').next().unwrap_or_default()
}
