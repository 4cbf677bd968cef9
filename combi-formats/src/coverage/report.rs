//! Counts the coverage of a plan's rows, and lists the likely causes of their failures.
//!
//! The unit is the *tuple*: a combination of values of a few factors, by default a pair. It is
//! *feasible* if some row that obeys the constraints holds it, and *earned* once a passing row
//! counts for it (see `earning.rs`). Tuples are counted in each *scope*: scope 0 is the whole
//! function, and the others are its groups.

use std::borrow::Borrow;
use std::ops::ControlFlow;

use combi_core::{Cell, Coverage, Error, Limits, Options, Plan, Row, Space};

use super::conviction::{Conviction, convict};
use super::earning::{Earning, Tuples};
use crate::Names;
use crate::records::{Outcome, PlanRecord};

/// A plan with the outcome of each row, and what follows from them.
///
/// It owns its [`Space`] when it comes from a record, and otherwise borrows the caller's.
pub struct CoverageReport<S = Space> {
    space: S,
    plan: PlanRecord,
    earning: Option<Earning>,
    outcomes: Vec<Outcome>,
    /// The ordinary rows that passed.
    passed: Vec<Row>,
    scopes: Vec<ScopeCoverage>,
    /// What a row is called.
    pub(super) noun: &'static str,
    /// The planner was stopped before it had finished.
    pub interrupted: bool,
}

/// The coverage of all of a function's factors, or of one group of them.
pub struct ScopeCoverage {
    /// Its place in [`Space::scopes`].
    pub index: usize,
    /// The names of a group's factors; empty for the whole function.
    pub group: Vec<String>,
    /// The tuples that the rows would earn if all of them passed.
    pub planned: Coverage,
    /// The tuples that the rows that passed have earned.
    pub passed: Coverage,
    /// How many of the feasible tuples only `xfail` rows can hold.
    pub known_to_fail: u64,
}

impl CoverageReport {
    /// Counts the coverage of a recorded plan, whose rows had these outcomes.
    ///
    /// # Errors
    /// The model is not one that could have been planned.
    pub fn new(plan: PlanRecord, outcomes: Vec<Outcome>) -> Result<Self, Error> {
        let space = Space::new(plan.model.clone(), Limits::NONE)?;
        let earning = Earning::of(&plan)?;
        Ok(Self::before_running(space, plan, earning).with_outcomes(outcomes))
    }
}

impl<'a> CoverageReport<&'a Space> {
    /// Counts the coverage of a plan that was just made with these options.
    pub fn of_plan(space: &'a Space, names: &Names, plan: &Plan, options: &Options) -> Self {
        let mut record = PlanRecord::without_rows(names.clone(), space.model().clone());
        record.rows.clone_from(&plan.rows);
        record.facts = plan.into();
        record.overrides.round = options.round;
        Self {
            interrupted: plan.cancelled,
            ..Self::before_running(space, record, None)
        }
    }

    /// Counts the coverage of any rows.
    pub fn of_rows(space: &'a Space, names: &Names, rows: Vec<Row>) -> Self {
        let mut record = PlanRecord::without_rows(names.clone(), space.model().clone());
        record.rows = rows;
        Self::before_running(space, record, None)
    }
}

impl<S: Borrow<Space>> CoverageReport<S> {
    fn before_running(space: S, plan: PlanRecord, earning: Option<Earning>) -> Self {
        let mut report = Self {
            space,
            outcomes: vec![Outcome::NotRun; plan.rows.len()],
            plan,
            earning,
            passed: Vec::new(),
            scopes: Vec::new(),
            noun: "row",
            interrupted: false,
        };
        let scopes = 0..report.space().scopes().len();
        report.scopes = scopes.map(|index| report.planned_scope(index)).collect();
        report
    }

    fn planned_scope(&self, index: usize) -> ScopeCoverage {
        let planned = self.earned(index, &self.plan.rows);
        let factors = self.space().scopes()[index].factors.iter();
        let names = factors.map(|&factor| self.plan.names.factor(factor).to_owned());
        let known_to_fail = |rule: &Earning| rule.count_known_to_fail(self.space(), index);
        ScopeCoverage {
            index,
            group: names.filter(|_| index > 0).collect(),
            planned,
            passed: Coverage {
                covered: 0,
                ..planned
            },
            known_to_fail: self.earning.as_ref().map_or(0, known_to_fail),
        }
    }

    /// Takes the outcome of each row. Any rows past the end of `outcomes` did not run.
    #[must_use]
    pub fn with_outcomes(mut self, mut outcomes: Vec<Outcome>) -> Self {
        outcomes.resize(self.plan.rows.len(), Outcome::NotRun);
        self.outcomes = outcomes;
        let passed = self.rows_where(|outcome| outcome == Outcome::Passed);
        for index in 0..self.scopes.len() {
            self.scopes[index].passed = if passed.len() == self.plan.rows.len() {
                self.scopes[index].planned
            } else {
                self.earned(index, &passed)
            };
        }
        self.passed = self.ordinary(&passed);
        self
    }

    /// Replaces each scope's planned coverage with the caller's figures. `measure` needs this for
    /// rows with `*` cells, which count for nothing.
    #[must_use]
    pub fn recounted(mut self, coverage: &[Coverage]) -> Self {
        for (scope, &planned) in self.scopes.iter_mut().zip(coverage) {
            scope.planned = planned;
        }
        self
    }

    /// Sets what a row is called, such as `set`. The plural must end in `s`.
    #[must_use]
    pub fn calling_rows(self, noun: &'static str) -> Self {
        Self { noun, ..self }
    }

    /// What `rows` would earn of a scope by passing.
    pub fn earned(&self, scope: usize, rows: &[Row]) -> Coverage {
        let mut coverage = self.space().coverage(scope, &self.ordinary(rows));
        coverage.covered += self.earned_by_marked_rows(scope, rows).len() as u64;
        coverage
    }

    fn ordinary(&self, rows: &[Row]) -> Vec<Row> {
        let is_ordinary = |row: &&Row| self.earning.as_ref().is_none_or(|it| it.is_ordinary(row));
        rows.iter().filter(is_ordinary).cloned().collect()
    }

    fn earned_by_marked_rows(&self, scope: usize, rows: &[Row]) -> Tuples {
        let earned = |rule: &Earning| rule.earned_by_marked_rows(self.space(), scope, rows);
        self.earning.as_ref().map(earned).unwrap_or_default()
    }

    /// The plan.
    pub fn plan(&self) -> &PlanRecord {
        &self.plan
    }

    /// The outcome of each of the plan's rows.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The model, with its feasible tuples.
    pub fn space(&self) -> &Space {
        self.space.borrow()
    }

    /// The rows that passed and earned all their tuples, so not those with a marked value.
    pub fn passed_rows(&self) -> &[Row] {
        &self.passed
    }

    /// The whole function, then each group.
    pub fn scopes(&self) -> &[ScopeCoverage] {
        &self.scopes
    }

    /// How many rows had this outcome.
    pub fn rows_that(&self, outcome: Outcome) -> usize {
        self.outcomes.iter().filter(|&&it| it == outcome).count()
    }

    /// The rows whose outcome is `wanted`.
    pub fn rows_where(&self, wanted: impl Fn(Outcome) -> bool) -> Vec<Row> {
        let rows = self.plan.rows.iter().zip(&self.outcomes);
        let chosen = rows.filter(|&(_, &outcome)| wanted(outcome));
        chosen.map(|(row, _)| row.clone()).collect()
    }

    /// Whether any row began.
    pub fn ran(&self) -> bool {
        self.rows_that(Outcome::NotRun) < self.outcomes.len()
    }

    /// Whether any row failed or crashed.
    pub fn failed(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.is_failure())
    }

    /// Whether the rows that passed have earned every tuple of every scope, and no row is
    /// unconfirmed.
    pub fn is_complete(&self) -> bool {
        self.scopes.iter().all(|scope| scope.passed.is_complete())
            && self.rows_that(Outcome::Unconfirmed) == 0
    }

    /// The first feasible tuples of a scope that no row has earned, those known to fail included.
    pub fn missing(&self, scope: &ScopeCoverage, at_most: usize) -> Vec<Vec<Cell>> {
        if scope.passed.is_complete() {
            return Vec::new();
        }
        let passed = self.rows_where(|outcome| outcome == Outcome::Passed);
        let earned = self.earned_by_marked_rows(scope.index, &passed);
        let enough = at_most.saturating_add(earned.len());
        let lacking = self.space().missing(scope.index, &self.passed, enough);
        let missing = lacking.into_iter().filter(|it| !earned.contains(it));
        missing.take(at_most).collect()
    }

    /// The first tuples of a scope that only `xfail` rows can hold.
    pub fn known_to_fail(&self, scope: &ScopeCoverage, at_most: usize) -> Vec<Vec<Cell>> {
        let Some(rule) = self.earning.as_ref().filter(|_| scope.known_to_fail > 0) else {
            return Vec::new();
        };
        let tuples = rule.known_to_fail(self.space(), scope.index, &self.passed);
        tuples.into_iter().take(at_most).collect()
    }

    /// The possible values that no row ran, or only rows that skipped.
    pub fn values_never_run(&self) -> Vec<Cell> {
        let ran = self.rows_where(|outcome| outcome > Outcome::Skipped);
        self.space().unused_values(&ran)
    }

    /// The combinations that occur only in failing rows, and too often for chance. Each comes with
    /// the failing rows that it explains.
    pub fn convictions(&self) -> Vec<Conviction> {
        let (failed, others) = (self.unexpected_failures(), self.did_not_fail());
        let pins = &self.plan.written.pins;
        convict(self.plan.model.levels(), &failed, &others, pins)
    }

    /// The combinations that may be to blame for the failures: first the
    /// [`convictions`](Self::convictions), and then the tuples of the other failing rows that no
    /// passing row holds, those in the most rows first.
    pub fn suspects(&self) -> Vec<Vec<Cell>> {
        let mut unexplained = self.unexpected_failures();
        let mut suspects = Vec::new();
        for conviction in self.convictions() {
            unexplained.retain(|row| !Cell::all_in(&conviction.cells, row));
            suspects.push(conviction.cells);
        }
        if !unexplained.is_empty() {
            suspects.append(&mut self.tuples_only_in(&unexplained));
        }
        suspects
    }

    /// The rows that failed or crashed, but for those that an `xfail` applies to.
    pub fn unexpected_failures(&self) -> Vec<Row> {
        let mut failed = self.rows_where(Outcome::is_failure);
        // An `xfail` row usually fails by passing unexpectedly, so it is no evidence of a bug's
        // cause.
        failed.retain(|row| self.plan.expectations.known_failure(row).is_none());
        failed
    }

    fn did_not_fail(&self) -> Vec<Row> {
        self.ordinary(&self.rows_where(|it| matches!(it, Outcome::Passed | Outcome::Unconfirmed)))
    }

    fn tuples_only_in(&self, failed: &[Row]) -> Vec<Vec<Cell>> {
        let mut cleared = Vec::new();
        self.space()
            .visit_tuples(0, &self.did_not_fail(), |_, rows| {
                cleared.push(rows > 0);
                ControlFlow::Continue(())
            });
        let mut cleared = cleared.into_iter();
        let mut by_rows: Vec<Vec<Vec<Cell>>> = vec![Vec::new(); failed.len()];
        self.space().visit_tuples(0, failed, |tuple, rows| {
            if cleared.next() == Some(false) && rows > 0 {
                by_rows[failed.len() - rows].push(tuple.to_vec());
            }
            ControlFlow::Continue(())
        });
        by_rows.concat()
    }
}
