//! The rows of the tuned table: those that must stay, and the best of the pool for the rest.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use combi_core::{Budget, Cell, Limits, Options, Row, Space};
use combi_formats::records::{PlanRecord, RowKind};
use combi_formats::text::wording::count;

use super::survey::Survey;

/// Failures that the present plan does not have get a row each, up to this many.
const NEW_FAILURES: usize = 3;

/// What is to be chosen, for one function.
pub(super) struct Choice<'a> {
    plan: &'a PlanRecord,
    /// The ordinary rows, which are all that are tried.
    pub(super) space: Space,
    /// The budget and the pins that are left for them.
    pub(super) options: Options,
    /// The plan's rows that are known to fail or hold a marked value. They stay as they are.
    set_apart: Vec<Row>,
}

impl<'a> Choice<'a> {
    pub(super) fn new(plan: &'a PlanRecord, budget: Budget, seed: u64) -> Result<Self> {
        let is_apart = !plan.expectations.condition(RowKind::Ordinary);
        let set_apart: Vec<Row> = plan
            .rows
            .iter()
            .filter(|it| is_apart.holds(it))
            .cloned()
            .collect();
        ensure!(
            set_apart.len() < plan.rows.len(),
            "every row is known to fail, panics or is ignored"
        );
        let space = Space::new(plan.model.clone().forbid(is_apart), Limits::NONE)?;

        let mut options = Options::default();
        options.seed = seed;
        for pin in &plan.written.pins {
            // Any other pin is held by a row that is set apart.
            if space.nearest_valid(pin, &plan.rows[0])?.is_some() {
                options.pins.push(pin.clone());
            }
        }
        let least = set_apart.len() + options.pins.len().max(1);
        let most = if plan.matrix.is_some() {
            usize::MAX
        } else {
            Limits::MACRO.rows
        };
        options.budget = match budget {
            Budget::All => bail!("a budget of `all` leaves nothing to choose; give `--budget N`"),
            Budget::Complete => budget,
            Budget::Rows(rows) if rows > most => bail!("a function has at most {most} rows"),
            Budget::Rows(rows) if rows < least => bail!(
                "its pins, known failures and marked values need a budget of {}",
                count(least, "row")
            ),
            Budget::Rows(rows) => Budget::Rows(rows - set_apart.len()),
        };
        Ok(Self {
            plan,
            space,
            options,
            set_apart,
        })
    }

    /// The tuned table, and the least budget at which it would reach every region.
    pub(super) fn make(&self, survey: &Survey) -> Result<(Vec<Row>, usize)> {
        let mut options = self.options.clone();
        let room = match options.budget {
            Budget::Rows(rows) => rows - options.pins.len(),
            _ => usize::MAX,
        };
        let failing = self.failing_rows(survey).take(room);
        options.pins.extend(failing.map(|row| Cell::of_row(row)));

        let mut rows = self.space.tune(&survey.profiles, &options)?.rows;
        rows.extend_from_slice(&self.set_apart);
        let enough = self.space.budget_for_regions(&survey.profiles, &options)?;
        Ok((rows, enough + self.set_apart.len()))
    }

    /// The failing rows that stay, lest tuning turn a red test green: all those of the present plan,
    /// and a few that fail in other words.
    fn failing_rows<'s>(&self, survey: &'s Survey) -> impl Iterator<Item = &'s Row> {
        let (planned, others): (Vec<_>, Vec<_>) = survey
            .failures()
            .partition(|(row, _)| self.plan.rows.contains(row));
        let mut messages: HashSet<&str> = planned.iter().map(|&(_, it)| it).collect();
        let new = others
            .into_iter()
            .filter(move |&(_, it)| messages.insert(it));
        planned
            .into_iter()
            .chain(new.take(NEW_FAILURES))
            .map(|(row, _)| row)
    }
}
