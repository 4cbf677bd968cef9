//! A scratch directory to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::run::{Finished, combi};

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `cargo combi` with these space-separated arguments.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = combi();
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("CARGO_TARGET_DIR", self.0.path().join("target"));
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(arguments))
    }
}
