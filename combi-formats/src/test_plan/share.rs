//! Divides a module's budget among the functions that share it.
//!
//! Rows are handed out one at a time, each to the function with the strongest [`Claim`] to its next
//! row. A claim depends on that function alone. So one more plain test in the module takes exactly
//! one row from one function, and reordering the functions changes nothing.

use std::cmp::Reverse;

use super::demand::RowDemand;

/// Why a function should get one more row. The strongest claim sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Some value does not run yet. Holds the number of rows that the function needs for all its
    /// values to run. The smallest number sorts first, so that a small budget runs every value of
    /// as many functions as it can.
    Value(usize),
    /// The row adds this much coverage.
    Coverage(Reverse<usize>),
    /// The function already covers every tuple, and has this many rows.
    Spare(usize),
}

/// How many rows each function gets: the least that it must have, and its part of `spare` more.
///
/// Between equal claims, the function with fewer rows wins, and then the one whose name sorts first.
pub fn divide(functions: &[(&str, &RowDemand)], spare: usize) -> Vec<usize> {
    let mut shares: Vec<_> = functions.iter().map(|(_, demand)| demand.least).collect();
    for _ in 0..spare {
        let claimants = (0..shares.len()).filter(|&index| shares[index] < functions[index].1.most);
        let rank = |&index: &usize| {
            (
                claim(functions[index].1, shares[index]),
                shares[index],
                functions[index].0,
            )
        };
        let Some(best) = claimants.min_by_key(rank) else {
            break;
        };
        shares[best] += 1;
    }
    shares
}

fn claim(demand: &RowDemand, held: usize) -> Claim {
    if held < demand.every_value {
        return Claim::Value(demand.every_value);
    }
    match demand.gains.get(held) {
        None | Some(0) => Claim::Spare(held),
        Some(&gain) => Claim::Coverage(Reverse(gain)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn demand(every_value: usize, most: usize, gains: &[usize]) -> RowDemand {
        RowDemand {
            least: 1,
            every_value,
            most,
            gains: gains.to_vec(),
            overridden: None,
        }
    }

    #[test]
    fn values_come_before_coverage_and_coverage_before_spare_rows() {
        let (small, wide) = (demand(2, 8, &[25; 4]), demand(5, 100, &[10; 10]));
        let shares = |total: usize| divide(&[("small", &small), ("wide", &wide)], total - 2);
        assert_eq!(shares(5), [2, 3]);
        assert_eq!(shares(7), [2, 5]);
        assert_eq!(shares(9), [4, 5]);
        assert_eq!(shares(14), [4, 10]);
        assert_eq!(shares(20), [8, 12]);
        assert_eq!(shares(500), [8, 100]);
    }

    #[test]
    fn one_row_fewer_changes_one_share_whatever_the_order() {
        let demands = [
            demand(2, 8, &[25; 4]),
            demand(3, 27, &[20, 20, 20, 9, 9, 4]),
            demand(2, 8, &[25; 4]),
        ];
        let forward = [("a", &demands[0]), ("b", &demands[1]), ("c", &demands[2])];
        for spare in 1..=40 {
            let (more, fewer) = (divide(&forward, spare), divide(&forward, spare - 1));
            assert_eq!(
                more.iter()
                    .zip(&fewer)
                    .map(|(a, b)| a.abs_diff(*b))
                    .sum::<usize>(),
                1
            );
            let mut backward = divide(&[forward[2], forward[1], forward[0]], spare);
            backward.reverse();
            assert_eq!(backward, more);
        }
    }
}
