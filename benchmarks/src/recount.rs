//! Counts tuples in the plainest way, sharing nothing with the planner.

use std::collections::BTreeMap;

use combi_core::Row;

/// The distinct tuples of `strength` factors that `rows` hold.
pub fn tuples(strength: usize, rows: &[Row]) -> u64 {
    match strength {
        2 => pairs(rows),
        _ => count_from(0, strength, &vec![0; rows.len()], rows),
    }
}

/// Two values make a pair if they are in the same row. This is quick enough for millions.
fn pairs(rows: &[Row]) -> u64 {
    let mut holders: BTreeMap<(usize, usize), Vec<u64>> = BTreeMap::new();
    for (number, row) in rows.iter().enumerate() {
        for value in row.iter().copied().enumerate() {
            let bits = holders
                .entry(value)
                .or_insert_with(|| vec![0; rows.len().div_ceil(64)]);
            bits[number / 64] |= 1 << (number % 64);
        }
    }
    let values: Vec<_> = holders.into_values().collect();
    let meet = |a: &[u64], b: &[u64]| a.iter().zip(b).any(|(a, b)| a & b != 0);
    let with_earlier = |(place, a): (usize, &Vec<u64>)| {
        values[..place].iter().filter(|b| meet(a, b)).count() as u64
    };
    values.iter().enumerate().map(with_earlier).sum()
}

/// `keys` spell each row's values of the factors chosen so far.
fn count_from(first: usize, to_choose: usize, keys: &[u128], rows: &[Row]) -> u64 {
    if to_choose == 0 {
        let mut distinct = keys.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        return distinct.len() as u64;
    }
    let with_factor = |factor: usize| {
        let longer = |(key, row): (&u128, &Row)| key << 16 | row[factor] as u128;
        let keys: Vec<u128> = keys.iter().zip(rows).map(longer).collect();
        count_from(factor + 1, to_choose - 1, &keys, rows)
    };
    (first..rows.first().map_or(0, Vec::len))
        .map(with_factor)
        .sum()
}
