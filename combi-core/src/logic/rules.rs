//! A model's constraints, indexed for checking rows and split into independent parts.

use std::collections::BTreeSet;

use super::cnf::Cnf;
use super::formula::{Formula, Rule};
use super::propagator::Lit;
use super::sat::Sat;
use crate::{Cell, Constraint, Error};

pub(crate) struct Rules {
    pub(super) levels: Vec<usize>,
    pub(super) components: Vec<Component>,
    /// For each factor, the component that constrains it.
    pub(super) component_of: Vec<Option<usize>>,
    /// A constraint that is false whatever the row, and so belongs to no component.
    pub(super) contradiction: Option<usize>,
    rules: Vec<Rule>,
    /// For each factor and value, the rules that taking this value can break.
    threatened: Vec<Vec<Vec<usize>>>,
    all_threats: usize,
    /// The most dead ends that one solver may meet.
    pub(super) conflict_limit: u64,
    /// The rules as clauses. Each solver learns on a copy.
    pub(super) sat: Sat,
    /// By factor and value. A factor that is in no rule has none.
    pub(super) literals: Vec<Vec<Lit>>,
    /// By literal: the value that it stands for, if any.
    pub(super) cells: Vec<Option<Cell>>,
}

/// Factors that rules tie to each other and to no others.
pub(super) struct Component {
    pub(super) factors: Vec<usize>,
    rules: Vec<usize>,
}

impl Rules {
    pub(crate) fn new(
        levels: &[usize],
        constraints: &[&Constraint],
        conflict_limit: u64,
    ) -> Result<Self, Error> {
        let mut this = Self {
            levels: levels.to_vec(),
            components: Vec::new(),
            component_of: vec![None; levels.len()],
            contradiction: None,
            rules: Vec::new(),
            all_threats: 0,
            threatened: levels.iter().map(|&it| vec![Vec::new(); it]).collect(),
            conflict_limit,
            sat: Sat::new(0),
            literals: Vec::new(),
            cells: Vec::new(),
        };
        for (constraint, tree) in constraints.iter().enumerate() {
            let conjuncts = match Formula::new(tree, true, levels) {
                Formula::All(parts) => parts,
                Formula::Any(parts) if parts.is_empty() => {
                    this.contradiction.get_or_insert(constraint);
                    continue;
                }
                other => vec![other],
            };
            for formula in conjuncts {
                this.add(Rule {
                    formula,
                    constraint,
                });
            }
        }
        this.split();

        let cnf = this.encode()?;
        (this.sat, this.cells) = (Sat::new(cnf.variables), vec![None; 2 * cnf.variables]);
        for clause in cnf
            .definitions
            .into_iter()
            .chain(cnf.demands.into_iter().map(|it| it.1))
        {
            this.sat.add(clause);
        }
        for (factor, literals) in cnf.literals.iter().enumerate() {
            for (value, lit) in literals.iter().enumerate() {
                this.cells[lit.0 as usize] = Some(Cell::new(factor, value));
            }
        }
        this.literals = cnf.literals;
        Ok(this)
    }

    pub(super) fn encode(&self) -> Result<Cnf, Error> {
        let mut cnf = Cnf::new(self.levels.len());
        for component in &self.components {
            let rules = component.rules.iter().map(|&rule| &self.rules[rule]);
            cnf.add_component(&self.levels, &component.factors, rules)?;
        }
        Ok(cnf)
    }

    /// Visits the clauses of each rule that mentions more than two factors. A clause is a list of
    /// cells, of which a valid row holds at least one. Returns the numbers of the rules that it
    /// skipped, because they have arithmetic or would take too many clauses.
    pub(crate) fn visit_long_clauses(&self, mut visit: impl FnMut(&[Cell])) -> Vec<usize> {
        let mut unwritten = Vec::new();
        for (number, rule) in self.rules.iter().enumerate() {
            let mut factors = BTreeSet::new();
            rule.formula
                .visit_factors(&mut |factor, _| _ = factors.insert(factor));
            if factors.len() > 2 {
                match rule.formula.clauses() {
                    Some(clauses) => clauses.iter().for_each(|clause| visit(clause)),
                    None => unwritten.push(number),
                }
            }
        }
        unwritten
    }

    fn add(&mut self, rule: Rule) {
        let index = self.rules.len();
        rule.formula.visit_factors(&mut |factor, harmless| {
            for (value, threatened) in self.threatened[factor].iter_mut().enumerate() {
                if harmless.is_none_or(|it| !it[value]) && threatened.last() != Some(&index) {
                    threatened.push(index);
                    self.all_threats += 1;
                }
            }
        });
        self.rules.push(rule);
    }

    /// Finds the components by flooding from factor to rule to factor.
    fn split(&mut self) {
        let mut reached = vec![false; self.rules.len()];
        for first in 0..self.levels.len() {
            if self.component_of[first].is_some() {
                continue;
            }
            let component = Some(self.components.len());
            let (mut factors, mut rules, mut pending) = (Vec::new(), Vec::new(), vec![first]);
            while let Some(factor) = pending.pop() {
                for &rule in self.threatened[factor].iter().flatten() {
                    if std::mem::replace(&mut reached[rule], true) {
                        continue;
                    }
                    rules.push(rule);
                    self.rules[rule].formula.visit_factors(&mut |other, _| {
                        if self.component_of[other].is_none() {
                            self.component_of[other] = component;
                            factors.push(other);
                            pending.push(other);
                        }
                    });
                }
            }
            if !rules.is_empty() {
                factors.sort_unstable();
                factors.dedup();
                self.components.push(Component { factors, rules });
            }
        }
    }

    /// The sets of factors that are constrained together.
    pub(crate) fn tied_factors(&self) -> impl Iterator<Item = &[usize]> {
        self.components.iter().map(|it| it.factors.as_slice())
    }

    pub(crate) fn is_free(&self, factor: usize) -> bool {
        self.component_of[factor].is_none()
    }

    pub(crate) fn allows(&self, row: &[usize]) -> bool {
        self.contradiction.is_none() && self.rules.iter().all(|rule| rule.formula.holds(row))
    }

    /// Whether a valid row stays valid with one cell changed. The row is left as it was.
    pub(crate) fn allows_change(&self, row: &mut [usize], cell: Cell) -> bool {
        let old = row[cell.factor];
        row[cell.factor] = cell.value;
        let allowed = self.survives(row, cell);
        row[cell.factor] = old;
        allowed
    }

    /// How many rules [`allows_change`](Self::allows_change) may have to evaluate.
    pub(crate) fn threats(&self, cell: Cell) -> usize {
        self.threatened[cell.factor][cell.value].len()
    }

    /// The numbers of the rules that mention a factor, some more than once.
    pub(super) fn mentioning(&self, factor: usize) -> impl Iterator<Item = usize> {
        self.threatened[factor].iter().flatten().copied()
    }

    /// The sum of [`threats`](Self::threats) over all cells: a measure of how tangled the rules are.
    pub(crate) fn all_threats(&self) -> usize {
        self.all_threats
    }

    /// Whether the rules that `cell` can break hold in `row`.
    pub(super) fn survives(&self, row: &[usize], cell: Cell) -> bool {
        self.all_hold(&self.threatened[cell.factor][cell.value], row)
    }

    pub(super) fn component_allows(&self, component: usize, row: &[usize]) -> bool {
        self.all_hold(&self.components[component].rules, row)
    }

    /// Whether the rules with these numbers hold in `row`.
    pub(crate) fn all_hold(&self, mut indices: &[usize], row: &[usize]) -> bool {
        let rules = self.rules.as_slice();
        while let [index, rest @ ..] = indices {
            if !rules[*index].formula.holds(row) {
                return false;
            }
            indices = rest;
        }
        true
    }
}
