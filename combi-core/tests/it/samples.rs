//! Small random models, from a seed.

use combi_core::{Cell, Comparison, Constraint, Model, Operator, Term};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::oracle::valid_rows;

pub(crate) struct Sampler(Xoshiro256PlusPlus);

impl Sampler {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub(crate) fn levels(&mut self, most_factors: usize, most_values: usize) -> Vec<usize> {
        (0..=self.below(most_factors))
            .map(|_| self.below(most_values).max(self.below(most_values)) + 1)
            .collect()
    }

    /// A model with constraints that may exclude every row, and at times a group and weights.
    pub(crate) fn model(&mut self) -> Model {
        let levels = self.levels(5, 4);
        let mut model = Model::new(levels.clone()).with_strength(self.pick(&[1, 2, 2, 2, 3, 4]));
        for _ in 0..self.below(4) {
            model = model.require(Constraint::any([
                self.constraint(&levels, 2),
                self.constraint(&levels, 1),
            ]));
        }
        if self.below(4) == 0 {
            let factors: Vec<usize> = (0..4).map(|_| self.below(levels.len())).collect();
            model = model.group(self.pick(&[1, 2, 3]), factors);
        }
        if self.below(4) == 0 {
            model = model.weight(self.cell(&levels), self.pick(&[0.0, 0.5, 3.0, 1e9]));
        }
        if self.below(4) == 0 {
            model = model.avoid(self.constraint(&levels, 1));
        }
        model
    }

    pub(crate) fn satisfiable_model(&mut self) -> Model {
        std::iter::repeat_with(|| self.model())
            .find(|model| !valid_rows(model).is_empty())
            .unwrap()
    }

    pub(crate) fn cell(&mut self, levels: &[usize]) -> Cell {
        let factor = self.below(levels.len());
        Cell::new(factor, self.below(levels[factor]))
    }

    pub(crate) fn constraint(&mut self, levels: &[usize], depth: usize) -> Constraint {
        use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
        match self.below(if depth == 0 { 2 } else { 6 }) {
            0 | 1 => {
                let cell = self.cell(levels);
                Constraint::one_of(cell.factor, [cell.value, self.below(levels[cell.factor])])
            }
            2 => !self.constraint(levels, depth - 1),
            3 => Constraint::all([(); 2].map(|()| self.constraint(levels, depth - 1))),
            4 => Constraint::any([(); 2].map(|()| self.constraint(levels, depth - 1))),
            _ => Constraint::Compare(
                self.term(levels, 1),
                self.pick(&[Eq, Ne, Lt, Le, Gt, Ge]),
                self.term(levels, 1),
            ),
        }
    }

    fn term(&mut self, levels: &[usize], depth: usize) -> Term {
        use Operator::{Add, Div, Mul, Rem, Sub};
        match self.below(3 + 2 * depth) {
            0 => Term::Constant(self.pick(&[-1, 0, 2, i64::MAX.into()])),
            1 | 2 => {
                let factor = self.below(levels.len());
                Term::Factor {
                    factor,
                    numbers: (-1..).take(levels[factor]).collect(),
                }
            }
            _ => Term::binary(
                self.term(levels, 0),
                self.pick(&[Add, Sub, Mul, Div, Rem]),
                self.term(levels, 0),
            ),
        }
    }
}
