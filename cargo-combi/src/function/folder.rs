//! A temporary folder for the records and the output of launches.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use combi_formats::records::{Journal, control, store};
use tempfile::TempDir;

use crate::records;

/// The name of the run under which every launch writes its records.
const RUN: &str = "launch";

/// Output that earlier launches left is cleared once it has this many bytes.
const MOST_OLD_OUTPUT: u64 = 1 << 20;

/// A folder that successive launches (starts of a test binary) share, one at a time. It is reused
/// because making and removing a folder, and writing the plans into it, takes longer than a quick
/// row does.
pub(crate) struct LaunchFolder {
    directory: TempDir,
    /// A file and not a pipe, since a process that the test leaves behind would hold a pipe open.
    output: File,
    /// Where the latest launch's output starts.
    output_start: u64,
}

impl LaunchFolder {
    pub(crate) fn new() -> Result<Self> {
        let make = || {
            let directory = tempfile::tempdir()?;
            io::Result::Ok(Self {
                output: tempfile::tempfile_in(directory.path())?,
                output_start: 0,
                directory,
            })
        };
        make().context("cannot make a temporary directory")
    }

    /// Makes `command` write its records here, where no report will see them.
    pub(super) fn record(&self, command: &mut Command) {
        control::record_into(command, self.directory.path(), RUN);
    }

    /// Makes `command` write its output here.
    pub(super) fn capture(&mut self, command: &mut Command) -> io::Result<()> {
        self.output_start = self.output.seek(SeekFrom::End(0))?;
        if self.output_start > MOST_OLD_OUTPUT {
            self.output.set_len(0)?;
            self.output_start = self.output.seek(SeekFrom::Start(0))?;
        }
        command.stdout(self.output.try_clone()?);
        command.stderr(self.output.try_clone()?);
        Ok(())
    }

    /// What the latest launch printed.
    pub(super) fn output(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.output.seek(SeekFrom::Start(self.output_start))?;
        self.output.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Reads the journals of the latest launch, and removes them.
    pub(super) fn take_journals(&self) -> Result<Vec<Journal>> {
        let entries = match fs::read_dir(store::named_run(self.directory.path(), RUN)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut journals = Vec::new();
        for entry in entries {
            let path: PathBuf = entry?.path();
            if path.extension().is_some_and(|it| it == Journal::EXTENSION) {
                let unreadable = || records::unreadable(&path);
                let text = fs::read_to_string(&path).with_context(unreadable)?;
                journals.push(text.parse().with_context(unreadable)?);
                fs::remove_file(&path)?;
            }
        }
        Ok(journals)
    }
}
