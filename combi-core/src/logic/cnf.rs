//! Translates rules into clauses for the SAT solver.
//!
//! A *literal* is a Boolean variable or its negation, and a *clause* is a list of literals of which
//! one must be true. Each value of a factor has a literal, and so does each nested part of a rule.
//!
//! A part's literal implies the part, but not the other way round (Plaisted and Greenbaum). That is
//! enough because negation has been pushed to the leaves. Once every factor has a value,
//! propagation alone finds any broken rule, so the solver need not decide the other variables.

use std::collections::HashMap;

use super::formula::{Arithmetic, Formula, Rule};
use super::propagator::Lit;

use crate::{Error, Term};

/// A limit on the size of one component's arithmetic. Each operator or comparison adds the number
/// of results of its left side times that of its right side.
const MAX_CASES: usize = 1 << 20;

/// Up to this many values, "a factor has at most one value" takes a clause for each two values.
/// Above, it takes a chain of variables that each mean "one of the values so far".
const MAX_PAIRWISE_LEVEL: usize = 12;

pub(super) struct Cnf {
    pub(super) variables: usize,
    /// By factor and value. A factor that is in no rule has none.
    pub(super) literals: Vec<Vec<Lit>>,
    /// Clauses that only give variables their meaning.
    pub(super) definitions: Vec<Vec<Lit>>,
    /// One clause for each rule, with the number of its constraint.
    pub(super) demands: Vec<(usize, Vec<Lit>)>,
    cases: usize,
}

/// The results that a term can have, each with a literal that is true exactly when the term has
/// that result. `None` is the result of an overflow or a division by zero.
type TermResults = Vec<(Option<i128>, Lit)>;

impl Cnf {
    pub(super) fn new(factors: usize) -> Self {
        Self {
            variables: 0,
            literals: vec![Vec::new(); factors],
            definitions: Vec::new(),
            demands: Vec::new(),
            cases: 0,
        }
    }

    /// Adds factors, and the rules that tie them together.
    pub(super) fn add_component<'r>(
        &mut self,
        levels: &[usize],
        factors: &[usize],
        rules: impl Iterator<Item = &'r Rule>,
    ) -> Result<(), Error> {
        self.cases = 0;
        for &factor in factors {
            self.literals[factor] = if levels[factor] == 2 {
                let second = self.fresh();
                vec![!second, second]
            } else {
                let values: Vec<_> = (0..levels[factor]).map(|_| self.fresh()).collect();
                self.exactly_one(values.clone());
                values
            };
        }
        for rule in rules {
            let mut clause = Vec::new();
            self.encode(&rule.formula, &mut clause)?;
            self.demands.push((rule.constraint, clause));
        }
        Ok(())
    }

    fn literal(&self, factor: usize, value: usize) -> Lit {
        self.literals[factor][value]
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }

    fn exactly_one(&mut self, values: Vec<Lit>) {
        if values.len() <= MAX_PAIRWISE_LEVEL {
            for (index, &one) in values.iter().enumerate() {
                let exclusions = values[..index].iter().map(|&other| vec![!one, !other]);
                self.definitions.extend(exclusions);
            }
        } else {
            let mut earlier = values[0];
            for &value in &values[1..] {
                let so_far = self.fresh();
                let rung = [[!earlier, !value], [!earlier, so_far], [!value, so_far]];
                for clause in &rung {
                    self.definitions.push(clause.to_vec());
                }
                earlier = so_far;
            }
        }
        self.definitions.push(values);
    }

    /// Adds literals to `clause`, such that one of them can be true if and only if `formula` holds.
    fn encode(&mut self, formula: &Formula, clause: &mut Vec<Lit>) -> Result<(), Error> {
        match formula {
            Formula::In { factor, allowed } => {
                let excludes_one = allowed.iter().filter(|&&it| !it).count() == 1;
                for (value, &is_allowed) in allowed.iter().enumerate() {
                    match (excludes_one, is_allowed) {
                        (true, false) => clause.push(!self.literal(*factor, value)),
                        (false, true) => clause.push(self.literal(*factor, value)),
                        _ => {}
                    }
                }
            }
            Formula::Any(parts) => {
                for part in parts {
                    self.encode(part, clause)?;
                }
            }
            Formula::All(parts) => {
                let gate = self.fresh();
                for part in parts {
                    let mut implied = vec![!gate];
                    self.encode(part, &mut implied)?;
                    self.definitions.push(implied);
                }
                clause.push(gate);
            }
            Formula::Arithmetic(arithmetic) => clause.push(self.comparison(arithmetic)?),
        }
        Ok(())
    }

    fn comparison(&mut self, arithmetic: &Arithmetic) -> Result<Lit, Error> {
        let gate = self.fresh();
        let (lefts, rights) = self.operands(&arithmetic.left, &arithmetic.right)?;
        self.support(gate, &lefts, &rights, |a, b| arithmetic.accepts(a, b));
        self.support(gate, &rights, &lefts, |b, a| arithmetic.accepts(a, b));
        Ok(gate)
    }

    /// Adds clauses that say: if `gate` is true, each result in `own` needs a result in `others`
    /// that `fits` it (Gent's support encoding). Propagation then rules a result out as soon as its
    /// last partner is ruled out, without any search.
    fn support(
        &mut self,
        gate: Lit,
        own: &TermResults,
        others: &TermResults,
        fits: impl Fn(Option<i128>, Option<i128>) -> bool,
    ) {
        for &(outcome, has_outcome) in own {
            let (mut partners, mut misfit) = (vec![!gate, !has_outcome], None);
            for &(other, has_other) in others {
                if fits(outcome, other) {
                    partners.push(has_other);
                } else {
                    misfit = Some(has_other);
                }
            }
            match misfit {
                None => {}
                Some(only) if partners.len() == others.len() + 1 => {
                    self.definitions.push(vec![!gate, !has_outcome, !only]);
                }
                Some(_) => self.definitions.push(partners),
            }
        }
    }

    fn operands(&mut self, left: &Term, right: &Term) -> Result<(TermResults, TermResults), Error> {
        let (lefts, rights) = (self.outcomes(left)?, self.outcomes(right)?);
        let cases = lefts.len().saturating_mul(rights.len());
        self.cases = self.cases.saturating_add(cases);
        if self.cases > MAX_CASES {
            return Err(Error::ArithmeticTooLarge);
        }
        Ok((lefts, rights))
    }

    /// The possible results of `term`. Equal results share a literal, so a long sum needs one for
    /// each possible total, and not one for each combination of its operands.
    fn outcomes(&mut self, term: &Term) -> Result<TermResults, Error> {
        match term {
            Term::Constant(number) => {
                let always = self.fresh();
                self.definitions.push(vec![always]);
                Ok(vec![(Some(*number), always)])
            }
            Term::Factor { factor, numbers } => {
                let outcome = |(value, &number)| (Some(number), self.literal(*factor, value));
                Ok(numbers.iter().enumerate().map(outcome).collect())
            }
            Term::Binary(left, operator, right) => {
                let (lefts, rights) = self.operands(left, right)?;
                let (mut results, mut numbers) = (TermResults::new(), HashMap::new());
                for &(left, has_left) in &lefts {
                    // This clause lists the results that `left` can lead to. If all are ruled out,
                    // propagation then rules out `left` too.
                    let mut reachable = vec![!has_left];
                    for &(right, has_right) in &rights {
                        let result = left.zip(right).and_then(|(a, b)| operator.apply(a, b));
                        let number = *numbers.entry(result).or_insert(results.len());
                        if number == results.len() {
                            results.push((result, self.fresh()));
                        }
                        let has_result = results[number].1;
                        self.definitions
                            .push(vec![!has_left, !has_right, has_result]);
                        reachable.push(has_result);
                    }
                    self.definitions.push(reachable);
                }
                self.exactly_one(results.iter().map(|result| result.1).collect());
                Ok(results)
            }
        }
    }
}
