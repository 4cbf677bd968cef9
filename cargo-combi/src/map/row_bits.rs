//! The rows that reach each group of regions, as bits, and how those are stored small.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

/// The most that one function's bits may take once they are compressed.
const MOST_BYTES: usize = 900_000;

/// Some rows of a pool, with a bit for each row.
#[derive(Serialize, Deserialize)]
pub(super) struct RowBits(#[serde(with = "hex")] Vec<u8>);

impl RowBits {
    pub(super) fn new(pool_size: usize, rows: impl Iterator<Item = usize>) -> Self {
        let mut bytes = vec![0; pool_size.div_ceil(8)];
        rows.for_each(|row| bytes[row / 8] |= 1 << (row % 8));
        Self(bytes)
    }

    pub(super) fn contains(&self, row: usize) -> bool {
        self.0
            .get(row / 8)
            .is_some_and(|byte| byte >> (row % 8) & 1 == 1)
    }

    /// The same set, renumbered for a smaller pool whose row `i` is row `stored[i]` of this one.
    pub(super) fn among(&self, stored: &[usize]) -> Self {
        Self::new(
            stored.len(),
            (0..stored.len()).filter(|&it| self.contains(stored[it])),
        )
    }
}

/// The rows of a pool that a map has room for, or `None` if it has room for all.
///
/// The groups of real code compress well, since a few values decide each branch. Where they do not,
/// this keeps the `planned` rows, a random sample, and a row for any group that those would miss.
pub(super) fn rows_that_fit(
    groups: &[RowBits],
    pool_size: usize,
    planned: &[usize],
) -> Option<Vec<usize>> {
    let mut packer = DeflateEncoder::new(io::sink(), Compression::fast());
    groups
        .iter()
        .try_for_each(|it| packer.write_all(&it.0))
        .ok()?;
    packer.try_finish().ok()?;
    let packed = packer.total_out() as usize;
    if packed <= MOST_BYTES {
        return None;
    }
    let mut shuffled = Vec::from_iter(0..pool_size);
    shuffled.sort_by_key(|row| BuildHasherDefault::<DefaultHasher>::default().hash_one(row));
    // A random sample loses whatever pattern let the bits compress, so count them in full.
    let room = pool_size.min(MOST_BYTES * 8 / groups.len());
    let mut stored: BTreeSet<usize> = planned.iter().chain(&shuffled[..room]).copied().collect();
    for group in groups {
        if !stored.iter().any(|&row| group.contains(row)) {
            stored.extend(shuffled.iter().find(|&&row| group.contains(row)));
        }
    }
    Some(stored.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_pool_that_will_not_compress_keeps_its_planned_and_its_rare_rows() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut noise = |_| RowBits((0..500).map(|_| random.random::<u8>()).collect());
        let mut groups: Vec<RowBits> = (0..3600).map(&mut noise).collect();
        groups.extend((100..140).map(|row| RowBits::new(4000, [row].into_iter())));
        assert_eq!(rows_that_fit(&groups[..100], 4000, &[]), None);

        let stored = rows_that_fit(&groups, 4000, &[7, 8, 9]).unwrap();
        assert!((1500..2100).contains(&stored.len()), "{}", stored.len());
        assert!((7..10).chain(100..140).all(|row| stored.contains(&row)));
        let place = stored.binary_search(&139).unwrap();
        assert!(groups[3639].among(&stored).contains(place));
    }
}
