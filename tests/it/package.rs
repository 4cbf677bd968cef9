//! A scratch package whose runs are read as a [`Run`].

use std::ops::Deref;
use std::path::Path;

use combi_scratch::{Scratch, WITH_COMBI};

use crate::rerun::Run;

pub(crate) struct Package(Scratch);

impl Package {
    pub(crate) fn new(name: &str, library: &str) -> Self {
        Self::with_manifest(name, "2024", WITH_COMBI, library)
    }

    /// In `tables`, `'COMBI'` stands for this checkout.
    pub(crate) fn with_manifest(name: &str, edition: &str, tables: &str, library: &str) -> Self {
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        let package = Scratch::create(&parent, name, edition, tables);
        package.write("src/lib.rs", library);
        Self(package)
    }

    pub(crate) fn test(&self, variables: &[(&str, &str)]) -> Run {
        self.cargo(&["test", "--", "--show-output"], variables)
    }

    pub(crate) fn cargo(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
        let mut cargo = self.0.cargo();
        cargo.arg("--offline").args(arguments);
        Run::of(cargo.envs(variables.iter().copied()))
    }
}

impl Deref for Package {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}
