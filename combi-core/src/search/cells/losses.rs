//! The table of *losses*, and the innermost loops that keep it up to date. A cell's loss is the
//! weight of the tuples that include it and that no other row holds.
//!
//! When a row takes or leaves a tuple, what matters is how many other rows, its *rivals*, hold it.
//! With no rival, the row itself becomes or ceases to be the only holder. With one, that rival
//! does. With two or more, no loss changes.
//!
//! An *id* numbers a value among those of all factors, and a *run* is a batch of one row's tuples
//! that differ in only one value (see `tuples`).

use super::open::Open;
use super::row_sets::RowSets;
use crate::tuples::{Grid, Holders, RowRun};

pub(super) struct Losses {
    /// Each tuple's weight: the goal's, plus any extra that the search has added to favour it.
    pub(super) weights: Box<[u16]>,
    /// By row and factor: the weight of the tuples through that cell that no other row holds.
    pub(super) table: Box<[i64]>,
    /// The length of one row of `table`: the number of factors, plus 1 for the imaginary last
    /// factor that lets the same loops serve strength 1 (see `Ids`).
    pub(super) width: usize,
    /// Tuples that have lost their last holder, and are not yet listed as open.
    pub(super) orphans: Vec<Open>,
    pub(super) steps: u64,
}

/// One half of a change of a cell: `row` gives up (`sign` is -1) or takes (`sign` is 1) the value
/// `id` of `factor`. `cells` are the row's ids.
pub(super) struct Change<'a> {
    pub(super) row: usize,
    pub(super) cells: &'a [usize],
    pub(super) factor: usize,
    pub(super) id: usize,
    pub(super) sign: i64,
}

impl Losses {
    /// Updates the losses for the tuples of `run`, looking at each in turn. `others` is a bit mask
    /// of the other rows that hold the values common to all those tuples. Only they can be rivals.
    pub(super) fn tally(
        &mut self,
        grid: &Grid,
        run: &RowRun<'_>,
        others: &[u64],
        change: &Change<'_>,
    ) {
        let (masks, cells, factors) = (grid.masks.as_slice(), change.cells, run.factors);
        // Most plans have at most 64 rows, and then need no loop over words.
        let (is_narrow, first_word) = (grid.words == 1, others[0]);
        let (length, mut at) = (factors.len(), 0);
        while at < length {
            let factor = factors[at];
            at += 1;
            let rival = if is_narrow {
                match first_word & masks[cells[factor]] {
                    0 => None,
                    rows if rows & (rows - 1) == 0 => Some(rows.trailing_zeros() as usize),
                    _ => continue,
                }
            } else {
                match grid.holders(others, cells[factor]) {
                    Holders::None => None,
                    Holders::Only(rival) => Some(rival),
                    Holders::Several => continue,
                }
            };
            self.record(run, change, factor, rival);
        }
        self.steps += (25 + length * (2 * grid.words - 1)) as u64;
    }

    /// As [`tally`](Self::tally), but faster when the run has many tuples. Its factors must be
    /// consecutive, since this visits every id from the first factor's to the last one's.
    pub(super) fn tally_by_sets(
        &mut self,
        sets: &RowSets,
        factor_of: &[usize],
        run: &RowRun<'_>,
        others: &[u64],
        change: &Change<'_>,
    ) {
        let first = change.cells[run.factors[0]];
        let last = change.cells[run.factors[run.factors.len() - 1]];
        let steps = sets.visit_scarce(change.row, (first, last), others, |id, rival| {
            self.record(run, change, factor_of[id], rival);
        });
        self.steps += 25 + others.len() as u64 + steps;
    }

    /// Updates the losses for one tuple of `run`, the one that includes `factor`. `rival` is the
    /// only other row that holds it, or `None` if no other does.
    #[inline(always)] // Also in an unoptimised macro.
    fn record(
        &mut self,
        run: &RowRun<'_>,
        change: &Change<'_>,
        factor: usize,
        rival: Option<usize>,
    ) {
        let (holder, sign) = match rival {
            None => (change.row, change.sign),
            Some(rival) => (rival, -change.sign),
        };
        let index = run.base + run.pivot_ranks[change.id] + run.ranks[change.cells[factor]];
        let (weight, start) = (sign * self.weights[index] as i64, holder * self.width);
        self.table[start + factor] += weight;
        self.table[start + change.factor] += weight;
        let mut shared = run.shared;
        while let [factor, rest @ ..] = shared {
            self.table[start + *factor] += weight;
            shared = rest;
        }
        // The row was the only holder of a wanted tuple and is giving it up, so the tuple is now
        // open.
        if holder == change.row && weight < 0 {
            let mut tuple = Open::new(index);
            let mut shared = run.shared;
            while let [factor, rest @ ..] = shared {
                tuple.push(change.cells[*factor]);
                shared = rest;
            }
            let imaginary = self.width - 1;
            if factor != imaginary {
                tuple.push(change.cells[factor]);
            }
            if change.factor != imaginary {
                tuple.push(change.cells[change.factor]);
            }
            self.orphans.push(tuple);
        }
        self.steps += 4;
    }
}
