//! The report as one page, with no script and nothing to fetch.

mod curve;
mod heat_map;
mod pairs;

use combi_core::{Cell, Coverage};
use combi_formats::wording;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::function::{Function, Status};
use super::model::Report;

const TUPLES_SHOWN: usize = 12;
const MISSING_LISTED: usize = 2_000;

pub(super) fn render(report: &Report) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Combinatorial coverage" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Combinatorial coverage" }
                p { (report.overview()) }
                @for objection in report.objections() { p.banner.failed { (objection) } }
                @for caveat in report.caveats() { p.banner.partial { (caveat) } }
                @if let Some(assurance) = report.assurance() { p.banner.complete { (assurance) } }
                @if !report.functions.is_empty() { (function_table(report)) }
                @if !report.modules.is_empty() { (module_table(report)) }
                @for (number, function) in report.functions.iter().enumerate() {
                    (section(number, function))
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn function_table(report: &Report) -> Markup {
    html! {
        div.scroll { table {
            tr { th { "Function" } th { "Status" } th colspan="2" { "Passed" } th { "Planned" } th { "Rows" } }
            @for (number, function) in report.functions.iter().enumerate() {
                @for scope in function.account.scopes() {
                    tr {
                        td { a href={ "#f" (number) } { code { (scope.title(&function.name)) } } }
                        td { @if scope.index == 0 { (badge(function.status())) } }
                        td { (bar(scope.passed, scope.planned)) }
                        td { (wording::coverage(scope.passed)) }
                        td { (scope.planned.covered) }
                        td { @if scope.index == 0 { (function.account.tally()) } }
                    }
                }
            }
        } }
    }
}

fn module_table(report: &Report) -> Markup {
    let has_budgets = report.modules.iter().any(|module| module.budget.is_some());
    html! {
        div.scroll { table {
            tr { th { "Module" } th { "Passed" } @if has_budgets { th { "Budget" } } }
            @for module in &report.modules {
                tr {
                    td { code { (module.name) } }
                    td { (module.coverage().unwrap_or_default()) }
                    @if has_budgets { td { (module.budget_use().unwrap_or_default()) } }
                }
            }
        } }
    }
}

fn section(number: usize, function: &Function) -> Markup {
    let account = &function.account;
    html! {
        section id={ "f" (number) } {
            h2 { code { (function.name) } " " (badge(function.status())) }
            p { (account.headline(&account.scopes()[0])) }
            ul {
                @for note in function.notes(TUPLES_SHOWN) {
                    li { (note.lead) @if let Some(names) = note.names { ": " code { (names) } } }
                }
            }
            div.figures { (heat_map::figure(account)) (curve::figure(account)) }
            (missing_lists(function))
            (row_table(function))
        }
    }
}

fn missing_lists(function: &Function) -> Markup {
    let account = &function.account;
    html! {
        @for scope in account.scopes().iter().filter(|scope| !scope.passed.is_complete()) {
            @let (listed, total) = (account.missing(scope, MISSING_LISTED), scope.passed.missing());
            details {
                summary {
                    (scope.title(&format!("Missing {}", wording::tuples(scope.passed.strength))))
                    ": " (total)
                    @if total > listed.len() as u64 { ", of which the first " (listed.len()) }
                }
                ul.columns { @for tuple in &listed { li { code { (account.plan().names.cells(tuple)) } } } }
            }
        }
    }
}

fn row_table(function: &Function) -> Markup {
    let names = &function.account.plan().names;
    let has_messages = function.messages.iter().any(|message| !message.is_empty());
    html! {
        details open[function.account.failed()] {
            summary { "Rows: " (function.messages.len()) }
            div.scroll.tall { table.rows {
                tr {
                    th { "Row" } th { "Outcome" }
                    // Before the values, which may be too many for the screen.
                    @if has_messages { th { "Message" } }
                    @for factor in names.factors() { th { (factor) } }
                }
                @for (number, row) in function.rows().enumerate() {
                    tr title=(row.name) {
                        td { (number + 1) }
                        td { span.badge.(row.outcome.name()) { (row.outcome.name().replace('_', " ")) } }
                        @if has_messages { td { div.message { (row.message) } } }
                        @for cell in Cell::of_row(row.values) { td { (names.label(cell)) } }
                    }
                }
            } }
        }
    }
}

fn badge(status: Status) -> Markup {
    html! { span.badge.(status.label().replace(' ', "_")) { (status.label()) } }
}

fn bar(passed: Coverage, planned: Coverage) -> Markup {
    let width = |part: Coverage| format!("width:{}", wording::percent(part.covered, part.feasible));
    html! { div.bar { div.planned style=(width(planned)) {} div.passed style=(width(passed)) {} } }
}
