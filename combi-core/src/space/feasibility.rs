//! Finds exactly the tuples that no valid row can hold.
//!
//! A tuple is impossible only if its part within some component of the rules is. So each component
//! is searched alone for its *minimal* impossible tuples, shortest first, and everything that holds
//! one is marked. Each valid row that turns up vouches for all its tuples, which spares most solving.

use std::ops::ControlFlow;

use super::Space;
use crate::logic::{Rules, Solver};
use crate::random::Random;
use crate::tuples::{Bits, Grid, Ids, Scope};
use crate::{Cell, Error, Row};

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
            let bounds = self.bounds_without(scope, self.clashes(scope));
            self.bounds.push(bounds);
        }
        Ok(())
    }

    /// The indices of the impossible tuples whose values are each possible.
    pub(crate) fn clashes(&self, scope: &Scope) -> Vec<usize> {
        let mut is_possible = vec![true; self.ids.count()];
        for &cell in &self.impossible_values {
            is_possible[self.ids.of(cell)] = false;
        }
        let mut clashes = Vec::new();
        if self.impossible.count(scope.indices.clone()) > 0 {
            scope.walk(&Grid::new(&self.ids, []), &mut |run| {
                if run.shared.iter().all(|&id| is_possible[id]) {
                    self.impossible
                        .visit(run.start..run.start + run.ids.len(), |index| {
                            clashes
                                .extend(is_possible[run.ids[index - run.start]].then_some(index));
                        });
                }
            });
        }
        clashes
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
            solver,
            random: Random::new(0),
            witness,
        };
        for scope in &self.numbered {
            for tied in rules.tied_factors() {
                let mut factors = tied.to_vec();
                factors.retain(|factor| scope.factors.binary_search(factor).is_ok());
                for tuple in prover.minimal_impossible(&factors, scope.strength)? {
                    scope.visit_supersets(&tuple, &mut |index| impossible.insert(index));
                    if let [id] = tuple[..] {
                        values.push(id);
                    }
                }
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
    solver: Solver<'a>,
    random: Random,
    /// A valid row, which wanders from tuple to tuple.
    witness: Row,
}

impl Prover<'_> {
    fn minimal_impossible(
        &mut self,
        factors: &[usize],
        strength: usize,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let mut minimal: Vec<Vec<usize>> = Vec::new();
        for length in 1..=strength.min(factors.len()) {
            let scope = Scope::new(self.ids, factors.to_vec(), length, 0);
            let mut decided = Bits::default();
            for shorter in &minimal {
                scope.visit_supersets(shorter, &mut |index| decided.insert(index));
            }
            minimal.extend(self.decide(&scope, decided)?);
        }
        Ok(minimal)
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
