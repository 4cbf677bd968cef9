//! A run in progress, which knows every function that should show up in it.

use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use combi_formats::record::{Event, Manifest};
use combi_runtime::control;
use combi_runtime::store::Recorder;
use tempfile::TempDir;

use crate::cargo;
use crate::records::RunRecords;
use crate::terminal::output;

const UNWRITABLE: &str = "cannot write the run's records";

pub(super) struct Run {
    name: String,
    directory: PathBuf,
    recorder: Recorder,
    /// Stands in for a directory that cannot be written, until the run is dropped.
    _spare: Option<TempDir>,
}

impl Run {
    pub(super) fn begin(directory: PathBuf) -> Result<Self> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        let name = format!("{}-{}", now.as_micros(), process::id());
        let open = |directory: &Path| Recorder::open(directory, Some(&name));
        let (recorder, directory, _spare) = match open(&directory) {
            Ok(recorder) => (recorder, directory, None),
            Err(error) => {
                let place = directory.display();
                output::warn(format_args!(
                    "cannot write to {place}, so this run will not be kept: {error}"
                ));
                let spare = TempDir::new().context("cannot make a temporary directory")?;
                (open(spare.path())?, spare.path().to_owned(), Some(spare))
            }
        };
        Ok(Self {
            name,
            directory,
            recorder,
            _spare,
        })
    }

    /// Adds the functions of a binary, whether or not it will run.
    pub(super) fn declare(&mut self, manifest: &Manifest) -> Result<()> {
        self.recorder.declare(manifest).context(UNWRITABLE)
    }

    /// Runs a test runner, whose tests write into this run.
    pub(super) fn record(&self, command: &mut Command) -> Result<ExitStatus> {
        command
            .env("COMBI_DIR", &self.directory)
            .env("COMBI_RUN", &self.name)
            .env(control::COMMANDED, "1");
        cargo::run(command)
    }

    /// Takes the test runner's status, if it got as far as running tests.
    pub(super) fn end(mut self, status: Option<&ExitStatus>) -> Result<RunRecords> {
        let whole = status.map(|_| Event::Whole);
        let failed = status.filter(|it| !it.success()).map(|_| Event::RunFailed);
        for event in whole.iter().chain(&failed) {
            self.recorder.append(event).context(UNWRITABLE)?;
        }
        let closed = self.recorder.close();
        closed.context(UNWRITABLE)?;
        RunRecords::read(self.recorder.run())
    }
}
