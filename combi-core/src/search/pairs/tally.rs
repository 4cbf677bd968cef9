//! Keeps track of which pairs no row holds, and which exactly one row does, as the rows change.
//!
//! A pair that no row holds is *open*. These two sets give the effect of any move. A row that takes
//! a value wins the open pairs of that value with the rest of the row. A row that gives one up
//! loses the pairs that it alone held. Both sets are bit matrices with a line for each value's *id*
//! (its number in the reduced model), so 64 pairs are counted at a time.

use crate::goal::Goal;
use crate::random::Random;
use crate::space::Reduced;
use crate::tuples::bit_matrix::{self, BitMatrix, PairSet};

/// When a value leaves a row, at most this many other rows that hold it are scanned whole. Pairs
/// still in doubt after that are looked up one by one.
const ROWS_TO_SCAN: usize = 10;

/// The goal's wanted pairs, in the ids of the reduced model.
pub(super) fn wanted(goal: &Goal<'_>) -> BitMatrix {
    let (space, reduced) = (goal.space, goal.space.reduced());
    let mut wanted = reduced.numbering.pairs_without(reduced.excluded.clone());
    if goal.is_partial() {
        let ids: Vec<_> = (reduced.numbering.cells.iter().map(|&it| space.ids.of(it))).collect();
        let ranks = goal.scopes[0].ranks[1].as_slice();
        for (line, &a) in wanted.lines.iter_mut().zip(&ids) {
            for other in bit_matrix::members(&line.clone()) {
                let b = ids[other];
                if goal
                    .unwanted
                    .contains(if a < b { ranks[b] + a } else { ranks[a] + b })
                {
                    bit_matrix::remove(line, other);
                }
            }
        }
    }
    wanted
}

pub(super) struct PairTally {
    /// For each row, the values that it holds.
    pub(super) rows: Vec<Box<[u64]>>,
    /// For each value, the rows that hold it, and how many they are.
    pub(super) holders: BitMatrix,
    pub(super) uses: Box<[usize]>,
    wanted: BitMatrix,
    /// The wanted pairs that no row holds.
    pub(super) open: PairSet,
    /// The wanted pairs that exactly one row holds.
    pub(super) once: BitMatrix,
    /// The weight of the open pairs.
    pub(super) missing: i64,
    /// Values to draw from in `random_open`. Every open pair has a value in this list, but a listed
    /// value may no longer be in one. `is_suspect` says, by id, which are listed.
    suspects: Vec<usize>,
    is_suspect: Box<[bool]>,
    /// Each value's weight, by id. A pair weighs the product of its two values' weights.
    pub(super) weights: Box<[i64]>,
    /// For each value, the partners whose pairs with it have extra weight, and how much.
    stress: Box<[Vec<(usize, i64)>]>,
    /// For each word of a set, the weight of its 64 values if they all have the same, or else 0.
    /// Such a word is weighed by counting its bits.
    word_weights: Box<[i64]>,
    /// The work done since the search last took it.
    pub(super) steps: u64,
}

impl PairTally {
    pub(super) fn new(
        reduced: &Reduced,
        wanted: BitMatrix,
        weights: Box<[i64]>,
        rows: Vec<Box<[u64]>>,
    ) -> Self {
        let ids = weights.len();
        let mut holders = BitMatrix::new(ids, rows.len());
        for (row, held) in rows.iter().enumerate() {
            bit_matrix::members(held)
                .for_each(|id| bit_matrix::insert(&mut holders.lines[id], row));
        }
        let (mut open, mut once, mut steps) = (wanted.clone(), wanted.clone(), 0);
        let (mut any, mut several) = (reduced.numbering.empty_set(), reduced.numbering.empty_set());
        for id in 0..ids {
            steps += overlap(
                &rows,
                bit_matrix::members(&holders.lines[id]),
                &mut any,
                &mut several,
            );
            for word in 0..any.len() {
                open.lines[id][word] &= !any[word];
                once.lines[id][word] &= any[word] & !several[word];
            }
        }
        let shared = |word: &[i64]| {
            if word.iter().all(|&it| it == word[0]) {
                word[0]
            } else {
                0
            }
        };
        let mut tally = Self {
            uses: holders
                .lines
                .iter()
                .map(|it| bit_matrix::count_common(it, it))
                .collect(),
            open: PairSet::new(open),
            missing: 0,
            stress: vec![Vec::new(); ids].into(),
            suspects: (0..ids).collect(),
            is_suspect: vec![true; ids].into(),
            word_weights: weights.chunks(64).map(shared).collect(),
            rows,
            holders,
            wanted,
            once,
            weights,
            steps,
        };
        let lines = tally.open.partners.lines.iter().enumerate();
        tally.missing = lines
            .map(|(id, line)| tally.weigh(id, line, line))
            .sum::<i64>()
            / 2;
        tally
    }

    /// The weight of the pairs of `id` with those of its `partners` that are `held`.
    pub(super) fn weigh(&self, id: usize, partners: &[u64], held: &[u64]) -> i64 {
        let (length, mut total, mut word) = (partners.len(), 0, 0);
        assert!(held.len() == length && self.word_weights.len() == length);
        while word < length {
            let mut ones = partners[word] & held[word];
            if ones != 0 {
                total += self.word_weights[word] * ones.count_ones() as i64;
                while self.word_weights[word] == 0 && ones != 0 {
                    total += self.weights[word * 64 + ones.trailing_zeros() as usize];
                    ones &= ones - 1;
                }
            }
            word += 1;
        }
        total *= self.weights[id];
        let mut stress = self.stress[id].as_slice();
        while let [(partner, extra), rest @ ..] = stress {
            total += *extra
                * ((partners[*partner / 64] & held[*partner / 64]) >> (*partner % 64) & 1) as i64;
            stress = rest;
        }
        total
    }

    /// The extra steps to charge for updating a pair. It is stored under both its values, and
    /// reaching the second copy is likely to miss the cache.
    fn steps_to_mirror(&self) -> u64 {
        (self.word_weights.len() as u64 / 8).min(8)
    }

    pub(super) fn steps_to_weigh(&self, id: usize) -> u64 {
        (15 + self.word_weights.len() + self.stress[id].len()) as u64
    }

    /// Makes a pair count for more in [`weigh`](Self::weigh). Its extra weight grows by 1, plus the
    /// present extra weight divided by `share`.
    pub(super) fn stress(&mut self, [a, b]: [usize; 2], share: i64) {
        for (id, partner) in [(a, b), (b, a)] {
            let list = &mut self.stress[id];
            match list.iter_mut().find(|it| it.0 == partner) {
                Some((_, extra)) => *extra = (*extra + 1 + *extra / share).min(1 << 40),
                None => list.push((partner, 1)),
            }
        }
    }

    /// The weight of the pairs that only this row holds.
    pub(super) fn worth(&mut self, row: usize) -> i64 {
        let (held, mut total) = (&self.rows[row], 0);
        for id in bit_matrix::members(held) {
            total += self.weigh(id, &self.once.lines[id], held);
            self.steps += self.steps_to_weigh(id);
        }
        total / 2
    }

    /// A random open pair, of which there must be one.
    pub(super) fn random_open(&mut self, random: &mut Random) -> [usize; 2] {
        loop {
            let place = random.below(self.suspects.len());
            let id = self.suspects[place];
            if self.open.counts[id] > 0 {
                let rank = random.below(self.open.counts[id]);
                return [id, bit_matrix::nth(&self.open.partners.lines[id], rank)];
            }
            self.is_suspect[self.suspects.swap_remove(place)] = false;
        }
    }

    /// Adds a value to a row that has none of its factor.
    pub(super) fn take(&mut self, row: usize, id: usize) {
        let far = self.steps_to_mirror();
        let (held, mut word) = (&mut *self.rows[row], 0);
        while word < held.len() {
            let mut twice = self.once.lines[id][word] & held[word];
            let mut covered = self.open.partners.lines[id][word] & held[word];
            while twice != 0 {
                self.once
                    .remove_pair(id, word * 64 + twice.trailing_zeros() as usize);
                self.steps += 3 + far;
                twice &= twice - 1;
            }
            while covered != 0 {
                let partner = word * 64 + covered.trailing_zeros() as usize;
                self.open.remove(id, partner);
                self.once.insert_pair(id, partner);
                self.missing -= self.weights[id] * self.weights[partner];
                self.steps += 6 + 2 * far;
                covered &= covered - 1;
            }
            word += 1;
        }
        self.steps += 20 + held.len() as u64;
        bit_matrix::insert(held, id);
        bit_matrix::insert(&mut self.holders.lines[id], row);
        self.uses[id] += 1;
    }

    /// Takes a value out of a row. `any` and `several` are sets to work in.
    pub(super) fn leave(&mut self, row: usize, id: usize, [any, several]: &mut [Box<[u64]>; 2]) {
        bit_matrix::remove(&mut self.rows[row], id);
        bit_matrix::remove(&mut self.holders.lines[id], row);
        self.uses[id] -= 1;
        let far = self.steps_to_mirror();
        let scanned = bit_matrix::members(&self.holders.lines[id]).take(ROWS_TO_SCAN);
        self.steps += 30 + overlap(&self.rows, scanned, any, several);
        // The row's pairs with `id` each lose a holder. One that had a single holder is now open.
        // One that is in several of the scanned rows needs no change. Any other may be down to one
        // holder, which is certain if all rows with `id` were scanned.
        let (held, is_exact, mut word) = (&*self.rows[row], self.uses[id] <= ROWS_TO_SCAN, 0);
        while word < held.len() {
            let mut lost = self.once.lines[id][word] & held[word];
            let mut doubtful = self.wanted.lines[id][word] & held[word] & !lost & !several[word];
            while lost != 0 {
                let partner = word * 64 + lost.trailing_zeros() as usize;
                self.once.remove_pair(id, partner);
                self.open.insert(id, partner);
                self.missing += self.weights[id] * self.weights[partner];
                self.steps += 6 + 2 * far;
                lost &= lost - 1;
            }
            while doubtful != 0 {
                let partner = word * 64 + doubtful.trailing_zeros() as usize;
                let (ours, theirs) = (&self.holders.lines[id], &self.holders.lines[partner]);
                self.steps += if is_exact {
                    3 + far
                } else {
                    4 + ours.len() as u64
                };
                if is_exact || bit_matrix::count_common(ours, theirs) == 1 {
                    self.once.insert_pair(id, partner);
                }
                doubtful &= doubtful - 1;
            }
            word += 1;
        }
        // Every pair that has just opened holds `id`, so listing that one is enough.
        if !std::mem::replace(&mut self.is_suspect[id], true) {
            self.suspects.push(id);
        }
    }

    /// Removes a row, and moves the last one to its place.
    pub(super) fn swap_remove(&mut self, row: usize, scratch: &mut [Box<[u64]>; 2]) {
        for id in bit_matrix::members(&self.rows[row].clone()) {
            self.leave(row, id, scratch);
        }
        self.rows.swap_remove(row);
        for id in self
            .rows
            .get(row)
            .into_iter()
            .flat_map(|it| bit_matrix::members(it))
        {
            bit_matrix::remove(&mut self.holders.lines[id], self.rows.len());
            bit_matrix::insert(&mut self.holders.lines[id], row);
        }
    }

    /// Visits each pair that only one row holds, with that row.
    pub(super) fn visit_once(&self, mut visit: impl FnMut(usize, [usize; 2])) {
        for (a, line) in self.once.lines.iter().enumerate() {
            for b in bit_matrix::members(line).take_while(|&b| b < a) {
                let holder =
                    bit_matrix::first_common(&self.holders.lines[a], &self.holders.lines[b]);
                visit(holder.expect("one row holds the pair"), [a, b]);
            }
        }
    }

    /// For each row, the weight of the pairs that only it holds.
    pub(super) fn worths(&mut self) -> Vec<i64> {
        let (mut worths, mut pairs) = (vec![0; self.rows.len()], 0);
        self.visit_once(|row, [a, b]| {
            worths[row] += self.weights[a] * self.weights[b];
            pairs += 1;
        });
        self.steps += (pairs * (6 + worths.len() / 128) + self.uses.len().pow(2) / 128) as u64;
        worths
    }
}

/// Finds the values that `any` of the `chosen` rows hold, and that `several` do. Gives the steps.
fn overlap(
    rows: &[Box<[u64]>],
    chosen: impl Iterator<Item = usize>,
    any: &mut [u64],
    several: &mut [u64],
) -> u64 {
    any.fill(0);
    several.fill(0);
    let (length, mut steps) = (any.len(), 0);
    for row in chosen {
        let (held, mut word) = (&*rows[row], 0);
        assert!(held.len() == length && several.len() == length);
        while word < length {
            several[word] |= any[word] & held[word];
            any[word] |= held[word];
            word += 1;
        }
        steps += 6 + length as u64 / 2;
    }
    steps
}
