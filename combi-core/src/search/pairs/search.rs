//! The steps that `anneal` and `shrink` share: propose a move, price it, and make it.
//!
//! Each of them has several moves *proposed*, one after another. It *chooses* any that is the best
//! so far, and at the end *makes* the chosen one.

use super::moves::{Mover, RowMove};
use super::tally::{self, PairTally};
use crate::planned_row::PlannedRow;
use crate::space::Reduced;
use crate::tuples::bit_matrix;
use crate::worker::Worker;

pub(super) struct PairSearch<'w, 'a> {
    pub(super) worker: &'w mut Worker<'a>,
    pub(super) reduced: &'a Reduced,
    pub(super) tally: PairTally,
    pub(super) mover: Mover<'a>,
    /// The best proposal so far, which is the move to make.
    pub(super) chosen: RowMove,
    /// For each row, which cells may not change, and its place in the kept plan, if any. Its values
    /// are left empty here, since the tally holds them in far less memory.
    pub(super) planned: Vec<PlannedRow>,
    /// For each row, the values that its locked cells exclude.
    blocked: Vec<Box<[u64]>>,
    /// For each row, its *worth* when last counted: the weight of the pairs that only it holds.
    worths: Vec<i64>,
    /// The step at which to count `worths` again.
    worths_due: u64,
    scratch: [Box<[u64]>; 2],
    /// Room for [`find_nearest`](Self::find_nearest) to list the words of a set that are not zero.
    words: Vec<usize>,
    /// What that function found: how many values would be displaced, and in which row. The fewest
    /// come first.
    nearest: Vec<(usize, usize)>,
}

impl<'w, 'a> PairSearch<'w, 'a> {
    /// A search over `planned`. `weights` gives each value's weight, by its id in the reduced
    /// model.
    pub(super) fn new(
        worker: &'w mut Worker<'a>,
        mut planned: Vec<PlannedRow>,
        weights: Box<[i64]>,
    ) -> Self {
        let (goal, reduced) = (worker.goal, worker.goal.space.reduced());
        let rows: Vec<_> = (planned
            .iter_mut()
            .map(|it| reduced.numbering.set_of(&std::mem::take(&mut it.row))))
        .collect();
        let blocked = planned.iter().zip(&rows).map(|(entry, held)| {
            let mut blocked = reduced.numbering.empty_set();
            for id in bit_matrix::members(held) {
                if reduced.merged[id].iter().any(|it| entry.locked[it.factor]) {
                    bit_matrix::unite(&mut blocked, &reduced.excluded.lines[id]);
                }
            }
            blocked
        });
        let mover = Mover::new(reduced, goal.rules, worker.random.bits());
        Self {
            blocked: blocked.collect(),

            tally: PairTally::new(reduced, tally::wanted(goal), weights, rows),

            scratch: [(); 2].map(|()| reduced.numbering.empty_set()),
            worths: Vec::new(),
            worths_due: 0,
            words: Vec::new(),
            nearest: Vec::new(),
            chosen: mover.proposal.clone(),
            mover,
            worker,
            reduced,
            planned,
        }
    }

    /// The value that the step counter will have after `steps` more steps.
    pub(super) fn deadline(&mut self, steps: u64) -> u64 {
        self.worker.steps += std::mem::take(&mut self.tally.steps);
        self.worker.deadline(steps)
    }

    /// Whether the search is to go on.
    pub(super) fn may_continue(&mut self, deadline: u64) -> bool {
        self.worker.steps += self.tally.steps + self.mover.steps;
        (self.tally.steps, self.mover.steps) = (0, 0);
        let missing = self.tally.missing / self.reduced.unit;
        self.worker
            .may_continue(deadline, self.planned.len(), missing as usize)
    }

    /// Proposes to put `wanted` in a row, and says whether that can be done.
    pub(super) fn propose(&mut self, row: usize, wanted: &[usize]) -> bool {
        self.mover.proposal.row = row;
        self.mover.propose(
            &self.tally.rows[row],
            &self.blocked[row],
            wanted,
            &self.tally.open.partners,
        )
    }

    /// Proposes to give a random factor of a random row another value.
    pub(super) fn propose_flip(&mut self) -> bool {
        let (random, ids) = (&mut self.worker.random, &self.reduced.numbering.ids);
        let (row, values) = (
            random.below(self.planned.len()),
            ids.of_factor(random.below(ids.factors())),
        );
        let count = values.end - values.start;
        let mut value = random.below(count);
        if bit_matrix::has(&self.tally.rows[row], values.start + value) {
            value = (value + 1 + random.below(count - 1)) % count;
        }
        self.propose(row, &[values.start + value])
    }

    /// Proposes to put `wanted` in each of the `most` rows where it displaces the fewest values,
    /// and calls `weigh` after each proposal that works. If none does, the solver tries one of
    /// those rows.
    pub(super) fn propose_nearby(
        &mut self,
        wanted: [usize; 2],
        most: usize,
        mut weigh: impl FnMut(&mut Self),
    ) {
        self.find_nearest(wanted, most);
        let (mut is_stuck, mut turn) = (true, 0);
        while turn < self.nearest.len() {
            if self.propose(self.nearest.as_slice()[turn].1, &wanted) {
                is_stuck = false;
                weigh(self);
            }
            turn += 1;
        }
        if is_stuck && turn > 0 {
            let (_, row) = self.nearest[self.worker.random.below(turn)];
            if self.propose_by_solving(row, &wanted) {
                weigh(self);
            }
        }
    }

    /// Like [`propose`](Self::propose), but asks the solver. That is slower, and finds ways that
    /// the mover misses.
    fn propose_by_solving(&mut self, row: usize, wanted: &[usize]) -> bool {
        let (numbering, held) = (&self.reduced.numbering, &self.tally.rows[row]);
        let cells: Vec<_> = wanted.iter().map(|&id| numbering.cells[id]).collect();
        let mut values = self.reduced.row_of(held);
        let is_placed =
            (self.worker.solver).try_place(&cells, &mut values, &self.planned[row].locked);
        self.worker.steps += self.worker.solver.take_steps() + 200 + 10 * values.len() as u64;
        let changed = numbering.set_of(&values);
        let changes = (bit_matrix::members(held).zip(bit_matrix::members(&changed)))
            .filter(|(old, new)| old != new)
            .map(|(old, new)| [old, new])
            .collect();
        self.mover.proposal = RowMove {
            row,
            held: changed,
            changes,
        };
        is_placed
    }

    fn find_nearest(&mut self, [a, b]: [usize; 2], most: usize) {
        let (banned, nearest) = (&mut *self.scratch[0], &mut self.nearest);
        banned.copy_from_slice(&self.reduced.excluded.lines[a]);
        bit_matrix::unite(banned, &self.reduced.excluded.lines[b]);
        self.words.clear();
        let mut word = 0;
        while word < banned.len() {
            if banned[word] != 0 {
                self.words.push(word);
            }
            word += 1;
        }
        let (rows, words) = (self.tally.rows.as_slice(), self.words.as_slice());
        let first = self.worker.random.below(rows.len());
        self.worker.steps += (60 + 2 * banned.len() + rows.len() * (4 + words.len())) as u64;
        nearest.clear();
        let (mut turn, mut limit) = (0, usize::MAX);
        while turn < rows.len() {
            let row = (first + turn) % rows.len();
            let (held, mut displaced, mut at) = (&*rows[row], 0, 0);
            while at < words.len() && displaced < limit {
                displaced += (banned[words[at]] & held[words[at]]).count_ones() as usize;
                at += 1;
            }
            if displaced < limit
                && !bit_matrix::has(&self.blocked[row], a)
                && !bit_matrix::has(&self.blocked[row], b)
            {
                nearest.insert(
                    nearest.partition_point(|it| it.0 <= displaced),
                    (displaced, row),
                );
                if nearest.len() >= most {
                    nearest.truncate(most);
                    limit = nearest[most - 1].0;
                }
                self.worker.steps += 20;
            }
            turn += 1;
        }
    }

    /// The weight that the proposal would win, which is negative for a loss. Counting stops once
    /// the loss is above `tolerance`, since the caller will refuse the move anyway.
    pub(super) fn price(&mut self, tolerance: i64) -> i64 {
        let RowMove { row, held, changes } = &self.mover.proposal;
        let (tally, others, mut price) = (&self.tally, &mut *self.scratch[0], 0);
        // Each changed value leaves `others` in turn, so that a pair of two of them counts once.
        others.copy_from_slice(held);
        let mut rest = changes.as_slice();
        while let [[_, new], later @ ..] = rest {
            bit_matrix::remove(others, *new);
            if tally.open.counts[*new] > 0 {
                price += tally.weigh(*new, &tally.open.partners.lines[*new], others);
                self.worker.steps += tally.steps_to_weigh(*new);
            }
            rest = later;
        }
        others.copy_from_slice(&tally.rows[*row]);
        rest = changes.as_slice();
        while let [[old, _], later @ ..] = rest
            && price >= -tolerance
        {
            bit_matrix::remove(others, *old);
            price -= tally.weigh(*old, &tally.once.lines[*old], others);
            self.worker.steps += tally.steps_to_weigh(*old);
            rest = later;
        }
        price
    }

    /// Makes the proposal the chosen move.
    pub(super) fn choose(&mut self) {
        std::mem::swap(&mut self.chosen, &mut self.mover.proposal);
    }

    /// Makes the chosen move.
    pub(super) fn make(&mut self) {
        let chosen = &self.chosen;
        for &[old, _] in &chosen.changes {
            self.tally.leave(chosen.row, old, &mut self.scratch);
        }
        for &[_, new] in &chosen.changes {
            self.tally.take(chosen.row, new);
        }
    }

    /// Removes the optional row whose removal uncovers the least weight, and returns its position.
    pub(super) fn drop_row(&mut self) -> Option<usize> {
        let (worths, due) = (&mut self.worths, &mut self.worths_due);
        // Counting for every row is slow, so it is done again only once the search has taken more
        // steps than the last count did. In between, only the four lightest rows are recounted.
        if self.worker.steps + self.tally.steps >= *due {
            let before = self.tally.steps;
            *worths = self.tally.worths();
            *due = self.worker.steps + self.tally.steps + (self.tally.steps - before);
        }
        let optional = (0..self.planned.len()).filter(|&row| self.planned[row].is_optional());
        let mut lightest: Vec<_> = optional.collect();
        lightest.sort_by_cached_key(|&row| worths[row]);
        for &row in lightest.iter().take(4) {
            worths[row] = self.tally.worth(row);
        }
        let row = lightest
            .into_iter()
            .take(4)
            .min_by_key(|&row| worths[row])?;
        worths.swap_remove(row);
        self.tally.swap_remove(row, &mut self.scratch);
        self.planned.swap_remove(row);
        self.blocked.swap_remove(row);
        Some(row)
    }
}
