//! `--where`: running only the rows that hold certain values.
//!
//! The rows are picked by their tests' names, so the runner counts the others as filtered out and
//! never as passed.

use std::collections::BTreeSet;
use std::mem;

use anyhow::{Result, bail, ensure};
use combi_core::Constraint;
use combi_formats::record::PlanRecord;
use combi_formats::suggestion;
use combi_formats::wording::quoted;

use super::runner::NEXTEST_FILTERSET;
use crate::harness::{Argument, CargoArguments, Function, Runner};

/// Keeps each filterset well below the longest argument that a system takes.
const TESTS_PER_FILTERSET: usize = 100;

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

/// The conditions that clap has read, and those that it left among cargo's `arguments`.
pub(super) fn take_conditions(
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
    words.iter().map(|word| Condition::parse(word)).collect()
}

/// The `arguments`, narrowed to the rows of `functions` that meet all the `conditions`.
pub(super) fn narrow(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    functions: &[Function],
) -> Result<CargoArguments> {
    let plans: Vec<&PlanRecord> = functions.iter().map(|function| &function.plan).collect();
    conditions.iter().try_for_each(|it| it.check(&plans))?;

    let mut selected = Vec::new();
    for function in functions {
        let tests = rows_meeting(conditions, &function.plan).map(|row| function.test_name(row));
        selected.push((function.nextest_id(), tests.collect::<Vec<_>>()));
    }
    ensure!(
        selected.iter().any(|(_, tests)| !tests.is_empty()),
        "--where: no planned row holds all these values; `cargo combi replay` runs any valid row"
    );
    match runner {
        Runner::Cargo => for_libtest(arguments, selected.into_iter().flat_map(|it| it.1)),
        Runner::Nextest => Ok(for_nextest(arguments, &selected)),
    }
}

fn rows_meeting(conditions: &[Condition], plan: &PlanRecord) -> impl Iterator<Item = usize> {
    let wanted: Option<Vec<Constraint>> = conditions.iter().map(|it| it.on(plan)).collect();
    let wanted = wanted.map(Constraint::all);
    let holds = move |row: &usize| wanted.as_ref().is_some_and(|it| it.holds(&plan.rows[*row]));
    (0..plan.rows.len()).filter(holds)
}

/// libtest runs what fits any of its filters, so the user's are applied here and then replaced.
fn for_libtest(
    arguments: &CargoArguments,
    tests: impl Iterator<Item = String>,
) -> Result<CargoArguments> {
    let mut narrowed = arguments.clone();
    let (mut filters, mut skipped) = (narrowed.take_positionals(), Vec::new());
    let (mut exact, mut others) = (false, Vec::new());
    for argument in Argument::of_libtest(&arguments.tests) {
        match argument {
            Argument::Positional(filter) => filters.push(filter),
            Argument::Option(name, filter) if name == "--skip" => skipped.push(filter),
            flag if flag.is("--exact") => exact = true,
            other => others.push(other),
        }
    }
    let fits_any = |test: &str, filters: &[String]| {
        let fits = |filter: &String| test == filter || (!exact && test.contains(filter));
        filters.iter().any(fits)
    };
    let tests: BTreeSet<String> = tests
        .filter(|test| {
            (filters.is_empty() || fits_any(test, &filters)) && !fits_any(test, &skipped)
        })
        .collect();
    ensure!(
        !tests.is_empty(),
        "--where: the test filter leaves out every row that holds these values"
    );
    narrowed.tests = Argument::join(others);
    narrowed.tests.push("--exact".to_owned());
    narrowed.tests.extend(tests);
    Ok(narrowed)
}

/// nextest runs what fits any of its filtersets, so each of ours is intersected with the user's.
fn for_nextest(arguments: &CargoArguments, selected: &[(String, Vec<String>)]) -> CargoArguments {
    let mut narrowed = arguments.clone();
    let (mut theirs, mut others) = (Vec::new(), Vec::new());
    for argument in Argument::of_runner(&arguments.cargo) {
        match &argument {
            Argument::Option(_, set) if argument.is(NEXTEST_FILTERSET) => {
                theirs.push(format!("({set})"));
            }
            _ => others.push(argument),
        }
    }
    let theirs = match theirs.is_empty() {
        true => "all()".to_owned(),
        false => theirs.join(" | "),
    };
    for (binary, tests) in selected {
        for tests in tests.chunks(TESTS_PER_FILTERSET) {
            let tests: Vec<String> = tests.iter().map(|test| format!("test(={test})")).collect();
            let tests = tests.join(" | ");
            let set = format!("({theirs}) & binary_id(={binary}) & ({tests})");
            others.push(Argument::Option("-E".to_owned(), set));
        }
    }
    narrowed.cargo = Argument::join(others);
    narrowed
}
