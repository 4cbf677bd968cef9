//! A marker file which says that a test run could not write its records. Without it, `cargo combi`
//! would take an older run for the latest one.
//!
//! The directory of runs cannot be written, so the marker goes in the system's temporary directory.
//! It is an empty file. Its name has a hash of the path of the directory of runs, and its
//! modification time is the time of the failure.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, path};

use crate::records::fingerprint;

/// Notes that a run has just failed to write to `directory`. Any error in doing so is ignored.
pub fn note_unrecorded(directory: &Path) {
    let marker = marker_for(directory);
    // Remove the marker and create it again, so that a symbolic link at this path is never
    // followed.
    let _ = fs::remove_file(&marker);
    let _ = File::create_new(&marker).and_then(|file| file.set_modified(SystemTime::now()));
}

/// When a run on this machine last failed to write to `directory`, if one has.
pub fn last_unrecorded(directory: &Path) -> Option<SystemTime> {
    fs::metadata(marker_for(directory)).ok()?.modified().ok()
}

fn marker_for(directory: &Path) -> PathBuf {
    let directory = directory
        .canonicalize()
        .or_else(|_| path::absolute(directory));
    let name = fingerprint(&[&directory.unwrap_or_default().to_string_lossy()]);
    env::temp_dir().join(format!("combi-unrecorded-{name}"))
}
