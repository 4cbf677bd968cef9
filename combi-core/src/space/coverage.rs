//! What given rows cover. This counts from the rows alone, and trusts nothing from a search.

use std::ops::ControlFlow;

use super::Space;
use crate::tuples::{Grid, TupleRun};
use crate::{Cell, Row};

/// How many of a scope's feasible tuples some rows hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// The number of factors in each tuple.
    pub strength: usize,
    /// The tuples that the rows hold.
    pub covered: u64,
    /// The tuples that some valid row could hold.
    pub feasible: u64,
}

impl Coverage {
    /// The feasible tuples that the rows lack.
    pub fn missing(self) -> u64 {
        self.feasible.saturating_sub(self.covered)
    }

    /// Whether nothing is missing.
    pub fn is_complete(self) -> bool {
        self.missing() == 0
    }

    /// Whether at least `percent` of the feasible tuples are covered, without rounding.
    pub fn reaches(self, percent: f64) -> bool {
        // A single division rounds the same way as parsing a decimal does. So 999 of 1000 compares
        // equal to a `percent` that was written as 99.9.
        self.is_complete() || (100 * self.covered) as f64 / self.feasible as f64 >= percent
    }
}

/// In all of these, `scope` is an index into [`scopes`](Self::scopes), and they panic if it is
/// out of range. A row that the model does not allow earns nothing.
impl Space {
    /// What `rows` cover together.
    pub fn coverage(&self, scope: usize, rows: &[Row]) -> Coverage {
        Coverage {
            strength: self.groups[scope].strength,
            covered: self.curve(scope, rows).pop().unwrap_or(0),
            feasible: self.feasible[scope],
        }
    }

    /// For each row, how many tuples it and the rows before it cover.
    pub fn curve(&self, scope: usize, rows: &[Row]) -> Vec<u64> {
        let earners = Earners::new(self, rows);
        let mut curve = vec![0; rows.len()];
        let firsts = curve.as_mut_slice();
        self.numbered[scope].walk(&earners.grid, &mut |run| {
            earners.split(run, &mut |part| {
                let (ids, among) = (part.ids, part.holders);
                let mut at = 0;
                while at < ids.len() {
                    if let Some(row) = earners.grid.first_holder(among, ids[at]) {
                        firsts[row] += 1;
                    }
                    at += 1;
                }
            });
        });
        for row in 1..curve.len() {
            curve[row] += curve[row - 1];
        }
        curve
    }

    /// Visits every feasible tuple with the number of `rows` that earn it, until told to stop.
    pub fn visit_tuples(
        &self,
        scope: usize,
        rows: &[Row],
        mut visit: impl FnMut(&[Cell], usize) -> ControlFlow<()>,
    ) {
        self.visit_feasible(scope, rows, &mut visit);
    }

    fn visit_feasible(
        &self,
        scope: usize,
        rows: &[Row],
        visit: &mut dyn FnMut(&[Cell], usize) -> ControlFlow<()>,
    ) {
        let earners = Earners::new(self, rows);
        let mut flow = ControlFlow::Continue(());
        self.numbered[scope].try_walk(&earners.grid, &mut |run| {
            let mut tuple = self.ids.cells(&run.tuple(0));
            earners.split(run, &mut |part| {
                for (offset, &id) in part.ids.iter().enumerate() {
                    if flow.is_continue() && !self.impossible.contains(part.start + offset) {
                        let holders = part.holders.iter().zip(earners.grid.mask(id));
                        let count: u32 = holders.map(|(a, b)| (a & b).count_ones()).sum();
                        tuple[0] = self.ids.cell(id);
                        flow = visit(&tuple, count as usize);
                    }
                }
            });
            flow
        });
    }

    /// The first `at_most` feasible tuples that `rows` lack.
    pub fn missing(&self, scope: usize, rows: &[Row], at_most: usize) -> Vec<Vec<Cell>> {
        let mut missing = Vec::new();
        self.visit_tuples(scope, rows, |tuple, holders| {
            if missing.len() == at_most {
                return ControlFlow::Break(());
            }
            if holders == 0 {
                missing.push(tuple.to_vec());
            }
            ControlFlow::Continue(())
        });
        missing
    }

    /// The values that a valid row could hold and none of `rows` does.
    pub fn unused_values(&self, rows: &[Row]) -> Vec<Cell> {
        let grid = Earners::new(self, rows).grid;
        let unused = (0..self.ids.count() - 1)
            .filter(|&id| grid.first_holder(grid.everyone(), id).is_none());
        let cells = unused.map(|id| self.ids.cell(id));
        cells
            .filter(|cell| self.impossible_values.binary_search(cell).is_err())
            .collect()
    }
}

/// Rows, and which of them *earn* a tuple that they hold, so that it counts as covered.
///
/// An invalid row earns nothing. A row with a masking value earns only the tuples that include one,
/// since its test never gets as far as using the other values.
struct Earners {
    grid: Grid,
    /// The ids of masking values.
    masking: Vec<usize>,
    /// The rows that hold none of them.
    unmasked: Vec<u64>,
}

impl Earners {
    fn new(space: &Space, rows: &[Row]) -> Self {
        let ids_if_valid = |row: &Row| {
            if space.model.fits(row) && space.rules.allows(row) {
                space.ids.of_row(row)
            } else {
                Vec::new()
            }
        };
        let grid = Grid::of_ids(&space.ids, rows.iter().map(ids_if_valid).collect());
        let masking: Vec<_> = space
            .model
            .masks
            .iter()
            .map(|&it| space.ids.of(it))
            .collect();
        let mut unmasked = grid.everyone().to_vec();
        for &id in &masking {
            unmasked
                .iter_mut()
                .zip(grid.mask(id))
                .for_each(|(rows, masked)| *rows &= !masked);
        }
        Self {
            grid,
            masking,
            unmasked,
        }
    }

    /// Splits a *run*, a batch of tuples that differ in one value, into parts. In each part,
    /// `holders` is narrowed to the rows that can earn its tuples.
    fn split(&self, run: &TupleRun<'_>, visit: &mut dyn FnMut(&TupleRun<'_>)) {
        if self.masking.is_empty() || run.shared.iter().any(|id| self.masking.contains(id)) {
            return visit(run);
        }
        let unmasked: Vec<_> = run
            .holders
            .iter()
            .zip(&self.unmasked)
            .map(|(a, b)| a & b)
            .collect();
        for (offset, id) in run.ids.iter().enumerate() {
            let holders = if self.masking.contains(id) {
                run.holders
            } else {
                &unmasked
            };
            visit(&TupleRun {
                holders,
                ids: &[*id],
                start: run.start + offset,
                ..*run
            });
        }
    }
}
