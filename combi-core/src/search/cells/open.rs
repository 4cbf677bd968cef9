//! The *open* tuples: those that are wanted and that no row holds. They can be sampled at random,
//! or listed by the id of a value that they include.

use crate::Model;

/// A wanted tuple that no row holds.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub(super) index: u32,
    pub(super) length: u8,
    pub(super) ids: [u16; Model::MAX_STRENGTH],
    /// For each of `ids`, this tuple's position in that id's list in `OpenTuples::with`.
    places: [u32; Model::MAX_STRENGTH],
}

impl Open {
    /// A tuple whose ids are yet to be pushed.
    pub(super) fn new(index: usize) -> Self {
        Self {
            index: index as u32,
            length: 0,
            ids: [0; Model::MAX_STRENGTH],
            places: [0; Model::MAX_STRENGTH],
        }
    }

    pub(super) fn ids(&self) -> &[u16] {
        &self.ids[..self.length as usize]
    }

    pub(super) fn push(&mut self, id: usize) {
        self.ids[self.length as usize] = id as u16;
        self.length += 1;
    }
}

pub(super) struct OpenTuples {
    pub(super) all: Vec<Open>,
    /// For each id, the positions in `all` of the tuples that hold it.
    pub(super) with: Vec<Vec<u32>>,
}

impl OpenTuples {
    pub(super) fn new(ids: usize) -> Self {
        Self {
            all: Vec::new(),
            with: vec![Vec::new(); ids],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn insert(&mut self, mut tuple: Open) {
        let (with, position, mut at) = (self.with.as_mut_slice(), self.all.len() as u32, 0);
        while at < tuple.length as usize {
            let list = &mut with[tuple.ids[at] as usize];
            tuple.places[at] = list.len() as u32;
            list.push(position);
            at += 1;
        }
        self.all.push(tuple);
    }

    /// In `all` and in each list, the last entry takes the place of the one removed.
    pub(super) fn remove(&mut self, position: usize) -> Open {
        let (all, with) = (self.all.as_mut_slice(), self.with.as_mut_slice());
        let (tuple, mut at) = (all[position], 0);
        while at < tuple.length as usize {
            let (id, place) = (tuple.ids[at], tuple.places[at]);
            let list = &mut with[id as usize];
            if let Some(last) = list.pop()
                && last as usize != position
            {
                list.as_mut_slice()[place as usize] = last;
                let (moved, mut entry) = (&mut all[last as usize], 0);
                while moved.ids[entry] != id {
                    entry += 1;
                }
                moved.places[entry] = place;
            }
            at += 1;
        }
        if position + 1 < all.len() {
            let (moved, mut at) = (all[all.len() - 1], 0);
            while at < moved.length as usize {
                with[moved.ids[at] as usize].as_mut_slice()[moved.places[at] as usize] =
                    position as u32;
                at += 1;
            }
            all[position] = moved;
        }
        self.all.pop();
        tuple
    }
}
