//! The values that make a function's rows slow.
//!
//! A slow row holds many values, and most of them are not to blame. So values are taken one
//! at a time: the one that best accounts for the differences in time is named, its effect is
//! subtracted from its rows, and the search goes on with what is left.

use combi_core::{Cell, Row};
use combi_formats::records::Outcome;

use crate::report::function::FunctionReport;

const MOST_VALUES: usize = 5;

/// A value is named only if it adds this many seconds to a row, and this share of the mean row.
const LEAST_SECONDS: f64 = 0.005;
const LEAST_SHARE: f64 = 0.25;

/// It must also account for this share of the variance that is left, or it may be chance.
const LEAST_EXPLAINED: f64 = 0.35;

#[derive(Clone, Copy, Debug)]
pub(super) struct SlowValue {
    pub(super) cell: Cell,
    /// How many of the timed rows hold it.
    pub(super) rows: usize,
    /// The mean seconds of those rows, and of the others.
    pub(super) with: f64,
    pub(super) without: f64,
}

impl SlowValue {
    fn measure(cell: Cell, timed: &[(&Row, f64)]) -> Self {
        let seconds = |holds: bool| -> Vec<f64> {
            let rows = timed.iter();
            let rows = rows.filter(|(row, _)| (row[cell.factor] == cell.value) == holds);
            rows.map(|&(_, seconds)| seconds).collect()
        };
        let (with, without) = (seconds(true), seconds(false));
        Self {
            cell,
            rows: with.len(),
            with: mean(&with),
            without: mean(&without),
        }
    }

    /// The seconds that it adds to each row that holds it.
    fn extra(&self) -> f64 {
        self.with - self.without
    }

    /// The seconds that it adds to the run.
    pub(super) fn cost(&self) -> f64 {
        self.extra() * self.rows as f64
    }

    /// How much of the variation in time this value explains: the between-groups sum of squares for
    /// the rows with it and without it. `total` is the number of timed rows.
    fn explained(&self, total: usize) -> f64 {
        (self.rows * (total - self.rows)) as f64 / total as f64 * self.extra().powi(2)
    }
}

/// The slow values of a function. Only rows that passed count, as others may have ended early.
pub(super) fn of(function: &FunctionReport) -> Vec<SlowValue> {
    let passed = function.rows().filter(|row| row.outcome == Outcome::Passed);
    let timed: Vec<_> = passed
        .filter_map(|row| Some((row.values, row.seconds?)))
        .collect();
    values(function.coverage().plan().model.levels(), &timed)
}

/// The slow values of rows that took these seconds, in a model of these `levels`.
fn values(levels: &[usize], timed: &[(&Row, f64)]) -> Vec<SlowValue> {
    let seconds = |timed: &[(&Row, f64)]| -> Vec<f64> { timed.iter().map(|it| it.1).collect() };
    let least_extra = LEAST_SECONDS.max(LEAST_SHARE * mean(&seconds(timed)));
    // A value must be in at least two rows, since one slow row does not show which of its values is
    // to blame. With only one factor, one row is enough.
    let least_rows = levels.len().min(2);
    let cells = || {
        let of_factor = |(factor, &level)| (0..level).map(move |value| Cell::new(factor, value));
        levels.iter().enumerate().flat_map(of_factor)
    };

    let (mut left, mut found) = (timed.to_vec(), Vec::<SlowValue>::new());
    while found.len() < MOST_VALUES {
        let explained = |value: &SlowValue| value.explained(timed.len());
        let best = cells()
            .filter(|&cell| found.iter().all(|known| known.cell != cell))
            .map(|cell| SlowValue::measure(cell, &left))
            .filter(|it| (least_rows..timed.len()).contains(&it.rows) && it.extra() >= least_extra)
            .max_by(|a, b| explained(a).total_cmp(&explained(b)));
        let least_explained = LEAST_EXPLAINED * sum_of_squares(&seconds(&left));
        let Some(best) = best.filter(|best| explained(best) >= least_explained) else {
            break;
        };
        for (row, seconds) in &mut left {
            if row[best.cell.factor] == best.cell.value {
                *seconds -= best.extra();
            }
        }
        found.push(SlowValue::measure(best.cell, timed));
    }
    found.retain(|value| value.extra() > 0.0);
    found
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len().max(1) as f64
}

fn sum_of_squares(numbers: &[f64]) -> f64 {
    let mean = mean(numbers);
    numbers.iter().map(|number| (number - mean).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use combi_core::{Budget, Limits, Model, Options, Space};

    use super::*;

    fn slow(seconds: impl Fn(usize, &Row) -> f64) -> Vec<(usize, usize)> {
        let levels = [4, 3, 3, 2, 2, 2];
        let space = Space::new(Model::new(levels), Limits::COMMAND).unwrap();
        let rows = space.plan(&Options::new(Budget::Complete)).unwrap().rows;
        let timed = rows.iter().enumerate();
        let timed: Vec<_> = timed.map(|(i, row)| (row, seconds(i, row))).collect();
        let found = values(&levels, &timed).into_iter();
        found.map(|it| (it.cell.factor, it.cell.value)).collect()
    }

    #[test]
    fn slow_values_are_named_and_their_companions_are_not() {
        let cost = |holds: bool, seconds: f64| if holds { seconds } else { 0.0 };
        assert_eq!(slow(|_, row| 0.01 + cost(row[0] == 2, 1.0)), [(0, 2)]);
        assert_eq!(
            slow(|_, row| cost(row[1] == 1, 1.0) + cost(row[4] == 0, 0.4)),
            [(1, 1), (4, 0)]
        );
    }

    #[test]
    fn noise_names_nothing() {
        assert_eq!(slow(|number, _| 1.0 + 0.01 * (number % 5) as f64), []);
        assert_eq!(slow(|_, row| 0.0001 * row[0] as f64), []);
    }
}
