//! Runs several searches side by side, and keeps the best result.
//!
//! A *lane* is one such search, with a seed of its own. The number of lanes is fixed, so the result
//! is the same whether they run on one thread or on eight.

use std::sync::Mutex;

use crate::planned_row::PlannedRow;
use crate::worker::Worker;

/// The independent searches of a thorough plan, and so the most threads that it can use.
pub(super) const LANES: usize = 8;

/// Runs `search` in each lane, on a worker seeded for that lane, and gives the rows with the
/// lowest score. Among equals the first lane wins.
pub(super) fn race<S: Ord + Copy + Send>(
    worker: &mut Worker<'_>,
    search: impl Fn(&mut Worker<'_>) -> (S, Vec<PlannedRow>) + Sync,
) -> Vec<PlannedRow> {
    let seeds: Vec<_> = (0..LANES).map(|_| worker.random.bits()).collect();
    let (goal, monitor) = (worker.goal, worker.monitor);
    let best = Mutex::new((None, Vec::new()));
    monitor.run_all(LANES, &|lane| {
        let (score, planned) = search(&mut Worker::new(goal, seeds[lane], monitor));
        let mut best = best.lock().expect("no lane panics while it holds the lock");
        if best.0.is_none_or(|rank| (score, lane) < rank) {
            *best = (Some((score, lane)), planned);
        }
    });
    best.into_inner().expect("no lane panicked").1
}
