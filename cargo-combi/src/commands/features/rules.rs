//! What a user says about a package's features, in flags or in its manifest.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use combi_formats::suggestion;
use combi_formats::wording::quoted;
use serde::{Deserialize, Deserializer};

/// Names of features. A flag separates them with commas or spaces.
pub(super) type List = Vec<String>;

#[derive(Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Rules (each is repeatable)")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Rules {
    /// Turn these on in every set
    #[arg(long, short = 'F', value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(super) features: Vec<List>,
    /// Never list these, though another feature may still imply them
    #[arg(long, visible_alias = "skip", value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists", alias = "skip")]
    pub(super) exclude_features: Vec<List>,
    /// Vary only these
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(super) include_features: Vec<List>,
    /// Switch these on and off together
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(super) group_features: Vec<List>,
    /// Let no set have two of these, listed or implied
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(super) mutually_exclusive_features: Vec<List>,
    /// Let every set have one of these, listed or implied
    #[arg(long, value_name = "LIST", value_parser = list)]
    #[serde(deserialize_with = "lists")]
    pub(super) at_least_one_of: Vec<List>,
    /// Always plan the set with no features, or with as few as the rules allow
    #[arg(long)]
    pub(super) pin_no_features: bool,
    /// Always plan the set with all features, or with as many as the rules allow
    #[arg(long)]
    pub(super) pin_all_features: bool,
}

fn list(text: &str) -> Result<List, &'static str> {
    let names = text.split([',', ' ']).filter(|name| !name.is_empty());
    let list: List = names.map(str::to_owned).collect();
    if list.is_empty() {
        Err("expected the names of features")
    } else {
        Ok(list)
    }
}

/// One list, or several.
fn lists<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<List>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = r#"expected ["a", "b"] or [["a", "b"], ["c", "d"]]"#
    )]
    enum Lists {
        Several(Vec<List>),
        One(List),
    }
    Ok(match Lists::deserialize(deserializer)? {
        Lists::Several(lists) => lists,
        Lists::One(list) => vec![list],
    })
}

impl Rules {
    /// The rules in a package's manifest, together with what the `flags` say of its features.
    pub(super) fn of(package: &Package, flags: &Self) -> Result<Self> {
        let place = || format!("in [package.metadata.combi] of {}", package.manifest_path);
        let mut rules = match package.metadata.get("combi") {
            Some(table) => Self::deserialize(table).with_context(place)?,
            None => Self::default(),
        };
        rules
            .check_names(package.features.keys())
            .with_context(place)?;

        // In a workspace, a flag may name features that only other packages have.
        let known = |list: &List| -> List {
            let names = list
                .iter()
                .filter(|name| package.features.contains_key(*name));
            names.cloned().collect()
        };
        for (own, given) in rules.lists_mut().into_iter().zip(flags.lists()) {
            own.extend(given.iter().map(known));
        }
        rules.pin_no_features |= flags.pin_no_features;
        rules.pin_all_features |= flags.pin_all_features;
        Ok(rules)
    }

    /// Refuses a rule that names something other than one of `features`.
    pub(super) fn check_names<'a>(&self, features: impl Iterator<Item = &'a String>) -> Result<()> {
        let features: BTreeSet<&str> = features.map(String::as_str).collect();
        let mut named = self.lists().into_iter().flatten().flatten();
        if let Some(unknown) = named.find(|name| !features.contains(name.as_str())) {
            bail!(
                "there is no feature {}; {}",
                quoted(unknown),
                suggestion(unknown, features)
            );
        }
        Ok(())
    }

    fn lists(&self) -> [&Vec<List>; 6] {
        [
            &self.features,
            &self.exclude_features,
            &self.include_features,
            &self.group_features,
            &self.mutually_exclusive_features,
            &self.at_least_one_of,
        ]
    }

    fn lists_mut(&mut self) -> [&mut Vec<List>; 6] {
        [
            &mut self.features,
            &mut self.exclude_features,
            &mut self.include_features,
            &mut self.group_features,
            &mut self.mutually_exclusive_features,
            &mut self.at_least_one_of,
        ]
    }
}
