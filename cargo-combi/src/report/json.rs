//! The report for programs. Fields may be added, but never changed, while `format` is 1.

use combi_core::Cell;
use combi_formats::Names;
use combi_formats::coverage::{CoverageReport, Scope};
use serde_json::{Map, Value, json};

use super::function::{Function, ReportedRow};
use super::model::Report;
use super::module::Module;
use crate::verdict::Verdict;

/// A list of tuples stops here. `feasible - passed` is always the full count of missing ones.
const TUPLES_LISTED: usize = 10_000;

pub(super) fn render(report: &Report) -> String {
    let mut document = json!({
        "format": 1,
        "success": report.verdict() == Verdict::Passed,
        "whole": report.whole && report.gaps.is_empty(),
        "notes": report.caveats(),
        "errors": report.objections(),
    });
    // Assigned, since `json!` would copy all that it is given.
    document["tests"] = report.functions.iter().map(function).collect();
    document["modules"] = report.modules.iter().map(module).collect();
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn function(function: &Function) -> Value {
    let (account, plan) = (&function.account, function.account.plan());
    let mut value = json!({
        "name": function.name,
        "status": function.status().label().replace(' ', "_"),
        "most_possible": plan.most_possible,
        "complete_budget": plan.complete_budget,
        "rounds": function.rounds,
    });
    add_coverage(&mut value, account, &account.scopes()[0]);
    value["groups"] = account.scopes()[1..]
        .iter()
        .map(|scope| group(account, scope))
        .collect();
    value["suspects"] = tuples(&plan.names, &account.suspects());
    value["rows"] = function
        .rows()
        .map(|reported| row(&plan.names, &reported))
        .collect();
    value
}

fn group(account: &CoverageReport, scope: &Scope) -> Value {
    let mut value = json!({ "factors": scope.group });
    add_coverage(&mut value, account, scope);
    value
}

fn add_coverage(value: &mut Value, account: &CoverageReport, scope: &Scope) {
    value["strength"] = scope.passed.strength.into();
    value["feasible"] = scope.passed.feasible.into();
    value["planned"] = scope.planned.covered.into();
    value["passed"] = scope.passed.covered.into();
    value["missing"] = tuples(
        &account.plan().names,
        &account.missing(scope, TUPLES_LISTED),
    );
}

fn row(names: &Names, row: &ReportedRow<'_>) -> Value {
    let mut value = json!({ "name": row.name, "outcome": row.outcome.name() });
    value["values"] = labels(names, &Cell::of_row(row.values));
    if !row.message.is_empty() {
        value["message"] = row.message.into();
    }
    value
}

fn tuples(names: &Names, tuples: &[Vec<Cell>]) -> Value {
    tuples
        .iter()
        .take(TUPLES_LISTED)
        .map(|tuple| labels(names, tuple))
        .collect()
}

fn labels(names: &Names, cells: &[Cell]) -> Value {
    let entry = |&cell: &Cell| {
        (
            names.factor(cell.factor).to_owned(),
            names.label(cell).into(),
        )
    };
    cells
        .iter()
        .map(entry)
        .collect::<Map<String, Value>>()
        .into()
}

fn module(module: &Module) -> Value {
    let budget = module.budget.as_ref().map(
        |budget| json!({ "limit": budget.limit, "used": budget.used, "lifted": budget.lifted }),
    );
    json!({
        "name": module.name,
        "feasible": module.feasible,
        "planned": module.planned,
        "passed": module.passed,
        "budget": budget,
    })
}
