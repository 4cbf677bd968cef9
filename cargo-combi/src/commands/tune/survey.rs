//! The results of the rows tried for one function or matrix: how each ended, and which regions
//! (spans of source code) it ran.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{mem, slice};

use combi_core::{Profiles, Row};

use super::subject::TuneSubject;
use super::trial::{RowFailure, RowTrial};
use crate::reach::{MeasuredCode, RegionSet};

pub(super) struct Survey {
    /// The regions of the rows that passed and tested something.
    pub(super) profiles: Profiles,
    /// The regions that the present plan reaches, with each caller running its own rows.
    pub(super) planned_regions: RegionSet,
    /// The subject is a matrix that did not run a requested row, so it cannot be tuned.
    pub(super) cannot_replay: bool,
    /// The result of each row that has run.
    results: BTreeMap<Row, Finding>,
    /// The rows that ran no code but the tests' helpers, each with its `RowTrial`.
    helpers_only: Vec<(Row, RowTrial)>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Finding {
    /// It passed. The number is a hash of its regions, to tell whether two rows ran the same code.
    Passed(u64),
    /// It passed without running any of the code under test, as after a `continue`.
    Idle,
    Failed(RowFailure),
    Skipped,
}

impl Survey {
    pub(super) fn new(subject: &TuneSubject<'_>) -> Self {
        // Sort the rows. The pool starts with the present plan's rows, and when it holds every
        // possible row the choice should not depend on that order. `index_of` also relies on this.
        let mut rows = subject.pool.rows.clone();
        rows.sort();
        Self {
            profiles: Profiles::new(rows),
            planned_regions: RegionSet::new(),
            cannot_replay: false,
            results: BTreeMap::new(),
            helpers_only: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, row: &Row, trial: RowTrial, code: &MeasuredCode) {
        match &trial {
            RowTrial::Passed { regions, .. } if regions.is_disjoint(&code.under_test) => {
                self.results.insert(row.clone(), Finding::Idle);
                if !regions.is_clear() {
                    self.helpers_only.push((row.clone(), trial));
                }
            }
            _ => self.record_as_it_is(row, trial),
        }
    }

    fn record_as_it_is(&mut self, row: &Row, trial: RowTrial) {
        let finding = match trial {
            RowTrial::Passed {
                regions,
                planned_regions,
            } => {
                self.profiles.record(self.index_of(row), regions.ones());
                self.planned_regions.union_with(&planned_regions);
                let mut hasher = DefaultHasher::new();
                regions.as_slice().hash(&mut hasher);
                Finding::Passed(hasher.finish())
            }
            RowTrial::Failed(failure) => Finding::Failed(failure),
            RowTrial::Skipped => Finding::Skipped,
        };
        self.results.insert(row.clone(), finding);
    }

    /// Lets the tests' helpers count as the code under test.
    pub(super) fn count_helpers(&mut self) {
        for (row, trial) in mem::take(&mut self.helpers_only) {
            self.record_as_it_is(&row, trial);
        }
    }

    /// Treats a row that failed as if it had not run.
    pub(super) fn forget_failure(&mut self, row: &Row) {
        self.results.remove(row);
    }

    /// Removes `region` from the results, as if no row had reached it.
    pub(super) fn forget_region(&mut self, region: usize) {
        self.profiles.forget(region);
        if self.planned_regions.contains(region) {
            self.planned_regions.remove(region);
        }
    }

    /// Records that `row` reaches `region` too.
    pub(super) fn add_region(&mut self, row: &Row, region: usize, is_planned: bool) {
        self.profiles.record(self.index_of(row), [region]);
        if is_planned {
            self.planned_regions.grow_and_insert(region);
        }
    }

    /// Treats these rows as reaching no region, so that none of them is chosen.
    pub(super) fn forget_regions_of(&mut self, rows: &[Row]) {
        let mut profiles = Profiles::new(self.profiles.rows().to_vec());
        let rows = rows.iter().collect::<HashSet<_>>();
        for (row, finding) in &self.results {
            if matches!(finding, Finding::Passed(_)) && !rows.contains(row) {
                let regions = self.profiles.reached_by(slice::from_ref(row));
                profiles.record(self.index_of(row), regions);
            }
        }
        self.profiles = profiles;
    }

    fn index_of(&self, row: &Row) -> usize {
        self.profiles.rows().partition_point(|other| other < row)
    }

    /// Each row that ran.
    pub(super) fn findings(&self) -> impl ExactSizeIterator<Item = (&Row, &Finding)> {
        self.results.iter()
    }

    pub(super) fn has_run(&self, row: &Row) -> bool {
        self.results.contains_key(row)
    }

    /// Whether any row passed and ran code under test.
    pub(super) fn has_tested_code(&self) -> bool {
        let mut findings = self.results.values();
        findings.any(|it| matches!(it, Finding::Passed(_)))
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = (&Row, &RowFailure)> {
        self.findings().filter_map(|(row, finding)| match finding {
            Finding::Failed(failure) => Some((row, failure)),
            _ => None,
        })
    }

    /// Those of `rows` that passed and tested something.
    pub(super) fn passed_among(&self, rows: &[Row]) -> Vec<Row> {
        let has_passed = |row: &&Row| matches!(self.results.get(*row), Some(Finding::Passed(_)));
        rows.iter().filter(has_passed).cloned().collect()
    }

    /// Those of `rows` that tested nothing.
    pub(super) fn idle_among(&self, rows: &[Row]) -> Vec<Row> {
        let is_idle = |row: &&Row| self.results.get(*row) == Some(&Finding::Idle);
        rows.iter().filter(is_idle).cloned().collect()
    }

    /// How many regions the whole pool reaches.
    pub(super) fn reachable(&self) -> usize {
        self.profiles.reached_by(self.profiles.rows()).len()
    }
}
