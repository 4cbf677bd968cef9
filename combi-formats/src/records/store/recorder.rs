//! Writing one process's share of a run.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::location::{self, Destination};
use super::process::{current_process, parent_process};
use super::prune;
use super::runs::{DRAFT, Series, named_run};
use crate::records::{Event, Journal, Manifest, Stamp};

/// An open journal in a run's directory.
#[derive(Debug)]
pub struct Recorder {
    run: PathBuf,
    journal: File,
    /// The stamp that dates the run. `None` if another process is responsible for writing it.
    stamp: Option<Stamp>,
}

impl Recorder {
    /// Joins a run, or begins it and clears away old ones.
    ///
    /// # Errors
    /// Here and below: the directory cannot be written.
    pub fn open(destination: &Destination) -> io::Result<Self> {
        let directory = &destination.directory;
        let binary = env::current_exe()?;
        let binary = binary.file_stem().unwrap_or_default().to_string_lossy();
        let (run, journal) = match &destination.name {
            Some(name) => {
                let run = named_run(directory, name);
                let journal = create_journal(&run, &format!("{binary}-{}", unique()))?;
                (run, journal)
            }
            None => join_series(&Series::of(directory, parent_process()), &binary)?,
        };

        let is_first = !run.join(Stamp::FILE).exists();
        let stamp = (is_first || !location::run_has_one_owner()).then(|| Stamp {
            written: 0,
            writer: current_process(),
            parent: parent_process(),
        });
        let mut recorder = Self {
            run,
            journal,
            stamp,
        };
        recorder.append(&Event::Opened)?;
        if let Some(package) = &destination.package {
            recorder.append(&Event::Package(package.clone(), directory.clone()))?;
        }
        recorder.write_stamp()?;
        if is_first {
            prune::old_runs(directory);
        }
        Ok(recorder)
    }

    /// The run's directory.
    pub fn run(&self) -> &Path {
        &self.run
    }

    /// Adds a manifest to the run, unless another process has.
    pub fn declare(&mut self, manifest: &Manifest) -> io::Result<()> {
        self.declare_lazily(manifest.file_name(), || manifest.to_string())
    }

    /// Like `declare`, but takes the manifest's file name, and calls `text` only if the file does
    /// not exist yet.
    pub fn declare_lazily(
        &mut self,
        name: String,
        text: impl FnOnce() -> String,
    ) -> io::Result<()> {
        write_manifest(&self.run, &name, text)?;
        self.append(&Event::Manifest(name))
    }

    /// Adds a line to the journal, in one unbuffered write.
    pub fn append(&mut self, event: &Event) -> io::Result<()> {
        self.journal.write_all(event.to_string().as_bytes())
    }

    /// Marks the journal as finished, and the run as the latest.
    pub fn close(&mut self) -> io::Result<()> {
        self.append(&Event::Closed)?;
        self.write_stamp()
    }

    fn write_stamp(&mut self) -> io::Result<()> {
        let Some(stamp) = &mut self.stamp else {
            return Ok(());
        };
        stamp.written = now();
        let path = self.run.join(Stamp::FILE);
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        file.write_all(stamp.to_string().as_bytes())
    }
}

/// Adds a manifest to a named run without joining it. A binary that nextest only lists does this,
/// so that the report knows of its functions even if none of them runs.
pub fn leave_manifest(destination: &Destination, manifest: &Manifest) -> Option<()> {
    let run = named_run(&destination.directory, destination.name.as_ref()?);
    write_manifest(&run, &manifest.file_name(), || manifest.to_string()).ok()
}

/// Joins the latest run of a series, or begins the next if this binary has already run in it.
fn join_series(series: &Series<'_>, binary: &str) -> io::Result<(PathBuf, File)> {
    let mut number = series.latest();
    loop {
        let run = series.run(number);
        match create_journal(&run, binary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && run.is_dir() => number += 1,
            journal => return Ok((run, journal?)),
        }
    }
}

fn create_journal(run: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(run)?;
    File::create_new(run.join(format!("{name}.{}", Journal::EXTENSION)))
}

fn write_manifest(run: &Path, name: &str, text: impl FnOnce() -> String) -> io::Result<()> {
    let path = run.join(name);
    if !path.exists() {
        let draft = run.join(format!("{}.{DRAFT}", unique()));
        fs::write(&draft, text())?;
        // Another process may have just written the file, and Windows may refuse to replace it.
        // That is harmless, since manifests with the same name have the same content.
        if let Err(error) = fs::rename(&draft, &path) {
            fs::remove_file(&draft)?;
            if !path.exists() {
                return Err(error);
            }
        }
    }
    Ok(())
}

fn unique() -> String {
    format!("{}-{}", std::process::id(), now())
}

fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_nanos() as u64)
}
