//! Choosing from the user's own list of rows, always the one that adds most.

use super::partial_plan::PartialPlan;
use crate::goal::Goal;
use crate::planned_row::{PlannedRow, push_chosen};
use crate::shortlist::Shortlist;
use crate::{Budget, Cell, Error, Options, Row, Space};
use std::collections::BTreeSet;

/// Checks that every candidate is valid and that each pin is in one. Gives them without repeats.
pub(super) fn checked(space: &Space, rows: &[Row], pins: &[Vec<Cell>]) -> Result<Vec<Row>, Error> {
    if rows.is_empty() {
        return Err(Error::NoCandidates);
    }
    space.limits.check_pool(space.model(), rows.len())?;
    for (candidate, row) in rows.iter().enumerate() {
        space.model().check_row(row)?;
        if let Some(constraint) = space.model().first_broken(row) {
            return Err(Error::ForbiddenCandidate {
                candidate,
                constraint,
            });
        }
    }
    if let Some(pin) = pins
        .iter()
        .position(|pin| !rows.iter().any(|row| Cell::all_in(pin, row)))
    {
        return Err(Error::PinNotInCandidates { pin });
    }
    let (mut distinct, mut seen) = (rows.to_vec(), BTreeSet::new());
    distinct.retain(|row| seen.insert(row.clone()));
    Ok(distinct)
}

/// Takes the best candidate that holds each pin, then each kept row, and then the best of the other
/// candidates.
pub(super) fn choose(goal: &Goal<'_>, options: &Options, candidates: &[Row]) -> PartialPlan {
    // Of equally good rows the shortlist takes the first, so put the avoided ones last.
    let mut rows = candidates.to_vec();
    rows.sort_by_cached_key(|row| usize::from(goal.space.model().avoids(row)));
    let mut shortlist = Shortlist::new(goal, &rows);
    let mut planned: Vec<PlannedRow> = Vec::new();
    let mut take_holder = |cells: &[Cell]| {
        let row = shortlist.best(|row| Cell::all_in(cells, &rows[row]))?;
        shortlist.take(row);
        Some(PlannedRow::free(rows[row].clone()))
    };
    // If a kept row holds a pin, one candidate can serve for both.
    for pin in &options.pins {
        let kept = options
            .kept
            .iter()
            .find(|kept| pin.iter().all(|cell| kept.contains(cell)));
        planned.extend(
            kept.and_then(|kept| take_holder(kept))
                .or_else(|| take_holder(pin)),
        );
    }
    let pinned = planned.len();
    for (origin, kept) in options.kept.iter().enumerate() {
        match planned[..pinned]
            .iter_mut()
            .find(|it| it.origin.is_none() && Cell::all_in(kept, &it.row))
        {
            Some(entry) => entry.origin = Some(origin),
            None => planned.extend(take_holder(kept).map(|entry| PlannedRow {
                origin: Some(origin),
                ..entry
            })),
        }
    }

    // Rows that add coverage come next. Rows that add none only fill what is left of the budget.
    let useful = shortlist.take_best(usize::MAX, 1);
    let needed = planned.len() + useful.len();
    let size = match options.budget {
        Budget::Rows(rows) => rows,
        Budget::Complete => needed,
        Budget::All => rows.len(),
    };
    let spare = shortlist.take_best(size.saturating_sub(needed), 0);
    push_chosen(&mut planned, &rows, &[useful, spare].concat());
    let complete_budget = goal.is_met_by(&planned).then_some(needed);
    planned.truncate(size);
    crate::planned_row::sort_by_origin(&mut planned);
    PartialPlan {
        complete_budget,
        ..PartialPlan::of(planned)
    }
}
