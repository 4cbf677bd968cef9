//! The values that can trade places throughout a plan without changing what it is worth.
//!
//! Suppose that a factor has the values A, B and C, and the only rule that mentions it is about A.
//! Swap B and C in every row of a plan: each row is still valid, and the plan covers as many tuples
//! as before. So renaming gives new plans, as good as the first, for no search at all.

use crate::random::Random;
use crate::{Cell, Model, Options, Row};

/// For each factor, its values in classes. Nothing tells two values of one class apart.
pub(super) struct Symmetry(Vec<Vec<Vec<usize>>>);

impl Symmetry {
    pub(super) fn of(model: &Model, options: &Options) -> Self {
        let mut mentions = Mentions::new(model.levels());
        for rule in model.constraints().iter().chain(&model.avoided) {
            rule.visit_mentions(&mut |factor, values| match values {
                Some(values) => mentions.add_set(factor, values),
                None => mentions.add_each(factor),
            });
        }
        let pinned = options.pins.iter().flatten();
        let weighted = model.weights.iter().map(|(cell, _)| cell);
        for &Cell { factor, value } in pinned.chain(weighted).chain(&model.masks) {
            mentions.add_set(factor, &[value]);
        }
        if options.candidates.is_some() {
            // A renamed row might not be a candidate.
            (0..model.levels().len()).for_each(|factor| mentions.add_each(factor));
        }
        Self(mentions.sets.iter().map(|it| classes(it)).collect())
    }

    /// How many factors are *uneven*: they have more than one class, so not all their values can
    /// trade places.
    pub(super) fn uneven_factors(&self) -> usize {
        self.0.iter().filter(|classes| classes.len() > 1).count()
    }

    /// Renames the values at random within each class, in the same way in every row.
    pub(super) fn rename(&self, rows: &mut [&mut Row], random: &mut Random) {
        for (factor, classes) in self.0.iter().enumerate() {
            let mut new_value = vec![0; classes.iter().map(Vec::len).sum()];
            for class in classes {
                for (&value, place) in class.iter().zip(random.permutation(class.len())) {
                    new_value[value] = class[place];
                }
            }
            for row in rows.iter_mut() {
                row[factor] = new_value[row[factor]];
            }
        }
    }
}

/// Numbers each set of values that a rule, pin, weight or mask names.
struct Mentions {
    /// By factor and value: the numbers of the sets that hold it.
    sets: Vec<Vec<Vec<usize>>>,
    count: usize,
}

impl Mentions {
    fn new(levels: &[usize]) -> Self {
        Self {
            sets: levels.iter().map(|&it| vec![Vec::new(); it]).collect(),
            count: 0,
        }
    }

    fn add_set(&mut self, factor: usize, values: &[usize]) {
        for &value in values {
            self.sets[factor][value].push(self.count);
        }
        self.count += 1;
    }

    /// Tells every value of a factor from every other.
    fn add_each(&mut self, factor: usize) {
        for value in 0..self.sets[factor].len() {
            self.add_set(factor, &[value]);
        }
    }
}

/// Groups the values of one factor that are in exactly the same sets. The groups are ordered by
/// their first values.
fn classes(sets_by_value: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for (value, sets) in sets_by_value.iter().enumerate() {
        let own = classes.iter_mut().find(|it| sets_by_value[it[0]] == *sets);
        match own {
            Some(class) => class.push(value),
            None => classes.push(vec![value]),
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Constraint;

    #[test]
    fn values_share_a_class_unless_something_tells_them_apart() {
        let model = Model::new([4, 3, 2])
            .forbid(Constraint::one_of(0, [1, 3]))
            .weight(Cell::new(1, 2), 5.0);
        let symmetry = Symmetry::of(&model, &Options::default());
        assert_eq!(symmetry.0[0], [[0, 2], [1, 3]]);
        assert_eq!(symmetry.0[1], [vec![0, 1], vec![2]]);
        assert_eq!(symmetry.0[2], [[0, 1]]);
        assert_eq!(symmetry.uneven_factors(), 2);
    }
}
