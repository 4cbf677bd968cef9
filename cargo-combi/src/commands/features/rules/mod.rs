//! The rules for a package's sets: from flags, from its manifest, and from other tools' tables.

mod other_tools;
mod overrides;
mod written;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use combi_formats::suggestion;
use combi_formats::text::wording::quoted;
use serde::Deserialize;

use super::graph::dependency_key;
pub(super) use other_tools::{mention_workspace_keys, skipped_by};
pub(super) use overrides::RunContext;
pub(super) use written::{FeatureList, FeatureRules};

/// The rules in a package's manifest, together with what the `flags` say of its features.
pub(super) fn of(
    package: &Package,
    flags: &FeatureRules,
    context: &RunContext<'_>,
) -> Result<FeatureRules> {
    let place = || format!("in [package.metadata.combi] of {}", package.manifest_path);
    let table = package.metadata.get("combi").map(FeatureRules::deserialize);
    let written = table.transpose().with_context(place)?.unwrap_or_default();
    check_names(&written, &[package]).with_context(place)?;

    let mut rules = written.within(package);
    rules.extend(flags.within(package));
    if !rules.ignore_other_tools {
        let mut imported = other_tools::import(package, context)?;
        imported.give_way_to(&rules);
        rules.extend(imported);
    }
    Ok(rules)
}

/// Refuses a rule that names a feature which none of `packages` has.
pub(super) fn check_names(rules: &FeatureRules, packages: &[&Package]) -> Result<()> {
    let is_known = |name: &&String| {
        packages
            .iter()
            .any(|it| written::resolve(name, it).is_some())
    };
    let Some(unknown) = rules.names().find(|name| !is_known(name)) else {
        return Ok(());
    };
    if let Some((dependency, _)) = unknown.split_once('/') {
        let known = packages.iter().flat_map(|package| &package.dependencies);
        let known: BTreeSet<&str> = known.map(dependency_key).collect();
        let hint = suggestion(dependency, known);
        bail!(
            "there is no dependency {} for {}; {hint}",
            quoted(dependency),
            quoted(unknown)
        );
    }
    let known = packages.iter().flat_map(|package| package.features.keys());
    let known: BTreeSet<&str> = known.map(String::as_str).collect();
    bail!(
        "there is no feature {}; {}",
        quoted(unknown),
        suggestion(unknown, known)
    )
}

/// Whether other tools' tables count for `package`.
pub(super) fn follows_other_tools(package: &Package, flags: &FeatureRules) -> bool {
    !flags.ignore_other_tools && package.metadata["combi"]["ignore-other-tools"] != true
}
