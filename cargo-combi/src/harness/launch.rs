//! Running rows of one function, with records of their own that no report will see.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use combi_core::Row;
use combi_formats::control;
use combi_formats::record::Outcome;
use combi_formats::record::without_crate;
use wait_timeout::ChildExt;

use super::function::Function;
use super::options::Argument;
use crate::records::RunRecords;

/// The time that a process gets, beyond the timeout of its row, to start and to end.
const GRACE: Duration = Duration::from_secs(60);

/// One start of a function's test binary.
pub(crate) struct Launch<'a> {
    function: &'a Function,
    command: Command,
    timeout: Option<Duration>,
    is_alone: bool,
}

/// What came of a launch.
pub(crate) struct Launched {
    /// The worst of any row. A test attribute may also have retried one.
    pub(crate) outcome: Outcome,
    /// How that row failed, or why it was skipped.
    pub(crate) note: String,
    pub(crate) timed_out: bool,
    pub(crate) elapsed: Duration,
}

impl<'a> Launch<'a> {
    /// Runs any valid row, alone. The test of a planned row runs with these values instead.
    pub(crate) fn row(function: &'a Function, row: &Row) -> Self {
        let planned = function.plan.rows.iter().position(|planned| planned == row);
        let mut launch = Self::new(function, true);
        let request = control::replay_request(&function.fingerprint, row);
        launch.command.env(control::REPLAY, request);
        let test = function.test_name(planned.unwrap_or(0));
        launch.command.args(["--exact", &test]);
        launch
    }

    /// Runs all the planned rows in one process, as `cargo test` does.
    pub(crate) fn plan(function: &'a Function) -> Self {
        let mut launch = Self::new(function, false);
        launch.command.env_remove(control::REPLAY);
        let prefix = format!("{}::", without_crate(&function.path));
        launch.command.arg(prefix);
        launch
    }

    fn new(function: &'a Function, is_alone: bool) -> Self {
        let mut arguments = Argument::of_libtest(&function.binary.build.typed.tests);
        // It is we who choose the tests, and libtest takes no flag twice.
        arguments.retain(|argument| {
            !argument.is("--exact --ignored --include-ignored --skip")
                && !matches!(argument, Argument::Positional(_))
        });
        let mut command = function.binary.command();
        command.args(Argument::join(arguments));
        command.arg("--include-ignored");
        command.env(control::COMMANDED, "1");
        Self {
            function,
            command,
            timeout: None,
            is_alone,
        }
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Ends a row that runs this long, which has then crashed.
    pub(crate) fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self.env(control::TIMEOUT, timeout.as_millis().to_string())
    }

    /// Runs with the test's own output on show.
    pub(crate) fn shown(self) -> Result<Launched> {
        self.env("RUST_TEST_NOCAPTURE", "1").run()
    }

    /// Runs with the output hidden, unless no row begins.
    pub(crate) fn hidden(mut self) -> Result<Launched> {
        // A file, since a process that the test leaves behind would hold a pipe open.
        let log = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        let output = File::options().append(true).open(log.path())?;
        self.command.stdin(Stdio::null());
        self.command.stdout(output.try_clone()?).stderr(output);
        self.run().map_err(|error| {
            let output = fs::read(log.path()).unwrap_or_default();
            let output = String::from_utf8_lossy(&output);
            anyhow::anyhow!("{error:#}\nThe test printed this:\n{}", output.trim())
        })
    }

    fn run(mut self) -> Result<Launched> {
        let directory = tempfile::tempdir().context("cannot make a temporary directory")?;
        self.command.env("COMBI_DIR", directory.path());
        self.command.env("COMBI_RUN", "launch");
        let start = Instant::now();
        let status = self.wait()?;
        let elapsed = start.elapsed();

        let journals = RunRecords::latest(directory.path())?.map_or(Vec::new(), |it| it.journals);
        let (path, fingerprint) = (&self.function.path, &self.function.fingerprint);
        let (mut worst, mut timed_out) = ((Outcome::NotRun, String::new()), status.is_none());
        for (_, journal) in journals {
            for row in journal.rows {
                if row.key.path == *path && row.key.fingerprint == *fingerprint {
                    worst = worst.max((row.outcome, row.note));
                    timed_out |= journal.timed_out;
                }
            }
        }
        let (mut outcome, mut note) = worst;
        ensure!(outcome != Outcome::NotRun, "no row of `{path}` ran");

        let is_clean = status.is_some_and(|status| status.success());
        if self.is_alone && !is_clean && !outcome.is_failure() {
            outcome = Outcome::Failed;
            note = "its test fails after the row has ended".to_owned();
        }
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
        let Some(timeout) = self.timeout.filter(|_| self.is_alone) else {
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
