//! Which features vary: one on/off factor for each such feature or group.
//!
//! A factor is one switch that the planner sets. A row holds a value for every factor, and so
//! describes one set of features.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use cargo_metadata::Package;
use combi_core::Row;
use combi_formats::Names;
use combi_formats::text::wording::quoted;

use super::graph::Features;
use super::rules::{FeatureList, FeatureRules};

pub(super) const OFF: usize = 0;
pub(super) const ON: usize = 1;

pub(super) struct Factors {
    /// The features that each factor switches.
    pub(super) members: Vec<FeatureList>,
    /// The features that every set lists.
    pub(super) always: Features,
    factor_of: BTreeMap<String, usize>,
}

impl Factors {
    pub(super) fn new(package: &Package, rules: &FeatureRules) -> Result<Self> {
        let always: Features = rules.features.concat().into_iter().collect();
        let mut varying = varying(package, rules);
        varying.retain(|feature| !always.contains(feature));
        // With `default = ["std"]`, where `std` varies too, listing `default` gives no build that
        // listing `std` does not. Varying it would only add sets.
        let is_listed = |entry: &String| varying.contains(entry) || always.contains(entry);
        let is_idle = package
            .features
            .get("default")
            .is_some_and(|it| it.iter().all(is_listed));
        if is_idle && !rules.names_to_vary().any(|name| name == "default") {
            varying.remove("default");
        }

        let (mut members, mut factor_of) = (Vec::<FeatureList>::new(), BTreeMap::new());
        let mut factor_of_group = BTreeMap::new();
        for feature in varying {
            let factor = match group_of(&feature, &rules.group_features)? {
                Some(group) => *factor_of_group.entry(group).or_insert(members.len()),
                None => members.len(),
            };
            members.resize(members.len().max(factor + 1), Vec::new());
            members[factor].push(feature.clone());
            factor_of.insert(feature, factor);
        }
        Ok(Self {
            members,
            always,
            factor_of,
        })
    }

    pub(super) fn names(&self) -> Names {
        let labels = || vec!["off".to_owned(), "on".to_owned()];
        Names::new(
            self.members
                .iter()
                .map(|it| (it.join(","), labels()))
                .collect(),
        )
    }

    pub(super) fn of(&self, feature: &str) -> Option<usize> {
        self.factor_of.get(feature).copied()
    }

    /// Every feature that varies.
    pub(super) fn features(&self) -> impl Iterator<Item = &String> {
        self.factor_of.keys()
    }

    /// The features to list for `row`.
    pub(super) fn listed(&self, row: &[usize]) -> Features {
        let on = self
            .members
            .iter()
            .zip(row)
            .filter(|(_, value)| **value == ON);
        on.flat_map(|(members, _)| members)
            .chain(&self.always)
            .cloned()
            .collect()
    }

    /// The row in which the factors of `features` are on.
    pub(super) fn row(&self, features: &Features) -> Row {
        let mut row = vec![OFF; self.members.len()];
        for factor in features.iter().filter_map(|feature| self.of(feature)) {
            row[factor] = ON;
        }
        row
    }
}

/// The features that the rules let vary. A dependency's feature, such as `serde/rc`, varies only if
/// a rule names it.
pub(super) fn varying(package: &Package, rules: &FeatureRules) -> Features {
    let mut varying: BTreeSet<&String> = match rules.include_features.as_slice() {
        [] => {
            let of_dependencies = rules.names_to_vary().filter(|name| name.contains('/'));
            package.features.keys().chain(of_dependencies).collect()
        }
        included => included
            .iter()
            .chain(&rules.extra_features)
            .flatten()
            .collect(),
    };
    for excluded in rules
        .exclude_features
        .iter()
        .flatten()
        .chain(&rules.imported.unlisted)
    {
        varying.remove(excluded);
    }
    varying.into_iter().cloned().collect()
}

fn group_of(feature: &str, groups: &[FeatureList]) -> Result<Option<usize>> {
    let mut holders =
        (0..groups.len()).filter(|&group| groups[group].iter().any(|name| name == feature));
    let first = holders.next();
    if let Some(first) = first
        && holders.any(|other| groups[other] != groups[first])
    {
        bail!("{} is in two groups; join them into one", quoted(feature));
    }
    Ok(first)
}
