//! Sets of values as bits, and sets of pairs as bit matrices, so that a row's pairs are marked and
//! counted a word at a time.

pub(crate) fn has(set: &[u64], id: usize) -> bool {
    set[id / 64] >> (id % 64) & 1 == 1
}

pub(crate) fn insert(set: &mut [u64], id: usize) {
    set[id / 64] |= 1 << (id % 64);
}

pub(crate) fn remove(set: &mut [u64], id: usize) {
    set[id / 64] &= !(1 << (id % 64));
}

pub(crate) fn unite(set: &mut [u64], other: &[u64]) {
    let (length, mut word) = (set.len(), 0);
    assert!(other.len() == length);
    while word < length {
        set[word] |= other[word];
        word += 1;
    }
}

pub(crate) fn intersect(set: &mut [u64], other: &[u64]) {
    let (length, mut word) = (set.len(), 0);
    assert!(other.len() == length);
    while word < length {
        set[word] &= other[word];
        word += 1;
    }
}

/// The number of members that two sets share.
pub(crate) fn count_common(set: &[u64], other: &[u64]) -> usize {
    let (length, mut count, mut word) = (set.len(), 0, 0);
    assert!(other.len() == length);
    while word < length {
        count += (set[word] & other[word]).count_ones() as usize;
        word += 1;
    }
    count
}

/// The least member that two sets share.
pub(crate) fn first_common(set: &[u64], other: &[u64]) -> Option<usize> {
    let (length, mut word) = (set.len(), 0);
    while word < length {
        if set[word] & other[word] != 0 {
            return Some(word * 64 + (set[word] & other[word]).trailing_zeros() as usize);
        }
        word += 1;
    }
    None
}

/// The member that has `rank` others below it.
pub(crate) fn nth(set: &[u64], mut rank: usize) -> usize {
    let mut word = 0;
    while rank >= set[word].count_ones() as usize {
        rank -= set[word].count_ones() as usize;
        word += 1;
    }
    let mut ones = set[word];
    while rank > 0 {
        ones &= ones - 1;
        rank -= 1;
    }
    word * 64 + ones.trailing_zeros() as usize
}

/// The members, ascending.
pub(crate) fn members(set: &[u64]) -> Members<'_> {
    Members {
        set,
        word: 0,
        ones: 0,
    }
}

pub(crate) struct Members<'a> {
    set: &'a [u64],
    /// The next word to read.
    word: usize,
    /// What is left of the word before it.
    ones: u64,
}

impl Iterator for Members<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while self.ones == 0 {
            if self.word == self.set.len() {
                return None;
            }
            self.ones = self.set[self.word];
            self.word += 1;
        }
        let member = (self.word - 1) * 64 + self.ones.trailing_zeros() as usize;
        self.ones &= self.ones - 1;
        Some(member)
    }
}

/// A set for each id.
#[derive(Clone)]
pub(crate) struct BitMatrix {
    pub(crate) lines: Box<[Box<[u64]>]>,
}

impl BitMatrix {
    pub(crate) fn new(lines: usize, columns: usize) -> Self {
        Self {
            lines: vec![vec![0; columns.div_ceil(64)].into(); lines].into(),
        }
    }

    pub(crate) fn insert_pair(&mut self, a: usize, b: usize) {
        self.lines[a][b / 64] |= 1 << (b % 64);
        self.lines[b][a / 64] |= 1 << (a % 64);
    }

    pub(crate) fn remove_pair(&mut self, a: usize, b: usize) {
        self.lines[a][b / 64] &= !(1 << (b % 64));
        self.lines[b][a / 64] &= !(1 << (a % 64));
    }
}

/// A set of pairs: for each value, its partners and how many they are.
#[derive(Clone)]
pub(crate) struct PairSet {
    pub(crate) partners: BitMatrix,
    pub(crate) counts: Box<[usize]>,
}

impl PairSet {
    /// The pairs of a symmetric matrix.
    pub(crate) fn new(partners: BitMatrix) -> Self {
        let counts = partners
            .lines
            .iter()
            .map(|it| count_common(it, it))
            .collect();
        Self { partners, counts }
    }

    /// Adds a pair that the set lacks.
    pub(crate) fn insert(&mut self, a: usize, b: usize) {
        self.partners.insert_pair(a, b);
        self.counts[a] += 1;
        self.counts[b] += 1;
    }

    /// Removes a pair that the set has.
    pub(crate) fn remove(&mut self, a: usize, b: usize) {
        self.partners.remove_pair(a, b);
        self.counts[a] -= 1;
        self.counts[b] -= 1;
    }

    /// Removes every pair of the values `held`.
    pub(crate) fn remove_all(&mut self, held: &[u64]) {
        for id in members(held) {
            if self.counts[id] > 0 {
                let (line, mut word) = (&mut *self.partners.lines[id], 0);
                self.counts[id] -= count_common(line, held);
                while word < held.len() {
                    line[word] &= !held[word];
                    word += 1;
                }
            }
        }
    }

    /// The value that is in the most pairs, if any is in one.
    pub(crate) fn busiest(&self) -> Option<usize> {
        let busiest = self.counts.iter().enumerate().max_by_key(|it| it.1);
        busiest.filter(|it| *it.1 > 0).map(|it| it.0)
    }
}
