//! Proves a lower bound on the size of a complete plan.
//!
//! Suppose that there are 20 pairs, and no valid row can hold any two of them. Then each needs a
//! row of its own, and no complete plan has fewer than 20 rows. Such a set of pairs is a *clique*.
//!
//! A small complete plan shows where to look. If it is as small as a clique, then each of its rows
//! is the only holder of one of the clique's pairs. So the search tries to pick one such pair from
//! each row. Two pairs that might share a row are *rivals*, and adding one drives the other out. A
//! row that stays without a pair grows heavier, until its pair is worth more than its rivals.

use std::cmp::Reverse;

use super::search::PairSearch;
use crate::logic::RowBuilder;
use crate::planned_row::PlannedRow;
use crate::tuples::bit_matrix;
use crate::worker::Worker;

/// About the most pairs that are considered for the clique, over all rows.
const MOST_CANDIDATES: usize = 10_000;

/// How many random candidates each one is compared with, to estimate how many rivals it has.
const SAMPLES: usize = 64;

/// A row's weight at the start. It grows by 1 in each turn in which the search is stuck and the row
/// has no pair in the clique.
const FIRST_WEIGHT: i32 = 16;

/// For this many turns, a pair that was driven out may not return.
const TENURE: u32 = 5;

/// The size of the largest clique found in `steps`. `complete` is a complete plan, and the smaller
/// it is, the better the bound tends to be.
pub(crate) fn fewest_rows(worker: &mut Worker<'_>, complete: &[PlannedRow], steps: u64) -> usize {
    let mut clique = Clique {
        candidates: candidates(worker, complete),
        members: Vec::new(),
        weights: vec![FIRST_WEIGHT; complete.len()].into(),
        has_member: vec![false; complete.len()].into(),
        turn: TENURE,
    };
    let (deadline, mut largest) = (worker.deadline(steps), 0);
    clique.rank(worker);
    while largest < complete.len()
        && !clique.candidates.is_empty()
        && worker.may_continue(deadline, complete.len(), 0)
    {
        clique.step(worker);
        largest = largest.max(clique.members.len());
    }
    largest
}

/// A pair that only one row of the plan holds.
#[derive(Clone, Copy)]
struct LonePair {
    pair: [usize; 2],
    row: usize,
    /// The weight of its rivals: the members that some row might hold together with it.
    rivals: i32,
    /// The turn in which it was last driven out.
    dropped_at: u32,
}

/// For each row, some of the pairs that only it holds. It prefers pairs whose values exclude many
/// others, since those have the fewest rivals.
fn candidates(worker: &mut Worker<'_>, complete: &[PlannedRow]) -> Box<[LonePair]> {
    let reduced = worker.goal.space.reduced();
    let tally = PairSearch::new(worker, complete.to_vec(), reduced.weights.clone()).tally;
    let excluded = reduced.excluded.lines.iter();
    let counts: Vec<_> = excluded
        .map(|it| bit_matrix::count_common(it, it))
        .collect();
    let share = (MOST_CANDIDATES / complete.len()).max(2);
    let trim = |pairs: &mut Vec<[usize; 2]>| {
        pairs.sort_by_cached_key(|&[a, b]| Reverse(counts[a] + counts[b]));
        pairs.truncate(share);
    };
    let mut by_row = vec![Vec::new(); complete.len()];
    tally.visit_once(|row, pair| {
        by_row[row].push(pair);
        if by_row[row].len() > 4 * share {
            trim(&mut by_row[row]);
        }
    });
    let mut candidates = Vec::new();
    for (row, mut pairs) in by_row.into_iter().enumerate() {
        trim(&mut pairs);
        candidates.extend(pairs.into_iter().map(|pair| LonePair {
            pair,
            row,
            rivals: 0,
            dropped_at: 0,
        }));
    }
    candidates.into()
}

/// The values that no row holds together with `pair`, as far as propagation tells.
fn banned_by(worker: &mut Worker<'_>, pair: [usize; 2]) -> Box<[u64]> {
    let reduced = worker.goal.space.reduced();
    let mut row = RowBuilder::new(&mut worker.solver, &reduced.numbering);
    row.take(&pair);
    let mut banned = row.banned;
    for id in bit_matrix::members(&row.held) {
        bit_matrix::unite(&mut banned, &reduced.excluded.lines[id]);
        worker.steps += 5 + banned.len() as u64 / 2;
    }
    worker.steps += 200 + worker.solver.take_steps();
    banned
}

struct Clique {
    candidates: Box<[LonePair]>,
    /// The numbers of some candidates, each with the values that it bans.
    members: Vec<(usize, Box<[u64]>)>,
    /// By row. A member weighs what its row does.
    weights: Box<[i32]>,
    has_member: Box<[bool]>,
    turn: u32,
}

impl Clique {
    /// Puts the candidates with the fewest rivals first.
    fn rank(&mut self, worker: &mut Worker<'_>) {
        for _ in 0..SAMPLES.min(self.candidates.len() / 16) {
            let sample = self.candidates[worker.random.below(self.candidates.len())];
            self.count(&banned_by(worker, sample.pair), 1, &mut worker.steps);
        }
        self.candidates.sort_by_key(|it| it.rivals);
        self.candidates.iter_mut().for_each(|it| it.rivals = 0);
    }

    /// Adds the candidate whose row most outweighs its rivals. If none outweighs them, each row
    /// that has no member grows heavier.
    fn step(&mut self, worker: &mut Worker<'_>) {
        self.turn += 1;
        let (mut best, mut most, mut oldest, mut at) = (None, -1, 0, 0);
        while at < self.candidates.len() {
            let LonePair {
                row,
                rivals,
                dropped_at,
                ..
            } = self.candidates[at];
            let gain = self.weights[row] - rivals;
            if (gain > most || gain == most && dropped_at < oldest)
                && !self.has_member[row]
                && dropped_at + TENURE < self.turn
            {
                (best, most, oldest) = (Some(at), gain, dropped_at);
            }
            at += 1;
        }
        worker.steps += (20 + self.candidates.len() + self.weights.len()) as u64;
        if let Some(best) = best {
            self.add(worker, best);
        }
        if most <= 0 {
            let rows = self.weights.iter_mut().zip(&self.has_member);
            rows.for_each(|(weight, &has_member)| *weight += i32::from(!has_member));
        }
    }

    /// Adds a candidate in place of its rivals.
    fn add(&mut self, worker: &mut Worker<'_>, candidate: usize) {
        let LonePair { pair, row, .. } = self.candidates[candidate];
        let is_rival =
            |it: &mut (usize, Box<[u64]>)| !pair.iter().any(|&id| bit_matrix::has(&it.1, id));
        let rivals: Vec<_> = self.members.extract_if(.., is_rival).collect();
        for (rival, banned) in rivals {
            let row = self.candidates[rival].row;
            self.count(&banned, -self.weights[row], &mut worker.steps);
            (self.candidates[rival].dropped_at, self.has_member[row]) = (self.turn, false);
        }
        let banned = banned_by(worker, pair);
        self.count(&banned, self.weights[row], &mut worker.steps);
        self.members.push((candidate, banned));
        self.has_member[row] = true;
    }

    /// Adds `weight` to the rivals of each candidate that has no `banned` value.
    fn count(&mut self, banned: &[u64], weight: i32, steps: &mut u64) {
        let mut at = 0;
        while at < self.candidates.len() {
            let [a, b] = self.candidates[at].pair;
            let is_rival = !(banned[a / 64] >> (a % 64) | banned[b / 64] >> (b % 64)) & 1;
            self.candidates[at].rivals += weight * is_rival as i32;
            at += 1;
        }
        *steps += 2 * self.candidates.len() as u64;
    }
}
