//! Finds exactly the tuples that no valid row can hold.
//!
//! A tuple is impossible only if its part within some component of the rules is. So each component
//! is searched alone for its *minimal* impossible tuples, shortest first, and everything that holds
//! one is marked. Each valid row that turns up vouches for all its tuples, which spares most solving.

use std::ops::ControlFlow;

use super::{Space, pair_proof};
use crate::logic::{Rules, Solver};
use crate::random::Random;
use crate::tuples::{Bits, Grid, Ids, Scope};
use crate::{Cell, Error, Row};

/// From this many tied factors on, a row holds so many pairs that it pays to choose them well.
const MANY_FACTORS: usize = 12;

/// What no row within some rules holds.
pub(crate) struct Impossible {
    pub(crate) tuples: Bits,
    values: Vec<Cell>,
}

impl Space {
    pub(super) fn find_impossible(&mut self) -> Result<(), Error> {
        let Impossible { mut tuples, values } = self.impossible_under(&self.rules)?;
        if !self.model.masks.is_empty() {
            // Only a row without a masking value earns a tuple without one.
            let unmasked = self.rules_with(&!self.model.masking())?;
            let mut unearned = self.impossible_under(&unmasked)?.tuples;
            self.visit_masking_tuples(|index| unearned.remove(index));
            unearned.visit(0..self.tuples(), |index| tuples.insert(index));
        }
        (self.impossible, self.impossible_values) = (tuples, values);
        for scope in &self.numbered {
            let feasible = scope.indices.len() - self.impossible.count(scope.indices.clone());
            self.feasible.push(feasible as u64);
            let bounds = self.bounds_of(scope);
            self.bounds.push(bounds);
        }
        Ok(())
    }

    /// Visits the ids of each impossible tuple whose values are all possible, ascending.
    pub(super) fn visit_clashes(&self, scope: &Scope, mut visit: impl FnMut(&[usize])) {
        if self.impossible.count(scope.indices.clone()) == 0 {
            return;
        }
        let dead: Bits = self
            .impossible_values
            .iter()
            .map(|&it| self.ids.of(it))
            .collect();
        scope.walk(&Grid::new(&self.ids, []), &mut |run| {
            if !run.shared.iter().any(|&id| dead.contains(id)) {
                let mut tuple = run.tuple(0);
                self.impossible
                    .visit(run.start..run.start + run.ids.len(), |index| {
                        tuple[0] = run.ids[index - run.start];
                        if !dead.contains(tuple[0]) {
                            visit(&tuple);
                        }
                    });
            }
        });
    }

    /// Inserts every tuple of `scope` that holds one of the `dead` values.
    fn insert_holders(&self, scope: &Scope, dead: &Bits, tuples: &mut Bits) {
        let all: Bits = (0..scope.ids.len()).collect();
        let some: Bits = (0..scope.ids.len())
            .filter(|&it| dead.contains(scope.ids[it]))
            .collect();
        scope.walk(&Grid::new(&self.ids, []), &mut |run| {
            let is_dead = run.shared.iter().any(|&id| dead.contains(id));
            tuples.insert_shifted(run.start, if is_dead { &all } else { &some }, run.ids.len());
        });
    }

    /// Visits the index of every tuple that holds a masking value, some more than once.
    pub(crate) fn visit_masking_tuples(&self, mut visit: impl FnMut(usize)) {
        for scope in &self.numbered {
            for &mask in self
                .model
                .masks
                .iter()
                .filter(|it| scope.factors.contains(&it.factor))
            {
                scope.visit_supersets(&[self.ids.of(mask)], &mut visit);
            }
        }
    }

    /// The tuples, and the single values, that no row within `rules` holds.
    pub(crate) fn impossible_under(&self, rules: &Rules) -> Result<Impossible, Error> {
        let (mut impossible, mut values) = (Bits::default(), Vec::new());
        let mut solver = Solver::new(rules, 0);
        let Some(witness) = solver.nearest(&[], &vec![0; self.ids.factors()])? else {
            (0..self.tuples()).for_each(|index| impossible.insert(index));
            return Ok(Impossible {
                tuples: impossible,
                values: Vec::new(),
            });
        };
        let mut prover = Prover {
            ids: &self.ids,
            levels: self.model.levels(),
            solver,
            random: Random::new(0),
            witness,
        };
        for scope in &self.numbered {
            for tied in rules.tied_factors() {
                let mut factors = tied.to_vec();
                factors.retain(|factor| scope.factors.binary_search(factor).is_ok());
                prover.visit_minimal(&factors, scope.strength, |tuple| match *tuple {
                    [id] => values.push(id),
                    _ => scope.visit_supersets(tuple, &mut |index| impossible.insert(index)),
                })?;
            }
            if !values.is_empty() {
                self.insert_holders(scope, &values.iter().copied().collect(), &mut impossible);
            }
        }
        values.sort_unstable();
        values.dedup();
        Ok(Impossible {
            tuples: impossible,
            values: self.ids.cells(&values),
        })
    }
}

struct Prover<'a> {
    ids: &'a Ids,
    levels: &'a [usize],
    solver: Solver<'a>,
    random: Random,
    /// A valid row, which wanders from tuple to tuple.
    witness: Row,
}

impl Prover<'_> {
    /// Visits the impossible tuples of `factors` that hold no shorter impossible one.
    fn visit_minimal(
        &mut self,
        factors: &[usize],
        strength: usize,
        mut visit: impl FnMut(&[usize]),
    ) -> Result<(), Error> {
        // Only those that a longer tuple could hold are kept.
        let (mut shorter, mut shortest): (Vec<Vec<usize>>, _) = (Vec::new(), 1);
        if factors.len() >= MANY_FACTORS && strength > 1 {
            pair_proof::visit_impossible(&mut self.solver, self.levels, factors, |cells| {
                let tuple: Vec<_> = cells.iter().map(|&cell| self.ids.of(cell)).collect();
                visit(&tuple);
                shorter.extend((strength > 2).then_some(tuple));
            })?;
            shortest = 3;
        }
        for length in shortest..=strength.min(factors.len()) {
            let scope = Scope::new(self.ids, factors.to_vec(), length, 0);
            let mut decided = Bits::default();
            for tuple in &shorter {
                scope.visit_supersets(tuple, &mut |index| decided.insert(index));
            }
            let found = self.decide(&scope, decided)?;
            found.iter().for_each(|tuple| visit(tuple));
            shorter.extend(found);
        }
        Ok(())
    }

    /// Gives the impossible ones of the tuples that are not `decided`.
    fn decide(&mut self, scope: &Scope, mut decided: Bits) -> Result<Vec<Vec<usize>>, Error> {
        let (no_rows, unlocked) = (Grid::new(self.ids, []), vec![false; self.ids.factors()]);
        let mut outcome = Ok(Vec::new());
        scope.try_walk(&no_rows, &mut |run| {
            for offset in 0..run.ids.len() {
                if decided.contains(run.start + offset) {
                    continue;
                }
                let tuple = run.tuple(offset);
                match self
                    .solver
                    .place(&self.ids.cells(&tuple), &mut self.witness, &unlocked)
                {
                    Ok(true) => {
                        self.wander(scope, &tuple);
                        let row = self.ids.of_row(&self.witness);
                        scope.visit_row(&no_rows, &row, |index| decided.insert(index));
                    }
                    Ok(false) => outcome.iter_mut().for_each(|it| it.push(tuple.clone())),
                    Err(error) => {
                        outcome = Err(error);
                        return ControlFlow::Break(());
                    }
                }
            }
            ControlFlow::Continue(())
        });
        outcome
    }

    /// Changes what it easily can around `tuple`, so that the witness vouches for new tuples.
    fn wander(&mut self, scope: &Scope, tuple: &[usize]) {
        for &factor in &scope.factors {
            let values = self.ids.of_factor(factor);
            let cell = Cell::new(factor, self.random.below(values.len()));
            if !tuple.iter().any(|id| values.contains(id))
                && self.solver.rules.allows_change(&mut self.witness, cell)
            {
                self.witness[factor] = cell.value;
            }
        }
    }
}
