//! Lists valid rows. The cost depends on how many are asked for, and not on how many exist.
//!
//! The factors are divided into independent *parts*. A *setting* gives a value to each factor of
//! one part, and a row is one setting of every part.

use std::collections::BTreeSet;

use super::{Rules, Solver};
use crate::{Cell, Error, Row};

/// For a part of at most this many factors, listing settings in order is faster than drawing random
/// ones.
const FEW_FACTORS: usize = 50;

/// Valid rows, as a product of independent parts that are each listed up to a cap.
pub(crate) struct ValidRows {
    /// Any one of the rows, or `None` if there are none.
    template: Option<Row>,
    parts: Vec<Part>,
    /// Whether these are all the valid rows.
    pub(crate) exact: bool,
}

struct Part {
    factors: Vec<usize>,
    settings: Vec<Vec<usize>>,
}

impl ValidRows {
    /// All valid rows that hold `fixed`, or else at least `cap` of them.
    pub(crate) fn new(rules: &Rules, fixed: &[Cell], cap: usize) -> Result<Self, Error> {
        let mut solver = Solver::new(rules, 0);
        let mut locked = vec![false; rules.levels.len()];
        let template = solver.nearest(fixed, &vec![0; locked.len()])?;
        let mut rows = Self {
            template: template.clone(),
            parts: Vec::new(),
            exact: true,
        };
        let Some(mut template) = template else {
            return Ok(rows);
        };
        for cell in fixed {
            locked[cell.factor] = true;
        }
        for factor in (0..locked.len()).filter(|&it| rules.is_free(it) && !locked[it]) {
            let settings: Vec<_> = (0..rules.levels[factor]).map(|value| vec![value]).collect();
            rows.parts.push(Part {
                factors: vec![factor],
                settings,
            });
        }
        for tied in rules.tied_factors() {
            let factors: Vec<_> = tied.iter().copied().filter(|&it| !locked[it]).collect();
            let mut part = Part {
                factors,
                settings: Vec::new(),
            };
            // Ask for one more setting than is needed. Getting fewer then proves that the list is
            // whole.
            let wanted = ((cap as u128).div_ceil(rows.count()) as usize).saturating_add(1);
            if part.factors.len() > FEW_FACTORS {
                // A random row has more cells that are free to change than one of first values does.
                template = part.random_row(&mut solver, &template, &locked)?;
                rows.template = Some(template.clone());
            }
            if let Some(parts) = independent_parts(rules, &template, &part.factors, wanted) {
                rows.parts.extend(parts);
                rows.exact = false;
                continue;
            }
            if !part.draw(&mut solver, &template, &locked, wanted)? {
                part.list(&mut solver, &template, &mut locked, wanted)?;
            }
            rows.exact &= part.settings.len() < wanted;
            rows.parts.push(part);
        }
        rows.exact &= rows.count() < u128::MAX;
        Ok(rows)
    }

    pub(crate) fn count(&self) -> u128 {
        let times = |count: u128, part: &Part| count.saturating_mul(part.settings.len() as u128);
        self.parts
            .iter()
            .fold(self.template.is_some().into(), times)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Row> {
        (0..self.count()).map_while(|mut number| {
            let mut row = self.template.clone()?;
            for part in self.parts.iter().rev() {
                let radix = part.settings.len() as u128;
                let setting = &part.settings[(number % radix) as usize];
                for (&factor, &value) in part.factors.iter().zip(setting) {
                    row[factor] = value;
                }
                number /= radix;
            }
            Some(row)
        })
    }
}

impl Part {
    /// `valid`, with a random setting of this part.
    fn random_row(
        &self,
        solver: &mut Solver<'_>,
        valid: &[usize],
        locked: &[bool],
    ) -> Result<Row, Error> {
        let mut row = valid.to_vec();
        for &factor in &self.factors {
            row[factor] = solver.random.below(solver.rules.levels[factor]);
        }
        solver.mend(&mut row, locked)?;
        Ok(row)
    }

    /// Draws random settings of a large part, and says whether that gave as many as are wanted.
    fn draw(
        &mut self,
        solver: &mut Solver<'_>,
        valid: &[usize],
        locked: &[bool],
        wanted: usize,
    ) -> Result<bool, Error> {
        let (mut drawn, mut repeats) = (BTreeSet::new(), 0);
        while self.factors.len() > FEW_FACTORS && drawn.len() < wanted && repeats < 10 {
            let row = self.random_row(solver, valid, locked)?;
            let setting: Vec<_> = self.factors.iter().map(|&it| row[it]).collect();
            repeats += usize::from(!drawn.insert(setting));
        }
        let is_enough = drawn.len() == wanted;
        if is_enough {
            self.settings = drawn.into_iter().collect();
        }
        Ok(is_enough)
    }

    /// Searches depth first. `row` stays valid, so no branch is a dead end.
    fn list(
        &mut self,
        solver: &mut Solver<'_>,
        valid: &[usize],
        locked: &mut [bool],
        wanted: usize,
    ) -> Result<(), Error> {
        let mut row = valid.to_vec();
        // For each factor decided so far, the values that it has yet to take.
        let mut untried: Vec<Vec<usize>> = Vec::new();
        'settings: while self.settings.len() < wanted {
            for &factor in &self.factors[untried.len()..] {
                let values = 0..solver.rules.levels[factor];
                untried.push(values.filter(|&it| it != row[factor]).collect());
                locked[factor] = true;
            }
            self.settings
                .push(self.factors.iter().map(|&it| row[it]).collect());
            while let Some(mut values) = untried.pop() {
                let factor = self.factors[untried.len()];
                locked[factor] = false;
                while let Some(value) = values.pop() {
                    if solver.place(&[Cell::new(factor, value)], &mut row, locked)? {
                        locked[factor] = true;
                        untried.push(values);
                        continue 'settings;
                    }
                }
            }
            break;
        }
        self.settings.sort_unstable();
        Ok(())
    }
}

/// A shortcut that spares a large model the search for settings. It finds factors that can each
/// change alone in the row `valid` and that share no rule, so that their changes combine freely.
/// Returns a part for each, or `None` if together they give fewer than `wanted` rows.
fn independent_parts(
    rules: &Rules,
    valid: &[usize],
    factors: &[usize],
    wanted: usize,
) -> Option<Vec<Part>> {
    let (mut parts, mut rows) = (Vec::new(), 1_usize);
    let (mut row, mut touched) = (valid.to_vec(), BTreeSet::new());
    for &factor in factors {
        let settings: Vec<_> = (0..rules.levels[factor])
            .filter(|&value| rules.allows_change(&mut row, Cell::new(factor, value)))
            .map(|value| vec![value])
            .collect();
        if settings.len() > 1 && !rules.mentioning(factor).any(|it| touched.contains(&it)) {
            touched.extend(rules.mentioning(factor));
            rows = rows.saturating_mul(settings.len());
            parts.push(Part {
                factors: vec![factor],
                settings,
            });
            if rows >= wanted {
                return Some(parts);
            }
        }
    }
    None
}
