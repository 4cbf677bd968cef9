//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn), found by search.
//!
//! These are [`linear`](super::linear) arrays of several blocks, above strength 2. Each column
//! needs a vector in each block, such that every set of t columns is independent in at least one
//! block. One vector decides a column's cells in a whole block of rows, so there are far fewer
//! choices to search than there are cells.

use super::field::FiniteField;
use super::linear::expand;
use super::{Array, digits};
use crate::worker::Worker;

/// A bit set of directions. A *direction* is a nonzero vector together with its multiples. A field
/// that gives more than 128 of them is not used.
type Directions = u128;

/// The array of the fewest blocks that `steps` find, if that has at most `most_rows` rows.
pub(super) fn array(
    worker: &mut Worker<'_>,
    levels: &[usize],
    strength: usize,
    most_rows: usize,
    steps: u64,
) -> Option<Array> {
    if strength < 3 || levels[0] > 11 {
        return None;
    }
    let field = FiniteField::at_least(levels[0]);
    let (order, size) = (field.order, field.order.pow(strength as u32));
    let most_blocks = most_rows.checked_sub(order)? / (size - order);
    if (size - 1) / (order - 1) > Directions::BITS as usize || most_blocks < 2 {
        return None;
    }
    let leads_with_one = |vector: &Vec<usize>| vector.iter().find(|&&it| it != 0) == Some(&1);
    let directions: Vec<_> = (0..size)
        .map(|it| digits(it, order, strength))
        .filter(leads_with_one)
        .collect();
    let vectors: Vec<_> = directions.iter().filter(|vector| vector[0] == 1).collect();
    let orthogonal_to = |vector: &&Vec<usize>| {
        directions.iter().fold(0, |set, it| {
            set << 1 | Directions::from(field.dot(it, vector) == 0)
        })
    };
    let orthogonal: Vec<_> = vectors.iter().map(orthogonal_to).collect();

    let (deadline, mut smallest) = (worker.deadline(steps), None);
    for blocks in (2..=most_blocks).rev() {
        let mut family = Family {
            orthogonal: &orthogonal,
            strength,
            choices: vec![vec![0; blocks]; levels.len()],
        };
        if !family.solve(worker, deadline) {
            break;
        }
        let column = |choices: &Vec<usize>| choices.iter().map(|&it| vectors[it].clone()).collect();
        let columns: Vec<_> = family.choices.iter().map(column).collect();
        smallest = expand(&field, &columns, most_rows);
    }
    smallest
}

/// The vectors chosen so far. To test for dependence it uses this fact: t vectors of length t are
/// dependent exactly when some direction is orthogonal to them all.
struct Family<'a> {
    /// For each vector, the directions orthogonal to it.
    orthogonal: &'a [Directions],
    strength: usize,
    /// For each column and block, its vector.
    choices: Vec<Vec<usize>>,
}

impl Family<'_> {
    /// Gives one vector at a time its best value, until every set is independent in some block.
    fn solve(&mut self, worker: &mut Worker<'_>, deadline: u64) -> bool {
        // To escape dead ends, a vector that is in a dependent set is forced to change about one
        // time in this many, even for the worse.
        const ONE_STRAY_IN: usize = 40;
        let (columns, blocks) = (self.choices.len(), self.choices[0].len());
        // All columns start out equal, so every set does start out dependent.
        let mut dependent =
            crate::limits::choices(self.strength, &mut (0..columns).map(|_| 1)) as u64;
        while dependent > 0 && worker.may_continue(deadline, 0, dependent as usize) {
            let (column, block) = (worker.random.below(columns), worker.random.below(blocks));
            let mut costs = vec![0; self.orthogonal.len()];
            let mut common = vec![Directions::MAX; self.strength * blocks];
            for (other, &vector) in self.choices[column].iter().enumerate() {
                if other != block {
                    common[other] = self.orthogonal[vector];
                }
            }
            worker.steps +=
                100 + self.count_dependent((column, block), columns, &mut common, &mut costs);

            let old = self.choices[column][block];
            let strays = costs[old] > 0 && worker.random.below(ONE_STRAY_IN) == 0;
            let offers = worker.random.permutation(costs.len()).into_iter();
            let best = offers
                .filter(|&it| !strays || it != old)
                .min_by_key(|&it| costs[it])
                .unwrap_or(old);
            dependent = dependent + costs[best] - costs[old];
            self.choices[column][block] = best;
        }
        dependent == 0
    }

    /// For each vector that could go at `place` (a column and a block), adds to `costs` the number
    /// of sets of columns that would then be dependent in every block. Returns the steps taken.
    ///
    /// It builds each set recursively, from columns before `end`. `common` begins with one entry
    /// for each block: the directions orthogonal to the set so far. The rest is room for as many
    /// entries again for each column still to be chosen.
    fn count_dependent(
        &self,
        place: (usize, usize),
        end: usize,
        common: &mut [Directions],
        costs: &mut [u64],
    ) -> u64 {
        let (column, block) = place;
        let (so_far, deeper) = common.split_at_mut(self.choices[0].len());
        if deeper.is_empty() {
            for (cost, orthogonal) in costs.iter_mut().zip(self.orthogonal) {
                *cost += u64::from(so_far[block] & orthogonal != 0);
            }
            return costs.len() as u64;
        }
        let mut steps = 3 * (end * so_far.len()) as u64;
        for other in (0..end).filter(|&it| it != column) {
            let mut is_served = false;
            for (at, &vector) in self.choices[other].iter().enumerate() {
                deeper[at] = so_far[at] & self.orthogonal[vector];
                is_served |= deeper[at] == 0;
            }
            if !is_served {
                steps += self.count_dependent(place, other, deeper, costs);
            }
        }
        steps
    }
}
