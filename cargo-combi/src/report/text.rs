//! The report for a terminal.

use anstyle::{AnsiColor, Style};
use combi_formats::coverage::Note;

use super::function::{FunctionReport, Status, label};
use super::model::{Report, statuses};
use super::module::Module;
use crate::command_result::CommandResult;

const TUPLES_SHOWN: usize = 12;
const ROWS_SHOWN: usize = 10;

/// If the functions and modules would take more lines than this, the report shows a summary
/// instead. The first limit is for a run that passed, and the second for one that failed.
const MOST_LINES_IF_GREEN: usize = 12;
const MOST_LINES_IF_RED: usize = 40;

/// A summary names at most this many of the functions that are worth a look but do not fail the
/// run.
const MOST_NAMED: usize = 3;

/// The width of the column of labels, which is cargo's.
const MARGIN: usize = 12;

pub(super) fn render(report: &Report, full: bool) -> String {
    let mut text = everything(report, full);
    let most_lines = match report.result() {
        CommandResult::Passed => MOST_LINES_IF_GREEN,
        CommandResult::Failed => MOST_LINES_IF_RED,
    };
    if !full && text.lines().count() > most_lines {
        text = summed_up(report);
    }
    text += &line("total", AnsiColor::Cyan, &report.overview());
    for run in &report.runs {
        text += &line("run", AnsiColor::Cyan, &run.to_string());
    }
    for note in report.notes() {
        text += &line("note", AnsiColor::Yellow, &note);
    }
    for error in report.errors() {
        text += &line("error", AnsiColor::Red, &error);
    }
    if let Some(success) = report.success() {
        text += &line("ok", AnsiColor::Green, &success);
    }
    text
}

/// Whether `text` is what [`render`] gives, without its colours.
pub(crate) fn is_report(text: &str) -> bool {
    let start = format!("{:>MARGIN$} ", "total");
    text.lines().any(|line| line.starts_with(&start))
}

fn everything(report: &Report, full: bool) -> String {
    let functions = report.listed(full).into_iter().map(in_full);
    functions.chain(report.modules.iter().map(module)).collect()
}

/// The problems in full, known failures and a few other functions in brief, and a count of the rest.
fn summed_up(report: &Report) -> String {
    let (mut text, mut named, mut rest) = (String::new(), 0, Vec::new());
    let mut functions = report.listed(false);
    // The problems come last, next to the prompt.
    functions.sort_by_key(|function| (function.is_problem(), function.rank()));
    let problems = functions.split_off(functions.partition_point(|it| !it.is_problem()));
    for function in functions {
        if function.stays_in_sight() || (!function.is_unremarkable() && named < MOST_NAMED) {
            named += 1;
            text += &(headlines(function) + &indented(&function.brief_notes()));
        } else {
            rest.push(function);
        }
    }
    let more = if rest.is_empty() {
        "`--full` shows the details".to_owned()
    } else {
        format!("{}; `--full` shows them", statuses(&rest))
    };
    text += &line("more", AnsiColor::Cyan, &more);
    text.extend(problems.into_iter().map(in_full));
    let over_budget = report.modules.iter().filter(|it| it.is_over_budget());
    text + &over_budget.map(module).collect::<String>()
}

fn in_full(function: &FunctionReport) -> String {
    let source = function.source().filter(|_| function.is_problem());
    headlines(function)
        + &indented(source.map(|it| Note::naming("at", it)).as_slice())
        + &indented(&function.notes_on_rows(ROWS_SHOWN))
        + &indented(&function.notes(TUPLES_SHOWN))
}

/// A line for the function, and one for each of its groups.
fn headlines(function: &FunctionReport) -> String {
    let status = function.status();
    let color = match status {
        Status::Complete => AnsiColor::Green,
        Status::Partial | Status::NotRun => AnsiColor::Yellow,
        Status::Failed => AnsiColor::Red,
    };
    let bold = Style::new().bold();
    let mut text = String::new();
    for scope in function.coverage().scopes() {
        let (title, headline) = (scope.title(&function.name), function.headline(scope));
        let label = label(if scope.index == 0 { status.name() } else { "" });
        text += &line(&label, color, &format!("{bold}{title}{bold:#}: {headline}"));
    }
    text
}

fn indented(notes: &[Note]) -> String {
    let line = |note| format!("{:MARGIN$}   {note}\n", "");
    notes.iter().map(line).collect()
}

fn module(module: &Module) -> String {
    let budget = module.budget_use().map(|used| format!("budget: {used}"));
    let facts: Vec<String> = module.sum.describe().into_iter().chain(budget).collect();
    let message = format!("{}: {}", module.name, facts.join("; "));
    line("mod", AnsiColor::Cyan, &message)
}

fn line(label: &str, color: AnsiColor, message: &str) -> String {
    let style = color.on_default().bold();
    format!("{style}{label:>MARGIN$}{style:#} {message}\n")
}
