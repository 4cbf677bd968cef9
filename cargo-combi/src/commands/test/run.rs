//! Writes the records of the current test run, from which the report is made.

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
    /// A temporary directory for the records, if the usual one cannot be written. It is deleted on
    /// drop.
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
        self.append(&[Event::Arguments(invocation.words)])
    }

    /// Adds the functions of a binary, whether or not it will run.
    pub(super) fn declare(&mut self, manifest: &Manifest) -> Result<()> {
        self.recorder.declare(manifest).context(UNWRITABLE)
    }

    /// Says why a binary's rows will show as not run, if it is of a kind that cannot record them.
    pub(super) fn explain_if_unrecorded(&mut self, executable: &Path) -> Result<()> {
        self.append(why_unrecorded(executable).map(Event::Note).as_slice())
    }

    /// Makes the tests that `command` starts write into this run.
    pub(super) fn admit(&self, command: &mut Command) {
        control::record_into(command, &self.directory, &self.name);
    }

    /// Adds what the test runner said, once it has run the tests.
    pub(super) fn settle(&mut self, report: &RunnerReport) -> Result<()> {
        let mut events = report.events(&self.records()?)?;
        events.push(Event::Whole);
        events.extend((!report.status.success()).then_some(Event::RunFailed));
        self.append(&events)
    }

    pub(super) fn append(&mut self, events: &[Event]) -> Result<()> {
        let appended = events.iter().try_for_each(|it| self.recorder.append(it));
        appended.context(UNWRITABLE)
    }

    /// All that has been recorded so far.
    pub(super) fn records(&self) -> Result<RunRecords> {
        RunRecords::read(self.recorder.run())
    }

    pub(super) fn end(mut self) -> Result<RunRecords> {
        self.recorder.close().context(UNWRITABLE)?;
        self.records()
    }
}

fn why_unrecorded(executable: &Path) -> Option<String> {
    let name = executable.file_name()?.display();
    (executable.extension()? == "wasm").then(|| {
        format!(
            "{name} is WebAssembly, where tests cannot write records, so its rows show as not run \
             even if they passed; measure coverage on another target"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_webassembly_is_said_to_leave_no_records() {
        let why = |file: &str| why_unrecorded(Path::new(file));
        assert!(
            why("deps/it-0a.wasm")
                .unwrap()
                .starts_with("it-0a.wasm is WebAssembly")
        );
        assert_eq!([why("deps/it-0a"), why("deps/it-0a.exe")], [None, None]);
    }
}
