//! Ids for only some of a model's values, so that bit matrices over them stay small.

use super::Ids;
use super::bit_matrix::{self, BitMatrix};
use crate::Cell;

pub(crate) struct Numbering {
    /// The chosen values, as a model of their own.
    pub(crate) ids: Ids,
    /// The model's cell for each id.
    pub(crate) cells: Box<[Cell]>,
    /// The id of each value of the whole model, by factor and value, or `None` if it was not
    /// chosen.
    id_of: Box<[Box<[Option<usize>]>]>,
}

impl Numbering {
    /// Numbers the values in `chosen`, which has a list for each of some factors of `levels`.
    pub(crate) fn new(levels: &[usize], chosen: &[Vec<Cell>]) -> Self {
        let cells: Box<[Cell]> = chosen.concat().into();
        let mut id_of: Box<[Box<[_]>]> = levels.iter().map(|&it| vec![None; it].into()).collect();
        for (id, cell) in cells.iter().enumerate() {
            id_of[cell.factor][cell.value] = Some(id);
        }
        let ids = Ids::new(&chosen.iter().map(Vec::len).collect::<Vec<_>>());
        Self { ids, cells, id_of }
    }

    pub(crate) fn id(&self, cell: Cell) -> Option<usize> {
        self.id_of[cell.factor][cell.value]
    }

    /// The ids of the same factor as `id`, itself included.
    pub(crate) fn siblings(&self, id: usize) -> std::ops::Range<usize> {
        self.ids.of_factor(self.ids.factor_of[id])
    }

    /// A set with no value.
    pub(crate) fn empty_set(&self) -> Box<[u64]> {
        vec![0; self.cells.len().div_ceil(64)].into()
    }

    /// The chosen values that `row` holds.
    pub(crate) fn set_of(&self, row: &[usize]) -> Box<[u64]> {
        let mut set = self.empty_set();
        for (id, cell) in self.cells.iter().enumerate() {
            set[id / 64] |= u64::from(row[cell.factor] == cell.value) << (id % 64);
        }
        set
    }

    /// For each value, the other values of its factor.
    pub(crate) fn sibling_matrix(&self) -> BitMatrix {
        let mut matrix = BitMatrix::new(self.cells.len(), self.cells.len());
        for (id, line) in matrix.lines.iter_mut().enumerate() {
            for sibling in self.siblings(id).filter(|&it| it != id) {
                bit_matrix::insert(line, sibling);
            }
        }
        matrix
    }

    /// The pairs of different values that are not in `excluded`.
    pub(crate) fn pairs_without(&self, mut excluded: BitMatrix) -> BitMatrix {
        let mut all = self.empty_set();
        (0..self.cells.len()).for_each(|id| bit_matrix::insert(&mut all, id));
        for (id, line) in excluded.lines.iter_mut().enumerate() {
            line.iter_mut()
                .zip(&all)
                .for_each(|(word, all)| *word ^= all);
            bit_matrix::remove(line, id);
        }
        excluded
    }
}
