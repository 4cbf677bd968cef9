//! Writes files, and restores them on an error, Ctrl-C or a request to terminate, unless
//! `keep_edits` has been called.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, process};

use anyhow::{Context, Result, ensure};

use super::matrix::OriginalFile;
use crate::terminal::{output, shortened};

/// The number of the signal that Ctrl-C sends.
const SIGINT: i32 = 2;

/// Each edited file, with the text that we last gave it.
type Written = BTreeMap<PathBuf, (Arc<OriginalFile>, String)>;

/// Dropping it puts every file back.
pub(super) struct Backup(Arc<Mutex<Written>>);

impl Backup {
    pub(super) fn new() -> Result<Self> {
        let written = Arc::new(Mutex::new(Written::new()));
        let shared = Arc::clone(&written);
        let handler = ctrlc::set_handler(move || put_back_and_exit(&shared, SIGINT));
        handler.context("cannot prepare to put files back after Ctrl-C")?;

        // ctrlc could catch these too, but only for every subcommand alike.
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGTERM};

            let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGHUP])
                .context("cannot prepare to put files back after a signal")?;
            let shared = Arc::clone(&written);
            std::thread::spawn(move || {
                if let Some(signal) = signals.forever().next() {
                    put_back_and_exit(&shared, signal);
                }
            });
        }
        Ok(Self(written))
    }

    pub(super) fn write(&self, file: &Arc<OriginalFile>, text: String) -> Result<()> {
        let mut written = lock(&self.0);
        let expected = written.get(&file.path).map_or(&file.text, |(_, it)| it);
        ensure!(
            fs::read_to_string(&file.path).is_ok_and(|it| it == *expected),
            "{} was changed meanwhile; run this again",
            shortened(&file.path).display()
        );
        if text != *expected {
            output::save(&file.path, &text)?;
            written.insert(file.path.clone(), (Arc::clone(file), text));
        }
        Ok(())
    }

    pub(super) fn keep_edits(self) {
        lock(&self.0).clear();
    }
}

impl Drop for Backup {
    fn drop(&mut self) {
        put_back(&mut lock(&self.0));
    }
}

fn lock(written: &Mutex<Written>) -> MutexGuard<'_, Written> {
    written.lock().unwrap_or_else(PoisonError::into_inner)
}

fn put_back_and_exit(written: &Mutex<Written>, signal: i32) {
    // Hold the lock until the process exits, so that the main thread cannot edit a file after it
    // has been restored.
    let mut written = lock(written);
    if !written.is_empty() {
        put_back(&mut written);
        output::note("interrupted, so every file is as it was");
    }
    // This is how shells report a program that a signal ended.
    process::exit(128 + signal);
}

fn put_back(written: &mut Written) {
    while let Some((path, (original, ours))) = written.pop_first() {
        if fs::read_to_string(&path).is_ok_and(|text| text != ours) {
            let name = shortened(&path).display();
            output::warn(format!(
                "{name} was changed meanwhile, so it is not put back"
            ));
        } else if let Err(error) = output::save(&path, &original.text) {
            output::error(format!("{error:#}"));
        }
    }
}
