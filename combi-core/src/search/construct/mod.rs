//! Ready-made arrays from algebra, which are often smaller than any that a search would find.
//!
//! For example, take the 9 rows `(a, b, a + b, a + 2b)` with `a` and `b` from 0 to 2, modulo 3. Any
//! two columns determine `a` and `b`, so they show each of their 9 pairs exactly once.
//!
//! A construction knows only a strength and the factors' sizes, and gives rows of *symbols*. These
//! are then fitted to the model. The largest factors take the columns, any other factor or surplus
//! symbol gets random values, and rows that break a constraint are mended. So an array is only a
//! start, which the search completes and trims.

mod cyclic;
mod doubling;
mod field;
mod hash_family;
mod linear;
mod sperner;
mod sum;

use std::cmp::Reverse;

use crate::planned_row::PlannedRow;
use crate::worker::Worker;
use crate::{Error, Row};

/// Rows of symbols, for as many of the largest factors as it has columns.
type Array = Vec<Vec<usize>>;

/// The pins, and then an array's rows.
#[derive(Clone)]
pub(crate) struct Start {
    pub(crate) planned: Vec<PlannedRow>,
    /// The factors that have a column of the array, and not random values.
    pub(crate) built: Vec<usize>,
}

/// Starts of at most `most_rows` rows, from the constructions that take no search, smallest first.
///
/// `budget` is the number of rows wanted, if that is fixed.
pub(crate) fn direct(
    worker: &mut Worker<'_>,
    pins: &[PlannedRow],
    most_rows: usize,
    budget: Option<usize>,
) -> Result<Vec<Start>, Error> {
    let columns = Columns::new(worker);
    let (levels, strength) = (&columns.levels, worker.goal.space.model().strength());
    let mut arrays = Vec::new();
    arrays.extend(sum::array(levels, strength, most_rows));
    arrays.extend(linear::arrays(levels, strength, most_rows));
    if strength == 2 {
        arrays.extend(sperner::array(
            levels,
            budget,
            most_rows,
            &mut worker.random,
        ));
    }
    arrays.sort_by_cached_key(Vec::len);
    arrays
        .iter()
        .map(|array| columns.fit(worker, array, pins))
        .collect()
}

/// Starts of at most `most_rows` rows that take `steps` of search to find, smallest first.
///
/// `subplan` plans a small complete array for some levels at a strength, in so many steps.
pub(crate) fn searched(
    worker: &mut Worker<'_>,
    pins: &[PlannedRow],
    most_rows: usize,
    steps: u64,
    subplan: impl Fn(&mut Worker<'_>, &[usize], usize, u64) -> Result<Array, Error>,
) -> Result<Vec<Start>, Error> {
    let columns = Columns::new(worker);
    let (levels, strength) = (&columns.levels[..], worker.goal.space.model().strength());
    let (largest, mut arrays) = (levels[0], Vec::new());
    let count_from = |level: usize| levels.partition_point(|&it| it >= level);

    // A *core* is a number of the largest factors. They are the hard part, and planning them alone
    // is many times faster than planning the whole model.
    let mut cores = vec![
        count_from(largest),
        count_from(levels[levels.len() - 1] + 1),
    ];
    cores.dedup();
    cores.retain(|core| (strength + 2..=levels.len() / 2).contains(core));
    for &core in &cores {
        arrays.push(subplan(worker, &levels[..core], strength, steps / 2)?);
    }

    // The remaining constructions give every column as many symbols as the largest factor has
    // values.
    let uniform = &levels[..count_from(largest)];
    if strength > 1 && uniform.len() > (strength + 1).max(levels.len() / 2) {
        arrays.extend(hash_family::array(
            worker,
            uniform,
            strength,
            most_rows,
            steps / 8,
        ));
        if strength == 3 && uniform.len() >= 8 {
            let half = &uniform[..uniform.len().div_ceil(2)];
            let (triples, pairs) = (
                subplan(worker, half, 3, steps / 8)?,
                subplan(worker, half, 2, steps / 32)?,
            );
            arrays.push(doubling::array(&triples, &pairs, largest));
        }
        let mut on_fixed = vec![Vec::new(), vec![vec![0; uniform.len()]]];
        for fixed in (2..=3).filter(|fixed| 2 * fixed <= largest) {
            on_fixed.push(subplan(
                worker,
                &vec![fixed; uniform.len()],
                strength,
                steps / 16,
            )?);
        }
        arrays.extend(cyclic::array(
            worker,
            uniform,
            strength,
            &on_fixed,
            most_rows,
            steps * 5 / 8,
        ));
    }
    arrays.retain(|array| array.len() <= most_rows);
    arrays.sort_by_cached_key(Vec::len);
    arrays
        .iter()
        .map(|array| columns.fit(worker, array, pins))
        .collect()
}

/// The factors, largest first.
struct Columns {
    factors: Vec<usize>,
    levels: Vec<usize>,
}

impl Columns {
    fn new(worker: &Worker<'_>) -> Self {
        let levels = worker.goal.space.model().levels();
        let mut factors: Vec<_> = (0..levels.len()).collect();
        factors.sort_by_cached_key(|&factor| Reverse(levels[factor]));
        Self {
            levels: factors.iter().map(|&factor| levels[factor]).collect(),
            factors,
        }
    }

    /// Turns `array` into valid rows, placed after the pins. Each factor's symbols are mapped to
    /// its values at random, except that the array's first row is made to equal the first pin. That
    /// row can then be left out.
    fn fit(
        &self,
        worker: &mut Worker<'_>,
        array: &Array,
        pins: &[PlannedRow],
    ) -> Result<Start, Error> {
        let mut rows: Vec<Row> = vec![vec![0; self.factors.len()]; array.len()];
        for (column, (&factor, &level)) in self.factors.iter().zip(&self.levels).enumerate() {
            let mut values = worker.random.permutation(level);
            if let (Some(pin), Some(&first)) =
                (pins.first(), array[0].get(column).filter(|&&it| it < level))
            {
                values.retain(|&value| value != pin.row[factor]);
                values.insert(first, pin.row[factor]);
            }
            for (row, symbols) in rows.iter_mut().zip(array) {
                let value = symbols.get(column).and_then(|&symbol| values.get(symbol));
                row[factor] = value.copied().unwrap_or_else(|| worker.random.below(level));
            }
        }
        let mut planned = pins.to_vec();
        for row in rows.into_iter().skip(pins.len().min(1)) {
            let mut entry = PlannedRow::free(row);
            worker.solver.mend(&mut entry.row, &entry.locked)?;
            planned.push(entry);
        }
        let is_built = |column: &usize| {
            array.iter().any(|row| {
                row.get(*column)
                    .is_some_and(|&it| it < self.levels[*column])
            })
        };
        let built: Vec<_> = (0..self.factors.len())
            .filter(is_built)
            .map(|column| self.factors[column])
            .collect();
        Ok(Start { planned, built })
    }
}

/// The digits of `number` in base `radix`, the lowest first.
fn digits(mut number: usize, radix: usize, length: usize) -> Vec<usize> {
    let next_digit = |_| {
        let digit = number % radix;
        number /= radix;
        digit
    };
    (0..length).map(next_digit).collect()
}
