//! Stores each row as a bit set of its values, to find the tuples that few rows hold without
//! visiting the rest.
//!
//! Above strength 2, a changed cell is in thousands of tuples. Nearly all of them are held by
//! several other rows, and so affect no score. Take a *run* of those tuples, which differ in only
//! one value, and the *rivals*: the other rows that hold the values they have in common. Combining
//! the rivals' sets shows, 64 values at a time, which tuples two or more of them hold. After a
//! dozen rows that is usually all of them.

use crate::tuples::Grid;

pub(super) struct RowSets {
    /// For each 64 ids, a word for each row, with a bit for each of those ids that the row holds.
    words: Box<[Box<[u64]>]>,
}

impl RowSets {
    pub(super) fn new(grid: &Grid, ids: usize) -> Self {
        let mut sets = Self {
            words: vec![vec![0; grid.rows.len()].into(); ids.div_ceil(64)].into(),
        };
        for (row, held) in grid.rows.iter().enumerate() {
            held.iter().for_each(|&id| sets.toggle(row, id));
        }
        sets
    }

    pub(super) fn toggle(&mut self, row: usize, id: usize) {
        self.words[id / 64][row] ^= 1 << (id % 64);
    }

    /// Overwrites one row with another.
    pub(super) fn copy(&mut self, from: usize, to: usize) {
        self.words.iter_mut().for_each(|rows| rows[to] = rows[from]);
    }

    /// Visits each of `row`'s ids from `first` to `last` that at most one of the `rivals` holds,
    /// with that rival. Gives the steps taken.
    pub(super) fn visit_scarce(
        &self,
        row: usize,
        (first, last): (usize, usize),
        rivals: &[u64],
        mut visit: impl FnMut(usize, Option<usize>),
    ) -> u64 {
        let (mut word, mut steps) = (first / 64, 0);
        while word <= last / 64 {
            let rows = &*self.words[word];
            let mut scarce = rows[row];
            if word == first / 64 {
                scarce &= u64::MAX << (first % 64);
            }
            if word == last / 64 {
                scarce &= u64::MAX >> (63 - last % 64);
            }
            // An id is ruled out when a rival holds it that an earlier one held too.
            let (mut seen, mut at) = (0, 0);
            while at < rivals.len() && scarce != 0 {
                let mut some = rivals[at];
                while some != 0 && scarce != 0 {
                    let held = rows[at * 64 + some.trailing_zeros() as usize];
                    scarce &= !(seen & held);
                    seen |= held;
                    some &= some - 1;
                    steps += 2;
                }
                at += 1;
            }
            steps += 20 + at as u64;

            // The few that are left have no rival, or one that a second pass has to find.
            let mut unheld = scarce & !seen;
            while unheld != 0 {
                visit(word * 64 + unheld.trailing_zeros() as usize, None);
                unheld &= unheld - 1;
            }
            let (mut held_once, mut at) = (scarce & seen, 0);
            while held_once != 0 {
                let mut some = rivals[at];
                while some != 0 {
                    let rival = at * 64 + some.trailing_zeros() as usize;
                    let mut held = rows[rival] & held_once;
                    held_once ^= held;
                    while held != 0 {
                        visit(word * 64 + held.trailing_zeros() as usize, Some(rival));
                        held &= held - 1;
                    }
                    some &= some - 1;
                    steps += 2;
                }
                at += 1;
            }
            steps += at as u64;
            word += 1;
        }
        steps
    }
}
