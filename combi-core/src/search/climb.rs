//! Hill climbing that scores each cell afresh from the masks, and so needs no table of its own.

use crate::Cell;
use crate::planned_row::{PlannedRow, grid_of};
use crate::tuples::{Grid, Holders, Scope};
use crate::worker::Worker;

/// Sweeps without a gain that end the climb. Even these move between equal values.
const PATIENCE: usize = 3;

/// Gives each cell in turn its best value for the goal. Among values that are equally good, it
/// takes the best for the tuples of `bonus`. No row becomes avoided, and no value is lost.
pub(crate) fn climb(
    worker: &mut Worker<'_>,
    planned: &mut [PlannedRow],
    bonus: Option<&Scope>,
    deadline: u64,
) {
    let ids = &worker.goal.space.ids;
    let grid = grid_of(ids, planned);
    let mut climber = Climber {
        scratch: vec![0; (crate::Model::MAX_STRENGTH + 3) * grid.words],
        scores: vec![0; ids.count()],
        options: Vec::new(),
        grid,
        worker,
    };
    let (rows, mut fruitless_sweeps) = (planned.len(), 0);
    while fruitless_sweeps < PATIENCE {
        fruitless_sweeps += 1;
        // Spare rows come last, and have the most to gain.
        for (row, entry) in planned.iter_mut().enumerate().rev() {
            for factor in (0..ids.factors()).filter(|&it| !entry.locked[it]) {
                if !climber.worker.may_continue(deadline, rows, 0) {
                    return;
                }
                if climber.improve(row, &mut entry.row, factor, bonus) {
                    fruitless_sweeps = 0;
                }
            }
        }
    }
}

struct Climber<'w, 'a> {
    worker: &'w mut Worker<'a>,
    grid: Grid,
    /// The values still in the running for the present cell.
    options: Vec<usize>,
    scores: Vec<i64>,
    scratch: Vec<u64>,
}

impl Climber<'_, '_> {
    /// Whether the cell became strictly better. It may also change to an equal value.
    fn improve(
        &mut self,
        row: usize,
        values: &mut [usize],
        factor: usize,
        bonus: Option<&Scope>,
    ) -> bool {
        let (goal, grid) = (self.worker.goal, &self.grid);
        let (ids, old) = (&goal.space.ids, grid.rows[row][factor]);
        let holders = |id| grid.holders(grid.everyone(), id);
        let is_last = goal.every_value && matches!(holders(old), Holders::Only(_));
        self.options.clear();
        for id in ids.of_factor(factor) {
            let cell = ids.cell(id);
            self.worker.steps += 20 + 6 * goal.rules.threats(cell) as u64;
            if id == old
                || (!is_last || matches!(holders(id), Holders::None))
                    && goal.rules.allows_change(values, cell)
                    && !goal.space.model().becomes_avoided(values, cell)
            {
                self.options.push(id);
            }
        }
        self.keep_best(row, factor, &goal.scopes, Some(goal.weights()));
        if let Some(bonus) = bonus {
            self.keep_best(row, factor, std::slice::from_ref(bonus), None);
        }
        let id = self.options[self.worker.random.below(self.options.len())];
        let Cell { value, .. } = ids.cell(id);
        self.grid.set(row, factor, id);
        values[factor] = value;
        !self.options.contains(&old)
    }

    /// Keeps the options with which `row` would cover the most weight that no other row does.
    fn keep_best(&mut self, row: usize, factor: usize, scopes: &[Scope], weights: Option<&[u16]>) {
        if self.options.len() == 1 {
            return;
        }
        let (grid, options, scores) = (
            &self.grid,
            self.options.as_slice(),
            self.scores.as_mut_slice(),
        );
        let (others, scratch) = self.scratch.split_at_mut(grid.words);
        let (rivals, scratch) = scratch.split_at_mut(grid.words);
        others.copy_from_slice(grid.everyone());
        others[row / 64] ^= 1 << (row % 64);
        options.iter().for_each(|&id| scores[id] = 0);

        let (cells, masks, mut steps) = (grid.rows[row].as_slice(), grid.masks.as_slice(), 100);
        for scope in scopes {
            scope.walk_row(grid, (cells, Some(factor)), others, scratch, &mut |run| {
                let mut options = options;
                while let &[option, ref rest @ ..] = options {
                    grid.narrow(run.holders, option, rivals);
                    let (base, mut at) = (run.base + run.pivot_ranks[option], 0);
                    while at < run.factors.len() {
                        let id = cells[run.factors[at]];
                        if rivals[0] & masks[id * grid.words] == 0
                            && (grid.words == 1 || grid.first_holder(rivals, id).is_none())
                        {
                            scores[option] += match weights {
                                Some(weights) => weights[base + run.ranks[id]] as i64,
                                None => 1,
                            };
                        }
                        at += 1;
                    }
                    steps += 20 + run.factors.len() * (1 + grid.words);
                    options = rest;
                }
            });
        }
        self.worker.steps += steps as u64;
        let best = options.iter().map(|&id| scores[id]).max();
        self.options.retain(|&id| Some(scores[id]) == best);
    }
}
