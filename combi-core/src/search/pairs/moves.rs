//! Puts values in a valid row, and changes whatever else it takes to keep the row valid.
//!
//! 1. Each value that is put in *bans* the values that no valid row holds together with it.
//! 2. Each banned value in the row is replaced by a *sibling*: another value of the same factor.
//! 3. That may break a longer rule, which is kept as a *clause*: a list of values of which the row
//!    must hold one. The value of the clause that changes the fewest cells is put in, as in step 1.
//!
//! A ban is never lifted, so this always ends. It may fail where a solver would find a way, but it
//! is much faster.
//!
//! Values are known by their *ids* in the reduced model, and a pair is *open* if no row holds it.

use crate::logic::Rules;
use crate::random::Random;
use crate::space::Reduced;
use crate::tuples::bit_matrix::{self, BitMatrix};

/// When several values could go into a cell, at most this many are compared.
const MOST_OPTIONS: usize = 8;

/// A change to one row.
#[derive(Clone)]
pub(super) struct RowMove {
    pub(super) row: usize,
    /// The row as it would be.
    pub(super) held: Box<[u64]>,
    /// The values that go, each with the one that takes its place.
    pub(super) changes: Vec<[usize; 2]>,
}

pub(super) struct Mover<'a> {
    reduced: &'a Reduced,
    rules: &'a Rules,

    /// The move that was last worked out.
    pub(super) proposal: RowMove,
    /// The values that the row may not hold.
    pub(super) banned: Box<[u64]>,
    random: Random,
    /// The work done since the search last took it.
    pub(super) steps: u64,
}

impl<'a> Mover<'a> {
    pub(super) fn new(reduced: &'a Reduced, rules: &'a Rules, seed: u64) -> Self {
        let held = reduced.numbering.empty_set();
        Self {
            reduced,
            rules,
            banned: held.clone(),
            proposal: RowMove {
                row: 0,
                held,
                changes: Vec::new(),
            },
            random: Random::new(seed),
            steps: 0,
        }
    }

    /// Works out how to put `wanted` in a row, and says whether it found a way. If so, that is in
    /// `self.proposal`.
    ///
    /// The row now has the values `held`, and its locked cells rule out the values `blocked`. Where
    /// there is a choice of values, the one that covers the most `open` pairs wins.
    pub(super) fn propose(
        &mut self,
        held: &[u64],
        blocked: &[u64],
        wanted: &[usize],
        open: &BitMatrix,
    ) -> bool {
        self.proposal.held.copy_from_slice(held);
        self.proposal.changes.clear();
        self.banned.copy_from_slice(blocked);
        self.steps += 40 + held.len() as u64;
        let mut wanted = wanted;
        while let [id, rest @ ..] = wanted {
            if bit_matrix::has(&self.banned, *id) {
                return false;
            }
            self.choose(*id);
            wanted = rest;
        }
        if !self.replace_banned(open) {
            return false;
        }
        let mut checked = 0;
        while checked < self.proposal.changes.len() {
            if !self.mend_clauses(self.proposal.changes.as_slice()[checked][0], open) {
                return false;
            }
            checked += 1;
        }
        // Rules that could not be written as clauses are not mended, only checked.
        self.reduced.unwritten.is_empty() || {
            let row = self.reduced.row_of(&self.proposal.held);
            self.steps += 10 * row.len() as u64 + 50 * self.reduced.unwritten.len() as u64;
            self.rules.all_hold(&self.reduced.unwritten, &row)
        }
    }

    /// Bans every value that `id` excludes. That includes its siblings, so `replace_banned` then
    /// puts `id` in the row.
    fn choose(&mut self, id: usize) {
        bit_matrix::unite(&mut self.banned, &self.reduced.excluded.lines[id]);
        self.steps += 5 + self.banned.len() as u64 / 2;
    }

    fn replace_banned(&mut self, open: &BitMatrix) -> bool {
        let mut word = 0;
        self.steps += 5 + self.banned.len() as u64 / 2;
        while word < self.banned.len() {
            let clashing = self.proposal.held[word] & self.banned[word];
            if clashing == 0 {
                word += 1;
                continue;
            }
            let old = word * 64 + clashing.trailing_zeros() as usize;
            let siblings = self.reduced.numbering.siblings(old);
            let new = if siblings.end - siblings.start == 2 {
                // A factor with two values must take the other one. What that value excludes is
                // already in `banned`, since whatever banned the old value forces this one.
                2 * siblings.start + 1 - old
            } else {
                let Some(new) = self.cheapest(&self.reduced.all_ids[siblings], open) else {
                    return false;
                };
                self.choose(new);
                word = 0;
                new
            };
            if bit_matrix::has(&self.banned, new) {
                return false;
            }
            bit_matrix::remove(&mut self.proposal.held, old);
            bit_matrix::insert(&mut self.proposal.held, new);
            self.proposal.changes.push([old, new]);
            self.steps += 15;
        }
        true
    }

    /// Of a few `options` that are not banned, the one that changes the fewest cells, and then
    /// covers the most.
    fn cheapest(&mut self, options: &[u16], open: &BitMatrix) -> Option<usize> {
        let (held, offset) = (&*self.proposal.held, self.random.below(options.len()));
        let (mut best, mut fewest, mut most, mut turn, mut tried) = (None, usize::MAX, 0, 0, 0);
        while turn < options.len() && tried < MOST_OPTIONS {
            let id = options[(offset + turn) % options.len()] as usize;
            turn += 1;
            if self.banned[id / 64] >> (id % 64) & 1 == 0 {
                tried += 1;
                let changes = bit_matrix::count_common(&self.reduced.excluded.lines[id], held);
                if changes <= fewest {
                    let gain = bit_matrix::count_common(&open.lines[id], held);
                    if changes < fewest || gain > most {
                        (best, fewest, most) = (Some(id), changes, gain);
                    }
                }
            }
        }
        self.steps += (10 + 3 * turn + tried * (6 + 2 * held.len())) as u64;
        best
    }

    /// Mends each clause that the loss of the value `old` has broken.
    fn mend_clauses(&mut self, old: usize, open: &BitMatrix) -> bool {
        let reduced = self.reduced;
        let mut numbers = reduced.clauses_with[old].as_slice();
        self.steps += 5 * numbers.len() as u64;
        while let [number, rest @ ..] = numbers {
            numbers = rest;
            let clause = &*reduced.clauses[*number as usize];
            let (held, mut unheld) = (&*self.proposal.held, clause);
            while let [id, rest @ ..] = unheld
                && held[*id as usize / 64] >> (*id % 64) & 1 == 0
            {
                unheld = rest;
            }
            if unheld.is_empty() && !self.mend(clause, open) {
                return false;
            }
        }
        true
    }

    fn mend(&mut self, clause: &[u16], open: &BitMatrix) -> bool {
        self.cheapest(clause, open).is_some_and(|id| {
            self.choose(id);
            self.replace_banned(open)
        })
    }
}
