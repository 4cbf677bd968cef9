//! Clearing away old runs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::process;
use super::runs::{DRAFT, packages_of, runs_in};
use crate::records::{Journal, Manifest, Stamp};

/// How many of a package's latest runs stay, whether or not they have ended.
const RUNS_KEPT: usize = 5;

struct StoredRun {
    path: PathBuf,
    stamp: Stamp,
    /// One of the packages that it tested. Runs are counted for each package, so that workspaces
    /// which share a directory do not remove each other's.
    package: Option<PathBuf>,
}

/// Removes the older runs that have ended. Whatever cannot be removed stays, in silence.
pub(super) fn old_runs(directory: &Path) {
    let paths = runs_in(directory).unwrap_or_default();
    let runs: Vec<StoredRun> = paths.into_iter().filter_map(StoredRun::read).collect();
    for run in &runs {
        let newer = runs
            .iter()
            .filter(|it| it.stamp.written > run.stamp.written);
        let successors = newer.clone().filter(|it| run.is_succeeded_by(it));
        if successors.count() >= RUNS_KEPT && !run.is_in_progress(newer) {
            let _ = remove(&run.path);
        }
    }
}

impl StoredRun {
    fn read(path: PathBuf) -> Option<Self> {
        let stamp = fs::read_to_string(path.join(Stamp::FILE)).ok()?;
        let package = packages_of(&path).next();
        Some(Self {
            stamp: stamp.parse().ok()?,
            package: package.filter(|package| package.exists()),
            path,
        })
    }

    fn is_succeeded_by(&self, newer: &Self) -> bool {
        self.package.is_none() || self.package == newer.package
    }

    /// Whether more may be written to it: its last writer is alive, or that writer's parent is,
    /// since cargo may be about to start the next binary. A parent that has gone on to a `newer`
    /// run, as a shell does, is done with this one.
    fn is_in_progress<'a>(&self, mut newer: impl Iterator<Item = &'a Self>) -> bool {
        let Stamp { writer, parent, .. } = self.stamp;
        process::is_running(writer)
            || (process::is_running(parent) && newer.all(|run| run.stamp.parent != parent))
    }
}

/// Removes our own files only, so a directory that holds anything else stays.
fn remove(run: &Path) -> io::Result<()> {
    for entry in fs::read_dir(run)? {
        let path = entry?.path();
        let extension = path.extension().and_then(|extension| extension.to_str());
        if let Some(Journal::EXTENSION | Manifest::EXTENSION | DRAFT) = extension {
            fs::remove_file(path)?;
        }
    }
    fs::remove_file(run.join(Stamp::FILE))?;
    fs::remove_dir(run)
}
