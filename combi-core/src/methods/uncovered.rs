//! The wanted tuples that the rows so far lack.
//!
//! An *id* numbers a value among those of all factors, and a *run* is a batch of tuples that differ
//! in only one value (see `tuples`).

use crate::goal::Goal;
use crate::tuples::{Grid, RowRun};
use crate::{Cell, Monitor, Progress};

pub(super) struct Uncovered<'a> {
    pub(super) goal: &'a Goal<'a>,
    /// By tuple index: the goal's weight, or 0 once covered.
    pub(super) weights: Vec<u16>,
    /// By id: the weight of the uncovered tuples that hold the value.
    pub(super) by_value: Vec<f64>,
    /// By id: the rows that hold the value and covered something.
    pub(super) uses: Vec<usize>,
    count: u64,
    wanted: u64,
    no_rows: Grid,
}

impl<'a> Uncovered<'a> {
    pub(super) fn new(goal: &'a Goal<'a>) -> Self {
        let ids = &goal.space.ids;
        let (no_rows, weights) = (Grid::new(ids, []), goal.weights());
        let (mut by_value, mut count) = (vec![0.0; ids.count()], 0);
        for scope in &goal.scopes {
            let by_value = by_value.as_mut_slice();
            scope.walk(&no_rows, &mut |run| {
                let (mut total, mut at) = (0.0, 0);
                while at < run.ids.len() {
                    let weight = weights[run.start + at] as f64;
                    by_value[run.ids[at]] += weight;
                    total += weight;
                    count += (weight > 0.0) as u64;
                    at += 1;
                }
                run.shared.iter().for_each(|&id| by_value[id] += total);
            });
        }
        Self {
            goal,
            weights: weights.to_vec(),
            by_value,
            uses: vec![0; ids.count()],
            count,
            wanted: count,
            no_rows,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// For each factor, the weight of the uncovered tuples that it is in.
    pub(super) fn by_factor(&self) -> Vec<f64> {
        let ids = &self.goal.space.ids;
        let weight = |factor| self.by_value[ids.of_factor(factor)].iter().sum();
        (0..ids.factors()).map(weight).collect()
    }

    /// Whether the goal wants any tuple of `row`, covered since or not.
    pub(super) fn was_wanted(&self, row: &[usize]) -> bool {
        let (row, weights) = (self.goal.space.ids.of_row(row), self.goal.weights());
        let mut wanted = 0;
        for scope in &self.goal.scopes {
            scope.visit_row(&self.no_rows, &row, |index| wanted |= weights[index]);
        }
        wanted != 0
    }

    /// Covers the tuples of a whole row, and says whether any was new.
    pub(super) fn cover(&mut self, row: &[usize]) -> bool {
        let (before, row) = (self.count, self.goal.space.ids.of_row(row));
        self.cover_part(&row, None, &vec![true; row.len()]);
        let is_useful = self.count < before;
        row.iter()
            .for_each(|&id| self.uses[id] += usize::from(is_useful));
        is_useful
    }

    /// Covers those tuples of `row`, a list of ids, whose factors are all `known`. With a `pivot`,
    /// it covers only the ones that include that factor.
    pub(super) fn cover_part(&mut self, row: &[usize], pivot: Option<usize>, known: &[bool]) {
        let (weights, by_value) = (self.weights.as_mut_slice(), self.by_value.as_mut_slice());
        let (pivot_id, count) = (row[pivot.unwrap_or(row.len() - 1)], &mut self.count);
        let mut cover_run = |run: &RowRun<'_>| {
            let base = run.base + run.pivot_ranks[pivot_id];
            let (mut total, mut at) = (0.0, 0);
            while at < run.factors.len() {
                let id = row[run.factors[at]];
                let weight = &mut weights[base + run.ranks[id]];
                if known[run.factors[at]] && *weight > 0 {
                    by_value[id] -= *weight as f64;
                    total += *weight as f64;
                    (*weight, *count) = (0, *count - 1);
                }
                at += 1;
            }
            by_value[pivot_id] -= total;
            let mut shared = run.shared;
            while let [factor, rest @ ..] = shared {
                by_value[row[*factor]] -= total;
                shared = rest;
            }
        };
        walk_known(
            self.goal,
            &self.no_rows,
            (row, pivot),
            known,
            &mut cover_run,
        );
    }

    /// For each value of `factor`, the weight that it would cover with a row's `known` factors.
    pub(super) fn gains(&self, row: &[usize], factor: usize, known: &[bool]) -> Vec<u64> {
        let (ids, weights) = (
            self.goal.space.ids.of_factor(factor),
            self.weights.as_slice(),
        );
        let (mut gains, walked) = (vec![0; ids.len()], (row, Some(factor)));
        walk_known(self.goal, &self.no_rows, walked, known, &mut |run| {
            let (gains, mut partners) = (gains.as_mut_slice(), run.factors);
            while let &[partner, ref rest @ ..] = partners {
                if known[partner] {
                    let (base, mut id) = (run.base + run.ranks[row[partner]], ids.start);
                    while id < ids.end {
                        gains[id - ids.start] += weights[base + run.pivot_ranks[id]] as u64;
                        id += 1;
                    }
                }
                partners = rest;
            }
        });
        gains
    }

    /// The first of the heaviest tuples, and its weight.
    pub(super) fn heaviest(&self) -> (Vec<Cell>, u16) {
        let (weights, mut best, mut index) = (self.weights.as_slice(), 0, 0);
        while index < weights.len() {
            if weights[index] > weights[best] {
                best = index;
            }
            index += 1;
        }
        (self.goal.tuple(best), weights[best])
    }

    pub(super) fn report(&self, monitor: &dyn Monitor, rows: usize) {
        monitor.progress(Progress {
            done: 1.0 - self.count as f64 / self.wanted.max(1) as f64,
            rows,
            missing: self.count,
        });
    }
}

/// Visits the runs of a row whose shared factors are all `known`.
fn walk_known(
    goal: &Goal<'_>,
    no_rows: &Grid,
    row: (&[usize], Option<usize>),
    known: &[bool],
    visit: &mut dyn FnMut(&RowRun<'_>),
) {
    for scope in &goal.scopes {
        let mut scratch = vec![0; scope.strength * no_rows.words];
        scope.walk_row(no_rows, row, no_rows.everyone(), &mut scratch, &mut |run| {
            let mut unchecked = run.shared;
            while let [factor, rest @ ..] = unchecked
                && known[*factor]
            {
                unchecked = rest;
            }
            if unchecked.is_empty() {
                visit(run);
            }
        });
    }
}
