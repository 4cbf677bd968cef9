//! Gives each tuple of some factors an index, so that facts about tuples can be kept in flat
//! arrays.

use std::ops::Range;

use super::Ids;

/// All the tuples of some factors at one strength: those of the whole model, or of one group.
///
/// The tuples are numbered without gaps, in the order of their highest id, then of their next
/// highest, and so on. With three two-valued factors, whose ids are 0 and 1, 2 and 3, and 4 and 5,
/// the pairs go (0, 2), (1, 2), (0, 3), (1, 3), (0, 4), (1, 4), (2, 4) and so on.
///
/// `ranks[place][id]` counts the tuples of `place + 1` values that come before the first one to end
/// in `id`. A tuple's index is the scope's first index plus the rank of each of its ids, taken in
/// ascending order. So a walk can add up an index as it chooses one id after another.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) strength: usize,
    pub(crate) factors: Vec<usize>,
    pub(crate) indices: Range<usize>,
    pub(crate) ranks: Vec<Vec<usize>>,
    /// The ids of `factors`, ascending.
    pub(crate) ids: Vec<usize>,
    /// `ids[ids_before[n]..ids_before[n + 1]]` are the ids of `factors[n]`.
    pub(super) ids_before: Vec<usize>,
    /// The index of the imaginary factor (see `Ids`), as an array so that it can be passed as a
    /// list of factors.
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

    /// Visits every way to fill a tuple's lowest `places` places with the ids of `part` and any
    /// values of the scope's first `end` factors. `base` is the index so far, from the higher
    /// places.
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
