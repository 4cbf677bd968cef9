//! Clearing away profiles that were written into the user's folders.
//!
//! A program that a test starts with `env_clear()` does not learn where to write its counters. It
//! then writes `default_NUMBERS.profraw` in its working directory, and `rustc` has no setting for
//! another default.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use super::instrument::InstrumentedBuild;
use crate::terminal::output;

/// A guard that removes the stray profiles written after `since`. When it is dropped, it searches
/// the whole workspace for them.
pub(crate) struct Strays {
    since: SystemTime,
    workspace_root: PathBuf,
    target_dir: PathBuf,
    has_found_any: AtomicBool,
}

impl Strays {
    /// `since` is a time before the build, since a build script may leave such a file too.
    pub(crate) fn new(build: &InstrumentedBuild, since: SystemTime) -> Self {
        Self {
            since,
            workspace_root: build.workspace_root.clone(),
            target_dir: build.target_dir.clone(),
            has_found_any: AtomicBool::new(false),
        }
    }

    /// Clears one folder now, so that thousands of rows do not fill the disk.
    pub(crate) fn clear_folder(&self, folder: &Path) {
        entries(folder).for_each(|entry| self.remove_if_stray(&entry));
    }

    fn clear_tree(&self, folder: &Path) {
        for entry in entries(folder) {
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.remove_if_stray(&entry);
            } else if entry.path() != self.target_dir && entry.file_name() != ".git" {
                self.clear_tree(&entry.path());
            }
        }
    }

    fn remove_if_stray(&self, entry: &DirEntry) {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let written = || entry.metadata().and_then(|file| file.modified());
        if name.starts_with("default_")
            && name.ends_with(".profraw")
            && written().is_ok_and(|time| time >= self.since)
            && fs::remove_file(entry.path()).is_ok()
        {
            self.has_found_any.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Strays {
    fn drop(&mut self) {
        self.clear_tree(&self.workspace_root);
        if *self.has_found_any.get_mut() {
            output::warn(
                "a test starts a program with a cleared environment, so the code that it ran was \
                 not measured; to measure it, pass the variable LLVM_PROFILE_FILE on",
            );
        }
    }
}

/// What a folder holds. One that cannot be read cannot be cleared either.
fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
