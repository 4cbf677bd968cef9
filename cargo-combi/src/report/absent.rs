//! The tests that did not run and may call a run-time matrix, which then left no record.

use std::collections::BTreeMap;

use combi_formats::records::Attendance;
use combi_formats::text::wording::{self, count};

use super::gate::Gate;
use crate::records::RunRecords;

const TESTS_NAMED: usize = 8;

/// A binary with run-time matrices, some of whose tests ran in none of the runs.
pub(super) struct Absentees {
    pub(super) binary: String,
    /// The tests that did not run. Empty if no run could tell which tests ran.
    pub(super) tests: Vec<(String, Attendance)>,
}

impl Absentees {
    pub(super) fn all_in(runs: &[RunRecords]) -> Vec<Self> {
        let mut binaries: BTreeMap<&str, Option<BTreeMap<&str, Attendance>>> = BTreeMap::new();
        let journals = runs.iter().flat_map(|run| &run.journals);
        for roll_call in journals.flat_map(|(_, journal)| &journal.roll_calls) {
            let known = binaries.entry(&roll_call.binary).or_default();
            let Some(tests) = &roll_call.tests else {
                continue;
            };
            let known = known.get_or_insert_default();
            for (test, attendance) in tests {
                let best = known.entry(test).or_insert(*attendance);
                *best = (*best).max(*attendance);
            }
        }
        let absentees = |(binary, tests): (&str, Option<BTreeMap<&str, Attendance>>)| {
            let all = tests.iter().flatten();
            let absent = all.filter(|(_, attendance)| **attendance != Attendance::Ran);
            let absent: Vec<_> = absent.map(|(&test, &it)| (test.to_owned(), it)).collect();
            (tests.is_none() || !absent.is_empty()).then(|| Self {
                binary: binary.to_owned(),
                tests: absent,
            })
        };
        binaries.into_iter().filter_map(absentees).collect()
    }

    /// Why the gate's minimum is missed, unless it allows these tests not to run.
    pub(super) fn miss(&self, gate: Gate) -> Option<String> {
        let (binary, minimum) = (&self.binary, gate.minimum?);
        if self.tests.is_empty() {
            return Some(format!(
                "{binary} has run-time matrices, and its tests are not known to have run, \
                 so {minimum} is missed"
            ));
        }
        let is_ignored = |test: &&(String, Attendance)| test.1 == Attendance::Ignored;
        let tests = self.tests.iter();
        let tests: Vec<_> = tests
            .filter(|it| !(gate.allow_ignored && is_ignored(it)))
            .collect();
        let remedy = if tests.iter().any(is_ignored) {
            "; `--allow-ignored` accepts those that are ignored"
        } else {
            ""
        };
        let names: Vec<String> = tests.iter().map(|test| test.0.clone()).collect();
        (!names.is_empty()).then(|| {
            format!(
                "{binary} has run-time matrices, and did not run {} that may call one: {}{remedy}",
                count(names.len(), "test"),
                wording::list(&names, TESTS_NAMED)
            )
        })
    }
}
