//! Greedy first plans for the pair search, built a row at a time.
//!
//! Each row starts from one pair that no row holds yet, and takes in as many others as it can.
//! There are two [styles](RowStyle) of doing that. A complete plan tries both, and keeps the
//! smaller.

use std::cmp::Reverse;

use super::tally;
use crate::Error;
use crate::logic::RowBuilder;
use crate::planned_row::PlannedRow;
use crate::tuples::bit_matrix::{self, PairSet};
use crate::worker::Worker;

/// The step limit for `RowStyle::Filled`, which wins only where few rows suffice.
const MOST_STEPS_TO_FILL: u64 = 100_000_000;

/// How a row is built around the open pair that it starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowStyle {
    /// Each factor in turn takes the value that completes the most pairs.
    Filled,
    /// Whole open pairs go in first, starting with the values that exclude the most other values.
    /// The rest of the row is then filled as in `Filled`.
    Packed,
}

/// `fixed`, and greedily built rows that cover every other pair. It fails if that takes more than
/// `most_rows` rows.
pub(crate) fn complete(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    most_rows: usize,
) -> Result<Vec<PlannedRow>, Error> {
    let too_many = most_rows.saturating_add(1);
    let deadline = worker.steps + MOST_STEPS_TO_FILL;
    let (filled, is_complete) = greedy(worker, fixed, RowStyle::Filled, too_many, deadline)?;
    if worker.monitor.cancelled() {
        return Ok(filled);
    }
    let to_beat = if is_complete { filled.len() } else { too_many };
    let (packed, _) = greedy(worker, fixed, RowStyle::Packed, to_beat, u64::MAX)?;
    let fewest = if is_complete && filled.len() <= packed.len() {
        filled
    } else {
        packed
    };
    if fewest.len() > most_rows {
        let (rows, limit) = (most_rows as u128 + 1, most_rows);
        return Err(Error::TooManyRows {
            rows,
            exact: false,
            limit,
        });
    }
    Ok(fewest)
}

/// Adds rows to `fixed` until there are `most_rows`, the deadline passes, or they are complete,
/// and says whether they are.
pub(super) fn greedy(
    worker: &mut Worker<'_>,
    fixed: &[PlannedRow],
    style: RowStyle,
    most_rows: usize,
    deadline: u64,
) -> Result<(Vec<PlannedRow>, bool), Error> {
    let reduced = worker.goal.space.reduced();
    let numbering = &reduced.numbering;
    let mut open = PairSet::new(tally::wanted(worker.goal));
    for entry in fixed {
        open.remove_all(&numbering.set_of(&entry.row));
    }
    let mut order = worker.random.permutation(numbering.cells.len());
    let excluded = &reduced.excluded.lines;
    order.sort_by_cached_key(|&id| Reverse(bit_matrix::count_common(&excluded[id], &excluded[id])));

    let mut planned = fixed.to_vec();
    while planned.len() < most_rows {
        let has_pairs = |id: &usize| open.counts[*id] > 0;
        let Some(first) = (match style {
            RowStyle::Filled => open.busiest(),
            RowStyle::Packed => order.iter().copied().find(has_pairs),
        }) else {
            break;
        };
        let partners = &open.partners.lines[first];
        let second = match style {
            RowStyle::Filled => bit_matrix::members(partners).max_by_key(|&id| open.counts[id]),
            RowStyle::Packed => order
                .iter()
                .copied()
                .find(|&id| bit_matrix::has(partners, id)),
        };
        let seed = [first, second.expect("a value with pairs has a partner")];
        let mut row = RowBuilder::new(&mut worker.solver, numbering);
        row.take(&seed);
        if style == RowStyle::Packed {
            row.pack(&open, &order);
        }
        row.fill(&open);
        let row = row.finish(&seed)?.expect("a wanted pair is feasible");
        open.remove_all(&numbering.set_of(&row));
        planned.push(PlannedRow::free(row));

        worker.steps += worker.solver.take_steps() + (numbering.cells.len().pow(2) / 128) as u64;
        let missing = open.counts.iter().sum::<usize>() / 2;
        if !worker.may_continue(deadline, planned.len(), missing) {
            break;
        }
    }
    Ok((planned, open.busiest().is_none()))
}
