//! A package outside the workspace, with budgeted tests of its own.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use combi_scratch::{Scratch, WITH_COMBI};
use serde_json::Value;

use crate::run::{Finished, combi};

pub(crate) struct Project(Scratch);

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Project {
    /// A package whose library is `tests`. The name must be one that no other test uses.
    pub(crate) fn new(name: &str, tests: &str) -> Self {
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        let project = Self(Scratch::create(&parent, name, "2024", WITH_COMBI));
        project.write_tests("src/lib.rs", tests);
        project
    }

    /// The same, for a package whose compiler flags would make all the others build again.
    pub(crate) fn with_own_target(name: &str, tests: &str) -> Self {
        let mut project = Self::new(name, tests);
        project.0.target.set_file_name(format!("{name}_target"));
        project
    }

    pub(crate) fn add_package(&self, directory: &str, name: &str, tests: &str) {
        self.0.add_package(directory, name, "2024", WITH_COMBI);
        self.write_tests(&format!("{directory}/src/lib.rs"), tests);
    }

    pub(crate) fn write_tests(&self, path: &str, tests: &str) {
        self.write(
            path,
            &format!("#![cfg(test)]\nuse budgeted_combinations::*;\n{tests}"),
        );
    }

    /// Runs `cargo` or `cargo combi` on a line of space-separated words. As in a shell, the line
    /// may start with `NAME=value` words.
    pub(crate) fn run(&self, line: &str) -> Finished {
        Finished::of(&mut self.command(line))
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let (variables, arguments) = line.split_once("cargo ").expect("a cargo command");
        let (mut command, arguments) = match arguments.strip_prefix("combi ") {
            Some(arguments) => (combi(), arguments),
            None => (Command::new(env!("CARGO")), arguments),
        };
        self.prepare(&mut command).args(arguments.split(' '));
        command.envs(variables.split(' ').filter_map(|word| word.split_once('=')));
        command
    }

    /// Runs a line that the command printed, as a user would paste it into a shell.
    #[cfg(unix)]
    pub(crate) fn paste(&self, line: &str) -> Finished {
        let installed = Path::new(env!("CARGO_BIN_EXE_cargo-combi")).with_file_name("");
        let mut shell = Command::new("sh");
        self.prepare(&mut shell).env("INSTALLED", installed);
        Finished::of(shell.args(["-c", &format!("PATH=$INSTALLED:$PATH; {line}")]))
    }

    pub(crate) fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        self.enter(command)
            .env("CARGO_NET_OFFLINE", "true")
            .env("COMBI_DIR", self.root.join("records"))
    }

    /// Builds the library's tests, and gives the binary.
    pub(crate) fn binary(&self) -> PathBuf {
        let built = self
            .run("cargo test --lib --no-run --message-format=json")
            .exits(0);
        let messages = built
            .stdout
            .lines()
            .map(|line| line.parse::<Value>().unwrap());
        let mut binaries = messages.filter_map(|m| m["executable"].as_str().map(PathBuf::from));
        binaries.next().unwrap()
    }

    /// The latest run's report.
    pub(crate) fn report(&self) -> Value {
        self.run("cargo combi report --format json").json()
    }

    /// What lies in a directory, in order.
    pub(crate) fn list(&self, directory: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.root.join(directory)).unwrap();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    }
}

/// The entry of the function `name` in a JSON report.
#[track_caller]
pub(crate) fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut tests = report["tests"].as_array().unwrap().iter();
    let found = tests.find(|test| {
        test["name"]
            .as_str()
            .unwrap()
            .ends_with(&format!("::{name}"))
    });
    found.unwrap_or_else(|| panic!("no `{name}` in {report:#}"))
}

/// How many of a function's rows had this outcome.
pub(crate) fn rows_that(function: &Value, outcome: &str) -> usize {
    function["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["outcome"] == outcome)
        .count()
}
