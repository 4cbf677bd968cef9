//! A package's features as a model: one on/off factor for each feature or group that varies.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use cargo_metadata::Package;
use combi_core::Constraint;
use combi_formats::Names;
use combi_formats::wording::quoted;

use super::graph::Graph;
use super::rules::{List, Rules};

pub(super) const OFF: usize = 0;
pub(super) const ON: usize = 1;

/// A constraint, and the words for it in an error.
pub(super) struct Rule {
    pub(super) constraint: Constraint,
    pub(super) words: String,
}

pub(super) struct Switches<'a> {
    /// The features that each factor switches.
    members: Vec<Vec<&'a str>>,
    /// The features that every set lists.
    always: Vec<&'a str>,
    graph: Graph<'a>,
}

impl<'a> Switches<'a> {
    pub(super) fn new(package: &'a Package, rules: &Rules) -> Result<Self> {
        let is_in =
            |lists: &[List], feature: &str| lists.iter().flatten().any(|name| name == feature);
        let features = package.features.keys().map(String::as_str);
        let (always, others): (Vec<_>, Vec<_>) = features.partition(|f| is_in(&rules.features, f));
        let varies = |feature: &&str| {
            let is_included =
                rules.include_features.is_empty() || is_in(&rules.include_features, feature);
            is_included && !is_in(&rules.exclude_features, feature)
        };

        let mut members: Vec<Vec<&str>> = Vec::new();
        let mut factor_of_group = BTreeMap::new();
        for feature in others.into_iter().filter(varies) {
            let factor = match group_of(feature, &rules.group_features)? {
                Some(group) => *factor_of_group.entry(group).or_insert(members.len()),
                None => members.len(),
            };
            members.resize(members.len().max(factor + 1), Vec::new());
            members[factor].push(feature);
        }
        let graph = Graph::of(package);
        Ok(Self {
            members,
            always,
            graph,
        })
    }

    pub(super) fn names(&self) -> Names {
        let factor =
            |members: &Vec<&str>| (members.join(","), vec!["off".to_owned(), "on".to_owned()]);
        Names::new(self.members.iter().map(factor).collect())
    }

    /// The set that `row` stands for, as `--features` takes it.
    pub(super) fn list(&self, row: &[usize]) -> String {
        let on = self
            .members
            .iter()
            .zip(row)
            .filter(|(_, value)| **value == ON);
        let set: BTreeSet<&str> = on
            .flat_map(|(members, _)| members)
            .chain(&self.always)
            .copied()
            .collect();
        Vec::from_iter(set).join(",")
    }

    /// What the manifest implies, and then what the user's `rules` demand.
    pub(super) fn rules(&self, rules: &Rules) -> Vec<Rule> {
        let (mut all, enablers) = self.implications();
        let is_on =
            |feature: &str| Constraint::any(enablers.get(feature).into_iter().flatten().cloned());
        let each_on = |list: &List| {
            let distinct: BTreeSet<&String> = list.iter().collect();
            distinct
                .into_iter()
                .map(|name| is_on(name))
                .collect::<Vec<_>>()
        };
        for list in &rules.mutually_exclusive_features {
            all.push(Rule {
                constraint: Constraint::at_most_one(&each_on(list)),
                words: format!("{} are mutually exclusive", list.join(", ")),
            });
        }
        for list in rules.at_least_one_of.iter().filter(|list| !list.is_empty()) {
            all.push(Rule {
                constraint: Constraint::any(each_on(list)),
                words: format!("at least one of {} is on", list.join(", ")),
            });
        }
        all
    }

    /// The rules that keep each set closed, and for every feature the conditions that turn it on.
    /// A feature with no factor of its own is on whenever one that implies it is.
    fn implications(&self) -> (Vec<Rule>, BTreeMap<&'a str, Vec<Constraint>>) {
        let factors = self.members.iter().enumerate();
        let factor_of: BTreeMap<&str, usize> = factors
            .clone()
            .flat_map(|(factor, members)| members.iter().map(move |&m| (m, factor)))
            .collect();
        let sources = factors.map(|(factor, members)| (members, Constraint::is(factor, ON)));

        let mut rules = Vec::new();
        let mut enablers: BTreeMap<&str, Vec<Constraint>> = BTreeMap::new();
        for (members, is_on) in sources.chain([(&self.always, Constraint::all([]))]) {
            for feature in self
                .graph
                .reach(members, |next| factor_of.contains_key(next))
            {
                match factor_of.get(feature) {
                    Some(&factor) if !members.contains(&feature) => rules.push(Rule {
                        constraint: is_on.clone().implies(Constraint::is(factor, ON)),
                        words: format!("{} implies {feature}", members.join(",")),
                    }),
                    _ => enablers.entry(feature).or_default().push(is_on.clone()),
                }
            }
        }
        (rules, enablers)
    }

    /// The features among `unwanted` that some set turns on all the same.
    pub(super) fn still_implied<'b>(&self, unwanted: &'b [List]) -> Vec<&'b String> {
        let listed: Vec<&str> = self
            .members
            .iter()
            .flatten()
            .chain(&self.always)
            .copied()
            .collect();
        let reached = self.graph.reach(&listed, |_| false);
        unwanted
            .iter()
            .flatten()
            .filter(|name| reached.contains(name.as_str()))
            .collect()
    }
}

fn group_of(feature: &str, groups: &[List]) -> Result<Option<usize>> {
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
