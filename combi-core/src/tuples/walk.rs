//! Visits all the tuples of a scope, or all those that one row holds.
//!
//! Tuples are handed out in *runs*, whose members differ in a single value. What they share, such
//! as the rows that hold their other values, is then worked out once for the run.

use std::ops::ControlFlow;

use super::{Grid, Scope};
use crate::Model;

/// The tuples made of `shared` and one of `ids`. They have the indices from `start` on.
pub(crate) struct TupleRun<'a> {
    /// The ids that all the tuples have. They descend, and are all greater than those in `ids`.
    pub(crate) shared: &'a [usize],
    /// The rows that hold `shared`.
    pub(crate) holders: &'a [u64],
    pub(crate) ids: &'a [usize],
    pub(crate) start: usize,
}

impl TupleRun<'_> {
    /// The ids of the tuple at this offset in the run, ascending.
    pub(crate) fn tuple(&self, offset: usize) -> Vec<usize> {
        let lowest = std::iter::once(&self.ids[offset]);
        lowest.chain(self.shared.iter().rev()).copied().collect()
    }
}

/// A run of one row's tuples. Each has the row's values of the `shared` factors, and of one of
/// `factors`. If the walk is through one factor, called the *pivot*, each has a value of that too.
///
/// Where the row has the value `id` of one of `factors`, that tuple's index is `base + ranks[id]`.
/// With a pivot, add `pivot_ranks` of the pivot's value.
pub(crate) struct RowRun<'a> {
    pub(crate) shared: &'a [usize],
    /// The rows that agree with this one on `shared`.
    pub(crate) holders: &'a [u64],
    pub(crate) factors: &'a [usize],
    pub(crate) base: usize,
    pub(crate) ranks: &'a [usize],
    pub(crate) pivot_ranks: &'a [usize],
}

/// Room for the longest tuple that is walked, which is one longer than the highest strength.
type Shared = [usize; Model::MAX_STRENGTH + 1];

impl Scope {
    /// Visits every tuple, by ascending index, until told to stop.
    pub(crate) fn try_walk(
        &self,
        grid: &Grid,
        visit: &mut dyn FnMut(&TupleRun<'_>) -> ControlFlow<()>,
    ) {
        let mut scratch = vec![0; self.strength * grid.words];
        let mut walk = Walk {
            scope: self,
            grid,
            shared: Shared::default(),
            visit,
        };
        let (end, start) = (self.factors.len(), self.indices.start);
        let _ = walk.descend(0, end, start, grid.everyone(), &mut scratch);
    }

    /// Visits every tuple, by ascending index.
    pub(crate) fn walk(&self, grid: &Grid, visit: &mut dyn FnMut(&TupleRun<'_>)) {
        self.try_walk(grid, &mut |run| {
            visit(run);
            ControlFlow::Continue(())
        });
    }

    /// Visits the index of each tuple of `row`. Any grid of the model will do.
    pub(crate) fn visit_row(&self, grid: &Grid, row: &[usize], mut visit: impl FnMut(usize)) {
        let mut scratch = vec![0; self.strength * grid.words];
        self.walk_row(
            grid,
            (row, None),
            grid.everyone(),
            &mut scratch,
            &mut |run| {
                let mut at = 0;
                while at < run.factors.len() {
                    visit(run.base + run.ranks[row[run.factors[at]]]);
                    at += 1;
                }
            },
        );
    }

    /// Visits the tuples of `row`, or only those on the factor `pivot`, with their holders among
    /// the rows `among` of `grid`. `scratch` has `grid.words` words for each place in a tuple.
    pub(crate) fn walk_row(
        &self,
        grid: &Grid,
        (row, pivot): (&[usize], Option<usize>),
        among: &[u64],
        scratch: &mut [u64],
        visit: &mut dyn FnMut(&RowRun<'_>),
    ) {
        let pending = match pivot {
            None => None,
            // In a scope with every factor, a factor is its own position.
            Some(factor) if self.factors.len() == self.blank[0] => Some(factor),
            Some(factor) => match self.factors.binary_search(&factor) {
                Ok(position) => Some(position),
                Err(_) => return,
            },
        };
        let mut walk = RowWalk {
            scope: self,
            grid,
            row,
            shared: Shared::default(),
            depth: 0,
            pivot_place: 0,
            visit,
        };
        let stretch = Stretch {
            places: self.strength,
            end: self.factors.len(),
            pending,
            base: self.indices.start,
        };
        walk.descend(stretch, among, scratch);
    }
}

struct Walk<'a> {
    scope: &'a Scope,
    grid: &'a Grid,
    shared: Shared,
    visit: &'a mut dyn FnMut(&TupleRun<'_>) -> ControlFlow<()>,
}

impl Walk<'_> {
    fn descend(
        &mut self,
        depth: usize,
        end: usize,
        start: usize,
        holders: &[u64],
        scratch: &mut [u64],
    ) -> ControlFlow<()> {
        let scope = self.scope;
        let place = scope.strength - 1 - depth;
        if place == 0 {
            let (shared, ids) = (&self.shared[..depth], &scope.ids[..scope.ids_before[end]]);
            return (self.visit)(&TupleRun {
                shared,
                holders,
                ids,
                start,
            });
        }
        let (narrowed, scratch) = scratch.split_at_mut(self.grid.words);
        for position in place..end {
            for &id in &scope.ids[scope.ids_before[position]..scope.ids_before[position + 1]] {
                self.shared[depth] = id;
                self.grid.narrow(holders, id, narrowed);
                self.descend(
                    depth + 1,
                    position,
                    start + scope.ranks[place][id],
                    narrowed,
                    scratch,
                )?;
            }
        }
        ControlFlow::Continue(())
    }
}

struct RowWalk<'a> {
    scope: &'a Scope,
    grid: &'a Grid,
    row: &'a [usize],
    shared: Shared,
    depth: usize,
    pivot_place: usize,
    visit: &'a mut dyn FnMut(&RowRun<'_>),
}

/// The lowest `places` places of a tuple, to be filled from the first `end` factors of the scope.
#[derive(Clone, Copy)]
struct Stretch {
    places: usize,
    end: usize,
    /// The pivot's position among the scope's factors, until it has been given a place in the
    /// tuple.
    pending: Option<usize>,
    base: usize,
}

impl RowWalk<'_> {
    fn descend(&mut self, stretch: Stretch, holders: &[u64], scratch: &mut [u64]) {
        let Stretch {
            places,
            end,
            pending,
            base,
        } = stretch;
        let scope = self.scope;
        let factors = scope.factors.as_slice();
        let place = places - 1;
        let mut position = place;
        match pending {
            None if places == 1 => return self.emit(&factors[..end], 0, base, holders),
            Some(_) if places == 1 => return self.emit(&scope.blank, 0, base, holders),
            None => {}
            Some(pivot) => {
                if pivot >= place {
                    self.pivot_place = place;
                    let below = Stretch {
                        places: place,
                        end: pivot,
                        pending: None,
                        base,
                    };
                    self.descend(below, holders, scratch);
                }
                if places == 2 {
                    self.pivot_place = 0;
                    return self.emit(&factors[pivot + 1..end], 1, base, holders);
                }
                position = position.max(pivot + 1);
            }
        }
        let ranks = scope.ranks[place].as_slice();
        let (narrowed, scratch) = scratch.split_at_mut(self.grid.words);
        self.depth += 1;
        while position < end {
            let id = self.row[factors[position]];
            self.shared[self.depth - 1] = factors[position];
            self.grid.narrow(holders, id, narrowed);
            let below = Stretch {
                places: place,
                end: position,
                pending,
                base: base + ranks[id],
            };
            self.descend(below, narrowed, scratch);
            position += 1;
        }
        self.depth -= 1;
    }

    fn emit(&mut self, factors: &[usize], place: usize, base: usize, holders: &[u64]) {
        let ranks = self.scope.ranks.as_slice();
        (self.visit)(&RowRun {
            shared: self.shared.split_at(self.depth).0,
            holders,
            factors,
            base,
            ranks: ranks[place].as_slice(),
            pivot_ranks: ranks[self.pivot_place].as_slice(),
        });
    }
}
