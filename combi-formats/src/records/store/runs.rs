//! The directories of runs: their names, and whose they are.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::records::{Journal, Process, fingerprint};

const PREFIX: &str = "run-";

/// The extension of a manifest that is still being written.
pub(super) const DRAFT: &str = "draft";

/// The subdirectories of `directory` whose names start with `run-`. Only those that hold a stamp
/// file are really runs, and this does not check that.
///
/// # Errors
/// The directory cannot be read.
pub fn runs_in(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut runs = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type()?.is_dir() {
            runs.push(entry.path());
        }
    }
    Ok(runs)
}

/// The directory of the run called `name`, which may be any text.
pub fn named_run(directory: &Path, name: &str) -> PathBuf {
    let is_safe = |c: &char| c.is_ascii_alphanumeric() || *c == '-';
    let readable: String = name.chars().filter(is_safe).take(40).collect();
    directory.join(format!("{PREFIX}{readable}-{}", fingerprint(&[name])))
}

/// The directories of the packages that a run's journals name. Only the first two lines of each
/// journal are read.
///
/// A run that was made on another machine or in a container may name paths that mean nothing here.
/// Those are left out.
pub fn packages_of(run: &Path) -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(run).into_iter().flatten().flatten();
    let journals = files
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|it| it == Journal::EXTENSION));
    journals.filter_map(|path| {
        let mut lines = BufReader::new(File::open(path).ok()?).lines();
        let [package, runs] = Journal::package_in(&lines.nth(1)?.ok()?)?;
        let was_made_here =
            || runs.canonicalize().ok() == run.parent().and_then(|it| it.canonicalize().ok());
        package
            .canonicalize()
            .ok()
            .or_else(|| was_made_here().then_some(package))
    })
}

/// The numbered runs of one parent process, for binaries that were given no run's name. All the
/// binaries of one `cargo test` share a run; a shell that starts a binary again begins the next.
pub(super) struct Series<'a> {
    directory: &'a Path,
    stem: String,
}

impl<'a> Series<'a> {
    pub(super) fn of(directory: &'a Path, parent: Process) -> Self {
        Self {
            directory,
            stem: format!("{PREFIX}{}.{}.", parent.id, parent.started),
        }
    }

    pub(super) fn run(&self, number: u64) -> PathBuf {
        self.directory.join(format!("{}{number}", self.stem))
    }

    /// The number of the latest run, or 0 if there is none.
    pub(super) fn latest(&self) -> u64 {
        let runs = runs_in(self.directory).unwrap_or_default();
        let number = |run: &PathBuf| -> Option<u64> {
            run.file_name()?
                .to_str()?
                .strip_prefix(&self.stem)?
                .parse()
                .ok()
        };
        runs.iter().filter_map(number).max().unwrap_or(0)
    }
}
