//! The report for a terminal.

use anstyle::{AnsiColor, Style};

use super::function::{Function, Status};
use super::model::Report;

const TUPLES_SHOWN: usize = 12;
const ROWS_SHOWN: usize = 10;

/// The width of the column of labels, which is cargo's.
const MARGIN: usize = 12;

pub(super) fn render(report: &Report) -> String {
    let mut text = String::new();
    for function in &report.functions {
        text += &describe(function);
    }
    for module in &report.modules {
        let budget = module.budget_use().map(|used| format!("budget: {used}"));
        let facts: Vec<String> = module.coverage().into_iter().chain(budget).collect();
        text += &line(
            "mod",
            AnsiColor::Cyan,
            &format!("{}: {}", module.name, facts.join("; ")),
        );
    }
    text += &line("total", AnsiColor::Cyan, &report.overview());
    for caveat in report.caveats() {
        text += &line("note", AnsiColor::Yellow, &caveat);
    }
    for objection in report.objections() {
        text += &line("error", AnsiColor::Red, &objection);
    }
    text.extend(
        report
            .assurance()
            .map(|assurance| line("ok", AnsiColor::Green, &assurance)),
    );
    text
}

fn describe(function: &Function) -> String {
    let status = function.status();
    let color = match status {
        Status::Complete => AnsiColor::Green,
        Status::Partial | Status::NotRun => AnsiColor::Yellow,
        Status::Failed => AnsiColor::Red,
    };
    let (account, bold) = (&function.account, Style::new().bold());
    let mut text = String::new();
    for scope in account.scopes() {
        let (title, headline) = (scope.title(&function.name), account.headline(scope));
        let label = if scope.index == 0 { status.label() } else { "" };
        text += &line(label, color, &format!("{bold}{title}{bold:#}: {headline}"));
    }
    for note in function
        .notes_on_rows(ROWS_SHOWN)
        .iter()
        .chain(&function.notes(TUPLES_SHOWN))
    {
        text += &format!("{:MARGIN$}   {note}\n", "");
    }
    text
}

fn line(label: &str, color: AnsiColor, message: &str) -> String {
    let style = color.on_default().bold();
    format!("{style}{label:>MARGIN$}{style:#} {message}\n")
}
