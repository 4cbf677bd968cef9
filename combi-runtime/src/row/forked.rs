//! Tells a row's test how its body ended, when another attribute ran that body in a child process.
//!
//! rusty-fork and test-fork, on which sealed_test and proptest's `fork` build, start the test again
//! in a child that exits as soon as the body is done. Only the parent learns how the whole test
//! ends, so the parent judges and records the row. The child leaves it a temporary file with a note
//! on each call of the body.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::{env, thread};

use combi_formats::records::{Process, fingerprint, store};

use super::ending::Ending;
use crate::runner;

/// The file to which a child writes its notes. Each starts with a NUL and a letter for its kind.
#[derive(Debug)]
pub(super) struct NotesForParent(File);

impl NotesForParent {
    /// Starts the file for a `row`, if this process is such a child.
    pub(super) fn create(row: &str) -> Option<Self> {
        if !runner::is_forked() {
            return None;
        }
        let path = path(store::parent_process(), row);
        // proptest starts a new child after a crash. A new file also follows no symbolic link.
        let _ = fs::remove_file(&path);
        File::create_new(path).ok().map(Self)
    }

    /// Notes how a call ended, or with `None` that one has begun.
    pub(super) fn add(&self, ending: Option<&Ending>) {
        let kind = match ending {
            None => '?',
            Some(Ending::Passed) => 'p',
            Some(Ending::Failed) => 'f',
            Some(Ending::Skipped(_)) => 's',
            Some(Ending::ReturnedEarly(_)) => 'r',
            Some(Ending::Panicked(_)) => '!',
            Some(Ending::BadValue(_)) => 'v',
        };
        let text = ending.map_or("", |it| it.outcome().1).replace('\0', " ");
        // If this fails, the parent sees no call that passed, and the row earns nothing.
        let _ = (&self.0).write_all(format!("\0{kind}{text}").as_bytes());
    }
}

/// Reads and deletes what a child of this process has noted for a `row`.
pub(super) fn take_notes(row: &str) -> Vec<Option<Ending>> {
    if !runner::IS_HOSTED {
        return Vec::new();
    }
    let path = path(store::current_process(), row);
    let notes = fs::read_to_string(&path).unwrap_or_default();
    let _ = fs::remove_file(path);
    let read = |note: &str| {
        let (kind, text) = note.split_at_checked(1)?;
        let text = text.to_owned();
        Some(match kind {
            "p" => Ending::Passed,
            "f" => Ending::Failed,
            "s" => Ending::Skipped(text),
            "r" => Ending::ReturnedEarly(text.leak()),
            "!" => Ending::Panicked(Box::new(text)),
            "v" => Ending::BadValue(text),
            _ => return None,
        })
    };
    notes.split('\0').skip(1).map(read).collect()
}

/// An attribute can make two tests of one row, so the test's name is part of the file's. libtest
/// gives that name to the test's thread.
fn path(parent: Process, row: &str) -> PathBuf {
    let thread = thread::current();
    let test = thread.name().filter(|&name| name != "main");
    let parent = format!("{} {}", parent.id, parent.started);
    let name = fingerprint(&[&parent, row, test.unwrap_or_default()]);
    env::temp_dir().join(format!("combi-forked-{name}"))
}
