//! The smallest combinations of values that a run's own rows show to fail.
//!
//! Say that 48 of 1,152 rows failed. All 48 hold `codec=Lz4 page=512 sync=true`, and no passing row
//! does. That is far beyond chance, so a report can name those three values in place of 48 rows.
//!
//! 1. Take a failing row that nothing explains yet.
//! 2. Among its single values, find those that no passing row holds, and keep the one that is in the
//!    most failing rows. It is convicted unless chance could have put it only there.
//! 3. If none is, try the row's pairs, then its triples, then its sets of four.
//! 4. The rows that hold the convicted combination are now explained. Go back to step 1.
//!
//! A small run seldom convicts anything: when 1 of 9 rows fails, each of its pairs is in that row
//! alone. `cargo combi isolate` then runs more rows to decide.

use combi_core::{Cell, Row};

/// The most values in a combination. The search also stops at any size of which one row has more
/// than `MOST_COMBINATIONS` combinations.
const MOST_VALUES: usize = 4;
const MOST_COMBINATIONS: usize = 20_000;

/// The search ends after this many convictions, or this many rows that led to none.
const MOST_CONVICTIONS: usize = 10;
const MOST_DEAD_ENDS: usize = 4;

/// The significance level. A combination is convicted (named as the cause) if failures scattered at
/// random would implicate one as strongly in less than this fraction of runs.
const CHANCE_ALLOWED: f64 = 0.05;

/// Values that are together in some failing rows, and in no passing one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conviction {
    /// The values, in the order of their factors.
    pub cells: Vec<Cell>,
    /// The failing rows that hold them, less any that an earlier conviction explains.
    pub rows: Vec<Row>,
}

/// Explains what it can of the `failed` rows. Each factor has as many values as `levels` says.
///
/// A pin is a set of values that the user requires some row to hold. One of three or more values
/// usually marks a known bug. So if it explains as many failures as any pair does, it is convicted
/// even when it is in too few rows to rule out chance.
pub(super) fn convict(
    levels: &[usize],
    failed: &[Row],
    passed: &[Row],
    pins: &[Vec<Cell>],
) -> Vec<Conviction> {
    if failed.is_empty() || passed.is_empty() {
        return Vec::new();
    }
    let passed: Vec<&Row> = passed.iter().collect();
    let mut unexplained: Vec<&Row> = failed.iter().collect();
    let is_suspect = |pin: &&Vec<Cell>| pin.len() > 2 && holders(&passed, pin).is_empty();
    let pins: Vec<&Vec<Cell>> = pins.iter().filter(is_suspect).collect();

    let mut convictions = Vec::new();
    let mut dead_ends: Vec<&Row> = Vec::new();
    while convictions.len() < MOST_CONVICTIONS && dead_ends.len() < MOST_DEAD_ENDS {
        // Pinned rows go first, so that the limits never keep a pin from being named.
        let untried = || unexplained.iter().filter(|row| !dead_ends.contains(row));
        let is_pinned = |row: &&&Row| pins.iter().any(|pin| Cell::all_in(pin, row));
        let Some(&row) = untried().find(is_pinned).or_else(|| untried().next()) else {
            break;
        };
        let Some(mut cells) = cause_of(row, levels, &unexplained, &passed, &pins) else {
            dead_ends.push(row);
            continue;
        };
        cells.sort_unstable();
        let rows = holders(&unexplained, &cells).into_iter().cloned().collect();
        unexplained.retain(|row| !Cell::all_in(&cells, row));
        convictions.push(Conviction { cells, rows });
    }
    convictions
}

/// The values of `row` that are to blame for its failure, if the other rows show which.
fn cause_of(
    row: &Row,
    levels: &[usize],
    failed: &[&Row],
    passed: &[&Row],
    pins: &[&Vec<Cell>],
) -> Option<Vec<Cell>> {
    let pin = pins.iter().find(|pin| Cell::all_in(pin, row));
    let pin_explains = pin.map_or(0, |pin| holders(failed, pin).len());
    let mut is_pin_outdone = false;
    let mut combinations = 1;
    for size in 1..=MOST_VALUES.min(row.len()) {
        combinations = combinations * (row.len() + 1 - size) / size;
        if combinations > MOST_COMBINATIONS {
            break;
        }
        let mut best = BestSuspect {
            cells: Vec::new(),
            failing_rows: pin_explains,
        };
        best.search(row, size, &mut Vec::new(), failed, passed);
        // Several pins may share a pair by chance. It is no rival if they explain all its rows.
        let is_pinned = |row: &&Row| pins.iter().any(|pin| Cell::all_in(pin, row));
        if best.cells.is_empty() || holders(failed, &best.cells).iter().all(is_pinned) {
            continue;
        }
        if best.ran_in_every_row(levels)
            || best.is_beyond_chance(levels, failed.len(), passed.len())
        {
            return Some(best.cells);
        }
        is_pin_outdone |= size <= 2;
    }
    pin.filter(|_| !is_pin_outdone).map(|pin| pin.to_vec())
}

/// Of the combinations that no passing row holds, the one in the most failing rows so far.
struct BestSuspect {
    cells: Vec<Cell>,
    failing_rows: usize,
}

impl BestSuspect {
    /// Tries each way to extend `chosen` to `size` values of `row`. The rows in `failed` and
    /// `passed` are those that hold `chosen`.
    fn search(
        &mut self,
        row: &Row,
        size: usize,
        chosen: &mut Vec<Cell>,
        failed: &[&Row],
        passed: &[&Row],
    ) {
        if passed.is_empty() {
            // Any values added now would explain nothing that the smaller combination does not.
            if chosen.len() == size {
                self.cells.clone_from(chosen);
                self.failing_rows = failed.len();
            }
            return;
        }
        if chosen.len() == size {
            return;
        }
        for factor in chosen.last().map_or(0, |last| last.factor + 1)..row.len() {
            let cell = Cell::new(factor, row[factor]);
            let failed = holders(failed, &[cell]);
            if failed.len() > self.failing_rows {
                chosen.push(cell);
                self.search(row, size, chosen, &failed, &holders(passed, &[cell]));
                chosen.pop();
            }
        }
    }

    /// Whether the combination ran, and failed, with every choice of the other factors' values.
    /// That is proof, so no statistical test is needed.
    fn ran_in_every_row(&self, levels: &[usize]) -> bool {
        let mut others = levels.to_vec();
        self.cells.iter().for_each(|cell| others[cell.factor] = 1);
        self.cells.len() < levels.len()
            && self.failing_rows >= others.into_iter().fold(1, usize::saturating_mul)
    }

    /// Whether random failures would rarely fall on all the rows of any combination like this one.
    fn is_beyond_chance(&self, levels: &[usize], failed: usize, passed: usize) -> bool {
        let next_row_fails =
            |earlier| (failed - earlier) as f64 / (failed + passed - earlier) as f64;
        let all_its_rows_fail: f64 = (0..self.failing_rows).map(next_row_fails).product();

        // `combinations[n]` counts the combinations of n values among the factors so far.
        let mut combinations = [0.0; MOST_VALUES + 1];
        combinations[0] = 1.0;
        for &level in levels {
            for size in (1..=MOST_VALUES).rev() {
                combinations[size] += combinations[size - 1] * level as f64;
            }
        }
        all_its_rows_fail * combinations[self.cells.len()] < CHANCE_ALLOWED
    }
}

fn holders<'a>(rows: &[&'a Row], cells: &[Cell]) -> Vec<&'a Row> {
    let mut holders = rows.to_vec();
    holders.retain(|row| Cell::all_in(cells, row));
    holders
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::hash;

    fn every_row(levels: &[usize]) -> Vec<Row> {
        let extend = |rows: Vec<Row>, &level: &usize| {
            let longer = |row: Row| (0..level).map(move |value| [&row[..], &[value]].concat());
            rows.into_iter().flat_map(longer).collect()
        };
        levels.iter().fold(vec![Vec::new()], extend)
    }

    fn cells(pairs: &[(usize, usize)]) -> Vec<Cell> {
        pairs
            .iter()
            .map(|&(factor, value)| Cell::new(factor, value))
            .collect()
    }

    /// The convicted combinations in order, when `fails` says which of `rows` fail.
    fn convicted(
        levels: &[usize],
        rows: Vec<Row>,
        pins: &[Vec<Cell>],
        fails: impl Fn(&Row) -> bool,
    ) -> Vec<Vec<Cell>> {
        let (failed, passed): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(fails);
        let convictions = convict(levels, &failed, &passed, pins).into_iter();
        let mut convicted: Vec<_> = convictions.map(|it| it.cells).collect();
        convicted.sort();
        convicted
    }

    #[test]
    fn a_large_run_convicts_each_fault_and_nothing_else() {
        let levels = [4, 3, 2, 4, 3, 2, 2];
        let faults = [cells(&[(0, 1), (1, 2), (2, 0)]), cells(&[(3, 3), (4, 0)])];
        let fails = |row: &Row| faults.iter().any(|fault| Cell::all_in(fault, row));
        let mut rows = every_row(&levels);
        assert_eq!(convicted(&levels, rows.clone(), &[], fails), faults);
        rows.retain(|row| hash(&[&format!("{row:?}")]) % 7 < 2);
        assert_eq!(convicted(&levels, rows, &[], fails), faults);
    }

    #[test]
    fn a_small_run_of_every_row_is_proof() {
        let fault = cells(&[(0, 1), (1, 0), (3, 1)]);
        let found = convicted(&[2; 4], every_row(&[2; 4]), &[], |row| {
            Cell::all_in(&fault, row)
        });
        assert_eq!(found, [fault]);
    }

    #[test]
    fn failures_at_random_seldom_convict_anything() {
        let levels = [3; 8];
        let toss = |seed: usize, row: &Row| (hash(&[&format!("{seed} {row:?}")]) >> 20) % 200;
        let all = every_row(&levels);
        let is_fooled = |&seed: &usize| {
            let rows = all.iter().filter(|row| toss(seed, row) == 0).cloned();
            !convicted(&levels, rows.collect(), &[], |row| {
                toss(seed + 100, row) < 30
            })
            .is_empty()
        };
        assert!((0..20).filter(is_fooled).count() <= 1);
    }

    #[test]
    fn a_pinned_triple_is_named_unless_a_pair_explains_more() {
        let levels = [2; 5];
        let rows = [
            [0, 0, 0, 0, 0],
            [0, 0, 1, 1, 1],
            [0, 1, 0, 1, 1],
            [1, 0, 0, 1, 0],
            [1, 1, 1, 0, 0],
        ];
        let rows = rows.map(Vec::from).to_vec();
        let pins = [cells(&[(0, 0), (1, 0), (2, 0)])];
        let only_pinned = |row: &Row| Cell::all_in(&pins[0], row);
        assert_eq!(convicted(&levels, rows.clone(), &pins, only_pinned), pins);
        assert_eq!(convicted(&levels, rows.clone(), &[], only_pinned).len(), 0);
        let holds_pair = |row: &Row| row[..2] == [0, 0];
        assert_eq!(convicted(&levels, rows.clone(), &pins, holds_pair).len(), 0);

        let both = [pins[0].clone(), cells(&[(1, 0), (2, 1), (3, 1)])];
        assert_eq!(convicted(&levels, rows, &both, holds_pair), both);
    }
}
