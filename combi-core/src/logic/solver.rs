//! Turns a row into a valid one, changing little.

use super::Rules;
use super::propagator::Lit;
use super::sat::Sat;
use crate::random::Random;
use crate::{Cell, Error, Row};

/// A random row draws each component's values up to this many times, until they are valid. After
/// that it repairs the last draw, which favours some rows over others.
const UNIFORM_DRAWS: usize = 8;

/// The conflicts after which [`Solver::try_place`] gives up.
const PATIENCE_FOR_A_TRY: u64 = 200;

/// Trying so many values one by one uses up as much patience as one conflict does.
const TRIES_PER_CONFLICT: u64 = 2000;
const STEPS_PER_TRY: u64 = 40;

/// Finds valid rows.
///
/// What a solver learns shapes its later answers, so each job has its own to stay repeatable.
pub(crate) struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    /// A copy of the rules' clauses, made when first needed.
    sat: Option<Sat>,
    pub(super) random: Random,
    /// How many more conflicts (dead ends) it may meet before it gives up. Other work is charged as
    /// conflicts too.
    pub(crate) patience: u64,
    unpaid_tries: u64,
    pub(super) steps: u64,
    /// The SAT solver's count of steps at the last call of `take_steps`.
    solving: u64,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(rules: &'a Rules, seed: u64) -> Self {
        Self {
            rules,
            sat: None,
            random: Random::new(seed),
            patience: rules.conflict_limit,
            unpaid_tries: 0,
            steps: 0,
            solving: rules.sat.state.steps,
        }
    }

    /// The work done since the last call.
    pub(crate) fn take_steps(&mut self) -> u64 {
        let solving = self.sat.as_mut().map(|sat| sat.state.steps);
        let since = solving.map_or(0, |now| now - std::mem::replace(&mut self.solving, now));
        since + std::mem::take(&mut self.steps)
    }

    fn sat(&mut self) -> &mut Sat {
        self.sat.get_or_insert_with(|| self.rules.sat.clone())
    }

    /// A valid row that holds `fixed` and is near `preferred`, if there is one.
    pub(crate) fn nearest(
        &mut self,
        fixed: &[Cell],
        preferred: &[usize],
    ) -> Result<Option<Row>, Error> {
        let (mut row, mut locked) = (preferred.to_vec(), vec![false; preferred.len()]);
        for cell in fixed {
            if locked[cell.factor] && row[cell.factor] != cell.value {
                return Ok(None);
            }
            (row[cell.factor], locked[cell.factor]) = (cell.value, true);
        }
        Ok(self.mend(&mut row, &locked)?.then_some(row))
    }

    /// Makes any row valid without changing its locked cells, or says that it cannot.
    pub(crate) fn mend(&mut self, row: &mut [usize], locked: &[bool]) -> Result<bool, Error> {
        for component in 0..self.rules.components.len() {
            if !self.rules.component_allows(component, row)
                && !self.repair(component, row, |factor| locked[factor])?
            {
                return Ok(false);
            }
        }
        Ok(self.rules.contradiction.is_none())
    }

    /// Puts `tuple` into a valid row, which stays valid and keeps its locked cells.
    ///
    /// Where that cannot be done, the row is left as it was.
    pub(crate) fn place(
        &mut self,
        tuple: &[Cell],
        row: &mut [usize],
        locked: &[bool],
    ) -> Result<bool, Error> {
        if tuple
            .iter()
            .any(|it| locked[it.factor] && row[it.factor] != it.value)
        {
            return Ok(false);
        }
        let mut changed = row.to_vec();
        for cell in tuple {
            changed[cell.factor] = cell.value;
        }
        let is_locked =
            |factor: usize| locked[factor] || tuple.iter().any(|it| it.factor == factor);
        for &cell in tuple {
            self.steps += 1 + self.rules.threats(cell) as u64;
            if let Some(component) = self.rules.component_of[cell.factor]
                && !self.rules.survives(&changed, cell)
                && !self.repair(component, &mut changed, is_locked)?
            {
                return Ok(false);
            }
        }
        row.copy_from_slice(&changed);
        Ok(true)
    }

    /// [`place`](Self::place), for a search that can cope with failure. It gives up after a few
    /// conflicts, and uses none of the solver's patience.
    pub(crate) fn try_place(&mut self, tuple: &[Cell], row: &mut [usize], locked: &[bool]) -> bool {
        let patience = std::mem::replace(&mut self.patience, PATIENCE_FOR_A_TRY);
        let is_placed = self.place(tuple, row, locked) == Ok(true);
        self.patience = patience;
        is_placed
    }

    /// A random valid row. The rules must allow at least one. All are equally likely, unless valid
    /// rows are rare.
    pub(crate) fn random_row(&mut self) -> Result<Row, Error> {
        let levels = &self.rules.levels;
        let mut row: Row = levels.iter().map(|&it| self.random.below(it)).collect();
        for (index, component) in self.rules.components.iter().enumerate() {
            let mut draws = 1;
            while !self.rules.component_allows(index, &row) {
                if draws == UNIFORM_DRAWS {
                    self.repair(index, &mut row, |_| false)?;
                    break;
                }
                for &factor in &component.factors {
                    row[factor] = self.random.below(levels[factor]);
                }
                draws += 1;
            }
        }
        Ok(row)
    }

    /// With one factor left to change, trying its values is quicker than solving.
    fn try_values(
        &mut self,
        component: usize,
        row: &mut [usize],
        factor: usize,
    ) -> Result<bool, Error> {
        let (level, old) = (self.rules.levels[factor], row[factor]);
        self.unpaid_tries += level as u64;
        let due = self.unpaid_tries / TRIES_PER_CONFLICT;
        self.patience = self.patience.checked_sub(due).ok_or(Error::TooHard)?;
        self.unpaid_tries %= TRIES_PER_CONFLICT;
        let first = self.random.below(level);
        for offset in 0..level {
            row[factor] = (first + offset) % level;
            self.steps += STEPS_PER_TRY;
            if self.rules.component_allows(component, row) {
                return Ok(true);
            }
        }
        row[factor] = old;
        Ok(false)
    }

    /// Changes the unlocked cells of a component until its rules hold, and says whether it could.
    /// Starting from a random one, each cell keeps its value if that is still possible.
    fn repair(
        &mut self,
        index: usize,
        row: &mut [usize],
        is_locked: impl Fn(usize) -> bool,
    ) -> Result<bool, Error> {
        let rules = self.rules;
        let factors = &rules.components[index].factors;
        let (locked, mut free): (Vec<_>, Vec<_>) = factors.iter().partition(|&&it| is_locked(it));
        match free[..] {
            [] => return Ok(false),
            [factor] => return self.try_values(index, row, factor),
            _ => {}
        }
        let first = self.random.below(free.len());
        free.rotate_left(first);
        let literals = |factors: &[usize]| -> Vec<_> {
            factors
                .iter()
                .map(|&it| rules.literals[it][row[it]])
                .collect()
        };
        self.solve(&literals(&locked), literals(&free), &free, row)
    }

    /// A valid row that holds `required`, and each of `preferred` that fits those before it.
    pub(crate) fn complete(
        &mut self,
        required: &[Cell],
        preferred: &[Cell],
    ) -> Result<Option<Row>, Error> {
        let rules = self.rules;
        let mut row: Row = rules
            .levels
            .iter()
            .map(|&it| self.random.below(it))
            .collect();
        for cell in preferred.iter().rev().chain(required) {
            row[cell.factor] = cell.value;
        }
        let literals = |cells: &[Cell]| -> Vec<_> {
            let tied = cells
                .iter()
                .filter_map(|it| rules.literals[it.factor].get(it.value));
            tied.copied().collect()
        };
        let tied: Vec<_> = rules.tied_factors().flatten().copied().collect();
        let is_solved = self.solve(&literals(required), literals(preferred), &tied, &mut row)?;
        Ok(is_solved.then_some(row))
    }

    /// Writes to `row` a solution's values of `factors`, which are random where none is preferred.
    fn solve(
        &mut self,
        required: &[Lit],
        mut preferred: Vec<Lit>,
        factors: &[usize],
        row: &mut [usize],
    ) -> Result<bool, Error> {
        let (rules, mut patience) = (self.rules, self.patience);
        for &factor in factors {
            let values = rules.literals[factor].as_slice();
            let (low, high) = values.split_at(self.random.below(values.len()));
            preferred.extend_from_slice(high);
            preferred.extend_from_slice(low);
        }
        self.steps += 100 + 20 * factors.len() as u64;
        let outcome = self.sat().solve(required, &preferred, &mut patience);
        self.patience = patience;
        if outcome == Ok(true) {
            let state = &self.sat().state;
            for &factor in factors {
                let values = rules.literals[factor].as_slice();
                if state.value(values[row[factor]]) != Some(true) {
                    let value = values.iter().position(|&it| state.value(it) == Some(true));
                    row[factor] = value.expect("a solution gives each factor a value");
                }
            }
        }
        outcome
    }
}

/// These methods build a partial row using only propagation: deducing what each assumed cell
/// forces. That is quick, but may overlook that no valid row holds the cells. Other calls to the
/// solver overwrite the partial row, so begin each new one with `retract(0)`.
impl Solver<'_> {
    /// Adds a cell, unless propagation refutes it.
    pub(crate) fn assume(&mut self, cell: Cell) -> bool {
        let lit = self.rules.literals[cell.factor].get(cell.value);
        lit.is_none_or(|&lit| self.sat().assume(lit))
    }

    /// A point to [`retract`](Self::retract) to.
    pub(super) fn depth(&mut self) -> usize {
        self.sat().state.level()
    }

    /// Takes back the cells assumed since `depth`.
    pub(crate) fn retract(&mut self, depth: usize) {
        self.sat().state.backtrack(depth);
    }

    /// How many facts are known about the row.
    pub(super) fn derived(&mut self) -> usize {
        self.sat().state.trail.len()
    }

    /// Visits the facts from the `first` on: a cell, and whether the row holds it or cannot.
    pub(super) fn visit_derived(&mut self, first: usize, mut visit: impl FnMut(Cell, bool)) {
        let cells = self.rules.cells.as_slice();
        for lit in &self.sat().state.trail[first..] {
            if let Some(cell) = cells[lit.0 as usize] {
                visit(cell, true);
            }
            if let Some(cell) = cells[lit.0 as usize ^ 1] {
                visit(cell, false);
            }
        }
    }
}
