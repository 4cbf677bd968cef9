//! The sentences that describe the coverage of rows that have run.

use std::borrow::Borrow;
use std::fmt;

use combi_core::{Cell, Space};

use super::report::{CoverageReport, ScopeCoverage};
use crate::Names;
use crate::records::{ModuleBudget, Outcome};
use crate::text::wording::{self, count};
use crate::variables::{BUDGET, ROUND, STRENGTH};

/// One line about a function.
pub struct Note {
    /// Our own words.
    pub lead: String,
    /// The user's names and labels that they lead up to, which HTML and Markdown must escape.
    pub names: Option<String>,
}

impl Note {
    /// A note in our own words alone.
    pub fn plain(lead: String) -> Self {
        Self { lead, names: None }
    }

    /// A note that ends with the user's text.
    pub fn naming(lead: &str, names: String) -> Self {
        Self {
            lead: lead.to_owned(),
            names: Some(names),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.names {
            Some(names) => write!(f, "{}: {names}", self.lead),
            None => f.write_str(&self.lead),
        }
    }
}

impl ScopeCoverage {
    /// What to call this scope of the function `name`.
    pub fn title(&self, name: &str) -> String {
        if self.group.is_empty() {
            name.to_owned()
        } else {
            format!("{name}, group({})", self.group.join(", "))
        }
    }
}

impl<S: Borrow<Space>> CoverageReport<S> {
    /// `70 of 192 pairs (36.4%), 73 planned; 24 rows passed, 1 failed`.
    pub fn headline(&self, scope: &ScopeCoverage) -> String {
        let mut text = wording::coverage(scope.passed);
        if scope.planned.covered != scope.passed.covered {
            text += &format!(", {} planned", scope.planned.covered);
        }
        if scope.known_to_fail > 0 {
            text += &format!(", {} known to fail", scope.known_to_fail);
        }
        if scope.index > 0 {
            return text;
        }
        let rows = self.outcomes().len();
        if rows == 0 || self.rows_that(Outcome::Passed) < rows {
            return format!("{text}; {}", self.tally());
        }
        text += &format!(" in {}", count(rows, self.noun));
        if self.is_fewest_possible() {
            text += ", the fewest possible";
        }
        text
    }

    /// `24 rows passed, 1 failed`, or `not run`.
    pub fn tally(&self) -> String {
        if self.ran() {
            tally(self.noun, |outcome| self.rows_that(outcome))
        } else {
            "not run".to_owned()
        }
    }

    /// What else a reader should know. A note names at most `shown` tuples.
    pub fn notes(&self, shown: usize) -> Vec<Note> {
        let mut notes = self.notes_on_the_plan();
        if self.ran() {
            notes.append(&mut self.notes_on_the_gaps(shown));
        }
        let suspects = self.suspects();
        // A suspect is a combination of values that only failing rows hold. If no row succeeded,
        // every combination is one, so the list would say nothing.
        if self.rows_that(Outcome::Passed) + self.rows_that(Outcome::Unconfirmed) > 0 {
            let (first, total) = (&suspects[..shown.min(suspects.len())], suspects.len());
            notes.extend(self.note_on_tuples("suspects", first, total as u64));
        }
        notes
    }

    fn notes_on_the_plan(&self) -> Vec<Note> {
        let plan = self.plan();
        let mut facts = Vec::new();
        if let Some(budget) = plan.overrides.budget {
            facts.push(format!("{BUDGET}={budget} replaces the written budget"));
        }
        if let Some(strength) = plan.overrides.strength {
            facts.push(format!(
                "{STRENGTH}={strength} raises any lower strength to this"
            ));
        }
        if let Some(round) = plan.overrides.round {
            let place = self.place_in_cycle().unwrap_or(format!("round {round}"));
            facts.push(format!("{place}; {ROUND}={round} replays it"));
        }
        facts.extend(plan.facts.kept.as_ref().map(wording::kept));
        facts.extend(self.shortfall());

        let mut notes: Vec<_> = facts.into_iter().map(Note::plain).collect();
        let mut unknown_labels = Vec::new();
        for (factor, label) in &plan.kept_file.unknown_labels {
            unknown_labels.push(wording::quoted(&format!(
                "{}={label}",
                plan.names.factor(*factor)
            )));
        }
        for (lead, items) in [
            ("kept values that this build does not have", &unknown_labels),
            (
                "kept columns that name no factor",
                &plan.kept_file.ignored_columns,
            ),
            (
                "assumed equal because their labels match",
                &plan.guesses.equated,
            ),
            (
                "assumed distinct, since a macro cannot evaluate them",
                &plan.guesses.distinguished,
            ),
        ] {
            if !items.is_empty() {
                notes.push(Note::naming(lead, wording::list(items, 8)));
            }
        }
        let impossible = self.space().impossible_values();
        notes.extend(self.note_on_values("impossible under the constraints", &impossible));
        notes
    }

    /// How an incomplete plan stands against the best, and what would complete it.
    fn shortfall(&self) -> Option<String> {
        let planned = self.scopes()[0].planned;
        let (covered, tuples) = (planned.covered, wording::tuples(planned.strength));
        let rows = count(self.plan().rows.len(), self.noun);
        let describe = |most: u64| {
            if covered >= most {
                format!("{covered} {tuples} are the most possible in {rows}")
            } else {
                format!(
                    "the plan has {covered} {tuples}, and no plan of {rows} can have more than {most}"
                )
            }
        };
        let bound = self.most_possible().map(describe);
        let parts: Vec<_> = bound.into_iter().chain(self.complete_budget()).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// The upper bound on a plan of this size, unless that is simply every feasible tuple.
    pub(super) fn most_possible(&self) -> Option<u64> {
        let most = self.plan().facts.most_possible?;
        // The planner's bound leaves out marked rows and known failures, and this report does not.
        let is_comparable = self.plan().expectations.is_empty();
        (is_comparable && most < self.scopes()[0].planned.feasible).then_some(most)
    }

    pub(super) fn complete_budget(&self) -> Option<String> {
        let is_short = |it: &ScopeCoverage| it.planned.missing() > it.known_to_fail;
        let rows = self.plan().facts.complete_budget?;
        (self.scopes().iter().any(is_short)).then(|| wording::complete_budget(rows, self.noun))
    }

    pub(super) fn place_in_cycle(&self) -> Option<String> {
        let plan = self.plan();
        Some(wording::cycle(
            plan.overrides.round?,
            plan.facts.cycle.as_ref()?,
        ))
    }

    pub(super) fn is_fewest_possible(&self) -> bool {
        let plan = self.plan();
        plan.facts
            .fewest_rows
            .is_some_and(|it| plan.rows.len() <= it)
            && self.scopes().iter().all(|it| it.planned.is_complete())
    }

    fn notes_on_the_gaps(&self, shown: usize) -> Vec<Note> {
        let mut notes = Vec::new();
        notes.extend(self.note_on_values("never run", &self.values_never_run()));
        for scope in self.scopes() {
            let known = self.known_to_fail(scope, usize::MAX);
            let mut missing = self.missing(scope, shown.saturating_add(known.len()));
            missing.retain(|tuple| known.binary_search(tuple).is_err());
            for (lead, mut tuples, total) in [
                (
                    "missing",
                    missing,
                    scope.passed.missing() - scope.known_to_fail,
                ),
                ("known to fail", known, scope.known_to_fail),
            ] {
                tuples.truncate(shown);
                notes.extend(self.note_on_tuples(&scope.title(lead), &tuples, total));
            }
        }
        let reasons = self
            .plan()
            .expectations
            .xfail
            .iter()
            .map(|known| known.why.clone());
        notes.extend(reasons.map(|why| Note::naming("xfail", why)));
        notes
    }

    pub(super) fn note_on_values(&self, lead: &str, cells: &[Cell]) -> Option<Note> {
        (!cells.is_empty()).then(|| Note::naming(lead, values(&self.plan().names, cells)))
    }

    /// `lead: (a=1 b=2), (a=1 c=3) and 7 more`, given the first few of `total` tuples.
    pub(super) fn note_on_tuples(
        &self,
        lead: &str,
        first: &[Vec<Cell>],
        total: u64,
    ) -> Option<Note> {
        let name = |tuple: &Vec<Cell>| format!("({})", self.plan().names.cells(tuple));
        let mut named = first.iter().map(name).collect::<Vec<_>>().join(", ");
        if let more @ 1.. = total - first.len() as u64 {
            named += &format!(" and {more} more");
        }
        (total > 0).then(|| Note::naming(lead, named))
    }
}

/// A list of `factor=label` words, short enough for a summary.
pub fn values(names: &Names, cells: &[Cell]) -> String {
    let words: Vec<_> = cells.iter().map(|&cell| names.cell(cell)).collect();
    wording::list(&words, 12)
}

/// `37 of 40 tests`, and whether the budget holds.
pub fn module_use(module: &ModuleBudget) -> String {
    let remark = match module {
        _ if module.lifted_by_strength => format!("; {STRENGTH} lifted this budget"),
        _ if module.lifted => format!("; {BUDGET} lifted this budget"),
        _ if module.used > module.limit => ", over budget".to_owned(),
        _ => String::new(),
    };
    format!("{} of {}{remark}", module.used, count(module.limit, "test"))
}

/// `24 rows passed, 1 failed`, given what a row is called and how many had each outcome.
pub fn tally(noun: &str, rows_that: impl Fn(Outcome) -> usize) -> String {
    let mut text = count(rows_that(Outcome::Passed), noun) + " passed";
    for outcome in Outcome::ALL {
        let rows = rows_that(outcome);
        if rows > 0 && outcome != Outcome::Passed {
            text += &format!(", {rows} {}", outcome.name().replace('_', " "));
        }
    }
    text
}
