//! Planning one package's sets of features.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;
use combi_core::{Algorithm, Budget, Cell, Error, Options, Plan, Row, Space};
use combi_formats::text::wording;

use super::extremes::Extremes;
use super::factors::{self, ON};
use super::graph::{Features, Graph};
use super::model::FeatureModel;
use super::resolver::{Resolver, comma_separated};
use super::rules::{List, Rules};
use super::thinning;
use crate::commands::plan_args;
use crate::terminal::output;

/// One build.
pub(super) struct Set {
    /// What `--features` lists.
    pub(super) features: Features,
    /// Its row, unless it lies outside the model and so covers nothing.
    pub(super) row: Option<Row>,
}

pub(super) struct FeatureSets<'a> {
    pub(super) package: &'a Package,
    pub(super) resolver: Resolver<'a>,
    pub(super) model: FeatureModel,
    /// `None` if no feature varies. Then the model has one row, which is empty.
    pub(super) space: Option<Space>,
    pub(super) options: Options,
    /// The planner's account of the rows, before any sets were added or left out.
    pub(super) plan: Option<Plan>,
    pub(super) sets: Vec<Set>,
}

/// How to plan.
pub(super) struct Settings {
    pub(super) options: Options,
    pub(super) strength: usize,
    /// Whether a command will run, so that cargo can be asked what it would build.
    pub(super) has_command: bool,
}

impl<'a> FeatureSets<'a> {
    pub(super) fn plan(
        package: &'a Package,
        resolver: Resolver<'a>,
        mut rules: Rules,
        settings: &Settings,
    ) -> Result<Self> {
        let graph = graph(package, &resolver, &mut rules, settings.has_command)?;
        let model = FeatureModel::new(package, graph, &rules, settings.strength)?;
        let mut this = Self {
            package,
            resolver,
            space: model.space()?,
            model,
            options: settings.options.clone(),
            plan: None,
            sets: Vec::new(),
        };
        this.mention_surprises(&rules);

        // A pin that names a feature which does not vary is no row of the model.
        let pins = rules.pin_features.iter().map(|pin| this.pinned(pin));
        let (pins, outside): (Vec<Set>, Vec<Set>) = pins
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .partition(|set| set.row.is_some());
        let rows = this.plan_rows(&rules, pins.into_iter().filter_map(|set| set.row).collect())?;

        let mut sets: Vec<Set> = rows.into_iter().map(|row| this.set_of_row(row)).collect();
        sets.extend(outside);
        sets.extend(
            rules
                .imported
                .added_sets
                .iter()
                .map(|list| this.set_of(list)),
        );
        if rules.each_feature {
            sets.extend(this.each_feature()?);
        }
        let mut seen = HashSet::new();
        sets.retain(|set| seen.insert(set.features.clone()));
        this.sets = sets;
        Ok(this)
    }

    fn plan_rows(&mut self, rules: &Rules, mut pins: Vec<Row>) -> Result<Vec<Row>> {
        let Some(space) = &self.space else {
            return Ok(vec![Row::new()]);
        };
        let extremes = Extremes::new(&self.model, space);
        if rules.pin_no_features {
            pins.push(extremes.smallest(&[])?.ok_or(Error::TooHard)?);
        }
        if rules.pin_all_features {
            pins.push(extremes.largest()?);
        }
        let mut seen = HashSet::new();
        pins.retain(|pin| seen.insert(pin.clone()));
        self.options.pins = pins.iter().map(|pin| Cell::of_row(pin)).collect();

        let mut plan = plan_args::plan(space, &self.options)?;
        // The published methods give their own rows, and the whole product has none to spare.
        if self.options.algorithm == Algorithm::Auto && self.options.budget != Budget::All {
            thinning::thin(&mut plan.rows, &pins, space.model().strength(), &extremes);
        }
        Ok(self.plan.insert(plan).rows.clone())
    }

    /// The sets of `--each-feature`: the least, the defaults if they are valid, and each factor alone.
    fn each_feature(&self) -> Result<Vec<Set>> {
        let Some(space) = &self.space else {
            return Ok(Vec::new());
        };
        let extremes = Extremes::new(&self.model, space);
        let mut rows = Vec::from_iter(extremes.smallest(&[])?);
        rows.extend(self.default_row());
        for factor in 0..self.model.implied.len() {
            rows.extend(extremes.smallest(&[factor])?);
        }
        Ok(rows.into_iter().map(|row| self.set_of_row(row)).collect())
    }

    /// The row of a build with the default features, if the package has any and the rules allow it.
    pub(super) fn default_row(&self) -> Option<Row> {
        let (default, _) = self.package.features.get_key_value("default")?;
        self.set_of(std::slice::from_ref(default)).row
    }

    pub(super) fn set_of_row(&self, row: Row) -> Set {
        let features = self.model.factors.listed(&row);
        Set {
            features,
            row: Some(row),
        }
    }

    /// The set of `list` and what it implies.
    fn set_of(&self, list: &[String]) -> Set {
        let row = self.model.closed_row(list);
        let mut features = self.model.factors.listed(&row);
        let is_row = self
            .model
            .is_built_by(&list.iter().cloned().collect(), &row);
        if !is_row {
            features.extend(list.iter().cloned());
        }
        let is_valid = self.model.labelled.model().allows(&row);
        Set {
            features,
            row: (is_row && is_valid).then_some(row),
        }
    }

    fn pinned(&self, list: &List) -> Result<Set> {
        let set = self.set_of(list);
        let labelled = &self.model.labelled;
        let row = self.model.closed_row(list);
        if let Some(broken) = labelled.model().first_broken(&row)
            && self.model.is_built_by(&set.features, &row)
        {
            bail!(
                "the pinned set [{}] breaks a rule:{}",
                list.join(","),
                labelled.quote(&[broken])
            );
        }
        Ok(set)
    }

    /// Adds to each set what cargo turns on unasked, so that nothing is counted as off that is on.
    pub(super) fn confirm(&mut self, has_command: bool) {
        if !has_command && !self.model.factors.features().any(|it| it.contains('/')) {
            return;
        }
        for index in 0..self.sets.len() {
            let listed = &self.sets[index].features;
            let name = format!("{}: [{}]", self.package.name, comma_separated(listed));
            let on = self.resolver.turned_on(listed).and_then(|on| {
                ensure!(
                    self.resolver.has_target(&on),
                    "every target requires a feature that it lacks"
                );
                Ok(on)
            });
            let mut unasked: Vec<String> = match on {
                Ok(on) => on.difference(listed).cloned().collect(),
                Err(error) => {
                    output::warn(format!("{name} counts for no coverage, as {error}"));
                    self.sets[index].row = None;
                    continue;
                }
            };
            unasked.retain(|feature| self.model.factors.of(feature).is_some());
            if !unasked.is_empty() {
                output::note(format!(
                    "{name} also turns on {}",
                    wording::list(&unasked, 8)
                ));
                unasked.extend(listed.iter().cloned());
                self.sets[index] = self.set_of(&unasked);
            }
        }
    }

    fn mention_surprises(&self, rules: &Rules) {
        let (package, factors) = (&self.package.name, &self.model.factors);
        let reached = self
            .model
            .graph
            .closure(factors.features().chain(&factors.always));
        let mut implied = rules.exclude_features.concat();
        implied.retain(|name| reached.contains(name) && !factors.always.contains(name));
        if !implied.is_empty() {
            let implied = wording::list(&implied, 8);
            output::note(format!(
                "{package}: excluded, but implied by other features: {implied}"
            ));
        }
        let impossible = self.space.iter().flat_map(Space::impossible_values);
        let never_on = impossible.filter(|cell| cell.value == ON);
        let never_on: Vec<String> = never_on
            .map(|cell| self.model.names.factor(cell.factor).to_owned())
            .collect();
        if !never_on.is_empty() {
            let never_on = wording::list(&never_on, 8);
            output::warn(format!("{package}: the rules allow no set with {never_on}"));
        }
    }
}

/// What turns on what. Features that are on in every build are added to `rules` as such.
fn graph(
    package: &Package,
    resolver: &Resolver<'_>,
    rules: &mut Rules,
    has_command: bool,
) -> Result<Graph> {
    let mut graph = Graph::of(package);
    let varying = factors::varying(package, rules);
    let has_foreign = varying.iter().any(|feature| feature.contains('/'));
    if !has_command && !has_foreign {
        return Ok(graph);
    }
    let always: Features = rules.features.concat().into_iter().collect();
    let asked = graph.closure(&always);
    let mut forced = resolver.turned_on(&always)?;
    forced.retain(|it| {
        !asked.contains(it) && (varying.contains(it) || package.features.contains_key(it))
    });
    let (foreign, own): (List, List) = forced.iter().cloned().partition(|it| it.contains('/'));
    for (features, reason) in [(own, "a dev-dependency asks"), (foreign, "a manifest asks")] {
        if !features.is_empty() {
            let list = wording::list(&features, 8);
            output::note(format!(
                "{}: always on, since {reason} for them: {list}",
                package.name
            ));
            rules.features.push(features);
        }
    }
    // Only cargo knows what turns on a dependency's features.
    for feature in varying.difference(&forced).filter(|_| has_foreign) {
        let on = resolver.turned_on(&Features::from([feature.clone()]))?;
        graph.add(feature, on.intersection(&varying).cloned().collect());
    }
    Ok(graph)
}
