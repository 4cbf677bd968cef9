//! Lists valid rows, at a cost that follows the number asked for and not the product.

use super::{Rules, Solver};
use crate::{Cell, Error, Row};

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
        let Some(template) = template else {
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
            // One more than is needed tells a whole list from a cut one.
            let wanted = ((cap as u128).div_ceil(rows.count()) as usize).saturating_add(1);
            part.list(&mut solver, &template, &mut locked, wanted)?;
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
    /// Searches depth first. A valid row goes down each branch, so none is a dead end.
    fn list(
        &mut self,
        solver: &mut Solver<'_>,
        valid: &[usize],
        locked: &mut [bool],
        wanted: usize,
    ) -> Result<(), Error> {
        // For each factor decided so far, and the one after: a valid row, and the next value to try.
        let mut branches = vec![(valid.to_vec(), 0)];
        while self.settings.len() < wanted
            && let Some((row, value)) = branches.pop()
        {
            let Some(&factor) = self.factors.get(branches.len()) else {
                self.settings
                    .push(self.factors.iter().map(|&it| row[it]).collect());
                continue;
            };
            locked[factor] = false;
            if value == solver.rules.levels[factor] {
                continue;
            }
            let mut deeper = row.clone();
            branches.push((row, value + 1));
            if solver.place(&[Cell::new(factor, value)], &mut deeper, locked)? {
                locked[factor] = true;
                branches.push((deeper, 0));
            }
        }
        Ok(())
    }
}
