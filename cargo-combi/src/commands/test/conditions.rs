//! The `factor=value` conditions of `--where`, and the rows that meet them.

use std::collections::BTreeSet;
use std::process::Command;
use std::{fmt, mem};

use anyhow::{Result, bail, ensure};
use combi_core::{Cell, Row};
use combi_formats::records::{PlanRecord, control};
use combi_formats::suggestion;
use combi_formats::text::wording::quoted;

use crate::cargo::CargoArguments;

/// One `factor=value` of `--where`.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    factor: String,
    value: String,
}

impl Condition {
    fn parse(word: &str) -> Result<Self> {
        let Some((factor, value)) = word.split_once('=') else {
            bail!(
                "--where: {} is not of the form `factor=value`",
                quoted(word)
            );
        };
        Ok(Self {
            factor: factor.to_owned(),
            value: value.to_owned(),
        })
    }

    /// The value that it asks for, if `plan` has such a factor and value.
    fn cell_in(&self, plan: &PlanRecord) -> Option<Cell> {
        let factor = plan.names.find_factor(&self.factor).ok()?;
        Some(Cell::new(
            factor,
            plan.names.find_value(factor, &self.value).ok()?,
        ))
    }

    fn is_about(&self, plan: &PlanRecord) -> bool {
        plan.names.find_factor(&self.factor).is_ok()
    }

    /// Fails unless one of `plans` has this factor and value.
    fn check(&self, plans: &[&PlanRecord]) -> Result<()> {
        if plans.iter().any(|plan| self.cell_in(plan).is_some()) {
            return Ok(());
        }
        let (mut factors, mut values) = (BTreeSet::new(), BTreeSet::new());
        for names in plans.iter().map(|plan| &plan.names) {
            factors.extend(names.factors().iter().map(String::as_str));
            if let Ok(factor) = names.find_factor(&self.factor) {
                values.extend(names.labels(factor).iter().map(String::as_str));
            }
        }
        let (factor, value) = (quoted(&self.factor), quoted(&self.value));
        if values.is_empty() {
            let advice = suggestion(&self.factor, factors);
            bail!("--where: no function of these targets has a factor {factor}; {advice}");
        }
        let advice = suggestion(&self.value, values);
        bail!("--where: {factor} has no value {value}; {advice}")
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.factor, self.value)
    }
}

/// The conditions that clap has read, and those that it left among cargo's `arguments`.
pub(super) fn take(
    mut words: Vec<String>,
    arguments: &mut CargoArguments,
) -> Result<Vec<Condition>> {
    // In `--where a=1 b=2`, every `factor=value` word after the flag is a condition. If clap has
    // already taken the flag, the first words of `arguments` may continue it.
    let mut follows_where = !words.is_empty();
    let mut rest = mem::take(&mut arguments.cargo).into_iter();
    while let Some(word) = rest.next() {
        match word.split_once('=') {
            None if word == "--where" => words.push(rest.next().unwrap_or_default()),
            Some(("--where", condition)) => words.push(condition.to_owned()),
            Some(_) if follows_where && !word.starts_with('-') => words.push(word),
            _ => {
                arguments.cargo.push(word);
                follows_where = false;
                continue;
            }
        }
        follows_where = true;
    }
    let conditions = words.iter().map(|word| Condition::parse(word));
    let conditions: Vec<Condition> = conditions.collect::<Result<_>>()?;
    for Condition { factor, value } in &conditions {
        let agrees = |other: &Condition| other.factor != *factor || other.value == *value;
        ensure!(
            conditions.iter().all(agrees),
            "--where: {} is given two values, and no row holds both",
            quoted(factor)
        );
    }
    Ok(conditions)
}

/// Checks `row` against the conditions on factors that `plan` has. Returns `None` if it fails one.
/// Otherwise returns the remaining conditions, which are about factors that `plan` lacks.
pub(super) fn unmet_by<'a>(
    conditions: impl IntoIterator<Item = &'a Condition>,
    plan: &PlanRecord,
    row: &Row,
) -> Option<Vec<&'a Condition>> {
    let (own, others): (Vec<_>, Vec<_>) = conditions.into_iter().partition(|it| it.is_about(plan));
    let is_met = |condition: &&Condition| condition.cell_in(plan).is_some_and(|it| it.is_in(row));
    own.iter().all(is_met).then_some(others)
}

/// Whether the matrices that one test calls meet all the conditions between them. A matrix meets
/// the conditions on its own factors if one of its rows satisfies them all.
pub(super) fn met_together<'a>(
    wanted: Vec<&Condition>,
    matrices: impl Iterator<Item = &'a PlanRecord>,
) -> bool {
    let mut unmet = wanted.clone();
    for plan in matrices {
        let meets = |row| unmet_by(wanted.iter().copied(), plan, row).is_some();
        if plan.rows.iter().any(meets) {
            unmet.retain(|condition| !condition.is_about(plan));
        }
    }
    unmet.is_empty()
}

/// Fails unless each condition names a factor and a value of one of `plans`.
pub(super) fn check(conditions: &[Condition], plans: &[&PlanRecord]) -> Result<()> {
    conditions.iter().try_for_each(|it| it.check(plans))
}

/// Gives the conditions to the run-time matrices of the tests that `command` starts.
pub(super) fn hand_on(conditions: &[Condition], command: &mut Command) {
    command.env(control::WHERE, lines(conditions));
}

/// The conditions as a test binary reads them.
pub(super) fn lines(conditions: &[Condition]) -> String {
    Vec::from_iter(conditions.iter().map(Condition::to_string)).join("\n")
}
