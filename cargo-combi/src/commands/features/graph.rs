//! Which of a package's features turn on which others.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{Dependency, Package};

/// Names of features, such as `std`, or `serde/rc` for a dependency's.
pub(crate) type Features = BTreeSet<String>;

pub(crate) struct Graph {
    implied: BTreeMap<String, Vec<String>>,
    /// The features that share a name with an optional dependency.
    optional: Features,
}

impl Graph {
    pub(crate) fn of(package: &Package) -> Self {
        let optional = package
            .dependencies
            .iter()
            .filter(|it| it.optional)
            .map(dependency_key);
        let optional = optional.filter(|key| package.features.contains_key(*key));
        Self {
            implied: package.features.clone(),
            optional: optional.map(str::to_owned).collect(),
        }
    }

    /// Records that `feature` also turns on `others`.
    pub(crate) fn add(&mut self, feature: &str, others: Features) {
        self.implied
            .entry(feature.to_owned())
            .or_default()
            .extend(others);
    }

    /// The features `from` and all that they turn on.
    pub(crate) fn closure<'a>(&self, from: impl IntoIterator<Item = &'a String>) -> Features {
        self.reach(from, |_| false)
    }

    /// Like [`closure`](Self::closure), but does not follow what a feature turns on if `stop` is
    /// true of it.
    pub(crate) fn reach<'a>(
        &self,
        from: impl IntoIterator<Item = &'a String>,
        stop: impl Fn(&str) -> bool,
    ) -> Features {
        let mut open: Vec<&String> = from.into_iter().collect();
        let mut reached: Features = open.iter().copied().cloned().collect();
        while let Some(feature) = open.pop() {
            // `p/x` turns on a feature `p` if the dependency is optional. `p?/x` and `dep:p` do not.
            let owner = feature
                .split_once('/')
                .and_then(|(owner, _)| self.optional.get(owner));
            for next in self.implied.get(feature).into_iter().flatten().chain(owner) {
                if reached.insert(next.clone()) && !stop(next) {
                    open.push(next);
                }
            }
        }
        reached
    }
}

/// The name by which a manifest and its features know a dependency.
pub(crate) fn dependency_key(dependency: &Dependency) -> &str {
    dependency.rename.as_deref().unwrap_or(&dependency.name)
}

pub(crate) fn dependency<'a>(package: &'a Package, key: &str) -> Option<&'a Dependency> {
    package
        .dependencies
        .iter()
        .find(|it| dependency_key(it) == key)
}

/// The features that cargo makes for optional dependencies. Its metadata shows each as
/// `name = ["dep:name"]`, so a feature that was written just like that is among them too.
pub(crate) fn implicit_features(package: &Package) -> impl Iterator<Item = &String> {
    package.features.iter().filter_map(|(name, entries)| {
        let entry = format!("dep:{name}");
        let uses = || {
            package
                .features
                .values()
                .flatten()
                .filter(|it| **it == entry)
                .count()
        };
        (entries.len() == 1 && entries[0] == entry && uses() == 1).then_some(name)
    })
}

/// A set as `--features` takes it.
pub(crate) fn comma_separated(features: &Features) -> String {
    Vec::from_iter(features.iter().map(String::as_str)).join(",")
}
