//! Asking cargo which features a set really turns on.
//!
//! A manifest does not tell it all. A dev-dependency may depend on the package itself, by path or
//! through `[patch]`, and any crate may turn on a dependency's features.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package, Target};

use super::command::CargoCommand;
use super::graph::{Features, dependency_key};
use super::packages;
use crate::cargo;

pub(super) struct Resolver<'a> {
    package: &'a Package,
    /// The arguments that choose the package.
    selector: Vec<OsString>,
    command: Option<&'a CargoCommand>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        package: &'a Package,
        metadata: &Metadata,
        command: Option<&'a CargoCommand>,
    ) -> Self {
        let selector = packages::selector(package, metadata);
        Self {
            package,
            selector,
            command,
        }
    }

    /// Cargo's arguments for the package with `features`, and no others.
    pub(super) fn selection(&self, features: &Features) -> Vec<OsString> {
        let mut words = self.selector.clone();
        words.push("--no-default-features".into());
        if !features.is_empty() {
            words.extend(["--features".into(), comma_separated(features).into()]);
        }
        words
    }

    /// Whether the command has a target to build with these features on. Cargo skips one whose
    /// `required-features` are off, and succeeds even if that leaves none.
    pub(super) fn has_target(&self, on: &Features) -> bool {
        let Some(command) = self.command else {
            return true;
        };
        let is_built = |target: &&Target| {
            let is_dev = target.is_test() || target.is_example() || target.is_bench();
            !target.is_custom_build() && (!is_dev || command.builds_dev_dependencies())
        };
        let mut targets = self.package.targets.iter().filter(is_built);
        targets.any(|target| target.required_features.iter().all(|it| on.contains(it)))
    }

    /// The features of the package and its dependencies that are on when `features` are listed.
    pub(super) fn turned_on(&self, features: &Features) -> Result<Features> {
        let has_dev = self
            .command
            .is_some_and(CargoCommand::builds_dev_dependencies);
        let output = cargo::command()
            .args([
                "tree",
                "--depth=1",
                "--prefix=none",
                "--color=never",
                "--format={f}|{p}",
            ])
            .arg(if has_dev {
                "--edges=normal,build,dev"
            } else {
                "--edges=normal,build"
            })
            .args(self.selection(features))
            .args(
                self.command
                    .iter()
                    .flat_map(|command| command.resolver_flags()),
            )
            .output()
            .context("cannot start cargo")?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr);
            let message = message
                .split_once("error: ")
                .map_or(&*message, |(_, cause)| cause);
            bail!(
                "cargo cannot resolve [{}]: {}",
                comma_separated(features),
                message.trim()
            );
        }

        let tree = String::from_utf8_lossy(&output.stdout);
        let mut on = Features::new();
        for (index, (features, package)) in
            tree.lines().filter_map(|it| it.split_once('|')).enumerate()
        {
            let features = features.split(',').filter(|feature| !feature.is_empty());
            if index == 0 {
                on.extend(features.map(str::to_owned));
                continue;
            }
            let name = package.split(' ').next().unwrap_or(package);
            for dependency in self
                .package
                .dependencies
                .iter()
                .filter(|it| it.name == name)
            {
                let key = dependency_key(dependency);
                on.extend(features.clone().map(|feature| format!("{key}/{feature}")));
            }
        }
        Ok(on)
    }
}

/// A set as `--features` takes it.
pub(super) fn comma_separated(features: &Features) -> String {
    features
        .iter()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(",")
}
