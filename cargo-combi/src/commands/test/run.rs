//! A run in progress, which knows every function that should show up in it.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use combi_formats::hint::Invocation;
use combi_formats::records::control;
use combi_formats::records::store::{self, Destination, Recorder};
use combi_formats::records::{Event, Manifest};
use tempfile::TempDir;

use super::verdicts::RunnerReport;
use crate::records::RunRecords;
use crate::terminal::output;

const UNWRITABLE: &str = "cannot write the run's records";

pub(super) struct RunInProgress {
    name: String,
    directory: PathBuf,
    recorder: Recorder,
    /// Stands in for a directory that cannot be written, until the run is dropped.
    _spare: Option<TempDir>,
}

impl RunInProgress {
    pub(super) fn begin(destination: Destination) -> Result<Self> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        let name = format!("{}-{}", now.as_micros(), process::id());
        let open = |directory: &Path| {
            Recorder::open(&Destination {
                directory: directory.to_owned(),
                name: Some(name.clone()),
                package: destination.package.clone(),
            })
        };
        let directory = destination.directory.clone();
        let (recorder, directory, _spare) = match open(&directory) {
            Ok(recorder) => (recorder, directory, None),
            Err(error) => {
                store::note_unrecorded(&directory);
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

    /// Records how the tests are built, for the commands that a report suggests.
    pub(super) fn note(&mut self, invocation: Invocation) -> Result<()> {
        let event = Event::Arguments(invocation.words);
        self.recorder.append(&event).context(UNWRITABLE)
    }

    /// Adds the functions of a binary, whether or not it will run.
    pub(super) fn declare(&mut self, manifest: &Manifest) -> Result<()> {
        self.recorder.declare(manifest).context(UNWRITABLE)
    }

    /// Makes the tests that `command` starts write into this run.
    pub(super) fn admit(&self, command: &mut Command) {
        control::record_into(command, &self.directory, &self.name);
    }

    /// Takes what the test runner said, if it got as far as running tests.
    pub(super) fn end(mut self, report: Option<&RunnerReport>) -> Result<RunRecords> {
        if let Some(report) = report {
            let mut events = report.events(&RunRecords::read(self.recorder.run())?)?;
            events.push(Event::Whole);
            events.extend((!report.status.success()).then_some(Event::RunFailed));
            for event in &events {
                self.recorder.append(event).context(UNWRITABLE)?;
            }
        }
        let closed = self.recorder.close();
        closed.context(UNWRITABLE)?;
        RunRecords::read(self.recorder.run())
    }
}
