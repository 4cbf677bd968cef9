//! The rows that have been run, and the making of new ones.

use std::collections::BTreeMap;

use anyhow::Result;
use combi_core::{Cell, Constraint, Row, Space};

use super::cells::{differences, holding};

/// What running a row showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trial {
    Passes,
    Fails,
    /// It was skipped, or has both passed and failed.
    Inconclusive,
}

/// Runs one row.
pub(crate) type Probe<'a> = &'a mut dyn FnMut(&Row) -> Result<Trial>;

/// A combination of values that makes the test fail. Every row that was tried with all of these
/// cells failed, and leaving out any one of them let some row pass.
#[derive(Debug)]
pub(crate) struct Cause {
    /// Sorted by factor. Empty if no passing row was found at all.
    pub(crate) cells: Vec<Cell>,
    /// A failing row that holds these cells.
    pub(crate) row: Row,
}

pub(super) struct Evidence<'a> {
    space: &'a Space,
    /// What a new row must meet: it can be run, and it holds no cause that is known already.
    wanted: Constraint,
    runnable: Constraint,
    trials: BTreeMap<Row, Trial>,
    flaky: Vec<Row>,
    probe: Probe<'a>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(
        space: &'a Space,
        runnable: Constraint,
        known: Vec<(Row, Trial)>,
        probe: Probe<'a>,
    ) -> Self {
        let trials = known.into_iter().collect();
        Self {
            space,
            wanted: runnable.clone(),
            runnable,
            trials,
            flaky: Vec::new(),
            probe,
        }
    }

    pub(super) fn levels(&self) -> &'a [usize] {
        self.space.model().levels()
    }

    /// Runs a row, unless it has been run.
    pub(super) fn try_row(&mut self, row: &Row) -> Result<Trial> {
        if let Some(&trial) = self.trials.get(row) {
            return Ok(trial);
        }
        let trial = (self.probe)(row)?;
        self.trials.insert(row.clone(), trial);
        Ok(trial)
    }

    /// Runs a row again, and says whether the result is the same. If not, the row is recorded as
    /// flaky, and no longer counts as passing or failing.
    pub(super) fn repeats(&mut self, row: &Row) -> Result<bool> {
        let is_steady = self.try_row(row)? == (self.probe)(row)?;
        if !is_steady && !self.flaky.contains(row) {
            self.trials.insert(row.clone(), Trial::Inconclusive);
            self.flaky.push(row.clone());
        }
        Ok(is_steady)
    }

    pub(super) fn flaky(&self) -> &[Row] {
        &self.flaky
    }

    /// Makes new rows avoid these causes, in place of those from the last call. A row that held one
    /// would fail anyway, and so would say nothing about any other fault.
    pub(super) fn avoid<'c>(&mut self, causes: impl IntoIterator<Item = &'c Cause>) {
        let clear = causes.into_iter().map(|cause| !holding(&cause.cells));
        self.wanted = Constraint::all(clear.chain([self.runnable.clone()]));
    }

    pub(super) fn is_new(&self, row: &Row) -> bool {
        !self.trials.contains_key(row)
    }

    /// Whether `row` holds one of the causes that were last given to `avoid`, or cannot be run.
    pub(super) fn is_explained(&self, row: &Row) -> bool {
        !self.wanted.holds(row)
    }

    /// The failing rows that hold no known cause.
    pub(super) fn unexplained(&self) -> Vec<Row> {
        self.failing(&[]).cloned().collect()
    }

    /// The failing rows that hold `cells`, and no known cause.
    pub(super) fn failing<'s>(&'s self, cells: &'s [Cell]) -> impl Iterator<Item = &'s Row> {
        let rows = self.rows(Trial::Fails, cells);
        rows.filter(|row| !self.is_explained(row))
    }

    /// The passing rows that hold `cells`.
    pub(super) fn passing<'s>(&'s self, cells: &'s [Cell]) -> impl Iterator<Item = &'s Row> {
        self.rows(Trial::Passes, cells)
    }

    /// Of the passing rows that hold `cells`, the one most like `to`.
    pub(super) fn nearest_passing(&self, cells: &[Cell], to: &Row) -> Option<Row> {
        self.passing(cells)
            .min_by_key(|row| differences(row, to).len())
            .cloned()
    }

    fn rows<'s>(&'s self, trial: Trial, cells: &'s [Cell]) -> impl Iterator<Item = &'s Row> {
        let holds = |row: &Row| Cell::all_in(cells, row);
        let rows = self
            .trials
            .iter()
            .filter(move |&(row, &other)| other == trial && holds(row));
        rows.map(|(row, _)| row)
    }

    /// A valid, runnable row that holds no known cause and meets `also`, as near `preferred` as may be.
    pub(super) fn row_near(&self, preferred: &Row, also: Constraint) -> Result<Option<Row>> {
        let rules = Constraint::all([self.wanted.clone(), also]);
        if self.space.model().allows(preferred) && rules.holds(preferred) {
            return Ok(Some(preferred.clone()));
        }
        Ok(self.space.find_row(&[], preferred, &rules)?)
    }
}

/// Whether any of `rows` agrees with `row` in both of two factors, which may be the same.
pub(super) fn share_a_pair(rows: &[&Row], row: &Row, first: usize, second: usize) -> bool {
    rows.iter()
        .any(|other| other[first] == row[first] && other[second] == row[second])
}
