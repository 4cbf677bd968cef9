//! One function or matrix that is ready to be tuned: its present rows, and the rows to try.

use anyhow::{Context, Result};
use combi_core::{Budget, Row};
use combi_formats::records::{Overrides, RowKind};
use combi_formats::test_plan::{OrdinaryPart, Planner, Refusal, TestSpec};

use super::args::Settings;
use super::callers;
use super::pool::RowPool;
use crate::function::{Function, Patience};
use crate::tables::KeptTable;

pub(super) struct TuneSubject<'a> {
    /// The function, or each caller of the matrix.
    pub(super) callers: &'a [Function],
    pub(super) name: String,
    /// The file that `--output` or else `keep` names.
    pub(super) table: Option<KeptTable<'a>>,
    /// A planner for the test's spec, with `budget` and `tune`'s seed in place of the test's own.
    pub(super) planner: Planner,
    pub(super) budget: Budget,
    /// The part of the plan that tuning chooses: the rows that are expected to pass. Rows that are
    /// expected to fail or panic, or are ignored, are not tried and stay as they are.
    pub(super) ordinary: OrdinaryPart,
    pub(super) pool: RowPool,
    pub(super) patience: Patience,
}

impl<'a> TuneSubject<'a> {
    /// Prepares a subject, and makes every check that is possible before a row runs. The outer
    /// error is a real failure. The inner one is the reason why these `callers` cannot be tuned,
    /// which is no mistake of the user's.
    pub(super) fn new(
        callers: &'a [Function],
        settings: &Settings,
    ) -> Result<Result<Self, String>> {
        let (function, name) = (&callers[0], callers::name(callers));
        let budget = settings.budget.or(function.plan.written.budget);
        let budget = budget.unwrap_or_default();
        if let Some(obstacle) = callers::obstacle(callers, budget) {
            return Ok(Err(obstacle));
        }
        let file = settings.output.clone().or_else(|| function.keep_file());
        let table = file.map(|file| KeptTable::open(&Vec::from_iter(callers), &file));
        let table = table.transpose()?;

        let mut spec = TestSpec::of_record(&function.plan);
        spec.options.budget = budget;
        spec.options.seed = settings.seed();
        let cannot = || format!("cannot tune `{name}`");
        let planner = Planner::new(spec, Overrides::default()).with_context(cannot)?;
        let ordinary = match planner.ordinary_part(planned_rows(function, table.as_ref())) {
            Err(refusal @ Refusal::NoOrdinaryRows) => return Ok(Err(refusal.to_string())),
            ordinary => ordinary.with_context(cannot)?,
        };

        let planned = callers
            .iter()
            .flat_map(|it| planned_rows(it, table.as_ref()));
        let mut known: Vec<Row> = planned.cloned().collect();
        known.extend(table.iter().flat_map(KeptTable::valid_rows));
        Ok(Ok(Self {
            pool: RowPool::new(function, &ordinary, known, settings.pool())?,
            patience: Patience::new(settings.timeout),
            callers,
            name,
            table,
            planner,
            budget,
            ordinary,
        }))
    }

    pub(super) fn function(&self) -> &'a Function {
        &self.callers[0]
    }

    /// The rows that a caller runs now. Only without `keep` can they differ from another caller's.
    pub(super) fn rows_of(&self, caller: &'a Function) -> &[Row] {
        planned_rows(caller, self.table.as_ref())
    }

    /// The rows of the first caller.
    pub(super) fn present_rows(&self) -> &[Row] {
        self.rows_of(self.function())
    }

    /// Whether any caller runs this row now.
    pub(super) fn plans(&self, row: &Row) -> bool {
        self.callers.iter().any(|it| self.rows_of(it).contains(row))
    }

    /// Whether its present rows come from a file, and so should stay.
    pub(super) fn is_kept(&self) -> bool {
        self.function().keep_file().is_some_and(|it| it.is_file())
    }

    pub(super) fn has_conflict(&self) -> bool {
        self.table.as_ref().is_some_and(KeptTable::has_conflict)
    }

    /// Those of `rows` that are expected simply to pass.
    pub(super) fn ordinary_among(&self, rows: &[Row]) -> Vec<Row> {
        let expectations = &self.function().plan.expectations;
        let is_ordinary = |row: &&Row| expectations.kind(row) == RowKind::Ordinary;
        rows.iter().filter(is_ordinary).cloned().collect()
    }
}

fn planned_rows<'a>(caller: &'a Function, table: Option<&'a KeptTable<'_>>) -> &'a [Row] {
    match table {
        Some(table) if caller.plan.written.keep.is_some() => table.present_rows(),
        _ => &caller.plan.rows,
    }
}
