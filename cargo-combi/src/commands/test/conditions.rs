//! The `factor=value` conditions of `--where`, and the rows that meet them.

use std::collections::BTreeSet;
use std::{fmt, mem};

use anyhow::{Result, bail, ensure};
use combi_core::Constraint;
use combi_formats::records::PlanRecord;
use combi_formats::suggestion;
use combi_formats::text::wording::quoted;

use crate::cargo::CargoArguments;
use crate::records::RunRecords;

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

    /// What it asks of the rows of `plan`, if that has such a factor and value.
    fn on(&self, plan: &PlanRecord) -> Option<Constraint> {
        let factor = plan.names.find_factor(&self.factor).ok()?;
        let value = plan.names.find_value(factor, &self.value).ok()?;
        Some(Constraint::is(factor, value))
    }

    /// Fails unless one of `plans` has this factor and value.
    fn check(&self, plans: &[&PlanRecord]) -> Result<()> {
        if plans.iter().any(|plan| self.on(plan).is_some()) {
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
    // A run of `factor=value` words goes on from a `--where`, which clap may have taken.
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

/// The places in `plan` of the rows that meet all the `conditions`.
pub(super) fn rows_meeting(conditions: &[Condition], plan: &PlanRecord) -> Vec<usize> {
    let wanted: Option<Vec<Constraint>> = conditions.iter().map(|it| it.on(plan)).collect();
    let wanted = wanted.map(Constraint::all);
    let holds = |&row: &usize| wanted.as_ref().is_some_and(|it| it.holds(&plan.rows[row]));
    (0..plan.rows.len()).filter(holds).collect()
}

/// Fails unless every factor and value is known, and some row of `plans` meets the `conditions`.
pub(super) fn check(conditions: &[Condition], plans: &[&PlanRecord]) -> Result<()> {
    conditions.iter().try_for_each(|it| it.check(plans))?;
    ensure!(
        plans
            .iter()
            .any(|plan| !rows_meeting(conditions, plan).is_empty()),
        "--where: no planned row holds all these values; `cargo combi replay` runs any valid row"
    );
    Ok(())
}

/// The same after a run, which alone knows the run-time matrices.
pub(super) fn check_recorded(conditions: &[Condition], run: &RunRecords) -> Result<()> {
    if conditions.is_empty() {
        return Ok(());
    }
    let functions = run.manifests.iter().flat_map(|(_, it)| it.functions());
    let plans: Vec<PlanRecord> = functions.map(|it| it.read()).collect::<Result<_, _>>()?;
    check(conditions, &plans.iter().collect::<Vec<_>>())
}
