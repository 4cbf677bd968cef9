//! Planning one package's sets of features.

use anyhow::{Result, anyhow, bail};
use cargo_metadata::Package;
use combi_core::{Cell, Error, Limits, Model, Row, Space};
use combi_formats::{Names, wording};

use super::rules::Rules;
use super::switches::{OFF, ON, Rule, Switches};
use crate::planning::account::Account;
use crate::planning::plan_args::{self, PlanArgs};
use crate::terminal::output;

pub(super) struct FeatureSets<'a> {
    pub(super) package: &'a Package,
    pub(super) switches: Switches<'a>,
    pub(super) names: Names,
    /// `None` if no feature varies. Then there is one set, whose row is empty.
    pub(super) space: Option<Space>,
    pub(super) rows: Vec<Row>,
    /// What the sets cover.
    pub(super) summary: String,
}

impl<'a> FeatureSets<'a> {
    pub(super) fn plan(
        package: &'a Package,
        rules: &Rules,
        strength: usize,
        args: &PlanArgs,
    ) -> Result<Self> {
        let switches = Switches::new(package, rules)?;
        let names = switches.names();
        let space = space(&names, switches.rules(rules), strength)?;
        let mut sets = Self {
            package,
            switches,
            names,
            space,
            rows: vec![Row::new()],
            summary: format!("{}: 1 set, since no feature varies", package.name),
        };
        sets.mention_surprises(rules);
        let Some(space) = &sets.space else {
            return Ok(sets);
        };

        let mut options = args.options();
        for (is_pinned, value) in [(rules.pin_no_features, OFF), (rules.pin_all_features, ON)] {
            if is_pinned {
                options.pins.push(most_with(value, space)?);
            }
        }
        options.pins.dedup();
        let plan = plan_args::plan(space, &options)?;
        let account = Account {
            space,
            names: &sets.names,
            rows: &plan.rows,
            noun: "set",
        };
        sets.summary = format!(
            "{}: {}",
            package.name,
            account.plan_lines(&plan, &options).join("\n")
        );
        sets.rows = plan.rows;
        Ok(sets)
    }

    fn mention_surprises(&self, rules: &Rules) {
        let package = &self.package.name;
        let implied = self.switches.still_implied(&rules.exclude_features);
        if !implied.is_empty() {
            let implied = wording::list(&implied.into_iter().cloned().collect::<Vec<_>>(), 8);
            output::note(format!(
                "{package}: excluded, but implied by other features: {implied}"
            ));
        }
        let impossible = self.space.iter().flat_map(Space::impossible_values);
        let never_on = impossible.filter(|cell| cell.value == ON);
        let never_on: Vec<String> = never_on
            .map(|cell| self.names.factor(cell.factor).to_owned())
            .collect();
        if !never_on.is_empty() {
            let never_on = wording::list(&never_on, 8);
            output::warn(format!("{package}: the rules allow no set with {never_on}"));
        }
    }
}

fn space(names: &Names, rules: Vec<Rule>, strength: usize) -> Result<Option<Space>> {
    if names.factors().is_empty() {
        if let Some(broken) = rules.iter().find(|rule| !rule.constraint.holds(&[])) {
            bail!("no set meets the rule that {}", broken.words);
        }
        return Ok(None);
    }
    let mut model = Model::new(names.levels()).with_strength(strength);
    for rule in &rules {
        model = model.require(rule.constraint.clone());
    }
    let space = Space::new(model, Limits::COMMAND).map_err(|error| match error {
        Error::Unsatisfiable { constraints } => {
            let words: Vec<&str> = constraints
                .iter()
                .map(|&index| rules[index].words.as_str())
                .collect();
            anyhow!("no set meets these rules:\n  {}", words.join("\n  "))
        }
        error => anyhow!(error),
    })?;
    Ok(Some(space))
}

/// A valid row in which no further factor could take `value`.
fn most_with(value: usize, space: &Space) -> Result<Vec<Cell>> {
    let wanted = vec![value; space.model().levels().len()];
    let mut row = space.nearest_valid(&[], &wanted)?.ok_or(Error::TooHard)?;
    for factor in 0..wanted.len() {
        if row[factor] != value {
            let mut fixed = Cell::of_row(&row);
            fixed.retain(|cell| cell.value == value);
            fixed.push(Cell::new(factor, value));
            row = space.nearest_valid(&fixed, &wanted)?.unwrap_or(row);
        }
    }
    Ok(Cell::of_row(&row))
}
