//! `--where`: running only the rows that hold certain values.
//!
//! Each row of an attribute is a test of its own, so we select rows by test name. The runner then
//! counts the others as filtered out, and not as passed. A run-time matrix runs all its rows inside
//! one test, so we select that test and the matrix filters its own rows.

use std::collections::{BTreeSet, HashMap};
use std::process::Command;
use std::slice;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::conditions::{self, Condition};
use super::libtest::Filter;
use super::nextest;
use crate::cargo::{Argument, Binary, CargoArguments, Runner};
use crate::function::{Function, MatrixRun, RunEnd, TestChoice};

/// Windows refuses a command line of over 32,767 characters. The names of the tests are spread over
/// as many commands as it takes to keep each below this, on every system alike.
const MOST_CHARACTERS: usize = 24_000;

/// What a name adds to a command line besides itself, at most: ` | test(=)`, in a filterset.
const AROUND_A_NAME: usize = 10;

/// The commands that run just those rows in `binaries` which meet all the `conditions`.
///
/// If `may_run_tests`, a binary with matrices is first run to learn which tests call them. That
/// run already leaves out the rows that have other values.
pub(super) fn commands(
    runner: Runner,
    arguments: &CargoArguments,
    conditions: &[Condition],
    binaries: Option<&[Arc<Binary>]>,
    may_run_tests: bool,
) -> Result<Vec<Command>> {
    let Some(binaries) = binaries else {
        bail!(
            "`--where` must build the tests, so it cannot go with an archive, a rerun or `--doc`"
        );
    };
    let filter = match runner {
        Runner::Cargo => Filter::of(arguments),
        Runner::Nextest => Filter::of_nextest(arguments),
    };
    let mut all = Vec::new();
    for binary in binaries {
        all.push(BinaryRows::of(
            binary,
            may_run_tests.then_some(&filter),
            conditions,
        )?);
    }
    if all.iter().all(|rows| rows.is_whole) {
        let functions = all
            .iter()
            .flat_map(|it| it.functions.iter().chain(&it.matrices));
        let plans: Vec<_> = functions.map(|function| &function.plan).collect();
        conditions::check(conditions, &plans)?;
    }
    let mut chosen = Vec::new();
    for rows in &all {
        chosen.extend(rows.choose(conditions)?.map(|tests| (rows, tests)));
    }
    ensure!(
        !chosen.is_empty(),
        "--where: no planned row holds all these values; `cargo combi replay` runs any valid row"
    );

    let mut commands = Vec::new();
    for (rows, tests) in chosen {
        let binary = rows.binary;
        commands.extend(match runner {
            Runner::Cargo => for_libtest(binary, tests, &filter),
            Runner::Nextest => for_nextest(binary, tests, arguments),
        });
    }
    ensure!(
        !commands.is_empty(),
        "--where: the test filter leaves out every row that holds these values"
    );
    Ok(commands)
}

/// The budgeted functions and run-time matrices of one binary.
struct BinaryRows<'a> {
    binary: &'a Arc<Binary>,
    functions: Vec<Function>,
    matrices: Vec<Function>,
    /// Whether `matrices` is taken to be complete. Matrices are found only by running the tests.
    is_whole: bool,
}

/// The tests of one binary that are to run.
enum Chosen {
    Named(Vec<String>),
    /// Run the binary without naming tests, since it may have a custom harness that takes no names.
    All,
}

impl<'a> BinaryRows<'a> {
    /// Finds its matrices by running the tests that `filter` lets through, if there is one.
    fn of(binary: &'a Arc<Binary>, filter: Option<&Filter>, wanted: &[Condition]) -> Result<Self> {
        let (mut matrices, mut is_whole) = (Vec::new(), !binary.has_matrices);
        if let Some(filter) = filter.filter(|_| binary.has_matrices) {
            let (words, conditions) = (&filter.choosing_words(), &conditions::lines(wanted));
            let run = MatrixRun::of(binary, TestChoice::Filtered { words, conditions })?;
            is_whole = match run.end {
                RunEnd::Passed => true,
                RunEnd::Failed => !run.matrices.is_empty(),
                RunEnd::CutShort => false,
            };
            matrices = run.matrices;
        }
        Ok(Self {
            binary,
            functions: Function::all_in(slice::from_ref(binary))?,
            matrices,
            is_whole,
        })
    }

    /// The tests that hold a row which meets the `conditions`, unless there are none.
    fn choose(&self, conditions: &[Condition]) -> Result<Option<Chosen>> {
        let mut by_test: HashMap<Option<&str>, Vec<&Function>> = HashMap::new();
        for matrix in &self.matrices {
            by_test.entry(matrix.caller()).or_default().push(matrix);
        }
        // A condition may be met by the attribute's row, or by any matrix that its test calls.
        let matrices_meet = |test: Option<&str>, wanted: Vec<&Condition>| {
            let matrices = by_test.get(&test).into_iter().flatten();
            conditions::met_together(wanted, matrices.map(|matrix| &matrix.plan))
        };

        let (mut tests, mut row_tests) = (Vec::new(), BTreeSet::new());
        for function in &self.functions {
            for (place, row) in function.plan.rows.iter().enumerate() {
                let test = function.test_name(place);
                let unmet = conditions::unmet_by(conditions, &function.plan, row);
                if unmet.is_some_and(|unmet| matrices_meet(Some(&test), unmet)) {
                    tests.push(test.clone());
                }
                row_tests.insert(test);
            }
        }
        let calls_one = |test| matrices_meet(test, conditions.iter().collect());
        if self.is_whole && !calls_one(None) {
            let callers = by_test.keys().flatten().copied();
            let callers = callers.filter(|&it| !row_tests.contains(it) && calls_one(Some(it)));
            tests.extend(callers.map(str::to_owned));
        } else if self.functions.is_empty() {
            return Ok(Some(Chosen::All));
        } else {
            // We do not know every test that calls a matching matrix, as when one is called on a
            // spawned thread. So run every test that is not an attribute's row.
            let others = self.binary.tests()?.into_iter();
            tests.extend(others.filter(|test| !row_tests.contains(test)));
        }
        tests.sort();
        Ok((!tests.is_empty()).then_some(Chosen::Named(tests)))
    }
}

/// Starts the binary by itself. Cargo would give the names to every binary, and a custom harness
/// may take only one filter.
fn for_libtest(binary: &Binary, chosen: Chosen, filter: &Filter) -> Vec<Command> {
    let command = |words: &[String]| {
        let mut command = binary.command();
        command.args(words);
        command
    };
    let Chosen::Named(mut tests) = chosen else {
        return vec![command(&filter.words)];
    };
    // libtest runs what fits any of its filters, so ours must replace the user's.
    tests.retain(|test| filter.selects(test));
    let exactly = |tests| command(&[&filter.options, &["--exact".to_owned()][..], tests].concat());
    batches(&tests).into_iter().map(exactly).collect()
}

/// nextest runs what fits any of its filtersets, so ours is intersected with the user's.
fn for_nextest(binary: &Binary, chosen: Chosen, arguments: &CargoArguments) -> Vec<Command> {
    let (mut theirs, mut others) = (Vec::new(), Vec::new());
    for argument in Argument::of_runner(&arguments.cargo) {
        match &argument {
            Argument::Option(_, set) if argument.is(nextest::FILTERSET) => {
                theirs.push(format!("({set})"));
            }
            _ => others.push(argument),
        }
    }
    if theirs.is_empty() {
        theirs.push("all()".to_owned());
    }
    let (theirs, others) = (theirs.join(" | "), Argument::join(others));
    let command = |tests: String| {
        let ours = format!("({theirs}) & binary_id(={}) & ({tests})", binary.id);
        let mut narrowed = arguments.clone();
        narrowed.cargo = [&others[..], &["-E".to_owned(), ours]].concat();
        nextest::command(&narrowed)
    };
    let Chosen::Named(tests) = chosen else {
        return vec![command("all()".to_owned())];
    };
    let any_of = |tests: &[String]| {
        tests
            .iter()
            .map(|it| matcher(it))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    batches(&tests)
        .into_iter()
        .map(any_of)
        .map(command)
        .collect()
}

/// Divides `tests` so that the names in each part fit on a command line.
fn batches(tests: &[String]) -> Vec<&[String]> {
    let (mut batches, mut start, mut length) = (Vec::new(), 0, 0);
    for (place, test) in tests.iter().enumerate() {
        length += test.len() + AROUND_A_NAME;
        if length > MOST_CHARACTERS && place > start {
            batches.push(&tests[start..place]);
            (start, length) = (place, test.len() + AROUND_A_NAME);
        }
    }
    batches.extend((start < tests.len()).then(|| &tests[start..]));
    batches
}

/// The filterset of one test. A custom harness may put anything in a name.
fn matcher(test: &str) -> String {
    let escape = |c: char| match c {
        ')' | ',' | '\\' => format!("\\{c}"),
        _ => c.to_string(),
    };
    format!("test(={})", test.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_long_names_fit_the_command_lines_of_windows() {
        let tests: Vec<String> = (0..1000).map(|row| format!("f::{row:0>120}")).collect();
        let batches = batches(&tests);
        assert_eq!(batches.concat(), tests);
        for batch in batches {
            let filterset: Vec<String> = batch.iter().map(|test| matcher(test)).collect();
            assert!(filterset.join(" | ").len() <= MOST_CHARACTERS);
        }
    }
}
