//! Collecting the profiles that a row's processes write, and reading the regions from them.

use std::fs;

use anyhow::{Context, Result, ensure};
use llvm_profparser::instrumentation_profile::InstrProfReader;
use llvm_profparser::instrumentation_profile::raw_profile::{RawInstrProf32, RawInstrProf64};
use tempfile::TempDir;

use super::instrument::PROFILE_FILE;
use super::regions::{MeasuredCode, NEWEST_FORMAT, RegionSet, UNREADABLE, unpanicked};
use crate::function::{Launch, LaunchFolder};

/// Finds which regions a [`Launch`] of a test binary runs, for one launch at a time.
pub(crate) struct Meter<'a> {
    code: &'a MeasuredCode,
    /// For the launches' records and output.
    pub(crate) folder: LaunchFolder,
    /// For their profiles.
    directory: TempDir,
    launches: usize,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(code: &'a MeasuredCode) -> Result<Self> {
        Ok(Self {
            code,
            folder: LaunchFolder::new()?,
            directory: tempfile::tempdir().context("cannot make a temporary directory")?,
            launches: 0,
        })
    }

    /// Makes every process of `launch` write its profile where [`Self::read`] will look.
    pub(crate) fn attach<'f>(&mut self, launch: Launch<'f>) -> Launch<'f> {
        self.launches += 1;
        // LLVM replaces `%p` with the process's id. `%m` gives each program and shared library a
        // file of its own, and makes a forked child add its counts to its parent's file, under a
        // lock.
        let name = format!("{}%p-%m.profraw", self.prefix());
        launch.env(PROFILE_FILE, self.directory.path().join(name))
    }

    /// The regions that the latest launch ran. Its profiles are then removed.
    pub(crate) fn read(&self) -> Result<RegionSet> {
        let mut reached = RegionSet::with_capacity(self.code.regions.len());
        for entry in fs::read_dir(self.directory.path())? {
            let entry = entry?;
            // A process that outlived an earlier launch may have written since.
            let is_latest = entry
                .file_name()
                .to_string_lossy()
                .starts_with(&self.prefix());
            if is_latest && let Ok(bytes) = fs::read(entry.path()) {
                add_profile(self.code, &bytes, &mut reached)?;
            }
            // On Windows this fails while the writer lives, and a later call removes the file.
            let _ = fs::remove_file(entry.path());
        }
        Ok(reached)
    }

    fn prefix(&self) -> String {
        format!("{}-", self.launches)
    }
}

/// Adds the regions of one profile. A profile that is not whole is left out: its process was killed
/// while it wrote, which tests of servers and of timeouts do on purpose.
fn add_profile(code: &MeasuredCode, bytes: &[u8], reached: &mut RegionSet) -> Result<()> {
    let parse = if RawInstrProf64::has_format(bytes) {
        RawInstrProf64::parse_bytes
    } else if RawInstrProf32::has_format(bytes) {
        RawInstrProf32::parse_bytes
    } else {
        return Ok(());
    };
    // The number of the format follows eight bytes of magic number.
    let Some(format) = bytes[8..].first_chunk() else {
        return Ok(());
    };
    ensure!(
        u64::from_ne_bytes(*format) as u32 <= NEWEST_FORMAT,
        UNREADABLE
    );

    if let Ok(Ok((_, profile))) = unpanicked(|| Ok(parse(bytes))) {
        for record in profile.records() {
            if let Some(hashes) = record.name_hash.zip(record.hash) {
                code.add_reached(hashes, record.counts(), reached);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_newer_format_is_blamed_on_the_toolchain() {
        let read =
            |bytes: &[u8]| add_profile(&MeasuredCode::default(), bytes, &mut RegionSet::new());
        let header = |format: u32| [0xff6c_7072_6f66_7281, format.into()].map(u64::to_ne_bytes);
        let future = [header(NEWEST_FORMAT + 1).as_flattened(), &[0; 200]].concat();
        assert_eq!(read(&future).unwrap_err().to_string(), UNREADABLE);

        let present = [header(NEWEST_FORMAT).as_flattened(), &[1; 100]].concat();
        for length in 0..present.len() {
            read(&present[..length]).unwrap();
        }
    }
}
