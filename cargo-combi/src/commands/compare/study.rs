//! Runs every algorithm at every budget.
//!
//! The results are called a study. Each run plans the model once, with a different seed.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use combi_core::{Algorithm, Budget, Coverage, Error, Options, Space};
use combi_formats::text::wording;

use crate::terminal::{output, progress};

pub(super) struct Study {
    pub(super) budgets: Vec<Budget>,
    pub(super) entries: Vec<AlgorithmRuns>,
    /// The coverage of an empty plan. Only its strength and its number of feasible tuples are used.
    pub(super) whole: Coverage,
    runs: u16,
}

pub(super) struct AlgorithmRuns {
    pub(super) algorithm: Algorithm,
    /// The runs at each budget. There are none where the algorithm refused.
    pub(super) runs: Vec<Vec<Measurement>>,
}

pub(super) struct Measurement {
    pub(super) rows: usize,
    pub(super) coverage: Coverage,
    pub(super) time: Duration,
}

impl Study {
    /// Plans with each algorithm. One that refuses the model gets a warning; if all do, it is an error.
    pub(super) fn conduct(
        space: &Space,
        options: &Options,
        algorithms: &[Algorithm],
        budgets: Vec<Budget>,
        runs: u16,
    ) -> Result<Self> {
        let bar = progress::bar(
            (algorithms.len() * budgets.len()) as u64 * u64::from(runs),
            "",
        );
        let mut entries = Vec::new();
        for &algorithm in algorithms {
            let at_budget = |&budget: &Budget| {
                let task = format!("{algorithm} at budget {budget}");
                bar.set_message(task.clone());
                let run = |number: u16| {
                    let mut options = options.clone();
                    options.algorithm = algorithm;
                    options.budget = budget;
                    options.seed = options.seed.wrapping_add(number.into());
                    bar.inc(1);
                    Measurement::of(space, &options)
                };
                (0..runs)
                    .map(run)
                    .collect::<Result<_, _>>()
                    .unwrap_or_else(|error| {
                        bar.suspend(|| output::warn(format!("{task}: {error}")));
                        Vec::new()
                    })
            };
            let runs = budgets.iter().map(at_budget).collect();
            entries.push(AlgorithmRuns { algorithm, runs });
        }
        let mut results = entries.iter().flat_map(|entry| &entry.runs);
        ensure!(
            results.any(|runs| !runs.is_empty()),
            "no algorithm could plan this model"
        );
        Ok(Self {
            budgets,
            entries,
            whole: space.coverage(0, &[]),
            runs,
        })
    }

    /// `1388 pairs, 10 runs`.
    pub(super) fn extent(&self) -> String {
        let (feasible, tuples) = (self.whole.feasible, wording::tuples(self.whole.strength));
        format!(
            "{feasible} {tuples}, {}",
            wording::count(self.runs.into(), "run")
        )
    }
}

impl Measurement {
    fn of(space: &Space, options: &Options) -> Result<Self, Error> {
        let start = Instant::now();
        let plan = space.plan(options)?;
        Ok(Self {
            rows: plan.rows.len(),
            coverage: plan.coverage[0],
            time: start.elapsed(),
        })
    }
}

/// `10 rows`, `complete` or `all`.
pub(super) fn title(budget: Budget) -> String {
    match budget {
        Budget::Rows(rows) => wording::count(rows, "row"),
        Budget::Complete | Budget::All => budget.to_string(),
    }
}
