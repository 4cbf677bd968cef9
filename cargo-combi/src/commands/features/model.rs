//! A package's features and rules as a model for the planner.
//!
//! Each feature that varies is a factor with the values off and on. `fast = ["simd"]` becomes the
//! constraint that `simd` is on wherever `fast` is, so every valid row is a set that cargo would
//! build exactly as listed.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use cargo_metadata::Package;
use combi_core::{Constraint, Error, Limits, Model, Row, Space};
use combi_formats::{LabelledModel, Names};

use super::factors::{Factors, OFF, ON};
use super::graph::{Features, Graph};
use super::rules::{FeatureList, FeatureRules};

pub(super) struct FeatureModel {
    pub(super) factors: Factors,
    pub(super) names: Names,
    pub(super) graph: Graph,
    /// For each factor, the factors that it turns on directly, and not by way of another factor.
    pub(super) implied: Vec<Vec<usize>>,
    /// All constraints but those in `implied`.
    pub(super) other_rules: Vec<Constraint>,
    pub(super) labelled: LabelledModel<String>,
}

impl FeatureModel {
    pub(super) fn new(
        package: &Package,
        graph: Graph,
        rules: &FeatureRules,
        strength: usize,
    ) -> Result<Self> {
        let factors = Factors::new(package, rules)?;
        let names = factors.names();
        let model = Model::new(names.levels()).with_strength(strength);
        let mut this = Self {
            implied: vec![Vec::new(); factors.members.len()],
            other_rules: Vec::new(),
            labelled: LabelledModel::new(model, Vec::new()),
            factors,
            names,
            graph,
        };
        let enablers = this.add_implications();
        this.add_rules(rules, &enablers);
        this.add_imported_rules(rules);
        Ok(this)
    }

    /// The checked model, which knows the combinations that the rules allow. `None` if no feature
    /// varies.
    pub(super) fn space(&self) -> Result<Option<Space>> {
        let model = self.labelled.model();
        let unsatisfiable =
            |rules: &[usize]| format!("no set meets these rules:{}", self.labelled.quote(rules));
        if model.levels().is_empty() {
            return match model.first_broken(&[]) {
                Some(broken) => bail!(unsatisfiable(&[broken])),
                None => Ok(None),
            };
        }
        Space::new(model.clone(), Limits::COMMAND)
            .map(Some)
            .map_err(|error| match error {
                Error::Unsatisfiable { constraints } => anyhow!(unsatisfiable(&constraints)),
                error => anyhow!(error),
            })
    }

    /// The row that has `features` on, together with the always-on features and everything that
    /// either implies.
    pub(super) fn closed_row<'a>(&'a self, features: impl IntoIterator<Item = &'a String>) -> Row {
        let listed = features.into_iter().chain(&self.factors.always);
        let mut row = self.factors.row(&self.graph.closure(listed));
        // A factor may be a group of features. If one member is on, all are, so also turn on
        // whatever the other members imply.
        for factor in 0..row.len() {
            if row[factor] == ON {
                spread(&mut row, factor, ON, &self.implied);
            }
        }
        row
    }

    /// Whether building `row` turns on everything that `features` do. It may not if one of them has
    /// no factor, such as an excluded feature, since a row cannot list that.
    pub(super) fn is_built_by(&self, features: &Features, row: &Row) -> bool {
        let built = self.graph.closure(&self.factors.listed(row));
        self.graph
            .closure(features)
            .iter()
            .all(|it| built.contains(it) || it == "default")
    }

    /// Adds a constraint for each factor that turns on another.
    ///
    /// Returns, for every feature, a list of conditions. The feature is on if any of them holds.
    /// Rules need this because they may name a feature that has no factor. An excluded `simd`, say,
    /// is still on whenever `fast` is.
    fn add_implications(&mut self) -> BTreeMap<String, Vec<Constraint>> {
        let mut enablers: BTreeMap<String, Vec<Constraint>> = BTreeMap::new();
        // The last source, `None`, stands for the features that are on in every set.
        for source in (0..self.implied.len()).map(Some).chain([None]) {
            let (members, is_on) = match source {
                Some(factor) => (
                    self.factors.members[factor].clone(),
                    Constraint::is(factor, ON),
                ),
                None => (
                    self.factors.always.iter().cloned().collect(),
                    Constraint::all([]),
                ),
            };
            for feature in self
                .graph
                .reach(&members, |next| self.factors.of(next).is_some())
            {
                let Some(target) = self.factors.of(&feature).filter(|&it| Some(it) != source)
                else {
                    enablers.entry(feature).or_default().push(is_on.clone());
                    continue;
                };
                let constraint = is_on.clone().implies(Constraint::is(target, ON));
                let label = format!("{} implies {feature}", members.join(","));
                match source {
                    Some(source) => {
                        self.implied[source].push(target);
                        self.labelled.require(constraint, label);
                    }
                    None => self.require(constraint, label),
                }
            }
        }
        enablers
    }

    fn add_rules(&mut self, rules: &FeatureRules, enablers: &BTreeMap<String, Vec<Constraint>>) {
        let is_on = |feature: &String| {
            Constraint::any(enablers.get(feature).into_iter().flatten().cloned())
        };
        let each_on = |list: &FeatureList| -> Vec<Constraint> {
            Features::from_iter(list.clone())
                .iter()
                .map(is_on)
                .collect()
        };
        for list in &rules.mutually_exclusive_features {
            let label = format!("{} are mutually exclusive", list.join(", "));
            self.require(Constraint::at_most_one(&each_on(list)), label);
        }
        for list in &rules.never_together {
            let label = format!("{} are never together", list.join(", "));
            self.require(!Constraint::all(each_on(list)), label);
        }
        for list in rules.at_least_one_of.iter().filter(|list| !list.is_empty()) {
            let label = format!("at least one of {} is on", list.join(", "));
            self.require(Constraint::any(each_on(list)), label);
        }
        for requirement in &rules.requires {
            for need in &requirement.needs {
                let label = format!("{} requires {}", requirement.feature, need.join(" or "));
                self.require(
                    is_on(&requirement.feature).implies(Constraint::any(each_on(need))),
                    label,
                );
            }
        }
    }

    fn add_imported_rules(&mut self, rules: &FeatureRules) {
        let imported = &rules.imported;
        let factors = || 0..self.implied.len();
        // Builds the condition that a row agrees with the row of `set` on every factor whose value
        // there is in `values`. With `[OFF, ON]` the rows must be equal. With `[OFF]` the row may
        // have no feature from outside `set`.
        let agrees_where = |set: &FeatureList, values: &[usize]| {
            let row = self.closed_row(set);
            let fixed = factors().filter(|&factor| values.contains(&row[factor]));
            Constraint::all(fixed.map(|factor| Constraint::is(factor, row[factor])))
        };
        let mut found = Vec::new();
        if imported.is_exhaustive {
            let sets = imported
                .added_sets
                .iter()
                .map(|set| agrees_where(set, &[OFF, ON]));
            found.push((Constraint::any(sets), "allow_feature_sets"));
        }
        if !imported.isolated_sets.is_empty() {
            let sets = imported
                .isolated_sets
                .iter()
                .map(|set| agrees_where(set, &[OFF]));
            found.push((Constraint::any(sets), "isolated_feature_sets"));
        }
        if imported.no_empty_set && self.factors.always.is_empty() {
            let any_on = Constraint::any(factors().map(|factor| Constraint::is(factor, ON)));
            found.push((any_on, "no_empty_feature_set"));
        }
        for (constraint, key) in found {
            self.require(constraint, format!("the manifest's {key}"));
        }
    }

    fn require(&mut self, constraint: Constraint, label: String) {
        self.other_rules.push(constraint.clone());
        self.labelled.require(constraint, label);
    }
}

/// Sets `factor`, and every factor reachable from it along `edges`, to `value`. Returns the factors
/// that changed.
pub(super) fn spread(
    row: &mut [usize],
    factor: usize,
    value: usize,
    edges: &[Vec<usize>],
) -> Vec<usize> {
    let mut changed = Vec::from_iter((row[factor] != value).then_some(factor));
    row[factor] = value;
    let mut open = vec![factor];
    while let Some(from) = open.pop() {
        for &next in &edges[from] {
            if row[next] != value {
                row[next] = value;
                changed.push(next);
                open.push(next);
            }
        }
    }
    changed
}
