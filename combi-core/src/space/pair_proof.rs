//! Finds the impossible values and pairs among many tied factors, with few questions to the solver.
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

/// Visits the impossible values of `factors`, and the impossible pairs of their other values.
pub(super) fn visit_impossible(
    solver: &mut Solver<'_>,
    levels: &[usize],
    factors: &[usize],
    mut visit: impl FnMut(&[Cell]),
) -> Result<(), Error> {
    let values_of = |&factor: &usize| (0..levels[factor]).map(move |it| Cell::new(factor, it));
    let values = impossible_values(solver, factors.iter().flat_map(values_of).collect())?;
    let is_possible = |cell: &Cell| values.binary_search(cell).is_err();
    let varying: Vec<Vec<Cell>> = (factors.iter())
        .map(|factor| values_of(factor).filter(is_possible).collect::<Vec<_>>())
        .filter(|possible| possible.len() > 1)
        .collect();
    values.chunks(1).for_each(&mut visit);
    visit_impossible_pairs(solver, &Numbering::new(levels, &varying), visit)
}

/// The impossible ones of `undecided`, ascending.
fn impossible_values(
    solver: &mut Solver<'_>,
    mut undecided: Vec<Cell>,
) -> Result<Vec<Cell>, Error> {
    let mut impossible = Vec::new();
    while let Some(cell) = undecided.pop() {
        solver.retract(0);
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
    for id in 0..numbering.cells.len() {
        let mut row = RowBuilder::new(solver, numbering);
        row.take(&[id]);
        for other in bit_matrix::members(&row.banned) {
            if bit_matrix::has(&undecided.partners.lines[id], other) {
                refute(&mut undecided, id, other);
            }
        }
    }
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
