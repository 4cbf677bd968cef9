//! Turns a row into a valid one, changing little.

use batsat::Lit;

use super::Rules;
use super::sat::Sat;
use crate::random::Random;
use crate::{Cell, Error, Row};

/// Draws of a component's values to try before repairing one, which is no longer uniform.
const UNIFORM_DRAWS: usize = 8;

const PATIENCE_FOR_A_TRY: u64 = 200;
const TRIES_PER_CONFLICT: u64 = 2000;

/// What the SAT solver's work costs, in the search's steps.
const STEPS_PER_SOLVE: u64 = 300;
const STEPS_PER_PROPAGATION: u64 = 40;

/// What a solver learns shapes its later answers, so each job has its own to stay repeatable.
pub(crate) struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    sats: Vec<Option<Sat>>,
    random: Random,
    /// The conflicts, or the like in other work, after which it gives up.
    pub(crate) patience: u64,
    unpaid_tries: u64,
    steps: u64,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(rules: &'a Rules, seed: u64) -> Self {
        Self {
            rules,
            sats: rules.components.iter().map(|_| None).collect(),
            random: Random::new(seed),
            patience: rules.conflict_limit,
            unpaid_tries: 0,
            steps: 0,
        }
    }

    /// The work done since the last call.
    pub(crate) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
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
        for component in 0..self.sats.len() {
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

    /// [`place`](Self::place), for a search that can do without: it gives up early, and at no cost
    /// to later questions.
    pub(crate) fn try_place(&mut self, tuple: &[Cell], row: &mut [usize], locked: &[bool]) -> bool {
        let patience = std::mem::replace(&mut self.patience, PATIENCE_FOR_A_TRY);
        let is_placed = self.place(tuple, row, locked) == Ok(true);
        self.patience = patience;
        is_placed
    }

    /// A random valid row, of rules that have one. It is uniform unless valid rows are rare.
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
            self.steps += STEPS_PER_PROPAGATION;
            if self.rules.component_allows(component, row) {
                return Ok(true);
            }
        }
        row[factor] = old;
        Ok(false)
    }

    /// Mends a broken component: assumes all its cells, and frees one of each conflict in turn.
    fn repair(
        &mut self,
        index: usize,
        row: &mut [usize],
        is_locked: impl Fn(usize) -> bool,
    ) -> Result<bool, Error> {
        let component = &self.rules.components[index];
        let cnf = &component.cnf;
        let (mut assumed, mut loose): (Vec<Lit>, Vec<Lit>) = (Vec::new(), Vec::new());
        for &factor in &component.factors {
            let side = if is_locked(factor) {
                &mut assumed
            } else {
                &mut loose
            };
            side.push(cnf.literal(factor, row[factor]));
        }
        if loose.is_empty() {
            return Ok(false);
        }
        if let [_] = loose[..]
            && let Some(&factor) = component.factors.iter().find(|&&it| !is_locked(it))
        {
            return self.try_values(index, row, factor);
        }
        let (fixed, first) = (assumed.len(), self.random.below(loose.len()));
        assumed.extend_from_slice(&loose[first..]);
        assumed.extend_from_slice(&loose[..first]);

        let sat = self.sats[index].get_or_insert_with(|| {
            let mut sat = Sat::new(cnf.variables, &cnf.definitions);
            for (_, clause) in &cnf.demands {
                sat.add(clause.clone());
            }
            sat
        });
        loop {
            let before = sat.propagations();
            let solved = sat.solve(&assumed, &mut self.patience)?;
            self.steps += STEPS_PER_SOLVE + STEPS_PER_PROPAGATION * (sat.propagations() - before);
            if solved {
                break;
            }
            match assumed[fixed..].iter().rposition(|&it| sat.blames(it)) {
                Some(blamed) => assumed.remove(fixed + blamed),
                None => return Ok(false),
            };
        }
        for (variable, cell) in cnf.cells.iter().enumerate() {
            if sat.is_set(variable) {
                row[cell.factor] = cell.value;
            }
        }
        Ok(true)
    }
}
