//! The report as one page, with nothing to fetch.

mod curve;
mod heat_map;
mod pairs;
mod section;
mod slow;

use std::collections::BTreeSet;

use combi_formats::records::Outcome;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::function::{FunctionReport, Status, label};
use super::model::Report;
use slow::SlowValue;

const ERRORS_SHOWN: usize = 4;
const PROBLEMS_OPENED: usize = 3;
const SLOW_VALUES_SHOWN: usize = 5;
const VALUES_SUGGESTED: usize = 1_000;

pub(super) fn render(report: &Report) -> String {
    let mut functions = report.listed(true);
    functions.sort_by_key(|function| function.rank());
    let slow: Vec<Vec<SlowValue>> = functions.iter().map(|it| slow::of(it)).collect();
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
                (header(report))
                (slowest_values(&functions, &slow))
                @if !functions.is_empty() { (filters(&functions)) }
                @for (number, function) in functions.iter().enumerate() {
                    @let is_open = functions.len() == 1
                        || (function.stays_in_sight() && number < PROBLEMS_OPENED);
                    (section::render(number, function, &slow[number], is_open))
                }
                @if !report.modules.is_empty() { (modules(report)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

fn header(report: &Report) -> Markup {
    let errors = report.errors();
    let (first, more) = errors.split_at(errors.len().min(ERRORS_SHOWN));
    html! {
        h1 { "Combinatorial coverage" }
        p { (report.overview()) }
        @for run in &report.runs { p.faint { "Run " (run) } }
        @for error in first { p.banner.failed { (error) } }
        @if !more.is_empty() {
            details.banner.failed {
                summary { "and " (more.len()) " more" }
                @for error in more { p { (error) } }
            }
        }
        @for note in report.notes() { p.banner.partial { (note) } }
        @if let Some(success) = report.success() { p.banner.complete { (success) } }
    }
}

/// The form that `page.js` reads. It stays hidden where scripts do not run.
fn filters(functions: &[&FunctionReport]) -> Markup {
    let statuses: BTreeSet<Status> = functions.iter().map(|it| it.status()).collect();
    let rows = functions.iter().flat_map(|it| it.coverage().outcomes());
    let outcomes: BTreeSet<Outcome> = rows.copied().collect();
    let values: BTreeSet<String> = functions.iter().flat_map(|it| it.values()).collect();
    html! {
        form hidden autocomplete="off" {
            input type="search" name="function" aria-label="Function" placeholder="Function or file";
            input type="search" name="values" aria-label="Values" placeholder="factor=value …" list="values";
            datalist id="values" { @for value in values.iter().take(VALUES_SUGGESTED) { option value=(value) {} } }
            select name="outcome" aria-label="Outcome" {
                option value="" { "Any outcome" }
                @for status in statuses {
                    option value={ "function:" (status.name()) } { "Functions: " (label(status.name())) }
                }
                @for outcome in outcomes.iter().rev() {
                    option value={ "row:" (outcome.name()) } { "Rows: " (label(outcome.name())) }
                }
            }
            output.faint {}
        }
    }
}

/// The values that cost the whole run the most time.
fn slowest_values(functions: &[&FunctionReport], slow: &[Vec<SlowValue>]) -> Markup {
    let numbered = slow.iter().enumerate();
    let mut values: Vec<(usize, &SlowValue)> = numbered
        .flat_map(|(number, values)| values.iter().map(move |value| (number, value)))
        .collect();
    values.sort_by(|a, b| b.1.cost().total_cmp(&a.1.cost()));
    html! {
        @if !values.is_empty() {
            details.slow {
                summary { "Values that make rows slow" }
                div.scroll { table {
                    tr { th { "Function" } (section::slow_header()) }
                    @for &(number, value) in values.iter().take(SLOW_VALUES_SHOWN) {
                        tr {
                            td { a href={ "#f" (number) } { code { (functions[number].name) } } }
                            (section::slow_cells(functions[number], value))
                        }
                    }
                } }
            }
        }
    }
}

fn modules(report: &Report) -> Markup {
    let has_budgets = report.modules.iter().any(|module| module.budget.is_some());
    html! {
        aside {
            h2 { "Modules" }
            div.scroll.tall { table {
                tr { th { "Module" } th { "Passed" } @if has_budgets { th { "Budget" } } }
                @for module in &report.modules {
                    tr {
                        td { code { (module.name) } }
                        td { (module.sum.describe().unwrap_or_default()) }
                        @if has_budgets { td { (module.budget_use().unwrap_or_default()) } }
                    }
                }
            } }
        }
    }
}
