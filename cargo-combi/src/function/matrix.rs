//! Finding run-time matrices, by running their tests.
//!
//! An attribute's plan is in the test binary, but a matrix is planned only when its test runs. So:
//!
//! 1. The tests run as they always do, with their output hidden and records of their own.
//! 2. Each matrix that a test reaches writes its plan to those records, before its first row.
//! 3. The records are read back, along with whether the run got to its end.
//!
//! The rows really run, since a test may depend on them to end, or to reach its next matrix.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use combi_formats::records::{BinaryName, Manifest, Outcome, control};

use super::built::Function;
use crate::cargo::{self, Argument, Binary};
use crate::records::RunRecords;
use crate::terminal::{output, progress};

/// The exit code of libtest, and of harnesses like it, after a test has failed.
const TESTS_FAILED: i32 = 101;

/// Which of a binary's tests to run.
#[derive(Clone, Copy)]
pub(crate) enum TestChoice<'a> {
    /// All but those that the user left out with `--skip`. Ignored ones run only on request.
    All,
    /// The one of this name, even if it is ignored.
    One(&'a str),
    /// Those that the `words` for libtest pick. Their rows run only if they fit the `conditions`,
    /// a value of [`control::WHERE`].
    Filtered {
        words: &'a [String],
        conditions: &'a str,
    },
}

impl TestChoice<'_> {
    /// The arguments that make `binary` run these tests.
    pub(crate) fn words(self, binary: &Binary) -> Vec<String> {
        match self {
            Self::One(test) => ["--include-ignored", "--exact", test]
                .map(str::to_owned)
                .into(),
            Self::Filtered { words, .. } => words.to_vec(),
            Self::All => {
                let typed = &binary.build.typed;
                let mut skips = Argument::of_libtest(&typed.tests);
                skips.retain(|argument| argument.is("--skip"));
                let wants_ignored = typed.has(&["--ignored", "--include-ignored"]);
                let mut words = Argument::join(skips);
                words.extend(wants_ignored.then(|| "--include-ignored".to_owned()));
                words
            }
        }
    }
}

/// How a run of tests ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RunEnd {
    /// Every test passed, so every matrix was reached.
    #[default]
    Passed,
    /// Every test ran, but one failed, perhaps before it reached a matrix.
    Failed,
    /// The process crashed, exited early or was stopped, so some tests may never have begun.
    CutShort,
}

/// The matrices that a run of tests reached.
#[derive(Default)]
pub(crate) struct MatrixRun {
    /// One for each call of a matrix, sorted by path. This includes calls from inside a row of
    /// another matrix or of a budgeted function.
    pub(crate) matrices: Vec<Function>,
    pub(crate) end: RunEnd,
}

impl MatrixRun {
    /// Runs all the tests of those `binaries` that have a matrix.
    pub(crate) fn of_all(binaries: &[Arc<Binary>]) -> Result<Self> {
        Self::of_all_within(binaries, None)
    }

    /// The same, but a row that runs for longer than `timeout` ends its process.
    pub(super) fn of_all_within(
        binaries: &[Arc<Binary>],
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let mut all = Self::default();
        for binary in binaries.iter().filter(|binary| binary.has_matrices) {
            let run = Self::within(binary, TestChoice::All, timeout)?;
            all.matrices.extend(run.matrices);
            all.end = all.end.max(run.end);
        }
        Function::sort(&mut all.matrices);
        Ok(all)
    }

    /// Runs these `tests` of one binary.
    pub(crate) fn of(binary: &Arc<Binary>, tests: TestChoice<'_>) -> Result<Self> {
        Self::within(binary, tests, None)
    }

    pub(super) fn within(
        binary: &Arc<Binary>,
        tests: TestChoice<'_>,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let what = match tests {
            TestChoice::One(test) => format!("{test}, to find its matrices"),
            _ => format!("the tests of {}, to find their matrices", binary.crate_name),
        };
        output::status("Running", what);
        let _spinner = progress::spinner("");

        let directory = tempfile::tempdir().context("cannot make a temporary directory")?;
        let mut command = command(binary, tests);
        control::record_into(&mut command, directory.path(), "search");
        if let TestChoice::Filtered { conditions, .. } = tests {
            command.env(control::WHERE, conditions);
        }
        if let Some(timeout) = timeout {
            command.env(control::TIMEOUT, timeout.as_millis().to_string());
        }
        // A file, since a process that a test leaves behind would hold a pipe open.
        let log = directory.path().join("stdout");
        let status = cargo::run(command.stdout(File::create(&log)?))?;

        let records = RunRecords::latest(directory.path())?;
        let is_cut_short = lacks_result(&String::from_utf8_lossy(&fs::read(&log)?))
            || records.as_ref().is_some_and(has_unfinished_row);
        let end = match status.code() {
            Some(0) if !is_cut_short => RunEnd::Passed,
            Some(TESTS_FAILED) if !is_cut_short => RunEnd::Failed,
            _ => RunEnd::CutShort,
        };
        let mut matrices = match &records {
            Some(records) => {
                read_matrices(records.manifests.iter().map(|it| &it.1), binary, tests)?
            }
            None => Vec::new(),
        };
        for matrix in &mut matrices {
            matrix.is_from_short_run = end == RunEnd::CutShort;
        }
        Function::sort(&mut matrices);
        Ok(Self { matrices, end })
    }
}

fn command(binary: &Binary, tests: TestChoice<'_>) -> Command {
    let mut command = binary.command();
    command.args(binary.build.test_options());
    command.args(tests.words(binary));
    // Nobody will review this run, so insta must neither leave a `.snap.new` nor accept one.
    command.env("INSTA_UPDATE", "no");
    command.stdin(Stdio::null());
    command.stderr(Stdio::null());
    command
}

/// Whether libtest began its tests and never gave its result. The exit code cannot tell, since a
/// test may call `process::exit` with any code.
fn lacks_result(stdout: &str) -> bool {
    stdout.lines().any(|line| line.starts_with("running ")) && !stdout.contains("test result: ")
}

/// Whether the process ended in the middle of a row, which shows under any harness.
fn has_unfinished_row(records: &RunRecords) -> bool {
    let mut rows = records.journals.iter().flat_map(|(_, it)| &it.rows);
    rows.any(|row| row.outcome == Outcome::Crashed)
}

impl Function {
    /// The functions and matrices in `binaries` that had at least one row run in `run`.
    pub(crate) fn all_that_ran(binaries: &[Arc<Binary>], run: &RunRecords) -> Result<Vec<Self>> {
        let mut functions = Self::all_in(binaries)?;
        let journals = || run.journals.iter().map(|(_, journal)| journal);
        for binary in binaries.iter().filter(|binary| binary.has_matrices) {
            let is_own =
                |name: &BinaryName| binary.executable.file_stem() == Some(name.stem.as_ref());
            let own = journals().filter(|it| it.binary.as_ref().is_some_and(is_own));
            let files: BTreeSet<&String> = own.flat_map(|it| &it.manifests).collect();
            let manifests = files.into_iter().filter_map(|file| run.manifest(file));
            functions.extend(read_matrices(manifests, binary, TestChoice::All)?);
        }
        let keys = journals().flat_map(|it| &it.rows).map(|row| &row.key);
        let ran: HashSet<_> = keys.map(|key| (&key.path, &key.fingerprint)).collect();
        Self::sort(&mut functions);
        functions.retain(|it| ran.contains(&(&it.path, &it.fingerprint)));
        Ok(functions)
    }
}

fn read_matrices<'a>(
    manifests: impl Iterator<Item = &'a Manifest>,
    binary: &Arc<Binary>,
    tests: TestChoice<'_>,
) -> Result<Vec<Function>> {
    let known_tests: HashSet<String> = match tests {
        TestChoice::One(_) => HashSet::new(),
        _ => binary.tests()?.into_iter().collect(),
    };
    let declared = manifests.flat_map(Manifest::functions);
    let mut matrices = Vec::new();
    for declared in declared.filter(|declared| declared.is_matrix()) {
        let mut matrix = Function::read(declared, binary)?;
        matrix.caller = match tests {
            // A custom harness makes a test of each row, and such a test calls no matrix.
            TestChoice::One(test) if matrix.plan.row_names.iter().any(|row| test.contains(row)) => {
                None
            }
            TestChoice::One(test) => Some(test.to_owned()),
            // The record names the thread that called the matrix. libtest names a test's thread
            // after the test, but this may be a thread that a test spawned, so accept only the name
            // of a known test.
            _ => {
                let thread = matrix.plan.matrix.as_ref().and_then(|it| it.test.clone());
                thread.filter(|thread| known_tests.contains(thread))
            }
        };
        matrices.push(matrix);
    }
    Ok(matrices)
}
