//! Checks and places pins. A pin is a list of cells that the user wants together in one row of
//! every plan.

use std::cmp::Reverse;

use crate::logic::{Solver, smallest_conflict};
use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Cell, Error, Options, Space};

/// The distinct pins, each of which some valid row holds and the budget has room for.
pub(super) fn checked(space: &Space, options: &Options) -> Result<Vec<Vec<Cell>>, Error> {
    let (mut solver, any_row) = (Solver::new(&space.rules, 0), vec![0; space.ids.factors()]);
    let mut distinct = Vec::new();
    for (pin, cells) in options.pins.iter().enumerate() {
        space.model().check_cells(cells)?;
        let mut cells = cells.clone();
        cells.sort_by_cached_key(|&cell| space.ids.of(cell));
        cells.dedup();
        if cells
            .windows(2)
            .any(|pair| pair[0].factor == pair[1].factor)
        {
            return Err(Error::ForbiddenPin {
                pin,
                constraints: Vec::new(),
            });
        }
        if solver.nearest(&cells, &any_row)?.is_none() {
            let constraints = smallest_conflict(&space.rules, &cells)?;
            return Err(Error::ForbiddenPin { pin, constraints });
        }
        if !distinct.contains(&cells) {
            distinct.push(cells);
        }
        if let Some(budget) = options.budget.rows().filter(|&it| it < distinct.len()) {
            return Err(Error::TooManyPins { pin, budget });
        }
    }
    Ok(distinct)
}

/// Pins a row for each of `pins`: one of `planned` that holds it, or else a new one at the end.
pub(super) fn place(
    worker: &mut Worker<'_>,
    pins: &[Vec<Cell>],
    planned: &mut Vec<PlannedRow>,
) -> Result<(), Error> {
    let mut unplaced = Vec::new();
    // A longer pin fits fewer rows, so it chooses first.
    let mut by_length: Vec<_> = (0..pins.len()).collect();
    by_length.sort_by_cached_key(|&pin| Reverse(pins[pin].len()));
    for pin in by_length {
        let holds =
            |entry: &&mut PlannedRow| !entry.is_pinned && Cell::all_in(&pins[pin], &entry.row);
        match planned.iter_mut().find(holds) {
            Some(entry) => {
                entry.lock(&pins[pin]);
                entry.is_pinned = true;
            }
            None => unplaced.push(pin),
        }
    }
    unplaced.sort_unstable();
    unplaced.dedup();
    for pin in unplaced {
        let entry = PlannedRow::holding(&pins[pin], &mut worker.solver)?;
        planned.extend(entry.map(|entry| PlannedRow {
            is_pinned: true,
            ..entry
        }));
    }
    Ok(())
}
