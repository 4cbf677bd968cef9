//! Finds exactly the tuples that no valid row can hold.
//!
//! Asking the solver about every tuple would take far too long, so three things spare most
//! questions.
//!
//! - Factors that no rules tie together cannot make a tuple impossible. So each set of tied factors
//!   is examined alone.
//! - A tuple that contains an impossible one is impossible. So short tuples are decided first, and
//!   longer ones only if they contain none of those.
//! - A valid row proves that all its tuples are possible. So each row that the solver finds is
//!   remembered as a *witness*.

use std::ops::ControlFlow;

use super::{Space, pair_proof};
use crate::logic::{Rules, Solver};
use crate::random::Random;
use crate::tuples::{Bits, Grid, Ids, Scope, bit_matrix};
use crate::{Cell, Error, Row};

/// With at least this many tied factors, `pair_proof` decides the values and pairs. A row then
/// holds so many pairs that it pays to build each witness carefully.
const MANY_FACTORS: usize = 12;

/// The tuples and the single values that no row can hold under some rules.
pub(crate) struct Impossible {
    pub(crate) tuples: Bits,
    values: Vec<Cell>,
}

impl Space {
    pub(super) fn find_impossible(&mut self) -> Result<(), Error> {
        let Impossible { mut tuples, values } = self.impossible_under(&self.rules)?;
        if !self.model.masks.is_empty() {
            // A tuple without a masking value counts as covered only in a row without one. If no
            // such row can hold it, it is impossible too.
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
            holders: vec![Vec::new(); self.ids.count()],
            witnesses: 0,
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
    /// The latest witness. The next one is made by changing it.
    witness: Row,
    /// For each id, the set of the witnesses so far that hold it.
    holders: Vec<Vec<u64>>,
    /// How many witnesses there have been.
    witnesses: usize,
}

impl Prover<'_> {
    /// Visits the minimal impossible tuples of `factors`, up to `strength` long: those that contain
    /// no shorter impossible tuple.
    fn visit_minimal(
        &mut self,
        factors: &[usize],
        strength: usize,
        mut visit: impl FnMut(&[usize]),
    ) -> Result<(), Error> {
        // `shorter` collects the impossible tuples found so far, so that longer tuples that contain
        // one can be skipped.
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

    /// Returns the impossible tuples of `scope`, skipping those whose indices are in `decided`.
    fn decide(&mut self, scope: &Scope, decided: Bits) -> Result<Vec<Vec<usize>>, Error> {
        self.holders.iter_mut().for_each(Vec::clear);
        self.witnesses = 0;
        let (no_rows, unlocked) = (Grid::new(self.ids, []), vec![false; self.ids.factors()]);
        let mut outcome = Ok(Vec::new());
        scope.try_walk(&no_rows, &mut |run| {
            let mut sharing = self.holders_of(run.shared);
            for offset in 0..run.ids.len() {
                if bit_matrix::first_common(&sharing, &self.holders[run.ids[offset]]).is_some()
                    || decided.contains(run.start + offset)
                {
                    continue;
                }
                let tuple = run.tuple(offset);
                match self
                    .solver
                    .place(&self.ids.cells(&tuple), &mut self.witness, &unlocked)
                {
                    Ok(true) => {
                        self.wander(scope, &tuple);
                        self.remember(scope);
                        sharing = self.holders_of(run.shared);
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

    /// Adds the latest witness to the `holders` of the ids of `scope`.
    fn remember(&mut self, scope: &Scope) {
        if self.witnesses.is_multiple_of(64) {
            scope.ids.iter().for_each(|&id| self.holders[id].push(0));
        }
        for &factor in &scope.factors {
            let id = self.ids.of(Cell::new(factor, self.witness[factor]));
            bit_matrix::insert(&mut self.holders[id], self.witnesses);
        }
        self.witnesses += 1;
    }

    /// The witnesses that hold all of `ids`.
    fn holders_of(&self, ids: &[usize]) -> Vec<u64> {
        let mut rows = vec![u64::MAX; self.witnesses.div_ceil(64)];
        for &id in ids {
            bit_matrix::intersect(&mut rows, &self.holders[id]);
        }
        rows
    }

    /// Gives the witness random values outside `tuple`, where it stays valid, so that it proves
    /// more.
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
