//! Running rows of one function, with records of their own that no report will see.

use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use combi_core::Row;
use combi_formats::records::control;
use combi_formats::records::{Outcome, RowResult, without_crate};
use wait_timeout::ChildExt;

use super::built::Function;
use super::folder::LaunchFolder;

/// The time that a process gets, beyond the timeout of its row, to start and to end.
const GRACE: Duration = Duration::from_secs(60);

/// One start of a function's test binary.
pub(crate) struct Launch<'a> {
    function: &'a Function,
    command: Command,
    /// The one row to run, or none for the whole plan.
    row: Option<Row>,
    timeout: Option<Duration>,
    /// Whether the process runs exactly one test, so that its exit status is that test's verdict.
    is_one_test: bool,
}

/// What came of a launch.
pub(crate) struct Launched {
    /// The worst outcome that was recorded. Even a single row may have several, if a test attribute
    /// retried it.
    pub(crate) outcome: Outcome,
    /// How that row failed, or why it was skipped.
    pub(crate) note: String,
    pub(crate) timed_out: bool,
    pub(crate) elapsed: Duration,
}

/// The error of a launch whose process ended without getting to any row that was asked for.
#[derive(Debug)]
pub(crate) struct NoRowRan {
    path: String,
    /// What the test printed, if that was hidden.
    output: Option<String>,
}

impl fmt::Display for NoRowRan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no row of `{}` ran", self.path)?;
        match &self.output {
            Some(output) => write!(f, "\nThe test printed this:\n{}", output.trim()),
            None => Ok(()),
        }
    }
}

impl std::error::Error for NoRowRan {}

impl<'a> Launch<'a> {
    /// Prepares to run one valid row, which need not be planned. An unplanned row has no test of
    /// its own, so an existing test of the function is told to use its values instead.
    pub(crate) fn row(function: &'a Function, row: &Row) -> Self {
        Self::new(function, Some(row.clone()))
    }

    /// Runs all the planned rows in one process, as `cargo test` does.
    pub(crate) fn plan(function: &'a Function) -> Self {
        Self::new(function, None)
    }

    fn new(function: &'a Function, row: Option<Row>) -> Self {
        let mut command = function.binary.command();
        command.args(function.binary.build.test_options());
        let test = match (&function.plan.matrix, &row) {
            (Some(_), _) => function.caller().map(str::to_owned),
            (None, Some(row)) => {
                let planned = function.plan.rows.iter().position(|planned| planned == row);
                Some(function.test_name(planned.unwrap_or(0)))
            }
            (None, None) => {
                command.arg(format!("{}::", without_crate(&function.path)));
                command.args(function.plan.written.ignored.then_some("--include-ignored"));
                None
            }
        };
        if let Some(test) = &test {
            command.args(["--include-ignored", "--exact", test]);
            // This spares libtest counting the cores, for which it reads several files.
            command.env("RUST_TEST_THREADS", "1");
        }
        Self {
            function,
            command,
            row,
            timeout: None,
            is_one_test: test.is_some(),
        }
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Ends any row that runs for this long. Its outcome is then `Crashed`.
    pub(crate) fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self.env(control::TIMEOUT, timeout.as_millis().to_string())
    }

    /// Runs with the test's own output on show.
    pub(crate) fn shown(self) -> Result<Launched> {
        let launch = self.env("RUST_TEST_NOCAPTURE", "1");
        launch.run(&LaunchFolder::new()?)
    }

    /// Runs with the output captured. If no row begins, the error includes that output.
    pub(crate) fn hidden(mut self, folder: &mut LaunchFolder) -> Result<Launched> {
        // Nobody will review this run, so insta must neither leave a `.snap.new` nor accept one.
        self.command.env("INSTA_UPDATE", "no").stdin(Stdio::null());
        folder.capture(&mut self.command)?;
        self.run(folder).map_err(|mut error| {
            if let Some(NoRowRan { output, .. }) = error.downcast_mut() {
                *output = folder.output().ok();
            }
            error
        })
    }

    fn run(mut self, folder: &LaunchFolder) -> Result<Launched> {
        let (path, fingerprint) = (&self.function.path, &self.function.fingerprint);
        folder.record(&mut self.command);
        if let Some(row) = &self.row {
            control::replay(&mut self.command, path, fingerprint, row);
        }
        let start = Instant::now();
        let status = self.wait()?;
        let elapsed = start.elapsed();

        let journals = folder.take_journals()?;
        let (ours, others): (Vec<&RowResult>, Vec<_>) = journals
            .iter()
            .flat_map(|journal| &journal.rows)
            .partition(|row| row.key.path == *path && row.key.fingerprint == *fingerprint);
        let worst = ours.into_iter().max_by_key(|row| row.outcome);
        let worst = worst.ok_or_else(|| NoRowRan {
            path: path.clone(),
            output: None,
        })?;
        let (mut outcome, mut note) = (worst.outcome, worst.note.clone());

        let test_failed = self.is_one_test && !status.is_some_and(|status| status.success());
        // If the test calls other matrices, they run all their rows. A failure there fails the test
        // too, but must not be blamed on this row.
        let has_other_cause = others.iter().any(|it| it.outcome.is_failure());
        if test_failed && !outcome.is_failure() && !has_other_cause {
            outcome = Outcome::Failed;
            note = "its test fails after the row has ended".to_owned();
        } else if worst.awaits_test {
            (outcome, note) = (Outcome::Passed, String::new());
        }
        let gave_up = status.is_none() || journals.iter().any(|journal| journal.timed_out);
        let timed_out = gave_up && outcome.is_failure();
        Ok(Launched {
            outcome,
            note,
            timed_out,
            elapsed,
        })
    }

    /// Runs the process to its end, or kills it and gives no status. The runtime ends a row that
    /// hangs, so this is for a process that hangs before its row begins, or while it exits.
    fn wait(&mut self) -> Result<Option<ExitStatus>> {
        let program = self.command.get_program().display().to_string();
        let child = self.command.spawn();
        let mut child = child.with_context(|| format!("cannot start {program}"))?;
        let Some(timeout) = self.timeout.filter(|_| self.row.is_some()) else {
            return Ok(Some(child.wait()?));
        };
        let status = child.wait_timeout(timeout + GRACE)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status)
    }
}
