//! Which of a package's features turn on which others.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Package;

pub(super) struct Graph<'a> {
    implied: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Graph<'a> {
    pub(super) fn of(package: &'a Package) -> Self {
        let optional = package
            .dependencies
            .iter()
            .filter(|dependency| dependency.optional);
        let optional: BTreeSet<&str> = optional
            .map(|d| d.rename.as_deref().unwrap_or(&d.name))
            .collect();
        // `p/x` turns on a feature `p` if the dependency is optional. `p?/x` and `dep:p` turn on none.
        let feature_of = |entry: &'a String| {
            let name = match entry.split_once('/') {
                Some((dependency, _)) => optional.contains(dependency).then_some(dependency)?,
                None => entry,
            };
            package.features.contains_key(name).then_some(name)
        };
        let features = package.features.iter();
        let implied = features
            .map(|(name, all)| (name.as_str(), all.iter().filter_map(feature_of).collect()));
        Self {
            implied: implied.collect(),
        }
    }

    /// The features `from` and all that they turn on, not looking past those that `stop`.
    pub(super) fn reach(&self, from: &[&'a str], stop: impl Fn(&str) -> bool) -> BTreeSet<&'a str> {
        let mut reached: BTreeSet<&str> = from.iter().copied().collect();
        let mut open = from.to_vec();
        while let Some(feature) = open.pop() {
            for &next in &self.implied[feature] {
                if reached.insert(next) && !stop(next) {
                    open.push(next);
                }
            }
        }
        reached
    }
}
