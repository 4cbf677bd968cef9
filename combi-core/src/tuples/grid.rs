//! Rows, stored both as lists of ids and as a mask of rows for each id.
//!
//! An *id* numbers a value among those of all factors, and a *mask* is a bit set of rows. The
//! *blank* is a placeholder id that every row holds (see `Ids`).

use super::Ids;
use crate::Row;

#[derive(Clone)]
pub(crate) struct Grid {
    /// For each row, its ids and the blank.
    pub(crate) rows: Vec<Vec<usize>>,
    /// `words` words for each id, with a bit for each row that holds it.
    pub(crate) masks: Vec<u64>,
    pub(crate) words: usize,
}

/// How many rows hold a tuple, as far as the search cares.
pub(crate) enum Holders {
    None,
    Only(usize),
    Several,
}

impl Grid {
    pub(crate) fn new<'r>(ids: &Ids, rows: impl IntoIterator<Item = &'r Row>) -> Self {
        Self::of_ids(ids, rows.into_iter().map(|row| ids.of_row(row)).collect())
    }

    /// A grid of rows that are given as ids. A row may leave out some factors, and then holds no
    /// tuple that includes them. Such a row must not be passed to `Scope::walk_row`.
    pub(crate) fn of_ids(ids: &Ids, rows: Vec<Vec<usize>>) -> Self {
        let words = rows.len().div_ceil(64).max(1);
        let masks = vec![0; ids.count() * words];
        let mut grid = Self { rows, masks, words };
        for row in 0..grid.rows.len() {
            grid.toggle_row(row);
        }
        grid
    }

    /// The rows that hold `id`.
    pub(crate) fn mask(&self, id: usize) -> &[u64] {
        &self.masks[id * self.words..(id + 1) * self.words]
    }

    /// Every row: those that hold the blank.
    pub(crate) fn everyone(&self) -> &[u64] {
        &self.masks[self.masks.len() - self.words..]
    }

    pub(crate) fn set(&mut self, row: usize, factor: usize, id: usize) {
        let old = std::mem::replace(&mut self.rows[row][factor], id);
        self.toggle(row, old);
        self.toggle(row, id);
    }

    /// Removes a row, and moves the last one to its place.
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let last = self.rows.len() - 1;
        self.toggle_row(row);
        if row != last {
            self.toggle_row(last);
        }
        self.rows.swap_remove(row);
        if row != last {
            self.toggle_row(row);
        }
    }

    /// Which rows of `among` hold `id`.
    pub(crate) fn holders(&self, among: &[u64], id: usize) -> Holders {
        let (masks, words) = (self.masks.as_slice(), self.words);
        let (mut found, mut word) = (Holders::None, 0);
        while word < words {
            let rows = among[word] & masks[id * words + word];
            if rows != 0 {
                if rows & (rows - 1) != 0 || matches!(found, Holders::Only(_)) {
                    return Holders::Several;
                }
                found = Holders::Only(word * 64 + rows.trailing_zeros() as usize);
            }
            word += 1;
        }
        found
    }

    /// The first row of `among` that holds `id`.
    pub(crate) fn first_holder(&self, among: &[u64], id: usize) -> Option<usize> {
        let (masks, words) = (self.masks.as_slice(), self.words);
        let mut word = 0;
        while word < words {
            let rows = among[word] & masks[id * words + word];
            if rows != 0 {
                return Some(word * 64 + rows.trailing_zeros() as usize);
            }
            word += 1;
        }
        None
    }

    /// The rows that hold all of `ids[..length]`, ignoring the id at position `except`. It returns
    /// only word number `word` of that mask, which is 64 rows.
    pub(crate) fn near(&self, ids: &[u16], length: usize, except: usize, word: usize) -> u64 {
        let (masks, words) = (self.masks.as_slice(), self.words);
        let (mut rows, mut at) = (masks[masks.len() - words + word], 0);
        while at < length {
            if at != except {
                rows &= masks[ids[at] as usize * words + word];
            }
            at += 1;
        }
        rows
    }

    /// Writes to `into` the rows of `among` that hold `id`.
    pub(crate) fn narrow(&self, among: &[u64], id: usize, into: &mut [u64]) {
        let (masks, words) = (self.masks.as_slice(), self.words);
        let mut word = 0;
        while word < words {
            into[word] = among[word] & masks[id * words + word];
            word += 1;
        }
    }

    fn toggle_row(&mut self, row: usize) {
        let (ids, masks) = (self.rows[row].as_slice(), self.masks.as_mut_slice());
        let mut at = 0;
        while at < ids.len() {
            masks[ids[at] * self.words + row / 64] ^= 1 << (row % 64);
            at += 1;
        }
    }

    fn toggle(&mut self, row: usize, id: usize) {
        self.masks.as_mut_slice()[id * self.words + row / 64] ^= 1 << (row % 64);
    }
}
