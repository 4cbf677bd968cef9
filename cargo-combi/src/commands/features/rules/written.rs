//! What a user can say about features. Each flag is also a key of `[package.metadata.combi]`.

use std::collections::BTreeMap;
use std::convert::Infallible;

use cargo_metadata::Package;
use serde::{Deserialize, Deserializer};

use crate::commands::features::graph::dependency;

/// Names of features. A flag separates them with commas or spaces.
pub(crate) type FeatureList = Vec<String>;

#[derive(Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Rules (each is repeatable)")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct FeatureRules {
    /// Turn these on in every set
    #[arg(long, short = 'F', value_name = "LIST", value_parser = possibly_empty)]
    #[serde(deserialize_with = "lists")]
    pub(crate) features: Vec<FeatureList>,
    /// Never list these, though another feature may still imply them
    #[arg(long, visible_alias = "skip", value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists", alias = "skip")]
    pub(crate) exclude_features: Vec<FeatureList>,
    /// Vary only these
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) include_features: Vec<FeatureList>,
    /// Vary these too, such as a dependency's `serde/rc`
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) extra_features: Vec<FeatureList>,
    /// Switch these on and off together
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) group_features: Vec<FeatureList>,
    /// Let no set have two of these, listed or implied
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) mutually_exclusive_features: Vec<FeatureList>,
    /// Let no set have all of these, listed or implied
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) never_together: Vec<FeatureList>,
    /// Let every set have one of these, listed or implied
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(crate) at_least_one_of: Vec<FeatureList>,
    /// Let a feature be on only beside others: `a=b,c` for both, `a=b|c` for either
    #[arg(long, value_name = "FEATURE=LIST", value_parser = requirement)]
    #[serde(deserialize_with = "requirements")]
    pub(crate) requires: Vec<Requirement>,
    /// Always plan exactly this set, with what it implies
    #[arg(long, value_name = "LIST", value_parser = possibly_empty)]
    #[serde(deserialize_with = "lists")]
    pub(crate) pin_features: Vec<FeatureList>,
    /// Always plan the set with no features, or with as few as the rules allow
    #[arg(long)]
    pub(crate) pin_no_features: bool,
    /// Always plan the set with all features, or with as many as the rules allow
    #[arg(long)]
    pub(crate) pin_all_features: bool,
    /// Also plan a set for each feature alone, one with none and one with the defaults
    #[arg(long)]
    pub(crate) each_feature: bool,
    /// Do not follow the manifest's tables for cargo-all-features and cargo-feature-combinations
    #[arg(long)]
    pub(crate) ignore_other_tools: bool,
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) imported: Imported,
}

/// The rules that only other tools' tables can state.
#[derive(Clone, Default)]
pub(crate) struct Imported {
    /// Features that the tool never lists of its own accord.
    pub(crate) unlisted: FeatureList,
    /// Sets to run whatever the rules and the budget.
    pub(crate) added_sets: Vec<FeatureList>,
    /// Whether `added_sets` are the only valid ones.
    pub(crate) is_exhaustive: bool,
    /// If this is not empty, every planned set must be a subset of one of these lists.
    pub(crate) isolated_sets: Vec<FeatureList>,
    pub(crate) no_empty_set: bool,
}

/// A rule that `feature` may be on only if certain other features are.
#[derive(Clone)]
pub(crate) struct Requirement {
    pub(crate) feature: String,
    /// It needs one feature of each of these lists.
    pub(crate) needs: Vec<FeatureList>,
}

impl Requirement {
    fn new(feature: &str, needs: &[String]) -> Self {
        let alternatives = |need: &String| need.split('|').map(|it| it.trim().to_owned()).collect();
        Self {
            feature: feature.trim().to_owned(),
            needs: needs.iter().map(alternatives).collect(),
        }
    }
}

impl FeatureRules {
    /// Every name in the rules that a user can write.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        let others = [&self.features, &self.exclude_features, &self.pin_features];
        self.names_to_vary()
            .chain(others.into_iter().flatten().flatten())
    }

    /// The features named by rules that have an effect only on a feature that varies.
    pub(crate) fn names_to_vary(&self) -> impl Iterator<Item = &String> {
        let lists = [
            &self.include_features,
            &self.extra_features,
            &self.group_features,
            &self.mutually_exclusive_features,
            &self.never_together,
            &self.at_least_one_of,
        ];
        let required = self.requires.iter();
        let required = required.flat_map(|it| it.needs.iter().flatten().chain([&it.feature]));
        lists.into_iter().flatten().flatten().chain(required)
    }

    /// These rules without the features that `package` lacks. In a workspace, a flag may name
    /// features of other packages. A `never_together` or `pin_features` list is dropped whole if
    /// the package lacks any of it, since a shorter list would mean something else.
    pub(super) fn within(&self, package: &Package) -> Self {
        let known = |list: &FeatureList| -> FeatureList {
            list.iter().filter_map(|it| resolve(it, package)).collect()
        };
        let trimmed = |lists: &[FeatureList]| lists.iter().map(known).collect();
        let whole = |lists: &[FeatureList]| {
            let whole = lists.iter().filter(|list| known(list).len() == list.len());
            whole.map(known).collect()
        };
        let requirement = |it: &Requirement| {
            let mut needs: Vec<FeatureList> = trimmed(&it.needs);
            needs.retain(|need| !need.is_empty());
            resolve(&it.feature, package).map(|feature| Requirement { feature, needs })
        };
        Self {
            features: trimmed(&self.features),
            exclude_features: trimmed(&self.exclude_features),
            include_features: trimmed(&self.include_features),
            extra_features: trimmed(&self.extra_features),
            group_features: trimmed(&self.group_features),
            mutually_exclusive_features: trimmed(&self.mutually_exclusive_features),
            never_together: whole(&self.never_together),
            at_least_one_of: trimmed(&self.at_least_one_of),
            requires: self.requires.iter().filter_map(requirement).collect(),
            pin_features: whole(&self.pin_features),
            imported: Imported {
                added_sets: trimmed(&self.imported.added_sets),
                isolated_sets: trimmed(&self.imported.isolated_sets),
                ..self.imported.clone()
            },
            ..*self
        }
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.features.extend(other.features);
        self.exclude_features.extend(other.exclude_features);
        self.include_features.extend(other.include_features);
        self.extra_features.extend(other.extra_features);
        self.group_features.extend(other.group_features);
        self.mutually_exclusive_features
            .extend(other.mutually_exclusive_features);
        self.never_together.extend(other.never_together);
        self.at_least_one_of.extend(other.at_least_one_of);
        self.requires.extend(other.requires);
        self.pin_features.extend(other.pin_features);
        self.pin_no_features |= other.pin_no_features;
        self.pin_all_features |= other.pin_all_features;
        self.each_feature |= other.each_feature;
        self.ignore_other_tools |= other.ignore_other_tools;
        // Imported rules are added last, and once.
        self.imported = other.imported;
    }

    /// Lets the user's `own` rules win over these, which come from another tool's table: a feature
    /// that they ask to vary does so, even if the table leaves it out.
    pub(super) fn give_way_to(&mut self, own: &Self) {
        let asked = || {
            own.include_features
                .iter()
                .chain(&own.extra_features)
                .flatten()
        };
        for list in self
            .exclude_features
            .iter_mut()
            .chain([&mut self.imported.unlisted])
        {
            list.retain(|name| !asked().any(|it| it == name));
        }
        if !own.include_features.is_empty() {
            self.include_features.clear();
            self.extra_features.clear();
        }
    }
}

/// What `name` is called in `package`, if cargo would take it there: as a feature, as
/// `package/feature`, or as `dependency/feature`.
pub(super) fn resolve(name: &str, package: &Package) -> Option<String> {
    let own = |name: &str| package.features.contains_key(name).then(|| name.to_owned());
    let Some((owner, feature)) = name.split_once('/') else {
        return own(name);
    };
    if *package.name == owner && package.features.contains_key(feature) {
        return own(feature);
    }
    dependency(package, owner.trim_end_matches('?')).map(|_| name.to_owned())
}

fn split(text: &str) -> FeatureList {
    let names = text.split([',', ' ']).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

fn possibly_empty(text: &str) -> Result<FeatureList, Infallible> {
    Ok(split(text))
}

fn list(text: &str) -> Result<FeatureList, &'static str> {
    Some(split(text))
        .filter(|list| !list.is_empty())
        .ok_or("expected the names of features")
}

fn requirement(text: &str) -> Result<Requirement, &'static str> {
    let (feature, needs) = text
        .split_once('=')
        .ok_or("expected `a=b`, `a=b,c` or `a=b|c`")?;
    let needs: Vec<&str> = needs.split('|').map(str::trim).collect();
    Ok(Requirement::new(feature, &list(&needs.join("|"))?))
}

fn requirements<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Requirement>, D::Error> {
    let table = BTreeMap::<String, FeatureList>::deserialize(deserializer)?;
    Ok(table
        .iter()
        .map(|(feature, needs)| Requirement::new(feature, needs))
        .collect())
}

/// One list, or several.
fn lists<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<FeatureList>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = r#"expected ["a", "b"] or [["a", "b"], ["c", "d"]]"#
    )]
    enum Lists {
        Several(Vec<FeatureList>),
        One(FeatureList),
    }
    Ok(match Lists::deserialize(deserializer)? {
        Lists::Several(lists) => lists,
        Lists::One(list) => vec![list],
    })
}
