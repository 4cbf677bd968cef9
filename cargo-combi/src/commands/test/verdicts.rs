//! What the test runner said of each test, and what that makes of the rows.
//!
//! A test binary records how each row ended, but cannot know how the row's test did: that may fail
//! afterwards, or pass in spite of a panic. Where the two differ, the runner has the last word.
//!
//! | The row | Its test | The row comes to |
//! |---|---|---|
//! | a matrix's, which got to its end | passed | passed |
//! | an attribute's, which did not fail | failed | failed |
//! | failed or crashed, and never passed | passed | unconfirmed: no failure, and no coverage |
//!
//! A row is one combination of values. A row of the `#[budgeted_combinations]` attribute is a test
//! of its own, while a run-time matrix runs many rows inside one test. A journal is the file in
//! which one test process records how its rows ended.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::process::ExitStatus;

use anyhow::Result;
use combi_formats::records::{
    Attendance, BinaryName, Declared, Event, Journal, Outcome, PlanRecord, RollCall, RowKey,
    RowResult, without_crate,
};

use crate::records::RunRecords;

/// All that was learned from the test runner.
#[derive(Default)]
pub(super) struct RunnerReport {
    pub(super) status: ExitStatus,
    pub(super) verdicts: Verdicts,
    pub(super) rosters: Vec<Roster>,
}

/// The tests of a binary that has run-time matrices, and whether each ran. `tests` is `None` if
/// that is unknown.
pub(super) struct Roster {
    pub(super) binary: String,
    pub(super) crate_name: String,
    pub(super) tests: Option<Vec<(String, Attendance)>>,
}

#[derive(Default)]
pub(super) struct Verdicts {
    /// libtest's, by the file stem of each binary.
    pub(super) by_stem: HashMap<String, BinaryVerdicts>,
    /// nextest's, by the names of the package and the crate.
    pub(super) by_target: HashMap<(String, String), BinaryVerdicts>,
}

#[derive(Default)]
pub(super) struct BinaryVerdicts {
    pub(super) failed: HashSet<String>,
    /// Tests that count as passed, provided that they ran and are not in `failed`.
    pub(super) passed: HashSet<String>,
    /// If true, the test of every attribute's row counts as being in `passed`.
    pub(super) rows_passed_unless_failed: bool,
    /// If true, every test counts as being in `passed`, even one whose name is unknown.
    pub(super) all_passed: bool,
}

impl RunnerReport {
    /// Takes the status of one more command. The run fails if any does.
    pub(super) fn note_status(&mut self, status: ExitStatus) {
        if !status.success() {
            self.status = status;
        }
    }

    /// The events that add the runner's verdicts to the records of `run`.
    pub(super) fn events(&self, run: &RunRecords) -> Result<Vec<Event>> {
        let mut journals: HashMap<&BinaryName, Vec<(String, &Journal)>> = HashMap::new();
        for (file, journal) in &run.journals {
            if let (Some(binary), Some(file)) = (&journal.binary, file.file_name()) {
                let file = file.to_string_lossy().into_owned();
                journals.entry(binary).or_default().push((file, journal));
            }
        }
        let mut events = Vec::new();
        for (binary, journals) in journals {
            if let Some(verdicts) = self.verdicts.of(binary) {
                events.extend(verdicts.settle(&journals, run)?);
            }
        }
        let roll_calls = self.roll_calls(run)?;
        events.extend(roll_calls.into_iter().map(Event::RollCall));
        Ok(events)
    }

    /// The rosters, without the tests that are themselves rows. A report already knows from the
    /// plans which of those should have run.
    fn roll_calls(&self, run: &RunRecords) -> Result<Vec<RollCall>> {
        let mut roll_calls = Vec::new();
        for roster in &self.rosters {
            let (mut row_tests, mut harness_rows) = (HashSet::new(), Vec::new());
            for function in run.manifests.iter().flat_map(|(_, it)| it.functions()) {
                if function.path.split("::").next() != Some(&roster.crate_name) {
                    continue;
                }
                let plan = function.read()?;
                match &plan.matrix {
                    None => row_tests
                        .extend((0..plan.rows.len()).filter_map(|it| test_of(function, &plan, it))),
                    // A custom harness chooses its own test names, which contain the rows' names.
                    Some(call) if call.test.is_none() => harness_rows.extend(plan.row_names),
                    Some(_) => {}
                }
            }
            let is_row = |test: &str| {
                row_tests.contains(test) || harness_rows.iter().any(|row| test.contains(row))
            };
            let mut tests = roster.tests.clone();
            tests
                .iter_mut()
                .for_each(|all| all.retain(|(test, _)| !is_row(test)));
            roll_calls.push(RollCall {
                binary: roster.binary.clone(),
                tests,
            });
        }
        Ok(roll_calls)
    }
}

impl Verdicts {
    fn of(&self, binary: &BinaryName) -> Option<&BinaryVerdicts> {
        let crate_name = binary
            .stem
            .rsplit_once('-')
            .map_or(&*binary.stem, |it| it.0);
        let target = (binary.package.clone(), crate_name.replace('-', "_"));
        (self.by_stem.get(&binary.stem)).or_else(|| self.by_target.get(&target))
    }
}

impl BinaryVerdicts {
    /// Whether the test of a row of `plan` passed, if the runner has said.
    fn has_passed(&self, test: Option<&str>, plan: &PlanRecord) -> Option<bool> {
        let is_in = |tests: &HashSet<String>| test.is_some_and(|test| tests.contains(test));
        if is_in(&self.failed) {
            return Some(false);
        }
        let is_row = self.rows_passed_unless_failed && plan.matrix.is_none();
        (self.all_passed || is_row || is_in(&self.passed)).then_some(true)
    }

    /// Applies the table above to the `journals` of one binary, each with its file name.
    fn settle(&self, journals: &[(String, &Journal)], run: &RunRecords) -> Result<Vec<Event>> {
        let mut results: HashMap<&RowKey, Vec<&RowResult>> = HashMap::new();
        for result in journals.iter().flat_map(|(_, journal)| &journal.rows) {
            results.entry(&result.key).or_default().push(result);
        }
        let files: BTreeSet<&String> = journals.iter().flat_map(|it| &it.1.manifests).collect();
        let manifests = files.into_iter().filter_map(|file| run.manifest(file));

        let (mut events, mut of_passed_tests) = (Vec::new(), HashSet::new());
        for function in manifests.flat_map(|manifest| manifest.functions()) {
            let plan = function.read()?;
            for (place, values) in plan.rows.iter().enumerate() {
                let key = RowKey {
                    path: function.path.to_owned(),
                    fingerprint: function.fingerprint().to_owned(),
                    values: values.clone(),
                };
                let results = results.get(&key).map_or(&[][..], Vec::as_slice);
                let has_failed = results.iter().any(|it| it.outcome.is_failure());
                match self.has_passed(test_of(function, &plan, place).as_deref(), &plan) {
                    Some(true) => {
                        events.extend(after_passing(&key, results));
                        of_passed_tests.insert(key);
                    }
                    Some(false) if plan.matrix.is_none() && !has_failed => {
                        let note = "its test failed outside the row's body";
                        events.push(Event::Finished(RowResult::new(key, Outcome::Failed, note)));
                    }
                    _ => {}
                }
            }
        }

        // A journal that was never closed normally means a crash. But nextest can kill a slow test
        // and still pass it, so excuse the journal if all its rows' tests passed.
        for (file, journal) in journals
            .iter()
            .filter(|(_, it)| !it.closed && !it.rows.is_empty())
        {
            if journal
                .rows
                .iter()
                .all(|row| of_passed_tests.contains(&row.key))
            {
                events.push(Event::Excused(file.clone()));
            }
        }
        Ok(events)
    }
}

/// What changes for a row with these results, now that its test has passed.
fn after_passing(key: &RowKey, results: &[&RowResult]) -> Option<Event> {
    if !results.is_empty() && results.iter().all(|it| it.outcome.is_failure()) {
        return Some(Event::Overruled(key.clone()));
    }
    // Confirm a result that was waiting for its test's verdict. If the row also failed in another
    // attempt, that failure stays in the records and shows that it is flaky.
    let awaiting = results.iter().find(|it| it.awaits_test)?;
    Some(Event::Finished(awaiting.confirmed()))
}

/// The runner's name for the test that runs a row, if that is known.
fn test_of(function: Declared<'_>, plan: &PlanRecord, row: usize) -> Option<String> {
    match &plan.matrix {
        Some(call) => call.test.clone(),
        None => Some(format!(
            "{}::{}",
            without_crate(function.path),
            plan.row_names[row]
        )),
    }
}
