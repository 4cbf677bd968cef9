//! A scratch package with a target directory of its own, and the time that it takes to build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use combi_scratch::{Scratch, WITH_COMBI};
use tempfile::TempDir;

use crate::cost;

/// A library package in a temporary directory, which is removed with it.
pub struct Package {
    /// The package's files.
    pub scratch: Scratch,
    _folder: TempDir,
}

impl Package {
    /// A package whose one dev-dependency is this checkout.
    pub fn with_combi() -> Result<Self> {
        Self::new(WITH_COMBI)
    }

    /// A package whose manifest ends in `tables`, with its dependencies downloaded but not built.
    pub fn new(tables: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let package = Self {
            scratch: Scratch::create(folder.path(), "scratch", "2024", tables),
            _folder: folder,
        };
        cost::of_command(package.cargo().arg("fetch"))?;
        Ok(package)
    }

    /// A package that holds a copy of a crate from crates.io, and the directory of that copy.
    pub fn vendor(name: &str, version: &str) -> Result<(Self, PathBuf)> {
        let holder = Self::new(&format!("[dependencies]\n{name} = '={version}'"))?;
        cost::of_command(holder.cargo().args(["vendor", "../vendor"]))?;
        let copy = holder.root().join("../vendor").join(name);
        Ok((holder, copy))
    }

    /// The directory that holds the manifest.
    pub fn root(&self) -> &Path {
        &self.scratch.root
    }

    /// Cargo, set to work on this package with no build cache.
    pub fn cargo(&self) -> Command {
        let mut cargo = self.scratch.cargo();
        cargo.env("RUSTC_WRAPPER", "");
        cargo
    }

    /// The CPU time of building the tests of `source`, with whatever is not yet built.
    pub fn build(&self, source: &str) -> Result<Duration> {
        self.scratch
            .write("src/lib.rs", &format!("#![cfg(test)]\n{source}"));
        Ok(cost::of_command(self.cargo().args(["test", "--no-run"]))?.1)
    }

    /// The median CPU time of a rebuild, where `source` gives the code after each small edit.
    pub fn rebuild(&self, edits: usize, source: impl Fn(usize) -> String) -> Result<Duration> {
        self.build(&source(0))?;
        let times = (1..=edits)
            .map(|edit| self.build(&source(edit)))
            .collect::<Result<_>>()?;
        Ok(median(times))
    }
}

/// The middle one of at least one time.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
