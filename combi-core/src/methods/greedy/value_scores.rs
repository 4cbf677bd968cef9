//! What each value would be worth to a row that is partly filled, at any strength.
//!
//! Every value has a *presence* in the row: 1 if its factor is fixed to it, 0 if to another, and a
//! *share* while the factor is free. A value scores the weight of each uncovered tuple that holds
//! it, times the presence of the tuple's other values. The published rules differ only in the
//! share: 0 counts what the value completes, and one over the factor's size gives its density.
//!
//! Scores are floats, but only added, multiplied and divided, which every platform does alike.

use crate::methods::uncovered::Uncovered;
use crate::tuples::{Ids, Scope};
use crate::{Cell, Model};

#[derive(Clone)]
pub(super) struct ValueScores<'a> {
    uncovered: &'a Uncovered<'a>,
    /// By id. Only those of free factors are kept up to date.
    pub(super) scores: Vec<f64>,
    /// Each uncovered weight times the presence of all its values: a full row's gain.
    pub(super) total: f64,
    presence: Vec<f64>,
    /// For each scope, the ids of its free factors.
    free: Vec<Vec<usize>>,
}

impl<'a> ValueScores<'a> {
    /// The scores of an empty row, in which each factor's values have this share.
    pub(super) fn new(
        uncovered: &'a Uncovered<'a>,
        share: impl Fn(usize) -> f64,
        steps: &mut u64,
    ) -> Self {
        let (ids, scopes) = (&uncovered.goal.space.ids, &uncovered.goal.scopes);
        let mut this = Self {
            uncovered,
            scores: vec![0.0; ids.count()],
            total: 0.0,
            presence: vec![0.0; ids.count()],
            free: scopes.iter().map(|scope| scope.ids.clone()).collect(),
        };
        for scope in scopes.iter().filter(|it| it.strength == 1) {
            for (&id, index) in scope.ids.iter().zip(scope.indices.clone()) {
                this.scores[id] += f64::from(uncovered.weights[index]);
            }
        }
        for id in 0..ids.count() - 1 {
            *steps += this.set_presence(id, share(ids.factor_of[id]));
        }
        this
    }

    /// Fills a factor, and returns the steps that took.
    pub(super) fn fix(&mut self, cell: Cell) -> u64 {
        let ids = &self.uncovered.goal.space.ids;
        let (siblings, chosen) = (ids.of_factor(cell.factor), ids.of(cell));
        for free in &mut self.free {
            if let Ok(first) = free.binary_search(&siblings.start) {
                free.drain(first..first + siblings.len());
            }
        }
        let mut steps = 100;
        for id in siblings {
            steps += self.set_presence(id, if id == chosen { 1.0 } else { 0.0 });
        }
        steps
    }

    fn set_presence(&mut self, id: usize, presence: f64) -> u64 {
        let change = presence - std::mem::replace(&mut self.presence[id], presence);
        if change == 0.0 {
            return 1;
        }
        self.total += change * self.scores[id];
        let (goal, mut steps) = (self.uncovered.goal, 0);
        for (scope, free) in goal.scopes.iter().zip(&self.free) {
            let is_whole = scope.factors.len() == goal.space.ids.factors();
            if scope.strength > 1 && (is_whole || scope.ids.binary_search(&id).is_ok()) {
                let mut spread = Spread {
                    scope,
                    ids: &goal.space.ids,
                    weights: &self.uncovered.weights,
                    presence: &self.presence,
                    free,
                    scores: &mut self.scores,
                    pivot: id,
                    others: [0; Model::MAX_STRENGTH],
                    steps: &mut steps,
                };
                spread.choose_others(0, scope.ids.as_slice(), change);
            }
        }
        steps
    }
}

/// Passes a change in the presence of one value, the *pivot*, on to the scores of the values that
/// share a tuple with it.
struct Spread<'a> {
    scope: &'a Scope,
    ids: &'a Ids,
    weights: &'a [u16],
    presence: &'a [f64],
    free: &'a [usize],
    scores: &'a mut [f64],
    pivot: usize,
    /// The values of a tuple besides the pivot and the one that is scored, ascending.
    others: [usize; Model::MAX_STRENGTH],
    steps: &'a mut u64,
}

impl Spread<'_> {
    /// Fills the rest of `others` from the ids `among`, in every possible way, and scores each
    /// result. The first `chosen` entries are already filled.
    fn choose_others(&mut self, chosen: usize, mut among: &[usize], change: f64) {
        if chosen + 2 == self.scope.strength {
            let (mut part, mut place) = (self.others, chosen);
            while place > 0 && part[place - 1] > self.pivot {
                part[place] = part[place - 1];
                place -= 1;
            }
            part[place] = self.pivot;
            return self.score_completions(part.split_at(chosen + 1).0, change);
        }
        let factor_of = &*self.ids.factor_of;
        *self.steps += among.len() as u64;
        while let &[id, ref rest @ ..] = among {
            let is_sibling = factor_of[id] == factor_of[self.pivot]
                || chosen > 0 && factor_of[id] == factor_of[self.others[chosen - 1]];
            if self.presence[id] != 0.0 && !is_sibling {
                self.others[chosen] = id;
                self.choose_others(chosen + 1, rest, change * self.presence[id]);
            }
            among = rest;
        }
    }

    /// The innermost loop: scores each free value for the tuple that it makes with `part`.
    fn score_completions(&mut self, part: &[usize], change: f64) {
        let (ranks, free, weights) = (self.scope.ranks.as_slice(), self.free, self.weights);
        // A tuple's index depends on each id's place in ascending order (see `Scope`). The free id
        // starts below all of `part`, and `base` is corrected each time it passes one.
        let (mut base, mut place) = (self.scope.indices.start, 0);
        while place < part.len() {
            base += ranks[place + 1].as_slice()[part[place]];
            place += 1;
        }
        let (mut place, mut at, length) = (0, 0, free.len());
        *self.steps += 20 + length as u64;
        while at < length {
            let here = ranks[place].as_slice();
            let next = if place < part.len() {
                self.ids.of_factor(self.ids.factor_of[part[place]])
            } else {
                usize::MAX..usize::MAX
            };
            while at < length && free[at] < next.start {
                self.scores[free[at]] += change * weights[base + here[free[at]]] as f64;
                at += 1;
            }
            while at < length && free[at] < next.end {
                at += 1;
            }
            if place < part.len() {
                base = base + here[part[place]] - ranks[place + 1].as_slice()[part[place]];
                place += 1;
            }
        }
    }
}
