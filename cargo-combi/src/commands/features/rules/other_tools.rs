//! The rules that a manifest already holds for cargo-all-features and cargo-feature-combinations.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package};
use combi_formats::text::wording::{self, quoted};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::overrides::RunContext;
use super::written::{FeatureList, FeatureRules, resolve};
use crate::commands::features::graph::{Graph, implicit_features};
use crate::terminal::output;

const ALL_FEATURES: &str = "cargo-all-features";

/// Every name under which cargo-feature-combinations finds its table.
const COMBINATIONS: [&str; 4] = [
    "cargo-fc",
    "fc",
    "cargo-feature-combinations",
    "feature-combinations",
];

/// The rules of both tools for `package`, after a note on each key that is not followed.
pub(super) fn import(package: &Package, context: &RunContext<'_>) -> Result<FeatureRules> {
    let mut rules = FeatureRules::default();
    for (name, table) in tables(&package.metadata, context)? {
        let mut reader = KeyReader::new(&table);
        if name == ALL_FEATURES {
            all_features(&mut reader, package, &mut rules);
        } else {
            combinations(&mut reader, package, &mut rules);
        }
        let place = format!("{}: following [package.metadata.{name}]", package.name);
        output::note(match reader.unread() {
            None => place,
            Some(keys) => format!("{place}, but not {keys}"),
        });
    }

    let added = rules.imported.added_sets.iter().flatten();
    let unknown = rules
        .names()
        .chain(added)
        .filter(|name| resolve(name, package).is_none());
    let unknown: BTreeSet<String> = unknown.map(|name| quoted(name)).collect();
    if !unknown.is_empty() {
        let unknown = wording::list(&Vec::from_iter(unknown), 8);
        output::note(format!(
            "{}: ignoring {unknown} in those tables, since the package has no such feature",
            package.name
        ));
    }
    let mut rules = rules.within(package);
    drop_redundancy_rules(&mut rules, package);
    Ok(rules)
}

fn all_features(table: &mut KeyReader<'_>, package: &Package, rules: &mut FeatureRules) {
    table.get::<bool>("skip_package");
    let (allowed, extra): (FeatureList, FeatureList) =
        (table.list("allowlist"), table.list("extra_features"));
    rules.features.push(table.list("always_include_features"));
    rules.exclude_features.push(table.list("denylist"));
    skip_sets(table.list("skip_feature_sets"), rules);

    let is_private = |name: &&String| name.starts_with("__") || *name == "default";
    let mut unlisted: FeatureList = package
        .features
        .keys()
        .filter(is_private)
        .cloned()
        .collect();
    if table.get("skip_optional_dependencies") == Some(true) {
        unlisted.extend(implicit_features(package).cloned());
    }
    unlisted.retain(|name| !allowed.contains(name) && !extra.contains(name));
    rules.imported.unlisted.extend(unlisted);
    rules.extra_features.push(extra);
    rules
        .include_features
        .extend((!allowed.is_empty()).then_some(allowed));
}

fn combinations(table: &mut KeyReader<'_>, package: &Package, rules: &mut FeatureRules) {
    table.get::<Value>("exclude_packages");
    let has_no_empty_set = table.get("no_empty_feature_set") == Some(true);
    let mut allowed: Vec<FeatureList> = table.list("allow_feature_sets");
    if !allowed.is_empty() {
        // The tool then runs exactly these sets, and ignores its other keys.
        allowed.retain(|set| !(has_no_empty_set && set.is_empty()));
        rules.include_features.push(allowed.concat());
        rules.imported.added_sets.extend(allowed);
        rules.imported.is_exhaustive = true;
        return;
    }
    rules.imported.no_empty_set |= has_no_empty_set;
    rules.features.push(table.list("include_features"));
    rules
        .mutually_exclusive_features
        .extend(table.list("mutually_exclusive_features"));
    if table.get("skip_optional_dependencies") == Some(true) {
        rules
            .imported
            .unlisted
            .extend(implicit_features(package).cloned());
    }
    rules.exclude_features.push(table.list("exclude_features"));
    skip_sets(table.list("exclude_feature_sets"), rules);
    let added = table.list("include_feature_sets");
    rules.imported.added_sets.extend(added);

    let mut only: FeatureList = table.list("only_features");
    let isolated: Vec<FeatureList> = table.list("isolated_feature_sets");
    if !isolated.is_empty() {
        let members = isolated.concat().into_iter();
        only = members
            .filter(|name| only.is_empty() || only.contains(name))
            .collect();
    }
    rules
        .include_features
        .extend((!only.is_empty() || !isolated.is_empty()).then_some(only));
    rules.imported.isolated_sets.extend(isolated);
}

/// Both tools skip a set that lists all the features of one of `sets`.
fn skip_sets(sets: Vec<FeatureList>, rules: &mut FeatureRules) {
    for set in sets {
        match set.len() {
            0 => rules.imported.no_empty_set = true,
            1 => rules.exclude_features.push(set),
            _ => rules.never_together.push(set),
        }
    }
}

/// Drops each rule that skips a set such as `[a, b]`, where `a` turns on `b`.
///
/// Those tools look only at the features that a set lists. They still build `[a]`, which is the
/// same build, so the rule only saves them time. Our sets list all that is on, so for us the rule
/// would keep `a` from ever being tested.
fn drop_redundancy_rules(rules: &mut FeatureRules, package: &Package) {
    let graph = Graph::of(package);
    rules.never_together.retain(|set| {
        !set.iter().any(|member| {
            let implied = graph.closure([member]);
            set.iter().all(|other| implied.contains(other))
        })
    });
}

/// The name of the manifest key that makes another tool skip `package`, if there is one.
pub(crate) fn skipped_by(
    package: &Package,
    metadata: &Metadata,
    context: &RunContext<'_>,
) -> Result<Option<&'static str>> {
    if package.metadata[ALL_FEATURES]["skip_package"] == true {
        return Ok(Some("skip_package"));
    }
    // Older versions of cargo-feature-combinations read this key from the root package's table.
    let is_root = |it: &&Package| it.manifest_path.parent() == Some(&metadata.workspace_root);
    let root = metadata.packages.iter().find(is_root);
    let places = root.map(|root| &root.metadata).into_iter();
    for place in places.chain([&metadata.workspace_metadata]) {
        for (name, table) in tables(place, context)? {
            let excluded: FeatureList = KeyReader::new(&table).list("exclude_packages");
            if name != ALL_FEATURES && excluded.contains(&package.name) {
                return Ok(Some("exclude_packages"));
            }
        }
    }
    Ok(None)
}

/// Notes the keys of the tools' workspace tables that are not followed.
pub(crate) fn mention_workspace_keys(metadata: &Metadata, context: &RunContext<'_>) -> Result<()> {
    for (name, table) in tables(&metadata.workspace_metadata, context)? {
        let place = format!("[workspace.metadata.{name}]");
        let mut reader = KeyReader::new(&table);
        reader.list::<String>("exclude_packages");
        if name == ALL_FEATURES {
            output::note(format!(
                "not following {place}, since that tool reads only each package's own table"
            ));
        } else if let Some(keys) = reader.unread() {
            output::note(format!("in {place}, not following {keys}"));
        }
    }
    Ok(())
}

/// Each tool's table in a manifest's `metadata`, with its name, as it applies to this run.
fn tables(metadata: &Value, context: &RunContext<'_>) -> Result<Vec<(&'static str, Value)>> {
    let mut tables = Vec::new();
    tables.extend((metadata.get(ALL_FEATURES)).map(|table| (ALL_FEATURES, table.clone())));
    for name in COMBINATIONS {
        if let Some(table) = metadata.get(name) {
            let place = || format!("in the manifest's `metadata.{name}`");
            tables.push((name, context.resolve(table).with_context(place)?));
        }
    }
    Ok(tables)
}

/// A table that remembers which keys were understood.
struct KeyReader<'a> {
    table: &'a Value,
    read: BTreeSet<&'static str>,
}

impl<'a> KeyReader<'a> {
    fn new(table: &'a Value) -> Self {
        let read = BTreeSet::new();
        Self { table, read }
    }

    fn get<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        let value = T::deserialize(self.table.get(key)?).ok()?;
        self.read.insert(key);
        Some(value)
    }

    fn list<T: DeserializeOwned>(&mut self, key: &'static str) -> Vec<T> {
        self.get(key).unwrap_or_default()
    }

    /// The keys that were not understood, as words for a note.
    fn unread(&self) -> Option<String> {
        let keys = self.table.as_object()?.keys();
        let keys = keys.filter(|key| !self.read.contains(key.as_str()));
        let keys = keys.map(|key| match key.as_str() {
            "max_combination_size" | "max_combinations" => {
                format!("`{key}` (here `--budget` limits the builds, and `--each-feature` adds the smallest sets)")
            }
            _ => quoted(key),
        });
        let keys: Vec<String> = keys.collect();
        (!keys.is_empty()).then(|| wording::list(&keys, 12))
    }
}
