//! Leaves a kept plan exactly as it is, if its model has not been edited.
//!
//! A kept plan does not record the model it was made for, so an edit has to be inferred from the
//! rows. Most edits leave some row invalid, incomplete or repeated. Adding a value does not, but
//! then the kept rows run fewer values than a new plan would.

use std::collections::BTreeSet;

use super::partial_plan::PartialPlan;
use crate::planned_row::{PlannedRow, rows_of};
use crate::{Budget, Cell, Error, Options, Row, Space};

/// Gives the kept rows if the model seems unedited, and otherwise what `plan_for` makes of them.
pub(super) fn plan(
    space: &Space,
    options: &Options,
    plan_for: impl Fn(&Options) -> Result<PartialPlan, Error>,
) -> Result<PartialPlan, Error> {
    let repaired = plan_for(options)?;
    let Some(kept) = as_a_plan(space, options) else {
        return Ok(repaired);
    };
    let unused = space.unused_values(&kept).len();
    let runs_more =
        |plan: &PartialPlan| space.unused_values(&rows_of(&plan.planned)).len() < unused;
    let afresh = Options {
        kept: Vec::new(),
        ..options.clone()
    };
    // A value that the rows lack need not be new: the budget may be too small to run every value.
    // It is taken for new only if a plan made from nothing runs more values too, since the repair
    // alone may just have been lucky.
    if unused > 0 && runs_more(&repaired) && runs_more(&plan_for(&afresh)?) {
        return Ok(repaired);
    }
    let planned = kept
        .into_iter()
        .enumerate()
        .map(|(origin, row)| PlannedRow {
            origin: Some(origin),
            ..PlannedRow::free(row)
        });
    Ok(PartialPlan {
        planned: planned.collect(),
        ..repaired
    })
}

/// The kept rows, if they are whole, valid and distinct, hold the pins and fill the budget.
fn as_a_plan(space: &Space, options: &Options) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    for cells in &options.kept {
        // `usize::MAX` is no value, so a row that lacks a factor fails the check below.
        let mut row = vec![usize::MAX; space.ids.factors()];
        cells.iter().for_each(|cell| row[cell.factor] = cell.value);
        rows.push(row);
    }
    let is_allowed = |row: &Row| {
        space.model().allows(row)
            && options
                .candidates
                .as_ref()
                .is_none_or(|it| it.contains(row))
    };
    let is_complete = |scope| space.coverage(scope, &rows).is_complete();
    let is_a_plan = !rows.is_empty()
        && rows.iter().all(is_allowed)
        && BTreeSet::from_iter(rows.clone()).len() == rows.len()
        && (options.pins.iter()).all(|pin| rows.iter().any(|row| Cell::all_in(pin, row)))
        && match options.budget {
            Budget::Rows(budget) => rows.len() == budget,
            Budget::Complete => (0..space.scopes().len()).all(is_complete),
            Budget::All => false,
        };
    is_a_plan.then_some(rows)
}
