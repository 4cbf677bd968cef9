//! Finding what to tune: the functions and matrices, grouped by the file that holds their rows.
//!
//! Tests that share a file of rows are tuned together. Usually that is just one function. But all
//! the tests that call one matrix run its rows, so a row is judged by what it does in each of them.

use std::sync::Arc;

use anyhow::Result;
use combi_core::Budget;

use crate::cargo::Binary;
use crate::function::{Found, Function, MatrixRun, RunEnd};
use crate::terminal::output;

/// The group of the function or matrix that `wanted` names, with that one first.
pub(super) fn named(wanted: &str, binaries: &[Arc<Binary>]) -> Result<Vec<Function>> {
    let mut others = Found::with_callers(wanted, binaries)?;
    let first = others.remove(0);
    let is_first = |it: &Function| it.path == first.path && it.binary.id == first.binary.id;
    let attributes = Function::all_in(binaries)?.into_iter();
    others.extend(attributes.filter(|it| !is_first(it)));
    // A helper function that builds a matrix may get different values from each caller. If the
    // matrix has no `keep` file, the callers that differ from the first are left out here. They can
    // be tuned separately.
    let is_kept = first.plan.written.keep.is_some();
    others.retain(|it| shares_rows(&first, it) && (is_kept || plans_alike(&first, it)));
    Ok([first].into_iter().chain(others).collect())
}

/// Every group in these binaries.
pub(super) fn all(binaries: &[Arc<Binary>]) -> Result<Vec<Vec<Function>>> {
    let run = MatrixRun::of_all(binaries)?;
    if run.end != RunEnd::Passed {
        output::warn("a test failed, so any matrix that it did not get to is left out");
    }
    let mut groups: Vec<Vec<Function>> = Vec::new();
    for function in Function::all_in(binaries)?.into_iter().chain(run.matrices) {
        // A matrix that is made and never run has no rows.
        if function.plan.rows.is_empty() {
            continue;
        }
        match groups.iter_mut().find(|it| shares_rows(&it[0], &function)) {
            Some(group) => group.push(function),
            None => groups.push(vec![function]),
        }
    }
    Ok(groups)
}

/// Whether both run the rows of one file, or would once either was given `keep`.
fn shares_rows(one: &Function, other: &Function) -> bool {
    let own_name = |it: &Function| it.path.rsplit("::").next().map(str::to_owned);
    match (one.keep_file(), other.keep_file()) {
        (Some(one), Some(other)) => output::target(&one) == output::target(&other),
        (None, None) if one.plan.matrix.is_some() => one.shares_matrix_with(other),
        // Several targets may include one file, and so have the same function.
        (None, None) => one.plan.source == other.plan.source && own_name(one) == own_name(other),
        _ => false,
    }
}

/// Whether both have the same values, rules, budget and pins, so that one plan fits both.
fn plans_alike(one: &Function, other: &Function) -> bool {
    let (one, other) = (&one.plan, &other.plan);
    (&one.names, &one.model, &one.expectations) == (&other.names, &other.model, &other.expectations)
        && (one.written.budget, &one.written.pins) == (other.written.budget, &other.written.pins)
}

/// Why a group cannot be tuned at `budget`, if it cannot.
pub(super) fn obstacle(callers: &[Function], budget: Budget) -> Option<String> {
    let first = &callers[0];
    let any = |holds: fn(&Function) -> bool| callers.iter().any(holds);
    if let Some(other) = callers.iter().find(|it| !plans_alike(first, it)) {
        return Some(format!(
            "`{}` and `{}` differ in their values or options, so one file cannot serve both",
            first.name(),
            other.name()
        ));
    }
    let reason = if any(|it| it.plan.written.fixed && it.plan.matrix.is_some()) {
        "tuning cannot vary a matrix that is inside a row of another"
    } else if any(|it| it.plan.written.fixed) {
        "tuning cannot vary it: it is `fixed` or has `snapshots`, so only its planned rows may run"
    } else if any(|it| it.plan.written.has_candidates) {
        "tuning cannot vary it: it takes its rows from `candidates`"
    } else if budget == Budget::All {
        "a budget of `all` leaves nothing to choose"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

/// What a group is called: a function's name, or the name that the callers of a matrix share.
pub(super) fn name(callers: &[Function]) -> String {
    match (callers, &callers[0].plan.matrix) {
        ([_, _, ..], Some(call)) => call.helper.clone(),
        _ => callers[0].name(),
    }
}
