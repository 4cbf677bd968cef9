//! Visits all the tuples of a scope, or all those that one row holds.
//!
//! Tuples are handed out in *runs*, whose members differ in a single value. What they share, such
//! as the rows that hold their other values, is then worked out once for the run.
//!
//! A walk is a nest of loops, one for each value of a tuple, written as a recursion because the
//! strength varies. It chooses the value of the highest factor first, and the innermost loop is the
//! run. It uses four kinds of number:
//!
//! | Number | Of | Among |
//! |---|---|---|
//! | id | a value | the values of all factors (see `Ids`) |
//! | position | a factor | the factors of the scope |
//! | place | a value | the values of its tuple, from 0 for that of the lowest factor |
//! | rank | a value in a place | what it adds to its tuple's index (see [`Scope`]) |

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

/// A run of one row's tuples. If `shared` is the factor c, and `factors` are a and b, they are the
/// row's pairs on (a, c) and on (b, c).
///
/// A walk may be asked for only the tuples that include one factor, called the *pivot*. Each tuple
/// then has that factor too.
///
/// Where the row has the value `id` of one of `factors`, that tuple's index is `base + ranks[id]`,
/// plus `pivot_ranks[pivot_id]` if there is a pivot.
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

    /// Visits the tuples of `row`, which is given as ids. With a `pivot`, it visits only those that
    /// include that factor. Their holders are sought only among the rows in the bit mask `among`.
    /// `scratch` has `grid.words` words for each place in a tuple.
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
            // `blank[0]` is the model's number of factors. In a scope with all of them, a factor is
            // its own position.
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
        let unfilled = Unfilled {
            places: self.strength,
            end: self.factors.len(),
            pending,
            base: self.indices.start,
        };
        walk.descend(unfilled, among, scratch);
    }
}

struct Walk<'a> {
    scope: &'a Scope,
    grid: &'a Grid,
    shared: Shared,
    visit: &'a mut dyn FnMut(&TupleRun<'_>) -> ControlFlow<()>,
}

impl Walk<'_> {
    /// With `depth` values chosen, tries each value of the first `end` factors in the next place.
    /// `start` is the sum of the ranks so far, and `holders` are the rows with all those values.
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

/// What is left to choose of a tuple: its lowest `places` places are still empty, and only the
/// first `end` factors of the scope may fill them.
#[derive(Clone, Copy)]
struct Unfilled {
    places: usize,
    end: usize,
    /// The pivot's position among the scope's factors, until it has been given a place in the
    /// tuple.
    pending: Option<usize>,
    /// The sum of the ranks so far.
    base: usize,
}

impl RowWalk<'_> {
    /// Fills the highest empty place with each factor in turn. While the pivot has no place, the
    /// choice is between the pivot itself and a higher factor, which leaves it room below.
    fn descend(&mut self, unfilled: Unfilled, holders: &[u64], scratch: &mut [u64]) {
        let Unfilled {
            places,
            end,
            pending,
            base,
        } = unfilled;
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
                    let below = Unfilled {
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
            let below = Unfilled {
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
