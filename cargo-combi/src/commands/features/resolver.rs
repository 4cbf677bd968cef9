//! Asking cargo which features a set really turns on.
//!
//! A manifest does not tell it all. A dev-dependency may depend on the package itself, by path or
//! through `[patch]`, and any crate may turn on a dependency's features.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};

use super::command::CargoCommand;
use super::graph::{Features, comma_separated, dependency_key};
use super::packages;
use crate::cargo::{self, CargoArguments};

pub(super) struct Resolver<'a> {
    pub(super) package: &'a Package,
    /// The arguments that choose the package.
    selector: Vec<OsString>,
    /// The cargo options that affect which features are on, such as `--target`.
    options: &'a CargoArguments,
    has_dev_dependencies: bool,
}

/// A package in the output of `cargo tree`.
pub(super) struct TreeNode<'a> {
    pub(super) name: &'a str,
    pub(super) version: &'a str,
    /// Those of its features that are on.
    pub(super) features: Features,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        package: &'a Package,
        metadata: &Metadata,
        command: Option<&CargoCommand>,
        options: &'a CargoArguments,
    ) -> Self {
        Self {
            package,
            selector: packages::selector(package, metadata),
            options,
            has_dev_dependencies: command.is_some_and(CargoCommand::builds_dev_dependencies),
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

    /// The features of the package and its direct dependencies that are on when `features` are
    /// listed.
    pub(super) fn turned_on(&self, features: &Features) -> Result<Features> {
        let edges = if self.has_dev_dependencies {
            "--edges=normal,build,dev"
        } else {
            "--edges=normal,build"
        };
        let tree = self.tree(features, &["--depth=1", edges])?;
        let mut nodes = tree.lines().filter_map(Self::node);
        let mut on = nodes.next().map(|root| root.features).unwrap_or_default();
        for node in nodes {
            // One package can be a dependency under several names.
            let dependencies = self.package.dependencies.iter();
            for key in (dependencies.filter(|it| it.name == node.name)).map(dependency_key) {
                on.extend(node.features.iter().map(|it| format!("{key}/{it}")));
            }
        }
        Ok(on)
    }

    /// What `cargo tree` prints for a set, with these further options.
    pub(super) fn tree(&self, features: &Features, options: &[&str]) -> Result<String> {
        let output = cargo::command()
            .args(["tree", "--prefix=none", "--color=never", "--format={f}|{p}"])
            .args(options)
            .args(self.selection(features))
            .args(&self.options.cargo)
            .output()
            .context("cannot start cargo")?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr);
            let cause = message.split_once("error: ").map_or(&*message, |it| it.1);
            let list = comma_separated(features);
            bail!("cargo cannot resolve [{list}]: {}", cause.trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Reads a line of a [`tree`](Self::tree), such as `alloc,std|serde v1.0.9`.
    pub(super) fn node(line: &str) -> Option<TreeNode<'_>> {
        let (features, package) = line.split_once('|')?;
        let mut words = package.split(' ');
        let features = features.split(',').filter(|feature| !feature.is_empty());
        Some(TreeNode {
            name: words.next()?,
            version: words.next()?.trim_start_matches('v'),
            features: features.map(str::to_owned).collect(),
        })
    }
}
