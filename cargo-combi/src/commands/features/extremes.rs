//! The smallest and the largest valid sets.
//!
//! A feature cannot be switched by itself. With `fast = ["simd"]`, turning `fast` on turns `simd` on,
//! and turning `simd` off turns `fast` off. The rules may then still refuse the result.
//!
//! Here a row is one set of features. It holds `ON` or `OFF` for each factor, which is a feature or
//! a group of features. A row is valid if it obeys all the rules.

use anyhow::Result;
use combi_core::{Cell, Error, Row, Space};

use super::factors::{OFF, ON};
use super::model::{FeatureModel, spread};

pub(super) struct Extremes<'a> {
    model: &'a FeatureModel,
    space: &'a Space,
    /// For each factor, the factors that turn it on: the reverse of `model.implied`.
    impliers: Vec<Vec<usize>>,
}

impl<'a> Extremes<'a> {
    pub(super) fn new(model: &'a FeatureModel, space: &'a Space) -> Self {
        let mut impliers = vec![Vec::new(); model.implied.len()];
        for (source, targets) in model.implied.iter().enumerate() {
            targets
                .iter()
                .for_each(|&target| impliers[target].push(source));
        }
        Self {
            model,
            space,
            impliers,
        }
    }

    /// A valid row in which the factors `on` are on, and no other factor could be turned off.
    /// There is none if the rules forbid those factors together.
    pub(super) fn smallest(&self, on: &[usize]) -> Result<Option<Row>> {
        let needed = self.closure(on);
        if self.keeps_rules(&needed) {
            return Ok(Some(needed));
        }
        // A rule such as `--at-least-one-of` asks for more. Let the solver find a valid row, and
        // then take out whatever it added without need.
        let fixed: Vec<Cell> = on.iter().map(|&factor| Cell::new(factor, ON)).collect();
        let row = self.space.nearest_valid(&fixed, &needed)?;
        Ok(row.map(|row| self.push(row, OFF, |factor| needed[factor] == OFF)))
    }

    /// A valid row to which no factor could be added.
    pub(super) fn largest(&self) -> Result<Row> {
        let all = vec![ON; self.impliers.len()];
        let mut row = self.space.nearest_valid(&[], &all)?.ok_or(Error::TooHard)?;
        for factor in 0..all.len() {
            if row[factor] == OFF {
                let mut fixed = Cell::of_row(&row);
                fixed.retain(|cell| cell.value == ON);
                fixed.push(Cell::new(factor, ON));
                row = self.space.nearest_valid(&fixed, &all)?.unwrap_or(row);
            }
        }
        Ok(row)
    }

    /// The factors that the valid `row` tests alone. A factor is alone if every other factor that
    /// is on is implied by it or required by the rules.
    pub(super) fn alone_in(&self, row: &Row) -> Vec<usize> {
        let spare = self.changeable(row, OFF);
        // If a factor is alone, every factor that could be turned off is one that it implies. So
        // turning off any of those must turn it off too.
        let mut candidates: Vec<usize> = (0..row.len()).filter(|&it| row[it] == ON).collect();
        for factor in spare {
            if candidates.is_empty() {
                break;
            }
            let mut without = row.clone();
            spread(&mut without, factor, OFF, &self.impliers);
            candidates.retain(|&candidate| without[candidate] == OFF);
        }
        candidates
    }

    /// Whether `row` is as large (for `ON`) or as small (for `OFF`) as it can be: changing any
    /// further factor to `value` would break a rule.
    pub(super) fn is_extreme(&self, row: &Row, value: usize) -> bool {
        self.changeable(row, value).next().is_none()
    }

    /// Gives `factor` this value, and also the factors that must then have it. The row is left as
    /// it was if that breaks a rule, or if `accept` refuses. `accept` is shown the new row and the
    /// factors that changed. Says whether the change was made.
    pub(super) fn try_change(
        &self,
        row: &mut Row,
        Cell { factor, value }: Cell,
        accept: impl FnOnce(&Row, &[usize]) -> bool,
    ) -> bool {
        if row[factor] == value {
            return false;
        }
        let edges = if value == ON {
            &self.model.implied
        } else {
            &self.impliers
        };
        let changed = spread(row, factor, value, edges);
        let is_kept = self.keeps_rules(row) && accept(row, &changed);
        if !is_kept {
            changed.iter().for_each(|&it| row[it] = 1 - value);
        }
        is_kept
    }

    /// The factors that could take `value` in `row`.
    fn changeable(&self, row: &Row, value: usize) -> impl Iterator<Item = usize> {
        let mut row = row.clone();
        (0..row.len()).filter(move |&factor| {
            let mut is_valid = false;
            self.try_change(&mut row, Cell::new(factor, value), |_, _| {
                is_valid = true;
                false
            });
            is_valid
        })
    }

    /// Sets factors of `row` to `value` until the rules allow no more. Only factors for which
    /// `may_change` is true are tried.
    fn push(&self, mut row: Row, value: usize, may_change: impl Fn(usize) -> bool) -> Row {
        // One change may make another possible, so start again after each.
        loop {
            let mut factors = (0..row.len()).filter(|&factor| may_change(factor));
            if !factors.any(|it| self.try_change(&mut row, Cell::new(it, value), |_, _| true)) {
                return row;
            }
        }
    }

    /// The row with only the factors `on`, those that are always on, and what they all imply.
    fn closure(&self, on: &[usize]) -> Row {
        let mut row = self.model.closed_row([]);
        for &factor in on {
            spread(&mut row, factor, ON, &self.model.implied);
        }
        row
    }

    /// Whether `row` is valid, given that it already has all that its features imply.
    fn keeps_rules(&self, row: &Row) -> bool {
        self.model.other_rules.iter().all(|rule| rule.holds(row))
    }
}
