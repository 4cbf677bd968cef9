//! What planning gives back, and how to watch it happen.

use crate::{Coverage, Row};

/// Rows, and what they cover.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Distinct valid rows, the most valuable first. Kept rows stay in their order.
    pub rows: Vec<Row>,
    /// What the rows cover of each of [`Space::scopes`](crate::Space::scopes).
    pub coverage: Vec<Coverage>,
    /// A proven bound: no plan with as many rows covers more tuples of the first scope, which is
    /// all the factors at the model's strength.
    pub most_possible: u64,
    /// A proven bound: no plan with fewer rows covers every tuple.
    pub fewest_rows: usize,
    /// If this plan misses tuples, a budget at which the same options cover everything.
    ///
    /// It is also `None` where finding such a budget would cost far more than this plan did.
    pub complete_budget: Option<usize>,
    /// What became of [`Options::kept`](crate::Options::kept), if there were any.
    pub kept: Option<Kept>,
    /// Where [`Options::round`](crate::Options::round) falls, if it was set.
    pub cycle: Option<Cycle>,
    /// Whether a [`Monitor`] cut the search short.
    pub cancelled: bool,
}

impl Plan {
    /// Whether the rows cover everything, and it is proven that no fewer could.
    pub fn is_fewest_possible(&self) -> bool {
        self.rows.len() <= self.fewest_rows && self.coverage.iter().all(|it| it.is_complete())
    }
}

/// How a plan differs from the rows that it was to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kept {
    /// Kept rows whose every cell still stands.
    pub unchanged: usize,
    /// Kept rows in which some cell has another value.
    pub changed: usize,
    /// Rows beyond the kept ones.
    pub added: usize,
    /// Kept rows for which there was no place.
    pub dropped: usize,
}

/// A series of plans, called rounds, that together cover all they can. After the last round, the
/// series starts over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// This plan's place in the cycle, from 0.
    pub position: u64,
    /// How many rounds the cycle has.
    pub length: u64,
}

/// Watches a search, and may end it early or run its parts on threads. Its methods are called
/// often, and from any of those threads.
pub trait Monitor: Sync {
    /// Hears how the search is doing.
    fn progress(&self, _progress: Progress) {}

    /// Whether to stop and give the best plan so far. Once true, it must stay true.
    fn cancelled(&self) -> bool {
        false
    }

    /// Calls `job` once with each number below `jobs`, in any order and on any threads.
    ///
    /// [`Effort::Thorough`](crate::Effort::Thorough) runs its searches through this. The rows do not
    /// depend on how they are run.
    fn run_all(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..jobs).for_each(job);
    }
}

/// The state of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the present stage's steps that is spent, from 0 to 1.
    pub done: f64,
    /// The rows being worked on.
    pub rows: usize,
    /// The tuples that they miss.
    pub missing: u64,
}

pub(crate) struct Unwatched;

impl Monitor for Unwatched {}
