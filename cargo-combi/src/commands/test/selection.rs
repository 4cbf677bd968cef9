//! `--where`: running only the rows that hold certain values.
//!
//! The rows are picked by their tests' names, so the runner counts the others as filtered out and
//! never as passed.

use std::collections::BTreeSet;
use std::process::Command;
use std::slice;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use combi_formats::control;

use super::conditions::{self, Condition};
use super::runner::{self, NEXTEST_FILTERSET};
use crate::harness::{Argument, Binary, CargoArguments, Function, Runner};
use crate::terminal::output;

/// Keeps each filterset well below the longest argument that a system takes.
const TESTS_PER_FILTERSET: usize = 100;

/// The runner's command, narrowed to the rows in `binaries` that meet all the `conditions`.
pub(super) fn command(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: Option<Vec<Arc<Binary>>>,
) -> Result<Command> {
    let Some(binaries) = binaries else {
        bail!(
            "`--where` must build the tests, so it cannot go with an archive, a rerun or `--doc`"
        );
    };
    if binaries.iter().any(|binary| binary.has_matrices) {
        output::note("ordinary tests run too where they may call a run-time matrix");
    } else {
        let functions = Function::all_in(&binaries)?;
        let plans: Vec<_> = functions.iter().map(|function| &function.plan).collect();
        conditions::check(conditions, &plans)?;
    }

    let mut selected = Vec::new();
    for binary in &binaries {
        selected.push((binary.id.as_str(), tests_to_run(binary, conditions)?));
    }
    let narrowed = match runner {
        Runner::Cargo => for_libtest(arguments, selected.into_iter().flat_map(|it| it.1))?,
        Runner::Nextest => for_nextest(arguments, &selected),
    };
    let mut command = runner::command(runner, &narrowed);
    let lines: Vec<String> = conditions.iter().map(Condition::to_string).collect();
    command.env(control::WHERE, lines.join("\n"));
    Ok(command)
}

/// The rows that meet the `conditions`, and the tests that may call a matrix, which picks its own.
fn tests_to_run(binary: &Arc<Binary>, conditions: &[Condition]) -> Result<Vec<String>> {
    let mut others = match binary.has_matrices {
        true => BTreeSet::from_iter(binary.tests()?),
        false => BTreeSet::new(),
    };
    let mut rows = Vec::new();
    for function in Function::all_in(slice::from_ref(binary))? {
        for row in 0..function.plan.rows.len() {
            others.remove(&function.test_name(row));
        }
        let meeting = conditions::rows_meeting(conditions, &function.plan);
        rows.extend(meeting.into_iter().map(|row| function.test_name(row)));
    }
    rows.extend(others);
    Ok(rows)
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
fn for_nextest(arguments: &CargoArguments, selected: &[(&str, Vec<String>)]) -> CargoArguments {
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
    // With no filterset at all, every test would run.
    others.push(Argument::Option("-E".to_owned(), "none()".to_owned()));
    for (binary, tests) in selected {
        for tests in tests.chunks(TESTS_PER_FILTERSET) {
            let tests: Vec<String> = tests.iter().map(|test| matcher(test)).collect();
            let tests = tests.join(" | ");
            let set = format!("({theirs}) & binary_id(={binary}) & ({tests})");
            others.push(Argument::Option("-E".to_owned(), set));
        }
    }
    narrowed.cargo = Argument::join(others);
    narrowed
}

/// The filterset of one test. A custom harness may put anything in a name.
fn matcher(test: &str) -> String {
    let escape = |c: char| match c {
        ')' | ',' | '\\' => format!("\\{c}"),
        _ => c.to_string(),
    };
    format!("test(={})", test.chars().map(escape).collect::<String>())
}
