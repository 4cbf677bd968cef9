//! A marker file for a run that could not be recorded, so that no older run passes in its place.
//!
//! The directory of runs is what could not be written, so the word is left in the temporary
//! directory: an empty file, named after the directory of runs, whose time is that of the run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, path};

use crate::records::fingerprint;

/// Notes that a run has just failed to write to `directory`. This too may fail, in silence.
pub fn note_unrecorded(directory: &Path) {
    let marker = marker_for(directory);
    // Made anew, so that nothing is ever written through a link that stands there.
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
