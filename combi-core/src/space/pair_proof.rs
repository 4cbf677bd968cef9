//! Finds the values, and the pairs of values, that no valid row holds. It is for large sets of
//! factors that rules tie together, where asking the solver about each pair would be too slow.
//!
//! Single values are decided first. Pairs then take two steps:
//!
//! 1. Assume each value in turn, and see which others the rules then exclude. This finds most of
//!    the impossible pairs.
//! 2. Take a pair that is still undecided, and build a valid row around it that holds as many other
//!    undecided pairs as it can. Every pair in that row is possible. If there is no such row, the
//!    first pair is impossible. Repeat until no pair is undecided.

use crate::logic::{RowBuilder, Solver};
use crate::tuples::Numbering;
use crate::tuples::bit_matrix::{self, PairSet};
use crate::{Cell, Error};

/// Calls `visit` with each impossible value of `factors`, as one cell. Then calls it with each
/// impossible pair of two possible values, as two cells.
pub(super) fn visit_impossible(
    solver: &mut Solver<'_>,
    levels: &[usize],
    factors: &[usize],
    mut visit: impl FnMut(&[Cell]),
) -> Result<(), Error> {
    let values_of = |&factor: &usize| (0..levels[factor]).map(move |it| Cell::new(factor, it));
    let values = impossible_values(solver, factors.iter().flat_map(values_of).collect())?;
    let is_possible = |cell: &Cell| values.binary_search(cell).is_err();
    // A factor with one possible value has it in every valid row, so its pairs with possible values
    // are all possible. Only the other factors need checking.
    let varying: Vec<Vec<Cell>> = (factors.iter())
        .map(|factor| values_of(factor).filter(is_possible).collect::<Vec<_>>())
        .filter(|possible| possible.len() > 1)
        .collect();
    values.chunks(1).for_each(&mut visit);
    visit_impossible_pairs(solver, &Numbering::new(levels, &varying), visit)
}

/// The cells of `undecided` that no valid row holds. The input must ascend, and the result does.
fn impossible_values(
    solver: &mut Solver<'_>,
    mut undecided: Vec<Cell>,
) -> Result<Vec<Cell>, Error> {
    let mut impossible = Vec::new();
    while let Some(cell) = undecided.pop() {
        solver.retract(0);
        // `assume` cheaply rejects many impossible cells. A valid row proves all its cells
        // possible, so the solver is asked to fit in as many undecided ones as it can.
        if solver.assume(cell)
            && let Some(row) = solver.complete(&[cell], &undecided)?
        {
            undecided.retain(|it| !it.is_in(&row));
        } else {
            impossible.push(cell);
        }
    }
    impossible.reverse();
    Ok(impossible)
}

/// Visits each pair of the values in `numbering` that no valid row holds. An *id* here is a value's
/// index in `numbering`.
fn visit_impossible_pairs(
    solver: &mut Solver<'_>,
    numbering: &Numbering,
    mut visit: impl FnMut(&[Cell]),
) -> Result<(), Error> {
    let mut undecided = PairSet::new(numbering.pairs_without(numbering.sibling_matrix()));
    let mut refute = |undecided: &mut PairSet, a: usize, b: usize| {
        undecided.remove(a, b);
        visit(&[a.min(b), a.max(b)].map(|id| numbering.cells[id]));
    };
    // Step 1: a value cannot be paired with any value that assuming it rules out.
    for id in 0..numbering.cells.len() {
        let mut row = RowBuilder::new(solver, numbering);
        row.take(&[id]);
        for other in bit_matrix::members(&row.banned) {
            if bit_matrix::has(&undecided.partners.lines[id], other) {
                refute(&mut undecided, id, other);
            }
        }
    }
    // Step 2: start each row from the value that is in the most undecided pairs.
    while let Some(id) = undecided.busiest() {
        let mut row = RowBuilder::new(solver, numbering);
        row.take(&[id]);
        for partner in bit_matrix::members(&undecided.partners.lines[id].clone()) {
            if row.take(&[partner]) {
                row.fill(&undecided);
                match row.finish(&[id, partner])? {
                    Some(row) => undecided.remove_all(&numbering.set_of(&row)),
                    None => refute(&mut undecided, id, partner),
                }
                break;
            }
            refute(&mut undecided, id, partner);
        }
    }
    Ok(())
}
