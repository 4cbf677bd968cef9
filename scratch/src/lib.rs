//! Packages outside the workspace, in which tests and benchmarks use combi as a user would.
//!
//! A file that cannot be read or written is a panic, which fails the test or the benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The manifest table that makes this checkout a dev-dependency.
pub const WITH_COMBI: &str = "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\n";

/// A library package that is a workspace of its own.
pub struct Scratch {
    /// The directory that holds the manifest.
    pub root: PathBuf,
    /// Cargo's target directory. Packages with one parent share it, and so build combi once.
    pub target: PathBuf,
}

impl Scratch {
    /// Creates an empty library in `parent/name`, in place of whatever was there.
    ///
    /// `tables` ends the manifest. In it, a path that starts with `'COMBI` starts at this checkout.
    pub fn create(parent: &Path, name: &str, edition: &str, tables: &str) -> Self {
        let package = Self {
            root: parent.join(name),
            target: parent.join("target"),
        };
        let _ = fs::remove_dir_all(&package.root);
        package.add_package(".", name, edition, &format!("{tables}\n[workspace]\n"));
        // The same versions as the checkout's, which are therefore already downloaded.
        fs::copy(
            checkout().join("Cargo.lock"),
            package.root.join("Cargo.lock"),
        )
        .expect("the checkout has a lock file");
        package
    }

    /// Writes an empty library into a directory of this package.
    pub fn add_package(&self, directory: &str, name: &str, edition: &str, tables: &str) {
        let tables = tables.replace("'COMBI", &format!("'{}", checkout().display()));
        let head = format!("[package]\nname = '{name}'\nedition = '{edition}'");
        self.write(
            &format!("{directory}/Cargo.toml"),
            &format!("{head}\n[lib]\ndoctest = false\n{tables}"),
        );
        self.write(&format!("{directory}/src/lib.rs"), "");
    }

    /// Writes a file, and the directories that lead to it.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().expect("a file has a directory"))
            .and_then(|()| fs::write(&path, text))
            .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
    }

    /// The text of a file.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).expect(path)
    }

    /// Cargo, set to work on this package.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        self.enter(&mut cargo);
        cargo
    }

    /// Sets a command to run in this package, apart from the calling test's own run.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        detach(command)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target)
    }
}

/// Keeps the settings of the run that the caller is part of from reaching a child process.
pub fn detach(command: &mut Command) -> &mut Command {
    const INHERITED: [&str; 4] = ["COMBI_", "NEXTEST", "RUST_BACKTRACE", "RUST_TEST_"];
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if INHERITED.iter().any(|start| text.starts_with(start)) {
            command.env_remove(&name);
        }
    }
    command.env("CARGO_TERM_COLOR", "never")
}

/// The root of combi's repository.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("this package is in the repository")
}
