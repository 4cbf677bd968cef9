//! Keeping dev-dependencies from hiding a broken set.
//!
//! Say that feature `b` calls code behind `helper/extra`, and forgets to turn that on. If a
//! dev-dependency turns it on, `b` builds for the package's tests, and for none of its users.
//!
//! - Cargo's resolvers 2 and 3 heed dev-dependencies only when they build tests, examples or
//!   benchmarks. So after such a command, a [plain `cargo check`](plain_check) finds the fault.
//! - Resolver 1 heeds them in every build, and no command can find it. There we look for
//!   [features that the set does not ask for](unasked_features), and do not count a set with any.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;

use anyhow::Result;
use cargo_metadata::{DependencyKind, Edition, Metadata, Package};

use super::command::CargoCommand;
use super::graph::Features;
use super::resolver::Resolver;
use super::targets;
use crate::cargo::Argument;

/// Whether the workspace uses resolver 1, which is the default before edition 2021.
pub(super) fn has_first_resolver(metadata: &Metadata) -> bool {
    let path = metadata.workspace_root.join("Cargo.toml");
    let manifest = fs::read_to_string(&path).unwrap_or_default();
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let stated = |table: &str| manifest.get(table)?.get("resolver")?.as_str();
    if let Some(version) = stated("workspace").or(stated("package")) {
        return version == "1";
    }
    let root = metadata.packages.iter().find(|it| it.manifest_path == path);
    root.is_none_or(|root| root.edition < Edition::E2021)
}

pub(super) fn has_any(package: &Package) -> bool {
    let mut dependencies = package.dependencies.iter();
    dependencies.any(|dependency| dependency.kind == DependencyKind::Development)
}

/// Cargo's arguments for checking the set as the package's users would build it, if `command`
/// builds it with dev-dependencies.
pub(super) fn plain_check(
    resolver: &Resolver<'_>,
    command: &CargoCommand,
    features: &Features,
) -> Result<Option<Vec<OsString>>> {
    let package = resolver.package;
    // A tool such as zigbuild brings its own compilers for a target, which `cargo check` lacks.
    let has_own_compilers = !command.is_built_in()
        && command.subcommand() != "nextest"
        && command.options().any(|option| option.is("--target"));
    if !has_any(package) || !command.builds_dev_dependencies() || has_own_compilers {
        return Ok(None);
    }

    let built = targets::built(package, command, &resolver.turned_on(features)?);
    let mut chosen = Vec::new();
    if !built.is_empty() && package.targets.iter().any(targets::is_library) {
        chosen.push("--lib".to_owned());
    }
    for binary in built.iter().filter(|target| target.is_bin()) {
        chosen.extend(["--bin".to_owned(), binary.name.clone()]);
    }
    if chosen.is_empty() {
        return Ok(None);
    }

    let shared = "-q --quiet -r --release --target-dir --ignore-rust-version";
    let shared = Argument::join(command.options().filter(|it| it.is(shared)).cloned());
    let options = [chosen, shared, command.resolver_options().cargo].concat();
    let mut words = vec!["check".into()];
    words.extend(resolver.selection(features));
    words.extend(options.into_iter().map(OsString::from));
    Ok(Some(words))
}

/// The features of dependencies, such as `helper/extra`, that resolver 1 turns on with this set
/// although nothing in a plain build asks for them.
pub(super) fn unasked_features(resolver: &Resolver<'_>, features: &Features) -> Result<Features> {
    // `cargo tree` lists what is really on, even when it is told to hide dev-dependencies.
    let mut on: BTreeMap<String, Features> = BTreeMap::new();
    let tree = resolver.tree(features, &["--edges=normal,build"])?;
    for node in tree.lines().skip(1).filter_map(Resolver::node) {
        if !node.features.is_empty() {
            on.insert(format!("{}@{}", node.name, node.version), node.features);
        }
    }
    if on.is_empty() {
        return Ok(Features::new());
    }

    // In an inverted tree, the line `helper feature "extra"` appears only if a normal or build
    // dependency asks for that feature. A feature that is on without such a line is unasked.
    let mut options = vec!["--edges=normal,build,features", "--depth=1"];
    options.extend(on.keys().flat_map(|package| ["--invert", package]));
    let tree = resolver.tree(features, &options)?;
    let mut unasked = BTreeSet::new();
    for part in tree.split("\n\n") {
        let Some(node) = part.lines().next().and_then(Resolver::node) else {
            continue;
        };
        let is_asked = |feature: &&String| part.contains(&format!(" feature \"{feature}\""));
        let others = node.features.iter().filter(|feature| !is_asked(feature));
        // `default` is only a list of other features, which are judged themselves.
        let others = others.filter(|feature| *feature != "default");
        unasked.extend(others.map(|feature| format!("{}/{feature}", node.name)));
    }
    Ok(unasked)
}
