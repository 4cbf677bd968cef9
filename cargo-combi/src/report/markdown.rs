//! The report for a CI job summary.

use combi_formats::coverage::Note;
use combi_formats::text::wording::{self, count};

use super::function::{FunctionReport, Status, label};
use super::model::{Report, statuses};
use super::module::Module;

/// GitHub drops a step's whole summary if it is over 1 MiB. This leaves room for the last lines,
/// and for a little of the user's own.
const MOST_BYTES: usize = 1_000_000;

const TUPLES_SHOWN: usize = 20;
const ROWS_SHOWN: usize = 10;
const ERRORS_SHOWN: usize = 20;

/// With more functions than this, those that need no attention are folded into a `<details>`
/// element.
const MOST_UNFOLDED: usize = 8;

const FUNCTIONS: &str = "| Function | Status | Passed | Planned | Rows |\n|---|---|---|--:|---|\n";
const MODULES: &str = "| Module | Passed | Budget |\n|---|---|---|\n";

pub(super) fn render(report: &Report, full: bool) -> String {
    let mut functions = report.listed(full);
    functions.sort_by_key(|function| function.rank());
    let (problems, others) = functions.split_at(functions.partition_point(|it| it.is_problem()));
    let (in_sight, others) = others.split_at(others.partition_point(|it| it.stays_in_sight()));
    let is_folded = !full && functions.len() > MOST_UNFOLDED && !others.is_empty();

    let mut page = Page {
        text: format!("## Combinatorial coverage\n\n{}.\n\n", report.overview()),
        left_out: Vec::new(),
    };
    page.add("", "note", banners(report));
    page.add_functions(problems);
    page.add_functions(in_sight);
    if is_folded {
        page.text += &format!("<details><summary>{}</summary>\n\n", statuses(others));
    }
    page.add_functions(others);
    page.add(MODULES, "module", report.modules.iter().map(module_row));
    if is_folded {
        page.text += "</details>\n\n";
    }
    if !page.left_out.is_empty() {
        page.text += &format!(
            "> **Cut to fit GitHub's limit.** Left out: {}. The HTML and JSON reports are whole.\n",
            page.left_out.join("; ")
        );
    }
    page.text
}

/// A page that takes what fits, in the order in which it is given.
struct Page {
    text: String,
    left_out: Vec<String>,
}

impl Page {
    fn add_functions(&mut self, functions: &[&FunctionReport]) {
        let kind = if functions.iter().any(|function| function.is_problem()) {
            "failing function"
        } else {
            "other function"
        };
        self.add(FUNCTIONS, kind, functions.iter().map(|it| table_rows(it)));
        let details = functions.iter().filter_map(|function| details(function));
        if let Some(left_out) = self.fill("", details) {
            let functions = count(left_out, kind);
            self.left_out.push(format!("the details of {functions}"));
        }
    }

    fn add(&mut self, header: &str, noun: &str, items: impl IntoIterator<Item = String>) {
        let left_out = self.fill(header, items);
        self.left_out.extend(left_out.map(|it| count(it, noun)));
    }

    /// Adds the items that fit, under `header`, and says how many did not.
    fn fill(&mut self, header: &str, items: impl IntoIterator<Item = String>) -> Option<usize> {
        let (mut block, mut left_out) = (String::new(), 0);
        for item in items {
            if self.text.len() + header.len() + block.len() + item.len() <= MOST_BYTES {
                block += &item;
            } else {
                left_out += 1;
            }
        }
        if !block.is_empty() {
            self.text.extend([header, block.trim_end(), "\n\n"]);
        }
        (left_out > 0).then_some(left_out)
    }
}

fn banners(report: &Report) -> Vec<String> {
    let banner = |label: &str, text: &str| format!("> **{label}:** {}\n\n", prose(text));
    let mut errors = report.errors();
    if errors.len() > ERRORS_SHOWN {
        let more = errors.split_off(ERRORS_SHOWN).len();
        errors.push(format!("and {more} more"));
    }
    let errors = errors.iter().map(|error| banner("Error", error));
    errors
        .chain(report.success().map(|text| banner("OK", &text)))
        .chain(
            report
                .runs
                .iter()
                .map(|run| banner("Run", &run.to_string())),
        )
        .chain(report.notes().iter().map(|text| banner("Note", text)))
        .collect()
}

fn table_rows(function: &FunctionReport) -> String {
    let status = match function.status() {
        Status::Failed => "**failed**".to_owned(),
        other => label(other.name()),
    };
    let mut rows = String::new();
    for scope in function.coverage().scopes() {
        let (status, tally) = match scope.index {
            0 => (status.as_str(), function.tally()),
            _ => ("", String::new()),
        };
        let title = code(&scope.title(&function.name));
        let (passed, planned) = (wording::coverage(scope.passed), scope.planned.covered);
        rows += &format!("| {title} | {status} | {passed} | {planned} | {tally} |\n");
    }
    rows
}

fn module_row(module: &Module) -> String {
    let coverage = module.sum.describe().unwrap_or_default();
    let budget = module.budget_use().unwrap_or_default();
    format!("| {} | {coverage} | {budget} |\n", code(&module.name))
}

fn details(function: &FunctionReport) -> Option<String> {
    let item = |note: &Note| match &note.names {
        Some(names) => format!("- {}: {}\n", prose(&note.lead), code(names)),
        None => format!("- {}\n", prose(&note.lead)),
    };
    let notes = [
        function.notes_on_rows(ROWS_SHOWN),
        function.notes(TUPLES_SHOWN),
    ];
    let items: String = notes.iter().flatten().map(item).collect();
    let source = function.source().map(|it| format!(" in {}", code(&it)));
    let (name, source) = (code(&function.name), source.unwrap_or_default());
    (!items.is_empty()).then(|| format!("### {name}{source}\n\n{items}\n"))
}

/// Formats a user's text as code, so that it cannot become markup, a link or an @-mention.
fn code(text: &str) -> String {
    if text.contains(['`', '|', '<', '\\', '\n', '\r']) {
        format!("<code>{}</code>", prose(text))
    } else {
        format!("`{text}`")
    }
}

/// Text with an entity for each character that Markdown could act on.
fn prose(text: &str) -> String {
    let is_inside_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let escape = |(at, c): (usize, char)| match c {
        '_' if is_inside_word(at) => c.to_string(),
        _ if c.is_control() || "\\`*_~[]<>&|#@$!".contains(c) => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.char_indices().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::code;

    #[test]
    fn a_label_cannot_leave_its_cell_or_its_span() {
        assert_eq!(code("a::b_c *x*"), "`a::b_c *x*`");
        assert_eq!(
            code("<b>|`_x_"),
            "<code>&#60;b&#62;&#124;&#96;&#95;x&#95;</code>"
        );
    }
}
