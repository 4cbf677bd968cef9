//! The report for a CI job summary.

use combi_formats::coverage::Note;
use combi_formats::wording;

use super::function::{Function, Status};
use super::model::Report;

/// GitHub cuts a summary at 1 MiB, so details stay short.
const TUPLES_SHOWN: usize = 20;
const ROWS_SHOWN: usize = 10;

pub(super) fn render(report: &Report) -> String {
    let mut page = format!("## Combinatorial coverage\n\n{}.\n\n", report.overview());
    let objections = report.objections().into_iter().map(|text| ("Error", text));
    let caveats = report.caveats().into_iter().map(|text| ("Note", text));
    for (label, text) in objections
        .chain(caveats)
        .chain(report.assurance().map(|text| ("OK", text)))
    {
        page += &format!("> **{label}:** {}\n\n", prose(&text));
    }
    if !report.functions.is_empty() {
        page += "| Function | Status | Passed | Planned | Rows |\n|---|---|---|--:|---|\n";
        page.extend(report.functions.iter().map(table_rows));
        page += "\n";
    }
    if !report.modules.is_empty() {
        page += "| Module | Passed | Budget |\n|---|---|---|\n";
        for module in &report.modules {
            let (coverage, budget) = (module.coverage(), module.budget_use());
            let (coverage, budget) = (coverage.unwrap_or_default(), budget.unwrap_or_default());
            page += &format!("| {} | {coverage} | {budget} |\n", code(&module.name));
        }
    }
    page.extend(report.functions.iter().map(details));
    page
}

fn table_rows(function: &Function) -> String {
    let status = match function.status() {
        Status::Failed => "**failed**",
        other => other.label(),
    };
    let mut rows = String::new();
    for scope in function.account.scopes() {
        let (status, tally) = match scope.index {
            0 => (status, function.account.tally()),
            _ => ("", String::new()),
        };
        let (title, passed) = (
            code(&scope.title(&function.name)),
            wording::coverage(scope.passed),
        );
        rows += &format!(
            "| {title} | {status} | {passed} | {} | {tally} |\n",
            scope.planned.covered
        );
    }
    rows
}

fn details(function: &Function) -> String {
    let item = |note: &Note| match &note.names {
        Some(names) => format!("- {}: {}\n", prose(&note.lead), code(names)),
        None => format!("- {}\n", prose(&note.lead)),
    };
    let notes = [
        function.notes_on_rows(ROWS_SHOWN),
        function.notes(TUPLES_SHOWN),
    ];
    match notes.iter().flatten().map(item).collect::<String>() {
        items if items.is_empty() => items,
        items => format!("\n### {}\n\n{items}", code(&function.name)),
    }
}

/// A user's text, where it can become neither markup, a link nor a mention.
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
