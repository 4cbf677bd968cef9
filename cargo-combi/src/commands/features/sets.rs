//! Planning one package's sets of features.

use std::collections::HashSet;

use anyhow::{Result, bail};
use cargo_metadata::Package;
use combi_core::{Algorithm, Budget, Cell, Error, Options, Plan, Row, Space};
use combi_formats::text::wording;

use super::extremes::Extremes;
use super::factors::{self, ON};
use super::graph::{Features, Graph};
use super::model::FeatureModel;
use super::resolver::Resolver;
use super::rules::{FeatureList, FeatureRules};
use super::thinning;
use crate::commands::plan_args;
use crate::terminal::output;

/// One build.
pub(super) struct FeatureSet {
    /// What `--features` lists.
    pub(super) features: Features,
    /// The set as a row of the model: on or off for each feature that varies. `None` if the set
    /// breaks a rule or lists a feature that does not vary. It then covers nothing.
    pub(super) row: Option<Row>,
    pub(super) uncounted: Option<Uncounted>,
}

/// Why a set does not count toward coverage even if its command passes.
#[derive(PartialEq)]
pub(super) enum Uncounted {
    /// Cargo could not say which features it turns on.
    Unresolved,
    /// Every target of the command requires a feature that it lacks.
    BuildsNothing,
    /// Cargo turns on these features of its dependencies although the set does not ask for them.
    /// The set might fail without them.
    HelpedBy(Features),
}

impl FeatureSet {
    /// The row that counts as covered if this set passes.
    pub(super) fn counted_row(&self) -> Option<Row> {
        match self.uncounted {
            None => self.row.clone(),
            Some(_) => None,
        }
    }
}

pub(super) struct FeatureSets<'a> {
    pub(super) package: &'a Package,
    pub(super) resolver: Resolver<'a>,
    pub(super) model: FeatureModel,
    /// `None` if no feature varies. Then the model has one row, which is empty.
    pub(super) space: Option<Space>,
    pub(super) options: Options,
    /// What the planner gave, before other tools' sets were added or `--partition` removed any.
    pub(super) plan: Option<Plan>,
    pub(super) sets: Vec<FeatureSet>,
}

/// How to plan.
pub(super) struct PlanSettings {
    pub(super) options: Options,
    pub(super) strength: usize,
    /// Whether a command will run, so that cargo can be asked what it would build.
    pub(super) has_command: bool,
}

impl<'a> FeatureSets<'a> {
    pub(super) fn plan(
        package: &'a Package,
        resolver: Resolver<'a>,
        mut rules: FeatureRules,
        settings: &PlanSettings,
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

        // A pinned set may list a feature that does not vary. The model has no row for such a set,
        // so it is built in addition to the plan.
        let pins = rules.pin_features.iter().map(|pin| this.pinned(pin));
        let (pins, outside): (Vec<FeatureSet>, Vec<FeatureSet>) = pins
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .partition(|set| set.row.is_some());
        let rows = this.plan_rows(&rules, pins.into_iter().filter_map(|set| set.row).collect())?;

        let mut sets: Vec<FeatureSet> = rows.into_iter().map(|row| this.set_of_row(row)).collect();
        sets.extend(outside);
        sets.extend(
            rules
                .imported
                .added_sets
                .iter()
                .map(|list| this.set_of(list)),
        );
        let mut seen = HashSet::new();
        sets.retain(|set| seen.insert(set.features.clone()));
        this.sets = sets;
        Ok(this)
    }

    fn plan_rows(&mut self, rules: &FeatureRules, mut pins: Vec<Row>) -> Result<Vec<Row>> {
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
        if rules.each_feature {
            // Pin these sets, which forces them into the plan. The pairs that they cover then
            // count, and the planner adds sets only for the rest.
            let mut alone = self.each_feature(&extremes)?;
            alone.retain(|row| seen.insert(row.clone()));
            // The sets of `--each-feature` come on top of the budget, so raise it by their number.
            // The user's own pins must still fit in the original budget.
            if let Budget::Rows(budget) = &mut self.options.budget {
                if pins.len() > *budget {
                    let (pin, budget) = (*budget, *budget);
                    bail!(Error::TooManyPins { pin, budget });
                }
                *budget = budget.saturating_add(alone.len());
            }
            pins.extend(alone);
        }
        self.options.pins = pins.iter().map(|pin| Cell::of_row(pin)).collect();

        let mut plan = plan_args::plan(space, &self.options)?;
        // Thin only the default algorithm's plan: a user who names another algorithm wants its
        // exact rows. With `--budget all`, any smaller set is already in the plan.
        if self.options.algorithm == Algorithm::Auto && self.options.budget != Budget::All {
            thinning::thin(&mut plan.rows, &pins, space.model().strength(), &extremes);
        }
        Ok(self.plan.insert(plan).rows.clone())
    }

    /// The rows of `--each-feature`: the smallest, the defaults if they are valid, and the smallest
    /// with each factor.
    fn each_feature(&self, extremes: &Extremes<'_>) -> Result<Vec<Row>> {
        let mut rows = Vec::from_iter(extremes.smallest(&[])?);
        rows.extend(self.default_row());
        for factor in 0..self.model.implied.len() {
            rows.extend(extremes.smallest(&[factor])?);
        }
        Ok(rows)
    }

    /// The row of a build with the default features, if the package has any and the rules allow it.
    pub(super) fn default_row(&self) -> Option<Row> {
        let (default, _) = self.package.features.get_key_value("default")?;
        self.set_of(std::slice::from_ref(default)).row
    }

    fn set_of_row(&self, row: Row) -> FeatureSet {
        let features = self.model.factors.listed(&row);
        FeatureSet {
            features,
            row: Some(row),
            uncounted: None,
        }
    }

    /// The set of `list` and what it implies.
    pub(super) fn set_of(&self, list: &[String]) -> FeatureSet {
        let row = self.model.closed_row(list);
        let mut features = self.model.factors.listed(&row);
        let is_row = self
            .model
            .is_built_by(&list.iter().cloned().collect(), &row);
        if !is_row {
            features.extend(list.iter().cloned());
        }
        let is_valid = self.model.labelled.model().allows(&row);
        FeatureSet {
            features,
            row: (is_row && is_valid).then_some(row),
            uncounted: None,
        }
    }

    fn pinned(&self, list: &FeatureList) -> Result<FeatureSet> {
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

    /// Tells of rules that may not do what their writer expects.
    fn mention_surprises(&self, rules: &FeatureRules) {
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

/// Which features turn on which others. A feature that cargo turns on in every build cannot vary,
/// so it is added to those that `rules` put in every set.
fn graph(
    package: &Package,
    resolver: &Resolver<'_>,
    rules: &mut FeatureRules,
    has_command: bool,
) -> Result<Graph> {
    let mut graph = Graph::of(package);
    let varying = factors::varying(package, rules);
    let varies_dependencies = varying.iter().any(|feature| feature.contains('/'));
    if !has_command && !varies_dependencies {
        return Ok(graph);
    }
    let always: Features = rules.features.concat().into_iter().collect();
    let asked = graph.closure(&always);
    let mut forced = resolver.turned_on(&always)?;
    forced.retain(|it| {
        !asked.contains(it) && (varying.contains(it) || package.features.contains_key(it))
    });
    let (foreign, own): (FeatureList, FeatureList) =
        forced.iter().cloned().partition(|it| it.contains('/'));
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
    if !varies_dependencies {
        return Ok(graph);
    }
    // Only cargo knows what turns on a dependency's features.
    for feature in varying.difference(&forced) {
        let on = resolver.turned_on(&Features::from([feature.clone()]))?;
        graph.add(feature, on.intersection(&varying).cloned().collect());
    }
    Ok(graph)
}
