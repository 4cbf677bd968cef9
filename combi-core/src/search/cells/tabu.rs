//! Weighted tabu search.
//!
//! Each move covers one of a few sampled missing tuples at the least cost. A tuple that stays
//! missing grows heavier, until covering it is worth what that breaks.

use super::CellSearch;

/// For this many moves, a changed cell may not change again.
pub(super) const TENURE: u64 = 2;

/// The missing tuples that one move chooses among.
const SAMPLES: usize = 16;

/// One move in so many is a leap, which changes several cells, even where one change would do.
const MOVES_PER_LEAP: usize = 60;

/// Larger models leap less often, since a leap there uncovers more tuples.
const TUPLES_PER_LATER_LEAP: usize = 5000;

/// Added weight is halved after this many additions, once that costs little beside the moves made.
const STRESSES_PER_RELAXATION: usize = 1000;

#[derive(Clone, Copy)]
struct CellMove {
    row: usize,
    id: usize,
    price: i64,
    changed_at: u64,
}

impl CellSearch<'_, '_> {
    pub(crate) fn tabu(&mut self, deadline: u64) {
        let tuples = self.worker.goal.tuples() as u64;
        let moves_per_leap = MOVES_PER_LEAP.max(tuples as usize / TUPLES_PER_LATER_LEAP);
        let (mut stresses, mut relaxed_at) = (0, self.worker.steps);
        while self.may_continue(deadline) && self.scores.open.len() > 0 {
            let (open, mut best, mut position) = (self.scores.open.len(), None, 0);
            let first = self.worker.random.below(open);
            for sample in 0..SAMPLES.min(open) {
                position = if open <= SAMPLES {
                    (first + sample) % open
                } else {
                    self.worker.random.below(open)
                };
                self.consider(position, &mut best);
            }
            if best.is_none_or(|it| it.price <= 0) {
                self.scores.stress(position);
                stresses += 1;
            }
            match best {
                Some(best) if best.price < -self.most_loss => {}
                Some(best) if self.worker.random.below(moves_per_leap) > 0 => {
                    self.set(best.row, best.id)
                }
                _ => self.leap(position),
            }
            self.note();
            if stresses > STRESSES_PER_RELAXATION && self.worker.steps - relaxed_at > 50 * tuples {
                self.scores.relax();
                (stresses, relaxed_at) = (0, self.worker.steps);
            }
        }
    }

    /// Looks at every change of one cell that covers the open tuple at `position`.
    fn consider(&mut self, position: usize, best: &mut Option<CellMove>) {
        let (tuple, ids) = (self.scores.open.all[position], &self.worker.goal.space.ids);
        let (factors, length, mut at) = (ids.factors(), tuple.length as usize, 0);
        while at < length {
            let (id, mut word) = (tuple.ids[at] as usize, 0);
            let factor = ids.factor_of[id];
            while word < self.scores.grid.words {
                let mut rows = self.scores.grid.near(&tuple.ids, length, at, word);
                self.worker.steps += 15 + 5 * u64::from(rows.count_ones());
                while rows != 0 {
                    let row = word * 64 + rows.trailing_zeros() as usize;
                    rows &= rows - 1;
                    let price = self.scores.price(row, id);
                    if matches!(best, Some(best) if price < best.price) {
                        continue;
                    }
                    let changed_at = self.changed_at[row * factors + factor];
                    let is_better =
                        best.is_none_or(|it| price > it.price || changed_at < it.changed_at);
                    if is_better && changed_at + TENURE < self.moves && self.may_set(row, id) {
                        *best = Some(CellMove {
                            row,
                            id,
                            price,
                            changed_at,
                        });
                    }
                }
                word += 1;
            }
            at += 1;
        }
    }

    /// Covers an open tuple by changing several cells of one row, with the solver's help. This
    /// reaches what constraints cut off from every single change.
    fn leap(&mut self, position: usize) {
        const TRIES: usize = 3;
        let (space, open) = (self.worker.goal.space, self.scores.open.all[position]);
        let tuple: Vec<_> = open.ids[..open.length.into()]
            .iter()
            .map(|&id| space.ids.cell(id.into()))
            .collect();
        let mut best: Option<(i64, usize, Vec<usize>)> = None;
        for _ in 0..TRIES.min(self.planned.len()) {
            let row = self.worker.random.below(self.planned.len());
            let (entry, solver) = (&self.planned[row], &mut self.worker.solver);
            let mut changed = entry.row.clone();
            let is_placed = solver.try_place(&tuple, &mut changed, &entry.locked);
            self.worker.steps += solver.take_steps() + 100 + 4 * changed.len() as u64;
            let model = space.model();
            if !is_placed
                || self.shuns_avoided && model.avoids(&changed) && !model.avoids(&entry.row)
            {
                continue;
            }
            let ids = space
                .ids
                .of_row(&changed)
                .into_iter()
                .zip(&self.scores.grid.rows[row]);
            let price = ids
                .filter(|(new, old)| new != *old)
                .map(|(new, _)| self.scores.price(row, new))
                .sum();
            if best.as_ref().is_none_or(|best| price > best.0) {
                best = Some((price, row, changed));
            }
        }
        self.worker.steps += 100;
        if let Some((price, row, changed)) = best
            && price >= -self.most_loss
        {
            self.replace(row, &changed);
        }
    }
}
