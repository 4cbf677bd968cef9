//! The price of every change of one cell, kept up to date as cells change.
//!
//! For each row it holds the weight that only this row covers through each factor (the *loss*),
//! and the missing weight that it would cover with each other value (the *gain*). So a change is
//! priced by two look-ups, and made in one pass over the tuples through the cell.

use std::ops::ControlFlow;

use super::open::{Open, OpenTuples};
use crate::goal::Goal;
use crate::tuples::{Grid, Holders, RowRun};

/// The most missing tuples, and rows times values, that the table takes on. Each is about 100 MB.
const MAX_OPEN: usize = 2_000_000;
const MAX_GAINS: usize = 12_000_000;

pub(super) struct MoveScores<'a> {
    goal: &'a Goal<'a>,
    /// The goal's own weights.
    weights: &'a [u16],
    pub(super) grid: Grid,
    pub(super) open: OpenTuples,
    /// The weight of the open tuples, by the goal's own weights.
    pub(super) shortfall: i64,
    gains: Box<[i64]>,
    losses: Losses,
    /// The number of ids, and so of gains in a row.
    width: usize,
    scratch: Vec<u64>,
}

/// What a walk over the grid has to write to.
struct Losses {
    /// The goal's weights, and what the search has added to steer itself.
    weights: Box<[u16]>,
    table: Box<[i64]>,
    /// The number of factors with the imaginary one, and so of losses in a row.
    width: usize,
    /// Tuples that have lost their last holder, and are not yet listed as open.
    orphans: Vec<Open>,
    steps: u64,
}

impl<'a> MoveScores<'a> {
    pub(super) fn new(goal: &'a Goal<'a>, grid: Grid) -> Option<Self> {
        let (width, factors) = (goal.space.ids.count(), goal.space.ids.factors());
        if grid.rows.len() * width > MAX_GAINS {
            return None;
        }
        let mut scores = Self {
            goal,
            weights: goal.weights(),
            open: OpenTuples::new(width),
            shortfall: 0,
            gains: Box::default(),
            losses: Losses {
                weights: goal.weights().into(),
                table: Box::default(),
                width: factors + 1,
                orphans: Vec::new(),
                steps: 0,
            },
            width,
            scratch: vec![0; (crate::Model::MAX_STRENGTH + 2) * grid.words],
            grid,
        };
        scores.recount(MAX_OPEN).then_some(scores)
    }

    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.losses.steps)
    }

    /// By id.
    pub(super) fn gains(&self, row: usize) -> &[i64] {
        &self.gains[row * self.width..(row + 1) * self.width]
    }

    /// By factor.
    pub(super) fn losses(&self, row: usize) -> &[i64] {
        &self.losses.table[row * self.losses.width..(row + 1) * self.losses.width - 1]
    }

    /// The weight that would be won, or lost if negative, were `row` to take the value `id`.
    pub(super) fn price(&self, row: usize, id: usize) -> i64 {
        let factor = self.goal.space.ids.factor_of[id];
        self.gains[row * self.width + id] - self.losses.table[row * self.losses.width + factor]
    }

    pub(super) fn set(&mut self, row: usize, factor: usize, id: usize) {
        let old = self.grid.rows[row][factor];
        self.approach(row, old, -1);
        self.approach(row, id, 1);
        self.walk(row, Some(factor), &[(old, -1), (id, 1)]);
        self.grid.set(row, factor, id);
        self.adopt_orphans();
        self.losses.steps += 150;
    }

    /// Removes a row, and moves the last one to its place.
    pub(super) fn swap_remove(&mut self, row: usize) {
        self.walk(row, None, &[(self.width - 1, -1)]);
        self.grid.swap_remove(row);
        let last = self.grid.rows.len();
        for (table, width) in [
            (&mut self.gains, self.width),
            (&mut self.losses.table, self.losses.width),
        ] {
            table.copy_within(last * width..(last + 1) * width, row * width);
        }
        self.adopt_orphans();
    }

    /// Makes an open tuple weigh more, by an eighth of its own weight.
    pub(super) fn stress(&mut self, position: usize) {
        let tuple = self.open.all[position];
        let weight = &mut self.losses.weights[tuple.index as usize];
        let extra = self.weights[tuple.index as usize]
            .div_ceil(8)
            .min(u16::MAX - *weight);
        *weight += extra;
        self.credit(&tuple, extra.into());
    }

    /// Halves the added weights.
    pub(super) fn relax(&mut self) {
        let (weights, own) = (&mut *self.losses.weights, self.weights);
        let mut index = 0;
        while index < own.len() {
            weights[index] = own[index] + (weights[index] - own[index]) / 2;
            index += 1;
        }
        self.recount(usize::MAX);
    }

    /// Works everything out from the grid, unless more than `most_open` tuples are missing.
    fn recount(&mut self, most_open: usize) -> bool {
        let (grid, losses) = (&self.grid, &mut self.losses);
        let factor_of = &*self.goal.space.ids.factor_of;
        losses.table = vec![0; grid.rows.len() * losses.width].into();
        losses.steps += (losses.weights.len() * (3 + grid.words)) as u64;
        let (weights, table) = (&*losses.weights, &mut *losses.table);
        for scope in &self.goal.scopes {
            scope.try_walk(grid, &mut |run| {
                let mut at = 0;
                while at < run.ids.len() {
                    let (id, weight) = (run.ids[at], weights[run.start + at] as i64);
                    match grid.holders(run.holders, id) {
                        Holders::None if weight > 0 => {
                            let mut tuple = Open::new(run.start + at);
                            tuple.push(id);
                            run.shared.iter().for_each(|&id| tuple.push(id));
                            losses.orphans.push(tuple);
                        }
                        Holders::Only(row) => {
                            table[row * losses.width + factor_of[id]] += weight;
                            let mut shared = run.shared;
                            while let [id, rest @ ..] = shared {
                                table[row * losses.width + factor_of[*id]] += weight;
                                shared = rest;
                            }
                        }
                        Holders::None | Holders::Several => {}
                    }
                    at += 1;
                }
                if losses.orphans.len() > most_open {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        if losses.orphans.len() > most_open {
            return false;
        }
        self.gains = vec![0; grid.rows.len() * self.width].into();
        (self.open, self.shortfall) = (OpenTuples::new(self.width), 0);
        self.adopt_orphans();
        self.losses.orphans.shrink_to_fit();
        true
    }

    /// Accounts for the open tuples with the value `id`, as `row` takes it (1) or leaves it (-1).
    fn approach(&mut self, row: usize, id: usize, sign: i64) {
        let mut remaining = self.open.with[id].len();
        self.losses.steps += 5 * remaining as u64;
        while remaining > 0 {
            match self.credit_until_closed(row, id, sign, &mut remaining) {
                Some(position) => {
                    let tuple = self.open.remove(position);
                    self.shortfall -= self.weights[tuple.index as usize] as i64;
                    self.credit(&tuple, -(self.losses.weights[tuple.index as usize] as i64));
                }
                None => break,
            }
        }
    }

    /// Goes down the list of `id` until a tuple that `row` would hold with it. It goes from the
    /// end, since a removal fills its gap from there.
    fn credit_until_closed(
        &mut self,
        row: usize,
        id: usize,
        sign: i64,
        remaining: &mut usize,
    ) -> Option<usize> {
        let (all, list) = (
            self.open.all.as_slice(),
            self.open.with.as_slice()[id].as_slice(),
        );
        let (cells, factor_of) = (
            self.grid.rows.as_slice()[row].as_slice(),
            &*self.goal.space.ids.factor_of,
        );
        let (gains, weights) = (&mut *self.gains, &*self.losses.weights);
        while *remaining > 0 {
            *remaining -= 1;
            let tuple = &all[list[*remaining] as usize];
            let (mut lacking, mut lacked, mut at) = (0, 0, 0);
            while at < tuple.length as usize {
                let other = tuple.ids[at] as usize;
                if other != id && cells[factor_of[other]] != other {
                    lacking += 1;
                    lacked = other;
                }
                at += 1;
            }
            match lacking {
                0 => return Some(list[*remaining] as usize),
                1 => {
                    gains[row * self.width + lacked] += sign * weights[tuple.index as usize] as i64
                }
                _ => {}
            }
        }
        None
    }

    /// Accounts for the tuples of `row` on the factor `pivot` as it leaves (-1) or takes (1) values.
    fn walk(&mut self, row: usize, pivot: Option<usize>, changes: &[(usize, i64)]) {
        let (grid, losses) = (&self.grid, &mut self.losses);
        let (others, scratch) = self.scratch.split_at_mut(grid.words);
        let (rivals, scratch) = scratch.split_at_mut(grid.words);
        others.copy_from_slice(grid.everyone());
        others[row / 64] ^= 1 << (row % 64);
        let (cells, factor) = (grid.rows[row].as_slice(), pivot.unwrap_or(losses.width - 1));
        for scope in &self.goal.scopes {
            scope.walk_row(grid, (cells, pivot), others, scratch, &mut |run| {
                let mut changes = changes;
                while let &[(id, sign), ref rest @ ..] = changes {
                    grid.narrow(run.holders, id, rivals);
                    losses.tally(
                        grid,
                        run,
                        rivals,
                        &Change {
                            row,
                            cells,
                            factor,
                            id,
                            sign,
                        },
                    );
                    changes = rest;
                }
            });
        }
    }

    fn adopt_orphans(&mut self) {
        while let Some(tuple) = self.losses.orphans.pop() {
            self.shortfall += self.weights[tuple.index as usize] as i64;
            self.credit(&tuple, self.losses.weights[tuple.index as usize] as i64);
            self.open.insert(tuple);
        }
    }

    /// Adds `weight` to the gain of every change that would cover `tuple`.
    fn credit(&mut self, tuple: &Open, weight: i64) {
        let (ids, length, gains) = (&tuple.ids, tuple.length as usize, &mut *self.gains);
        let (mut steps, mut at) = (20, 0);
        while at < length {
            let mut word = 0;
            while word < self.grid.words {
                let mut rows = self.grid.near(ids, length, at, word);
                while rows != 0 {
                    gains[(word * 64 + rows.trailing_zeros() as usize) * self.width
                        + ids[at] as usize] += weight;
                    rows &= rows - 1;
                    steps += 1;
                }
                steps += 10;
                word += 1;
            }
            at += 1;
        }
        self.losses.steps += steps;
    }
}

/// A row, which has `cells`, leaves (-1) or takes (1) the value `id` of `factor`.
struct Change<'a> {
    row: usize,
    cells: &'a [usize],
    factor: usize,
    id: usize,
    sign: i64,
}

impl Losses {
    /// The innermost loop of the search. `rivals` are the other rows that hold all that the tuples
    /// of the run share. Only a tuple with at most one rival changes any loss.
    fn tally(&mut self, grid: &Grid, run: &RowRun<'_>, rivals: &[u64], change: &Change<'_>) {
        let (weights, table, masks) = (&*self.weights, &mut *self.table, grid.masks.as_slice());
        let (cells, factors, base) = (
            change.cells,
            run.factors,
            run.base + run.pivot_ranks[change.id],
        );
        let (is_narrow, first_word, blank) = (grid.words == 1, rivals[0], self.width - 1);
        let (length, mut events, mut at) = (factors.len(), 0, 0);
        while at < length {
            let factor = factors[at];
            let id = cells[factor];
            at += 1;
            let (holder, sign) = if is_narrow {
                match first_word & masks[id] {
                    0 => (change.row, change.sign),
                    rows if rows & (rows - 1) == 0 => {
                        (rows.trailing_zeros() as usize, -change.sign)
                    }
                    _ => continue,
                }
            } else {
                match grid.holders(rivals, id) {
                    Holders::None => (change.row, change.sign),
                    Holders::Only(rival) => (rival, -change.sign),
                    Holders::Several => continue,
                }
            };
            events += 1;
            let index = base + run.ranks[id];
            let (weight, start) = (sign * weights[index] as i64, holder * self.width);
            table[start + factor] += weight;
            table[start + change.factor] += weight;
            let mut shared = run.shared;
            while let [factor, rest @ ..] = shared {
                table[start + *factor] += weight;
                shared = rest;
            }
            if holder == change.row && weight < 0 {
                let mut tuple = Open::new(index);
                for factors in [run.shared, &[factor, change.factor]] {
                    factors
                        .iter()
                        .filter(|&&it| it != blank)
                        .for_each(|&it| tuple.push(cells[it]));
                }
                self.orphans.push(tuple);
            }
        }
        self.steps += (25 + length * (2 * grid.words - 1) + 4 * events) as u64;
    }
}
