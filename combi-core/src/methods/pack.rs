//! Completes any rows, by packing what they miss into as few more as it easily can.

use std::cmp::Reverse;

use crate::planned_row::{PlannedRow, grid_of};
use crate::worker::Worker;
use crate::{Cell, Error};

/// A tuple is offered to this many of the oldest rows that may fit it, and as many of the newest.
const MOST_REFUSALS: usize = 12;

/// Adds rows until the goal is met, or the monitor cancels.
///
/// # Errors
///
/// If that takes more than `most_rows` rows.
pub(crate) fn pack(
    worker: &mut Worker<'_>,
    planned: &mut Vec<PlannedRow>,
    most_rows: usize,
) -> Result<(), Error> {
    let (goal, ids) = (worker.goal, &worker.goal.space.ids);
    if worker.monitor.cancelled() {
        return Ok(());
    }
    let levels = goal.space.model().levels();
    // The tuples of the largest factors need the most rows, so they lay those rows out.
    let (mut by_size, mut missing): (Vec<(usize, Vec<u32>)>, usize) = (Vec::new(), 0);
    goal.visit_missing(&grid_of(ids, planned), |scope, index| {
        let size: usize = scope
            .tuple(index)
            .iter()
            .map(|&id| levels[ids.factor_of[id]])
            .product();
        match by_size.iter_mut().find(|it| it.0 == size) {
            Some((_, indices)) => indices.push(index as u32),
            None => by_size.push((size, vec![index as u32])),
        }
        missing += 1;
    });
    by_size.sort_by_cached_key(|it| Reverse(it.0));

    let mut bins = Bins {
        planned: Vec::new(),
        words: Vec::new(),
    };
    for (done, &index) in by_size.iter().flat_map(|it| &it.1).enumerate() {
        worker.steps += 200;
        if !worker.may_continue(u64::MAX, planned.len() + bins.planned.len(), missing - done) {
            break;
        }
        bins.place(worker, &goal.tuple(index as usize))?;
        if planned.len() + bins.planned.len() > most_rows {
            let (rows, limit) = (most_rows as u128 + 1, most_rows);
            return Err(Error::TooManyRows {
                rows,
                exact: false,
                limit,
            });
        }
    }
    for entry in bins.planned {
        planned.push(PlannedRow::free(entry.row));
    }
    Ok(())
}

/// The rows being added. The cells of each tuple that is packed into one are locked.
struct Bins {
    planned: Vec<PlannedRow>,
    words: Vec<Word>,
}

/// Bit masks over one batch of 64 rows: those that have locked each factor, and those that have
/// locked each value.
struct Word {
    by_factor: Vec<u64>,
    by_id: Vec<u64>,
}

impl Bins {
    fn place(&mut self, worker: &mut Worker<'_>, tuple: &[Cell]) -> Result<(), Error> {
        let ids = &worker.goal.space.ids;
        // Rows that have a part of the tuple already come first, since they give up fewer cells.
        let (mut sharing, mut empty) = (Vec::new(), Vec::new());
        for word in &self.words {
            let (mut fits, mut has_all, mut has_some) = (u64::MAX, u64::MAX, 0);
            for &cell in tuple {
                let has = word.by_id[ids.of(cell)];
                fits &= has | !word.by_factor[cell.factor];
                has_all &= has;
                has_some |= has;
            }
            if has_all != 0 {
                return Ok(());
            }
            sharing.push(fits & has_some);
            empty.push(fits & !has_some);
        }
        let row = match self.first_to_take(worker, tuple, &[sharing, empty].concat())? {
            Some(row) => row,
            None => self.open(worker, tuple)?,
        };
        self.planned[row].lock(tuple);
        for &cell in tuple {
            self.words[row / 64].by_factor[cell.factor] |= 1 << (row % 64);
            self.words[row / 64].by_id[ids.of(cell)] |= 1 << (row % 64);
        }
        Ok(())
    }

    /// Puts `tuple` in the first row that accepts it. `masks` is two bit sets of rows, end to end:
    /// those that already hold part of the tuple, and then the others with room for it.
    ///
    /// Constraints often make the old, full rows refuse. So after `MOST_REFUSALS` refusals it skips
    /// to the newest rows, which have the most room.
    fn first_to_take(
        &mut self,
        worker: &mut Worker<'_>,
        tuple: &[Cell],
        masks: &[u64],
    ) -> Result<Option<usize>, Error> {
        let mut refusals = 0;
        for (word, &(mut rows)) in masks.iter().enumerate() {
            while rows != 0 && refusals < MOST_REFUSALS {
                let row = word % self.words.len() * 64 + rows.trailing_zeros() as usize;
                if row >= self.planned.len() {
                    break;
                }
                if self.takes(worker, row, tuple)? {
                    return Ok(Some(row));
                }
                (rows, refusals) = (rows & (rows - 1), refusals + 1);
            }
        }
        if refusals == MOST_REFUSALS {
            for row in self.planned.len().saturating_sub(MOST_REFUSALS)..self.planned.len() {
                if self.takes(worker, row, tuple)? {
                    return Ok(Some(row));
                }
            }
        }
        Ok(None)
    }

    fn takes(
        &mut self,
        worker: &mut Worker<'_>,
        row: usize,
        tuple: &[Cell],
    ) -> Result<bool, Error> {
        let entry = &mut self.planned[row];
        worker.solver.place(tuple, &mut entry.row, &entry.locked)
    }

    fn open(&mut self, worker: &mut Worker<'_>, tuple: &[Cell]) -> Result<usize, Error> {
        let ids = &worker.goal.space.ids;
        if self.planned.len().is_multiple_of(64) {
            self.words.push(Word {
                by_factor: vec![0; ids.factors()],
                by_id: vec![0; ids.count()],
            });
        }
        let entry = PlannedRow::holding(tuple, &mut worker.solver)?;
        self.planned
            .push(entry.expect("a wanted tuple is feasible"));
        Ok(self.planned.len() - 1)
    }
}
