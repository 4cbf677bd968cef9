//! Numbers the tuples of some factors at one strength, without gaps.

use std::ops::Range;

use super::Ids;

/// A tuple's index is `start` plus `ranks[place][id]` for each of its ids, ascending.
///
/// A rank counts the tuples of `place + 1` values that end in a lower id. So the tuples that
/// differ only in their lowest id are neighbours, and walks can add up an index as they descend.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) strength: usize,
    pub(crate) factors: Vec<usize>,
    pub(crate) indices: Range<usize>,
    pub(crate) ranks: Vec<Vec<usize>>,
    /// The ids of `factors`, ascending.
    pub(crate) ids: Vec<usize>,
    /// For each of `factors`, and the end, how many of `ids` come before it.
    pub(super) ids_before: Vec<usize>,
    /// The imaginary factor, as a run of one.
    pub(super) blank: [usize; 1],
}

impl Scope {
    pub(crate) fn new(ids: &Ids, factors: Vec<usize>, strength: usize, start: usize) -> Self {
        let mut ranks = vec![vec![0; ids.count()]; strength];
        let (mut own_ids, mut ids_before) = (Vec::new(), vec![0]);
        // How many tuples of each length the factors so far have.
        let mut counts = vec![0_usize; strength + 1];
        counts[0] = 1;
        for &factor in &factors {
            for place in (0..strength).rev() {
                for id in ids.of_factor(factor) {
                    ranks[place][id] = counts[place + 1];
                    counts[place + 1] = counts[place + 1].saturating_add(counts[place]);
                }
            }
            own_ids.extend(ids.of_factor(factor));
            ids_before.push(own_ids.len());
        }
        Self {
            strength,
            factors,
            indices: start..start + counts[strength],
            ranks,
            ids: own_ids,
            ids_before,
            blank: [ids.factors()],
        }
    }

    /// The index of the tuple with these ids, which ascend.
    pub(crate) fn index(&self, tuple: &[usize]) -> usize {
        let ranks = self.ranks.iter().zip(tuple).map(|(ranks, &id)| ranks[id]);
        self.indices.start + ranks.sum::<usize>()
    }

    /// The ids of the tuple with this index, ascending.
    pub(crate) fn tuple(&self, index: usize) -> Vec<usize> {
        let mut rest = index - self.indices.start;
        let mut tuple = vec![0; self.strength];
        for (ranks, entry) in self.ranks.iter().zip(&mut tuple).rev() {
            *entry = self.ids[self.ids.partition_point(|&id| ranks[id] <= rest) - 1];
            rest -= ranks[*entry];
        }
        tuple
    }

    /// Visits the index of every tuple that holds `part`, whose ids ascend and are in the scope.
    pub(crate) fn visit_supersets(&self, part: &[usize], visit: &mut impl FnMut(usize)) {
        self.extend(
            part,
            self.strength,
            self.factors.len(),
            self.indices.start,
            visit,
        );
    }

    /// Fills the lowest `places` places with `part` and any values of the first `end` factors.
    fn extend(
        &self,
        part: &[usize],
        places: usize,
        end: usize,
        base: usize,
        visit: &mut impl FnMut(usize),
    ) {
        let Some(place) = places.checked_sub(1) else {
            return visit(base);
        };
        let mut lowest_free = 0;
        if let [rest @ .., highest] = part {
            let position = self
                .ids_before
                .partition_point(|&it| it <= self.ranks[0][*highest])
                - 1;
            self.extend(
                rest,
                place,
                position,
                base + self.ranks[place][*highest],
                visit,
            );
            lowest_free = position + 1;
        }
        if part.len() < places {
            for position in lowest_free..end {
                for &id in &self.ids[self.ids_before[position]..self.ids_before[position + 1]] {
                    match place {
                        0 => visit(base + self.ranks[0][id]),
                        _ => {
                            self.extend(part, place, position, base + self.ranks[place][id], visit)
                        }
                    }
                }
            }
        }
    }
}
