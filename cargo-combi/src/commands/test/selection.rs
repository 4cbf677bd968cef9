//! `--where`: running only the rows that hold certain values.
//!
//! The rows are picked by their tests' names, so the runner counts the others as filtered out and
//! never as passed.

use std::collections::BTreeSet;
use std::process::Command;
use std::slice;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use combi_formats::records::control;

use super::conditions::{self, Condition};
use super::runner::{self, NEXTEST_FILTERSET};
use crate::cargo::{Argument, Binary, CargoArguments, Runner};
use crate::function::Function;
use crate::terminal::output;

/// Keeps each filterset well below the longest argument that a system takes.
const TESTS_PER_FILTERSET: usize = 100;

/// The commands that run just those rows in `binaries` which meet all the `conditions`.
pub(super) fn commands(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: Option<Vec<Arc<Binary>>>,
) -> Result<Vec<Command>> {
    let Some(binaries) = binaries else {
        bail!(
            "`--where` must build the tests, so it cannot go with an archive, a rerun or `--doc`"
        );
    };
    if binaries.iter().any(|binary| binary.has_matrices) {
        output::note(
            "ordinary tests run too where they may call a run-time matrix, \
             which then has only the rows that match, or none",
        );
    } else {
        let functions = Function::all_in(&binaries)?;
        let plans: Vec<_> = functions.iter().map(|function| &function.plan).collect();
        conditions::check(conditions, &plans)?;
    }

    let mut commands = match runner {
        Runner::Cargo => for_libtest(arguments, conditions, &binaries)?,
        Runner::Nextest => {
            let narrowed = for_nextest(arguments, conditions, &binaries)?;
            vec![runner::command(runner, &narrowed)]
        }
    };
    let lines: Vec<String> = conditions.iter().map(Condition::to_string).collect();
    for command in &mut commands {
        command.env(control::WHERE, lines.join("\n"));
    }
    Ok(commands)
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

/// Starts each binary by itself. Cargo would give the names to every one, and a custom harness may
/// take only one filter.
fn for_libtest(
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: &[Arc<Binary>],
) -> Result<Vec<Command>> {
    let mut typed = arguments.clone().take_positionals();
    typed.extend(arguments.tests.iter().cloned());
    let (filter, options) = Filter::split(&typed);
    let mut commands = Vec::new();
    for binary in binaries {
        let words = if binary.manifest.functions().next().is_none() {
            // It has only matrices, which pick their own rows.
            typed.clone()
        } else {
            // libtest runs what fits any of its filters, so ours must replace the user's.
            let mut tests = tests_to_run(binary, conditions)?;
            tests.retain(|test| filter.selects(test));
            if tests.is_empty() {
                continue;
            }
            [options.clone(), vec!["--exact".to_owned()], tests].concat()
        };
        let mut command = binary.command();
        command.args(words);
        commands.push(command);
    }
    ensure!(
        !commands.is_empty(),
        "--where: the test filter leaves out every row that holds these values"
    );
    Ok(commands)
}

/// The arguments by which libtest chooses tests.
#[derive(Default)]
struct Filter {
    included: Vec<String>,
    skipped: Vec<String>,
    exact: bool,
}

impl Filter {
    /// The filter in a test binary's arguments, and the others.
    fn split(words: &[String]) -> (Self, Vec<String>) {
        let (mut filter, mut others) = (Self::default(), Vec::new());
        for argument in Argument::of_libtest(words) {
            match argument {
                Argument::Positional(text) => filter.included.push(text),
                Argument::Option(name, text) if name == "--skip" => filter.skipped.push(text),
                flag if flag.is("--exact") => filter.exact = true,
                other => others.push(other),
            }
        }
        (filter, Argument::join(others))
    }

    fn selects(&self, test: &str) -> bool {
        let fits = |text: &String| test == text || (!self.exact && test.contains(text));
        (self.included.is_empty() || self.included.iter().any(fits))
            && !self.skipped.iter().any(fits)
    }
}

/// nextest runs what fits any of its filtersets, so each of ours is intersected with the user's.
fn for_nextest(
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: &[Arc<Binary>],
) -> Result<CargoArguments> {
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
    for binary in binaries {
        for tests in tests_to_run(binary, conditions)?.chunks(TESTS_PER_FILTERSET) {
            let tests: Vec<String> = tests.iter().map(|test| matcher(test)).collect();
            let tests = tests.join(" | ");
            let set = format!("({theirs}) & binary_id(={}) & ({tests})", binary.id);
            others.push(Argument::Option("-E".to_owned(), set));
        }
    }
    narrowed.cargo = Argument::join(others);
    Ok(narrowed)
}

/// The filterset of one test. A custom harness may put anything in a name.
fn matcher(test: &str) -> String {
    let escape = |c: char| match c {
        ')' | ',' | '\\' => format!("\\{c}"),
        _ => c.to_string(),
    };
    format!("test(={})", test.chars().map(escape).collect::<String>())
}
