//! One function's part of the page: a line that opens on its notes, figures and rows.

use combi_core::{Cell, Coverage};
use combi_formats::coverage::Note;
use combi_formats::text::wording;
use maud::{Markup, html};

use super::slow::SlowValue;
use super::{curve, heat_map};
use crate::report::function::{FunctionReport, label};

const TUPLES_SHOWN: usize = 6;
const ROWS_SHOWN: usize = 5;
const MISSING_LISTED: usize = 2_000;

pub(super) fn render(
    number: usize,
    function: &FunctionReport,
    slow: &[SlowValue],
    is_open: bool,
) -> Markup {
    let (coverage, status) = (function.coverage(), function.status());
    let whole = &coverage.scopes()[0];
    html! {
        section data-status=(status.name()) {
            details open[is_open] data-open[is_open] {
                summary.line {
                    span { span.badge.(status.name()) { (label(status.name())) } }
                    code.name { (function.name) }
                    (bar(whole.passed, whole.planned))
                    span { (wording::coverage(whole.passed)) }
                    span.faint {
                        (function.tally())
                        @if let Some(unused) = &function.unused {
                            "; " (wording::count(unused.cells.len(), "value")) " in no row"
                        }
                    }
                    span.faint.time { (function.seconds().map(seconds).unwrap_or_default()) }
                }
                div.body id={ "f" (number) } {
                    @if let Some(source) = function.source() { p.faint.source { (source) } }
                    ul.notes {
                        @for miss in &function.misses { li { (miss) } }
                        @for group in &coverage.scopes()[1..] {
                            li { (group.title("the function")) ": " (function.headline(group)) }
                        }
                        @for it in function.notes_on_rows(ROWS_SHOWN) { (note(it)) }
                        @for it in function.notes(TUPLES_SHOWN) { (note(it)) }
                    }
                    div.figures {
                        (heat_map::figure(coverage))
                        (curve::figure(coverage))
                        @if !slow.is_empty() { (slow_table(function, slow)) }
                    }
                    (missing_lists(function))
                    (row_table(function))
                }
            }
        }
    }
}

fn note(note: Note) -> Markup {
    html! { li { (note.lead) @if let Some(names) = note.names { ": " code { (names) } } } }
}

fn slow_table(function: &FunctionReport, slow: &[SlowValue]) -> Markup {
    html! {
        figure {
            figcaption { "Slow values" }
            table {
                tr { (slow_header()) }
                @for value in slow { tr { (slow_cells(function, value)) } }
            }
        }
    }
}

pub(super) fn slow_header() -> Markup {
    html! { th { "Value" } th { "Rows" } th { "Mean with" } th { "Without" } }
}

pub(super) fn slow_cells(function: &FunctionReport, value: &SlowValue) -> Markup {
    html! {
        td { code { (function.coverage().plan().names.cell(value.cell)) } }
        td { (value.rows) }
        td { (seconds(value.with)) }
        td { (seconds(value.without)) }
    }
}

fn missing_lists(function: &FunctionReport) -> Markup {
    let coverage = function.coverage();
    // A function that did not run misses everything, which needs no list.
    let scopes = coverage.scopes().iter().filter(|_| coverage.ran());
    html! {
        @for scope in scopes.filter(|scope| !scope.passed.is_complete()) {
            @let (listed, total) = (coverage.missing(scope, MISSING_LISTED), scope.passed.missing());
            details.missing-list {
                summary {
                    (scope.title(&format!("Missing {}", wording::tuples(scope.passed.strength))))
                    ": " (total)
                    @if total > listed.len() as u64 { ", of which the first " (listed.len()) }
                }
                ul.columns { @for tuple in &listed { li { code { (coverage.plan().names.cells(tuple)) } } } }
            }
        }
    }
}

fn row_table(function: &FunctionReport) -> Markup {
    let names = &function.coverage().plan().names;
    let has_messages = function.rows().any(|row| !row.message.is_empty());
    html! {
        details.rows {
            summary { "Rows: " span.shown {} (function.rows().count()) }
            div.scroll.tall { table {
                tr {
                    th { "Row" } th { "Outcome" } th { "Time" }
                    // Before the values, which may be too many for the screen.
                    @if has_messages { th { "Message" } }
                    @for factor in names.factors() { th.factor { (factor) } }
                }
                @for (number, row) in function.rows().enumerate() {
                    tr title=(row.name) data-outcome=(row.outcome.name()) {
                        td { (number + 1) }
                        td { span.badge.(row.outcome.name()) { (label(row.outcome.name())) } }
                        td { (row.seconds.map(seconds).unwrap_or_default()) }
                        @if has_messages { td { div.message { (row.message) } } }
                        @for cell in Cell::of_row(row.values) { td.value { (names.label(cell)) } }
                    }
                }
            } }
        }
    }
}

fn seconds(seconds: f64) -> String {
    match seconds {
        ..0.001 => "<1 ms".to_owned(),
        ..1.0 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{seconds:.1} s"),
    }
}

fn bar(passed: Coverage, planned: Coverage) -> Markup {
    let width = |part: Coverage| format!("width:{}", wording::percent(part.covered, part.feasible));
    html! { span.bar { span.planned style=(width(planned)) {} span.passed style=(width(passed)) {} } }
}
