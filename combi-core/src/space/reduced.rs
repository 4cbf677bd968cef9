//! A pairwise model cut down to what a search has to decide.
//!
//! A factor with one possible value is dropped, and factors that always agree become one. The
//! constraints become a matrix of the values that exclude each other, and the longer clauses that
//! the matrix does not already enforce.
//!
//! The values that remain are numbered afresh, and an *id* here is such a number. A value's
//! *siblings* are the other values of its factor. A *clause* is a list of values of which a valid
//! row holds at least one.

use std::collections::{BTreeSet, HashMap};

use super::Space;
use crate::tuples::Numbering;
use crate::tuples::bit_matrix::{self, BitMatrix};
use crate::{Cell, Row};

/// If values have priorities, they are scaled so that the heaviest value weighs this much.
const HEAVIEST: f64 = 128.0;

pub(crate) struct Reduced {
    pub(crate) numbering: Numbering,
    /// For each id, the values that no valid row holds with it, its siblings included.
    pub(crate) excluded: BitMatrix,
    /// For each id, the model's values that it stands for.
    pub(crate) merged: Box<[Vec<Cell>]>,
    /// For each id, the sum of those values' priorities. A pair weighs the product of two.
    pub(crate) weights: Box<[i64]>,
    /// The mean weight of one of the model's own pairs.
    pub(crate) unit: i64,
    /// The clauses over more than two factors. A valid row holds at least one id of each.
    pub(crate) clauses: Box<[Box<[u16]>]>,
    /// Every id in order, so that a factor's values can be passed as a slice, as a clause is.
    pub(crate) all_ids: Box<[u16]>,
    /// For each id, the numbers of the clauses that it is in.
    pub(crate) clauses_with: Box<[Vec<u32>]>,
    /// The numbers of the rules that could not be written as clauses, and have to be evaluated.
    pub(crate) unwritten: Vec<usize>,
    /// A row with the one possible value of each dropped factor.
    fixed: Row,
}

impl Reduced {
    pub(super) fn new(space: &Space) -> Self {
        let levels = space.model.levels();
        let possible = |factor: usize| -> Vec<Cell> {
            let cells = (0..levels[factor]).map(|value| Cell::new(factor, value));
            cells
                .filter(|it| space.impossible_values.binary_search(it).is_err())
                .collect()
        };
        let mut factors: Vec<_> = (0..levels.len()).map(possible).collect();
        let fixed = factors.iter().map(|cells| cells[0].value).collect();
        factors.retain(|cells| cells.len() > 1);

        let mut classes = equivalent(space, &Numbering::new(levels, &factors));

        let priorities = space.value_weights();
        let heaviest = priorities.iter().copied().fold(0.0, f64::max);
        let scale = if space.model.weights.is_empty() {
            1.0
        } else {
            HEAVIEST / heaviest
        };
        let priority =
            |cell: &Cell| (priorities[space.ids.of(*cell)] * scale).round().max(1.0) as i64;
        let weight = |cells: &Vec<Cell>| cells.iter().map(priority).sum::<i64>();
        // Sorting puts values of equal weight in the same 64-bit words, so that the search can
        // weigh a word by counting its bits.
        classes.sort_by_cached_key(|class| class.iter().map(weight).max());

        let leaders: Vec<Vec<Cell>> = (classes.iter())
            .map(|class| class.iter().map(|cells| cells[0]).collect())
            .collect();
        let numbering = Numbering::new(levels, &leaders);
        let merged: Box<[_]> = classes.into_iter().flatten().collect();
        let weights: Box<[_]> = merged.iter().map(weight).collect();
        let values = factors.iter().map(Vec::len).sum::<usize>().max(1) as i64;
        let mut reduced = Self {
            excluded: exclusions(space, &numbering),
            unit: (weights.iter().sum::<i64>() / values).pow(2),
            clauses: Box::default(),
            all_ids: (0..merged.len() as u16).collect(),
            clauses_with: vec![Vec::new(); merged.len()].into(),
            unwritten: Vec::new(),
            numbering,
            merged,
            weights,
            fixed,
        };
        reduced.add_clauses(space);
        reduced
    }

    /// The model's row for a set that has one value of each factor.
    pub(crate) fn row_of(&self, held: &[u64]) -> Row {
        let mut row = self.fixed.clone();
        for cell in bit_matrix::members(held).flat_map(|id| &self.merged[id]) {
            row[cell.factor] = cell.value;
        }
        row
    }

    fn add_clauses(&mut self, space: &Space) {
        let mut id_of = vec![None; space.ids.count()];
        for (id, cells) in self.merged.iter().enumerate() {
            cells
                .iter()
                .for_each(|&cell| id_of[space.ids.of(cell)] = Some(id));
        }
        let mut clauses = BTreeSet::new();
        self.unwritten = space.rules.visit_long_clauses(|cells| {
            let id = |cell: &Cell| id_of[space.ids.of(*cell)];
            if !cells
                .iter()
                .any(|cell| id(cell).is_none() && cell.is_in(&self.fixed))
            {
                clauses.extend(self.simplified(cells.iter().filter_map(id).collect()));
            }
        });
        self.clauses = clauses.into_iter().collect();
        for (number, clause) in self.clauses.iter().enumerate() {
            for &id in clause {
                self.clauses_with[usize::from(id)].push(number as u32);
            }
        }
    }

    /// Shortens a clause by dropping each value that implies another of its values. Returns `None`
    /// if the clause is not needed, because any row with no excluded pair satisfies it.
    fn simplified(&self, mut clause: Vec<usize>) -> Option<Box<[u16]>> {
        clause.sort_unstable();
        clause.dedup();
        let opposite = |id: usize| {
            let siblings = self.numbering.siblings(id);
            (siblings.len() == 2).then(|| 2 * siblings.start + 1 - id)
        };
        let excludes = |a: usize, b: Option<usize>| {
            b.is_some_and(|b| bit_matrix::has(&self.excluded.lines[a], b))
        };
        for id in clause.clone() {
            let others = || {
                clause
                    .iter()
                    .filter(|&&it| it != id)
                    .map(|&it| opposite(it))
            };
            if opposite(id).is_some_and(|absent| others().any(|it| excludes(absent, it))) {
                return None;
            }
            if others().any(|it| excludes(id, it)) {
                clause.retain(|&it| it != id);
            }
        }
        let factor_of = &self.numbering.ids.factor_of;
        let factors = clause
            .chunk_by(|&a, &b| factor_of[a] == factor_of[b])
            .count();
        (factors > 2).then(|| clause.iter().map(|&id| id as u16).collect())
    }
}

fn exclusions(space: &Space, numbering: &Numbering) -> BitMatrix {
    let mut excluded = numbering.sibling_matrix();
    space.visit_clashes(&space.numbered[0], |pair| {
        if let [Some(a), Some(b)] = [pair[0], pair[1]].map(|id| numbering.id(space.ids.cell(id))) {
            excluded.insert_pair(a, b);
        }
    });
    excluded
}

/// Groups the factors whose values always determine each other. The result is indexed by group and
/// then by value, and lists the cells that always occur together. Two values do so exactly when
/// they exclude the same values.
fn equivalent(space: &Space, numbering: &Numbering) -> Vec<Vec<Vec<Cell>>> {
    let excluded = exclusions(space, numbering);
    let mut classes = Vec::new();
    let mut class_of = HashMap::new();
    for factor in 0..numbering.ids.factors() {
        let line = |id: usize| &excluded.lines[id];
        let mut ids: Vec<_> = numbering.ids.of_factor(factor).collect();
        ids.sort_by_key(|&id| line(id));
        let lines: Vec<_> = ids.iter().map(|&id| line(id)).collect();
        let class = *class_of.entry(lines).or_insert_with(|| {
            classes.push(vec![Vec::new(); ids.len()]);
            classes.len() - 1
        });
        for (together, id) in classes[class].iter_mut().zip(ids) {
            together.push(numbering.cells[id]);
        }
    }
    classes
}
