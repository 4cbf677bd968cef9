//! Builds an array from *starters*: a few rows that cover everything once they are rotated in every
//! way. A *symbol* stands for a value of a factor.
//!
//! A row is rotated in two ways. Its cells move around a ring of columns, so `0 0 1` also gives `0
//! 1 0` and `1 0 0`. And its symbols move around a cycle, so with two symbols it also gives `1 1
//! 0`. Only the first `cycled` symbols do that, and the rest stay fixed (Meagher and Stevens).
//!
//! The tuples that these rotations turn into each other make an *orbit*. If a starter holds one
//! tuple of an orbit, its rotations hold them all. So the search only has to find starters that
//! meet every orbit. Tuples of fixed symbols alone are left to a smaller array.

use std::cmp::Reverse;

use super::{Array, digits};
use crate::worker::Worker;

/// The most entries in the table of orbits.
const MAX_TABLE: usize = 1 << 21;

/// The ring may have up to this many more columns than are needed, since starters are easier to
/// find for some lengths.
const SPARE_COLUMNS: usize = 3;

/// How many `starters` to look for, their `length` in columns, and how many symbols are `cycled`.
#[derive(Clone, Copy)]
struct StarterShape {
    length: usize,
    cycled: usize,
    starters: usize,
}

/// The smallest array of at most `most_rows` rows that it finds in `steps`. `on_fixed[f]` is a
/// complete array over f symbols, which covers the tuples of fixed symbols when f are fixed.
pub(super) fn array(
    worker: &mut Worker<'_>,
    levels: &[usize],
    strength: usize,
    on_fixed: &[Array],
    mut most_rows: usize,
    steps: u64,
) -> Option<Array> {
    let (symbols, deadline) = (levels[0], worker.deadline(steps));
    let mut rings: Vec<_> = (0..on_fixed.len())
        .flat_map(|fixed| (0..=SPARE_COLUMNS).map(move |spare| (levels.len() + spare, fixed)))
        .filter(|&(length, _)| table_size(length, symbols, strength).is_some())
        .collect();
    let mut smallest = None;
    while worker.may_continue(deadline, most_rows, 0) {
        // Try first the shape with the most rows for each tuple to cover, since it is the likeliest
        // to succeed. `plenty` is that ratio in thousandths, so below 1000 a shape cannot succeed.
        let shape = |&(length, fixed): &(usize, usize)| {
            let cycled = symbols - fixed;
            let starters = most_rows.saturating_sub(on_fixed[fixed].len()) / (length * cycled);
            StarterShape {
                length,
                cycled,
                starters,
            }
        };
        let plenty = |StarterShape {
                          length,
                          cycled,
                          starters,
                      }| {
            1000 * starters * length * cycled
                / (symbols.pow(strength as u32) - (symbols - cycled).pow(strength as u32))
        };
        rings.retain(|ring| plenty(shape(ring)) >= 1000);
        rings.sort_by_cached_key(|ring| Reverse(plenty(shape(ring))));
        let Some(likeliest) = rings.first().map(shape) else {
            break;
        };
        let deadline = deadline.min(worker.steps + steps / 8);
        match Orbits::new(likeliest, symbols, strength).find_starters(worker, deadline) {
            Some(starters) => {
                let rows = developed(
                    likeliest,
                    &starters,
                    &on_fixed[symbols - likeliest.cycled],
                    levels.len(),
                );
                most_rows = rows.len() - 1;
                smallest = Some(rows);
            }
            None => drop(rings.remove(0)),
        }
    }
    smallest
}

fn table_size(length: usize, symbols: usize, strength: usize) -> Option<usize> {
    let size = (length * symbols)
        .checked_pow(strength as u32 - 1)?
        .checked_mul(symbols)?;
    (size <= MAX_TABLE).then_some(size)
}

fn rotated(symbol: usize, by: usize, cycled: usize) -> usize {
    if symbol < cycled {
        (symbol + by) % cycled
    } else {
        symbol
    }
}

/// The whole array: the rows for the fixed symbols, and every rotation of each starter.
fn developed(shape: StarterShape, starters: &Array, on_fixed: &Array, columns: usize) -> Array {
    let shifted = |row: &Vec<usize>| row.iter().map(|symbol| symbol + shape.cycled).collect();
    let mut rows: Array = on_fixed.iter().map(shifted).collect();
    for starter in starters {
        for turn in 0..shape.length * shape.cycled {
            let ring = starter
                .iter()
                .cycle()
                .skip(turn / shape.cycled)
                .take(columns);
            rows.push(
                ring.map(|&symbol| rotated(symbol, turn % shape.cycled, shape.cycled))
                    .collect(),
            );
        }
    }
    rows
}

/// Tracks which orbits the starters meet.
///
/// Seen from one of its columns, a tuple is the symbol there, and the distance and symbol of each
/// of its other columns. These are packed into a number, its *key*. An orbit is identified by the
/// least key of its tuples.
struct Orbits {
    shape: StarterShape,
    symbols: usize,
    /// Every ascending list of distances to the other columns of a tuple.
    distances: Vec<Vec<usize>>,
    orbit_of: Vec<u32>,
    /// For each orbit, how often the starters meet it.
    met: Vec<u32>,
    unmet: usize,
}

impl Orbits {
    fn new(shape: StarterShape, symbols: usize, strength: usize) -> Self {
        let size = table_size(shape.length, symbols, strength).unwrap_or(0);
        let lists = (0..shape.length.pow(strength as u32 - 1))
            .map(|it| digits(it, shape.length, strength - 1));
        let distances: Vec<_> = lists
            .filter(|list| list[0] > 0 && list.is_sorted_by(|a, b| a < b))
            .collect();
        let mut orbits = Self {
            shape,
            symbols,
            distances,
            orbit_of: vec![0; size],
            met: vec![0; size],
            unmet: 0,
        };
        for distances in &orbits.distances {
            for tuple in (0..symbols.pow(strength as u32)).map(|it| digits(it, symbols, strength)) {
                let cells: Vec<(usize, usize)> =
                    [0].iter().chain(distances).copied().zip(tuple).collect();
                let views = (0..strength * shape.cycled)
                    .map(|it| orbits.view(&cells, it % strength, it / strength));
                let (key, orbit) = (orbits.view(&cells, 0, 0), views.min().unwrap_or(0));
                orbits.orbit_of[key] = orbit as u32;
                if cells.iter().all(|&(_, symbol)| symbol >= shape.cycled) {
                    orbits.met[key] = 1;
                } else if key == orbit {
                    orbits.unmet += 1;
                }
            }
        }
        orbits
    }

    /// The key of `cells` as seen from the one at `from`, with symbols rotated `by`.
    fn view(&self, cells: &[(usize, usize)], from: usize, by: usize) -> usize {
        let StarterShape { length, cycled, .. } = self.shape;
        let (origin, first) = cells[from];
        let others = cells[from + 1..].iter().chain(&cells[..from]);
        let rest = others.fold(0, |key, &(column, symbol)| {
            (key * length + (column + length - origin) % length) * self.symbols
                + rotated(symbol, by, cycled)
        });
        rest * self.symbols + rotated(first, by, cycled)
    }

    /// The keys of the tuples that include `column` and whose other columns are less than `reach`
    /// after it. Add the symbol at `column` to complete each key.
    fn keys_around(&self, starter: &[usize], column: usize, reach: usize) -> Vec<usize> {
        let ring = [&starter[column..], &starter[..column]].concat();
        let key = |distances: &Vec<usize>| {
            let step = |key, &distance: &usize| {
                (key * ring.len() + distance) * self.symbols + ring[distance]
            };
            distances.iter().fold(0, step) * self.symbols
        };
        self.distances
            .iter()
            .filter(|it| it[it.len() - 1] < reach)
            .map(key)
            .collect()
    }

    fn meet(&mut self, keys: &[usize], symbol: usize) {
        for key in keys {
            let met = &mut self.met[self.orbit_of[key + symbol] as usize];
            self.unmet -= usize::from(*met == 0);
            *met += 1;
        }
    }

    fn leave(&mut self, keys: &[usize], symbol: usize) {
        for key in keys {
            let met = &mut self.met[self.orbit_of[key + symbol] as usize];
            *met -= 1;
            self.unmet += usize::from(*met == 0);
        }
    }

    /// Tabu search: always the best change of one symbol, at a place that has not just changed.
    fn find_starters(mut self, worker: &mut Worker<'_>, deadline: u64) -> Option<Array> {
        let StarterShape {
            length, starters, ..
        } = self.shape;
        let mut random_row = |_| {
            (0..length)
                .map(|_| worker.random.below(self.symbols))
                .collect()
        };
        let mut rows: Array = (0..starters).map(&mut random_row).collect();
        for row in &rows {
            for column in 0..length {
                self.meet(&self.keys_around(row, column, length - column), row[column]);
            }
        }
        let (mut frozen_until, mut turn) = (vec![0; starters * length], 0);
        while self.unmet > 0 && worker.may_continue(deadline, 0, self.unmet) {
            let mut best = (usize::MAX, 0, 0);
            for place in worker.random.permutation(starters * length) {
                if frozen_until[place] <= turn {
                    let (unmet, symbol) =
                        self.best_symbol(&rows[place / length], place % length, worker);
                    best = std::cmp::min_by_key(best, (unmet, place, symbol), |it| it.0);
                }
            }
            let (_, place, symbol) = best;
            let (row, column) = (&mut rows[place / length], place % length);
            let keys = self.keys_around(row, column, length);
            self.leave(&keys, std::mem::replace(&mut row[column], symbol));
            self.meet(&keys, symbol);
            turn += 1;
            frozen_until[place] = turn + 1 + worker.random.below(length / 4 + 1);
        }
        (self.unmet == 0).then_some(rows)
    }

    /// Finds the best other symbol for one place. Returns how many orbits would then be unmet, and
    /// the symbol.
    fn best_symbol(
        &mut self,
        row: &[usize],
        column: usize,
        worker: &mut Worker<'_>,
    ) -> (usize, usize) {
        let (keys, old) = (self.keys_around(row, column, row.len()), row[column]);
        worker.steps += (100 + keys.len() * (8 + 3 * self.symbols)) as u64;
        self.leave(&keys, old);
        let (mut best, first) = ((usize::MAX, old), worker.random.below(self.symbols));
        for symbol in (first..self.symbols)
            .chain(0..first)
            .filter(|&it| it != old)
        {
            self.meet(&keys, symbol);
            best = std::cmp::min_by_key(best, (self.unmet, symbol), |it| it.0);
            self.leave(&keys, symbol);
        }
        self.meet(&keys, old);
        best
    }
}
