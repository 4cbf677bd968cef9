//! Builds a valid row value by value, to hold as many open pairs as it can.
//!
//! A pair is *open* if it is still to be covered, and an *id* is a value's index in the
//! `Numbering`. *Propagation* is the solver's cheap deduction of what the values so far force or
//! rule out. It can miss a contradiction, so only `finish` proves that the row is valid.

use std::cmp::Reverse;

use super::Solver;
use crate::tuples::Numbering;
use crate::tuples::bit_matrix::{self, PairSet};
use crate::{Cell, Error, Row};

/// A partial row, with all that propagation says follows from it.
pub(crate) struct RowBuilder<'b, 'a> {
    solver: &'b mut Solver<'a>,
    numbering: &'b Numbering,
    pub(crate) held: Box<[u64]>,
    /// The values that the row can no longer take.
    pub(crate) banned: Box<[u64]>,
    /// The values that were chosen, in order.
    chosen: Vec<Cell>,
    /// How much of what the solver has derived is in `held` and `banned`.
    known: usize,
}

impl<'b, 'a> RowBuilder<'b, 'a> {
    /// An empty row.
    pub(crate) fn new(solver: &'b mut Solver<'a>, numbering: &'b Numbering) -> Self {
        solver.retract(0);
        Self {
            known: solver.derived(),
            solver,
            numbering,
            held: numbering.empty_set(),
            banned: numbering.empty_set(),
            chosen: Vec::new(),
        }
    }

    /// Adds the values `ids`, which are of different factors. If propagation shows that they do not
    /// fit, it adds none and returns `false`.
    pub(crate) fn take(&mut self, ids: &[usize]) -> bool {
        let (numbering, depth) = (self.numbering, self.solver.depth());
        for &id in ids {
            if bit_matrix::has(&self.banned, id) || !self.solver.assume(numbering.cells[id]) {
                self.solver.retract(depth);
                return false;
            }
        }
        for &id in ids {
            if !bit_matrix::has(&self.held, id) {
                self.chosen.push(numbering.cells[id]);
                bit_matrix::insert(&mut self.held, id);
                for sibling in numbering.siblings(id).filter(|&it| it != id) {
                    bit_matrix::insert(&mut self.banned, sibling);
                }
            }
        }
        self.solver.visit_derived(self.known, |cell, is_held| {
            if let Some(id) = numbering.id(cell) {
                bit_matrix::insert(
                    if is_held {
                        &mut self.held
                    } else {
                        &mut self.banned
                    },
                    id,
                );
            }
        });
        self.known = self.solver.derived();
        true
    }

    /// Adds as many open pairs as fit. It goes through the values in `order`, and tries each with
    /// the partners that it has an open pair with.
    pub(crate) fn pack(&mut self, open: &PairSet, order: &[usize]) {
        /// After this many partners of a value have failed to fit, go on to the next value.
        const TRIES: usize = 4;
        let mut fitting = self.numbering.empty_set();
        for &id in order {
            let mut failures = 0;
            if open.counts[id] == 0 || bit_matrix::has(&self.banned, id) {
                continue;
            }
            let (line, mut word) = (&*open.partners.lines[id], 0);
            while word < line.len() {
                fitting[word] = line[word] & !self.banned[word] & !self.held[word];
                word += 1;
            }
            self.solver.steps += 20 + 2 * line.len() as u64;
            if bit_matrix::first_common(line, &self.held).is_some() && !self.take(&[id]) {
                continue;
            }
            for partner in bit_matrix::members(&fitting) {
                if !bit_matrix::has(&self.banned, partner) && !self.take(&[id, partner]) {
                    failures += 1;
                    if failures == TRIES {
                        break;
                    }
                }
            }
        }
    }

    /// Gives each undecided factor the value that completes the most open pairs. The factors that
    /// are in the most open pairs go first.
    pub(crate) fn fill(&mut self, open: &PairSet) {
        let (ids, counts) = (&self.numbering.ids, &open.counts);
        let mut order: Vec<(Reverse<usize>, u64, usize)> = (0..ids.factors())
            .map(|factor| {
                let pairs = counts[ids.of_factor(factor)].iter().sum();
                (Reverse(pairs), self.solver.random.bits(), factor)
            })
            .collect();
        order.sort_unstable();
        let mut options = Vec::new();
        for (_, _, factor) in order {
            options.clear();
            for id in ids.of_factor(factor) {
                if bit_matrix::has(&self.held, id) {
                    options.clear();
                    break;
                } else if !bit_matrix::has(&self.banned, id) {
                    let line = if counts[id] > 0 {
                        &*open.partners.lines[id]
                    } else {
                        &[]
                    };
                    let gain = bit_matrix::count_common(line, &self.held[..line.len()]);
                    options.push((gain, counts[id], self.solver.random.bits(), id));
                    self.solver.steps += 30 + line.len() as u64;
                }
            }
            options.sort_unstable();
            // Where every value is refuted, `finish` undoes an earlier choice.
            options.iter().rev().any(|option| self.take(&[option.3]));
        }
    }

    /// A valid row that holds `required` and as many of the choices as it can, if any row does.
    pub(crate) fn finish(self, required: &[usize]) -> Result<Option<Row>, Error> {
        let required: Vec<_> = required
            .iter()
            .map(|&id| self.numbering.cells[id])
            .collect();
        self.solver.complete(&required, &self.chosen)
    }
}
