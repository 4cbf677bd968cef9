//! What earlier runs recorded of a function, put in terms of the function as it is built now.
//!
//! Such a run may have had another plan, under a `COMBI_` variable or before an edit. So its rows are
//! matched by their labels, and those that are no longer valid are left out.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use combi_core::Row;
use combi_formats::Names;
use combi_formats::records::{Outcome, Overrides, store};

use super::built::Function;
use crate::records::{self, RunRecords};

/// A row that an earlier run planned.
pub(crate) struct PastRow {
    pub(crate) row: Row,
    /// The name of its test in that run.
    pub(crate) name: String,
    /// Its outcome, or the worst one if it ran more than once.
    pub(crate) outcome: Outcome,
    /// The `COMBI_` variables that shaped that run's plan.
    pub(crate) overrides: Overrides,
}

impl Function {
    /// Its rows in the workspace's latest run. There are none if that cannot be read, since the
    /// commands that ask can do without.
    pub(crate) fn rows_in_latest_run(&self) -> Vec<PastRow> {
        let latest = self.records().ok().and_then(|(_, latest)| latest);
        latest.map_or_else(Vec::new, |run| self.rows_in(&run))
    }

    /// Its rows in all the runs that are still on disk.
    pub(crate) fn rows_in_any_run(&self) -> Vec<PastRow> {
        let directory = self.records().map(|(directory, _)| directory);
        let runs = directory.iter().flat_map(|it| store::runs_in(it)).flatten();
        let runs = runs.filter_map(|run| RunRecords::read(&run).ok());
        runs.flat_map(|run| self.rows_in(&run)).collect()
    }

    /// Builds and finds the function again, with the `COMBI_` variables of an earlier run. The new
    /// binary then has the combinations of types and consts that the rows of that run need.
    pub(crate) fn built_under(&self, overrides: Overrides) -> Result<Self> {
        let mut build = self.binary.build.clone();
        for (name, value) in overrides.variables() {
            build = build.env(name, value);
        }
        Self::find(&self.name(), &build)
    }

    fn records(&self) -> Result<(PathBuf, Option<RunRecords>)> {
        records::latest(&self.binary.build.typed)
    }

    fn rows_in(&self, run: &RunRecords) -> Vec<PastRow> {
        let mut outcomes: HashMap<(&str, &Row), Outcome> = HashMap::new();
        let results = run.journals.iter().flat_map(|(_, journal)| &journal.rows);
        for result in results.filter(|result| result.key.path == self.path) {
            let outcome = outcomes
                .entry((&result.key.fingerprint, &result.key.values))
                .or_default();
            *outcome = result.outcome.max(*outcome);
        }

        let mut rows = Vec::new();
        let functions = run.manifests.iter().flat_map(|(_, it)| it.functions());
        for declared in functions.filter(|declared| declared.path == self.path) {
            let Some(plan) = declared
                .read()
                .ok()
                .filter(|it| it.origin == self.plan.origin)
            else {
                continue;
            };
            for (old, name) in plan.rows.iter().zip(&plan.row_names) {
                let outcome = outcomes.get(&(declared.fingerprint(), old));
                rows.extend(self.translate(old, &plan.names).map(|row| PastRow {
                    row,
                    name: name.clone(),
                    outcome: outcome.copied().unwrap_or_default(),
                    overrides: plan.overrides,
                }));
            }
        }
        rows
    }

    /// The valid row that has the same labels as `old` has under `old_names`, if there is one.
    fn translate(&self, old: &Row, old_names: &Names) -> Option<Row> {
        let names = &self.plan.names;
        if names.factors() != old_names.factors() {
            return None;
        }
        let value = |(factor, &value): (usize, &usize)| {
            let label = &old_names.labels(factor)[value];
            names.labels(factor).iter().position(|it| it == label)
        };
        let row: Row = old.iter().enumerate().map(value).collect::<Option<_>>()?;
        self.plan.model.allows(&row).then_some(row)
    }
}
