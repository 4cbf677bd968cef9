//! The rules that a manifest already holds for cargo-all-features and cargo-feature-combinations.

use std::collections::BTreeSet;

use cargo_metadata::{Metadata, Package};
use combi_formats::text::wording::{self, quoted};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::written::{List, Rules, resolve};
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
pub(super) fn import(package: &Package) -> Rules {
    let mut rules = Rules::default();
    for (name, table) in tables(&package.metadata) {
        let mut reader = Reader::new(table);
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
            "{}: those rules name what is no feature: {unknown}",
            package.name
        ));
    }
    let mut rules = rules.within(package);
    drop_redundancy_rules(&mut rules, package);
    rules
}

fn all_features(table: &mut Reader<'_>, package: &Package, rules: &mut Rules) {
    table.get::<bool>("skip_package");
    let (allowed, extra): (List, List) = (table.list("allowlist"), table.list("extra_features"));
    rules.features.push(table.list("always_include_features"));
    rules.exclude_features.push(table.list("denylist"));
    skip_sets(table.list("skip_feature_sets"), rules);

    let is_private = |name: &&String| name.starts_with("__") || *name == "default";
    let mut unlisted: List = package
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

fn combinations(table: &mut Reader<'_>, package: &Package, rules: &mut Rules) {
    table.get::<Value>("exclude_packages");
    let has_no_empty_set = table.get("no_empty_feature_set") == Some(true);
    let mut allowed: Vec<List> = table.list("allow_feature_sets");
    if !allowed.is_empty() {
        // The tool runs just these, and heeds no other key.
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
    // The second key of each pair is the older name of the first.
    for key in ["exclude_features", "denylist"] {
        rules.exclude_features.push(table.list(key));
    }
    for key in ["exclude_feature_sets", "skip_feature_sets"] {
        skip_sets(table.list(key), rules);
    }
    for key in ["include_feature_sets", "exact_combinations"] {
        rules.imported.added_sets.extend(table.list(key));
    }

    let mut only: List = table.list("only_features");
    let isolated: Vec<List> = table.list("isolated_feature_sets");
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
fn skip_sets(sets: Vec<List>, rules: &mut Rules) {
    for set in sets {
        match set.len() {
            0 => rules.imported.no_empty_set = true,
            1 => rules.exclude_features.push(set),
            _ => rules.never_together.push(set),
        }
    }
}

/// Those tools look only at listed features, so skipping `[a, b]` where `a` implies `b` merely
/// saves them a build. Here it would keep `a` from ever being tested.
fn drop_redundancy_rules(rules: &mut Rules, package: &Package) {
    let graph = Graph::of(package);
    rules.never_together.retain(|set| {
        !set.iter().any(|member| {
            let implied = graph.closure([member]);
            set.iter().all(|other| implied.contains(other))
        })
    });
}

/// The key by which another tool leaves `package` out of the workspace's run, if one does.
pub(crate) fn skipped_by(package: &Package, metadata: &Metadata) -> Option<&'static str> {
    if package.metadata[ALL_FEATURES]["skip_package"] == true {
        return Some("skip_package");
    }
    let is_root = |it: &&Package| it.manifest_path.parent() == Some(&metadata.workspace_root);
    let root = metadata
        .packages
        .iter()
        .find(is_root)
        .map(|root| &root.metadata);
    let mut tables = root
        .into_iter()
        .chain([&metadata.workspace_metadata])
        .flat_map(tables);
    let excludes = |table| {
        Reader::new(table)
            .list::<String>("exclude_packages")
            .contains(&package.name)
    };
    tables
        .any(|(name, table)| name != ALL_FEATURES && excludes(table))
        .then_some("exclude_packages")
}

/// Notes the keys of the tools' workspace tables that are not followed.
pub(crate) fn mention_workspace_keys(metadata: &Metadata) {
    for (name, table) in tables(&metadata.workspace_metadata) {
        let place = format!("[workspace.metadata.{name}]");
        let mut reader = Reader::new(table);
        reader.list::<String>("exclude_packages");
        if name == ALL_FEATURES {
            output::note(format!(
                "not following {place}; that tool too reads only each package's table"
            ));
        } else if let Some(keys) = reader.unread() {
            output::note(format!("in {place}, not following {keys}"));
        }
    }
}

fn tables(metadata: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    let names = [ALL_FEATURES].into_iter().chain(COMBINATIONS);
    names.filter_map(|name| Some((name, metadata.get(name)?)))
}

/// A table that remembers which keys were understood.
struct Reader<'a> {
    table: &'a Value,
    read: BTreeSet<&'static str>,
}

/// A list, which cargo-feature-combinations also takes as changes to an inherited one.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Patch<T> {
    Plain(Vec<T>),
    Changes {
        r#override: Option<Vec<T>>,
        add: Option<Vec<T>>,
        remove: Option<Vec<T>>,
    },
}

impl<'a> Reader<'a> {
    fn new(table: &'a Value) -> Self {
        let read = BTreeSet::new();
        Self { table, read }
    }

    fn get<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        let value = T::deserialize(self.table.get(key)?).ok()?;
        self.read.insert(key);
        Some(value)
    }

    fn list<T: DeserializeOwned + PartialEq>(&mut self, key: &'static str) -> Vec<T> {
        match self.get(key) {
            None => Vec::new(),
            Some(Patch::Plain(items)) => items,
            Some(Patch::Changes {
                r#override,
                add,
                remove,
            }) => {
                let mut items = r#override.unwrap_or_default();
                items.retain(|item| !remove.iter().flatten().any(|it| it == item));
                items.extend(add.unwrap_or_default());
                items
            }
        }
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
