//! Finding the function, and perhaps the row, that the user named.

use std::sync::Arc;

use anyhow::{Result, ensure};
use combi_core::{Cell, Row};

use super::built::Function;
use super::matrix::{MatrixRun, RunEnd, TestChoice};
use super::patience::FIRST_TIMEOUT;
use super::query::{Match, Query};
use crate::cargo::{Binary, Build};
use crate::terminal::output;

/// What a name stands for.
pub(crate) struct Found {
    pub(crate) function: Function,
    /// The row, if the name was a row's.
    pub(crate) row: Option<Row>,
}

impl Function {
    /// Builds the tests, and finds the function or matrix that `wanted` names.
    pub(crate) fn find(wanted: &str, build: &Build) -> Result<Self> {
        Ok(Found::one(wanted, build)?.function)
    }
}

impl Found {
    /// Builds the tests, and finds the function, matrix or row that `wanted` names.
    pub(crate) fn one(wanted: &str, build: &Build) -> Result<Self> {
        let mut query = Query::parse(wanted);
        let functions = candidates(&mut query, &Binary::build_all(build)?)?;
        Self::only(&query, functions)
    }

    /// Like `one`, but the name may have several results: all the matrices that one test calls, or
    /// all the callers of one matrix.
    pub(crate) fn all(wanted: &str, build: &Build) -> Result<Vec<Self>> {
        let mut query = Query::parse(wanted);
        let functions = candidates(&mut query, &Binary::build_all(build)?)?;
        if !query.names_all_of(&functions) {
            return Ok(vec![Self::only(&query, functions)?]);
        }
        let found = functions.into_iter().map(|it| Self::new((it, None)));
        found.collect()
    }

    /// Finds the function that `wanted` names. If that is a matrix, this gives all its callers in
    /// these binaries, the named one first.
    pub(crate) fn with_callers(wanted: &str, binaries: &[Arc<Binary>]) -> Result<Vec<Function>> {
        let mut query = Query::parse(wanted);
        let mut functions = Function::all_in(binaries)?;
        if !query.finds_any(&functions) {
            functions.extend(MatrixRun::of_all(binaries)?.matrices);
        }
        // Running all the tests skips the ignored ones, and cannot tell which test calls a matrix
        // on a spawned thread. So run the tests that the query names, one by one.
        if !query.finds_any(&functions) {
            functions.extend(matrices_of_named_tests(&query, binaries)?);
        }
        ensure!(query.finds_any(&functions), query.not_found(&functions));

        let mut named = query.take_best(&mut functions);
        let (first, _) = &named[0];
        let is_one_matrix = named[1..]
            .iter()
            .all(|(it, _)| it.shares_matrix_with(first));
        ensure!(is_one_matrix, query.ambiguous(&named));
        let first = Self::new(named.remove(0))?.function;
        let mut others: Vec<Function> = named.into_iter().map(|(function, _)| function).collect();
        others.extend(functions);
        others.retain(|it| it.shares_matrix_with(&first) && !it.plan.rows.is_empty());
        Ok([first].into_iter().chain(others).collect())
    }

    fn only(query: &Query, mut functions: Vec<Function>) -> Result<Self> {
        let mut best = query.take_best(&mut functions);
        ensure!(best.len() == 1, query.ambiguous(&best));
        Self::new(best.remove(0))
    }

    fn new((mut function, row): Match) -> Result<Self> {
        ensure!(
            !function.plan.rows.is_empty(),
            "`{}` has no rows: a COMBI_ variable asks too much of it, or it is a matrix that never runs",
            function.name()
        );
        // A row of another run may combine types and consts that only that run's build compiled.
        if let Some(row) = row.as_ref().filter(|row| !function.runnable().holds(row))
            && let Some(past) = function.rows_in_any_run().iter().find(|it| it.row == *row)
        {
            function = function.built_under(past.overrides)?;
        }
        Ok(Self { function, row })
    }

    /// The row that was named, with these `factor=value` words overriding its values. Returns
    /// `None` if the user gave neither a row's name nor any words.
    pub(crate) fn row_with(&self, words: &[String]) -> Result<Option<Row>> {
        let mut cells = self.function.cells(words)?;
        for named in self.row.iter().flat_map(|row| Cell::of_row(row)) {
            if cells.iter().all(|cell| cell.factor != named.factor) {
                cells.push(named);
            }
        }
        let row = (!cells.is_empty()).then(|| self.function.row_holding(&cells));
        row.transpose()
    }
}

/// The functions that fit the query in any way, of which there is at least one.
///
/// Finding a matrix means running tests, so the cheaper places are searched first: the attributes,
/// then the tests that the query names, and only then all the tests.
fn candidates(query: &mut Query, binaries: &[Arc<Binary>]) -> Result<Vec<Function>> {
    let mut functions = Function::all_in(binaries)?;
    if !query.finds_any(&functions) {
        functions.extend(matrices_of_named_tests(query, binaries)?);
    }
    if !query.finds_any(&functions) {
        let run = MatrixRun::of_all_within(binaries, Some(FIRST_TIMEOUT))?;
        functions.extend(run.matrices);
        if run.end != RunEnd::Passed && !query.finds_any(&functions) {
            output::note(
                "a test failed or hung, perhaps before it reached the matrix that you mean",
            );
        }
    }
    ensure!(query.finds_any(&functions), query.not_found(&functions));
    functions.retain(|function| query.fits(function));
    Ok(functions)
}

fn matrices_of_named_tests(query: &Query, binaries: &[Arc<Binary>]) -> Result<Vec<Function>> {
    let mut matrices = Vec::new();
    for binary in binaries.iter().filter(|binary| binary.has_matrices) {
        let tests = binary.tests()?;
        for test in tests.iter().filter(|test| query.may_be_in(binary, test)) {
            // Use a timeout, since the row that the user is looking for may be one that hangs.
            let run = MatrixRun::within(binary, TestChoice::One(test), Some(FIRST_TIMEOUT))?;
            matrices.extend(run.matrices);
        }
    }
    Function::sort(&mut matrices);
    Ok(matrices)
}
