//! The report for programs. Fields may be added, but never changed, while `format` is 1.

use combi_core::{Cell, Row};
use combi_formats::Names;
use combi_formats::coverage::{CallerTotal, CoverageReport, ScopeCoverage};
use serde_json::{Map, Value, json};

use super::function::{FunctionReport, ReportedRow};
use super::model::Report;
use super::module::Module;
use super::run::RunInfo;
use crate::command_result::CommandResult;

/// A list of tuples stops here. `feasible - passed` is always the full count of missing ones.
const TUPLES_LISTED: usize = 10_000;

pub(super) fn render(report: &Report) -> String {
    let mut notes = report.gaps.clone();
    notes.extend(report.notes());
    notes.extend(report.runs.iter().map(|run| format!("run {run}")));
    let mut document = json!({
        "format": 1,
        "success": report.result() == CommandResult::Passed,
        "whole": report.whole && report.is_intact(),
        "notes": notes,
        "errors": report.errors(),
    });
    // Assigned, since `json!` would copy all that it is given.
    document["runs"] = report.runs.iter().map(run).collect();
    document["tests"] = report.functions.iter().map(function).collect();
    let totals = report.totals.iter().filter_map(FunctionReport::as_total);
    document["matrices"] = totals.map(|it| total(it, &report.functions)).collect();
    document["modules"] = report.modules.iter().map(module).collect();
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn run(run: &RunInfo) -> Value {
    json!({
        "path": run.path.to_string_lossy(),
        "written": run.time(),
        "age_seconds": run.age.map(|age| age.as_secs()),
    })
}

fn function(function: &FunctionReport) -> Value {
    let (coverage, plan) = (function.coverage(), function.coverage().plan());
    let reasons: Vec<&str> = plan
        .expectations
        .xfail
        .iter()
        .map(|known| &*known.why)
        .collect();
    let mut value = json!({
        "name": function.name,
        "file": plan.source.as_ref().map(|source| &source.file),
        "line": plan.source.as_ref().map(|source| source.line),
        "status": function.status().name(),
        "ignored": plan.written.ignored,
        "xfail": reasons,
        "most_possible": plan.facts.most_possible,
        "complete_budget": plan.facts.complete_budget,
        "rounds": function.rounds,
    });
    add_coverage(&mut value, coverage);
    let unused = function.unused.iter().flat_map(|unused| &unused.cells);
    value["unused_values"] = tuples(
        &plan.names,
        &unused.map(|&cell| vec![cell]).collect::<Vec<_>>(),
    );
    value["suspects"] = tuples(&plan.names, &coverage.suspects());
    value["rows"] = function.rows().map(|it| row(&plan.names, &it)).collect();
    value["extra_rows"] = function
        .extra_rows()
        .map(|it| row(&plan.names, &it))
        .collect();
    value
}

fn total(total: &CallerTotal, functions: &[FunctionReport]) -> Value {
    let names = &total.report.plan().names;
    let callers = total.callers.iter().map(|&caller| &functions[caller].name);
    let values_never_run = total.report.values_never_run().into_iter();
    let values_never_run: Vec<Vec<Cell>> = values_never_run.map(|cell| vec![cell]).collect();
    let rows = |rows: Vec<Row>| -> Value {
        let rows = rows.iter();
        rows.map(|row| labels(names, &Cell::of_row(row))).collect()
    };
    let mut value = json!({
        "name": total.name,
        "callers": callers.collect::<Vec<_>>(),
        "distinct_rows": total.rows_run().len(),
        "valid_rows": total.valid_rows(),
        "rows_never_run": total.rows_never_run().map(rows),
        "values_never_run": tuples(names, &values_never_run),
    });
    add_coverage(&mut value, &total.report);
    value
}

fn add_coverage(value: &mut Value, coverage: &CoverageReport) {
    let group = |scope: &ScopeCoverage| {
        let mut value = json!({ "factors": scope.group });
        add_scope(&mut value, coverage, scope);
        value
    };
    add_scope(value, coverage, &coverage.scopes()[0]);
    value["groups"] = coverage.scopes()[1..].iter().map(group).collect();
}

fn add_scope(value: &mut Value, coverage: &CoverageReport, scope: &ScopeCoverage) {
    let names = &coverage.plan().names;
    value["strength"] = scope.passed.strength.into();
    value["feasible"] = scope.passed.feasible.into();
    value["planned"] = scope.planned.covered.into();
    value["passed"] = scope.passed.covered.into();
    value["missing"] = tuples(names, &coverage.missing(scope, TUPLES_LISTED));
    value["known_to_fail"] = tuples(names, &coverage.known_to_fail(scope, TUPLES_LISTED));
}

fn row(names: &Names, row: &ReportedRow<'_>) -> Value {
    let mut value = json!({ "name": row.name, "outcome": row.outcome.name() });
    value["values"] = labels(names, &Cell::of_row(row.values));
    value["seconds"] = row.seconds.into();
    if !row.message.is_empty() {
        value["message"] = row.message.into();
    }
    value
}

fn tuples(names: &Names, tuples: &[Vec<Cell>]) -> Value {
    let listed = tuples.iter().take(TUPLES_LISTED);
    listed.map(|tuple| labels(names, tuple)).collect()
}

fn labels(names: &Names, cells: &[Cell]) -> Value {
    let entry = |&cell: &Cell| (names.factor(cell.factor).into(), names.label(cell).into());
    Map::from_iter(cells.iter().map(entry)).into()
}

fn module(module: &Module) -> Value {
    let budget = module.budget.as_ref().map(
        |budget| json!({ "limit": budget.limit, "used": budget.used, "lifted": budget.lifted }),
    );
    json!({
        "name": module.name,
        "feasible": module.sum.feasible,
        "planned": module.sum.planned,
        "passed": module.sum.passed,
        "budget": budget,
    })
}
