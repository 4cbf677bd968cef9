//! The cargo command that runs with each set.

use std::ffi::OsString;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{DependencyKind, Metadata, Package};

use super::packages;
use super::rules::List;
use crate::cargo;

/// The subcommands that need no dev-dependency, unless a flag below picks targets that do.
const PLAIN_BUILDS: [&str; 11] = [
    "build", "b", "check", "c", "clippy", "doc", "d", "run", "r", "rustc", "rustdoc",
];
const DEV_TARGETS: [&str; 4] = ["--test", "--bench", "--example", "--all-targets"];

pub(super) struct CargoCommand<'a> {
    for_cargo: &'a [OsString],
    /// From any `--` on, after which cargo hands words on to a test or a lint.
    handed_on: &'a [OsString],
    metadata: &'a Metadata,
}

impl<'a> CargoCommand<'a> {
    /// Refuses a command that would build something other than the set it is given.
    pub(super) fn new(words: &'a [OsString], metadata: &'a Metadata) -> Result<Self> {
        let dashes = words.iter().position(|word| word == "--");
        let (for_cargo, handed_on) = words.split_at(dashes.unwrap_or(words.len()));
        let command = Self {
            for_cargo,
            handed_on,
            metadata,
        };
        match command.words().next() {
            Some("cargo") => {
                bail!("leave `cargo` out of the command, as in `cargo combi features -- test`")
            }
            Some(toolchain) if toolchain.starts_with('+') => {
                bail!("put the toolchain first: `cargo {toolchain} combi features`")
            }
            _ => command.words().try_for_each(check_flag)?,
        }
        Ok(command)
    }

    /// Cargo's arguments for `package` with these comma-separated features, and no others.
    pub(super) fn with(&self, package: &Package, features: &str) -> Vec<OsString> {
        let mut words = self.for_cargo.to_vec();
        words.retain(|word| word != "--no-default-features");
        words.extend(self.selection(package));
        if !features.is_empty() {
            words.extend(["--features".into(), features.into()]);
        }
        words.extend_from_slice(self.handed_on);
        words
    }

    /// The features that cargo turns on unasked, because a dev-dependency depends on `package`.
    pub(super) fn forced_features(&self, package: &Package) -> Result<List> {
        let mut dependencies = package.dependencies.iter();
        if !dependencies.any(|it| it.kind == DependencyKind::Development && it.path.is_some()) {
            return Ok(List::new());
        }
        let edges = if self.is_plain_build() {
            "normal,build"
        } else {
            "normal,build,dev"
        };
        let is_shared = |word: &&str| ["--locked", "--offline", "--frozen"].contains(word);
        let output = cargo::command()
            .args(["tree", "--depth=0", "--format={f}", "--edges", edges])
            .args(self.selection(package))
            .args(self.words().filter(is_shared))
            .stderr(Stdio::inherit())
            .output()
            .context("cannot start cargo")?;
        ensure!(output.status.success(), "`cargo tree` failed");
        let tree = String::from_utf8_lossy(&output.stdout);
        let listed = tree.lines().next().unwrap_or_default().split(',');
        let known = listed.filter(|name| package.features.contains_key(*name));
        Ok(known.map(str::to_owned).collect())
    }

    fn is_plain_build(&self) -> bool {
        let is_dev_target = |word: &str| DEV_TARGETS.iter().any(|flag| word.starts_with(flag));
        let subcommand = self.words().next().unwrap_or_default();
        PLAIN_BUILDS.contains(&subcommand) && !self.words().any(is_dev_target)
    }

    fn selection(&self, package: &Package) -> Vec<OsString> {
        let mut words = packages::selector(package, self.metadata);
        words.push("--no-default-features".into());
        words
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.for_cargo.iter().filter_map(|word| word.to_str())
    }
}

fn check_flag(word: &str) -> Result<()> {
    let flag = if word.starts_with("--") {
        word.split('=').next()
    } else {
        word.get(..2)
    };
    match flag.unwrap_or(word) {
        "--all-features" => {
            bail!("`--all-features` would undo every set; try `--pin-all-features`")
        }
        "--features" | "-F" | "--package" | "-p" | "--workspace" | "--all" | "--manifest-path" => {
            bail!("put `{word}` before the `--`, so that the plan takes it into account")
        }
        _ => Ok(()),
    }
}
