//! Moves lists of values from the function's attribute to its parameters, with their comments.

use std::ops::Range;

use syn::PatType;

use super::{Draft, LINE_WIDTH};
use crate::source::{Edit, RustFile};

pub(crate) struct MovedList<'a> {
    parameter: &'a PatType,
    /// The attribute that it becomes.
    attribute: &'static str,
    /// Its text, without brackets.
    content: Range<usize>,
}

impl<'a> MovedList<'a> {
    pub(crate) fn values(parameter: &'a PatType, content: Range<usize>) -> Self {
        Self {
            parameter,
            attribute: "values",
            content,
        }
    }

    pub(crate) fn range(parameter: &'a PatType, content: Range<usize>) -> Self {
        Self {
            attribute: "range",
            ..Self::values(parameter, content)
        }
    }

    fn holds(&self, range: &Range<usize>) -> bool {
        self.content.start <= range.start && range.end <= self.content.end
    }
}

/// Adds the edits that move each list to its parameter. Call it after all edits to values have been
/// drafted, since it applies those to the text that it moves.
pub(super) fn relocate(draft: &mut Draft) {
    if draft.moved_lists.is_empty() {
        return;
    }
    let (file, signature) = (draft.file, &draft.function.sig);
    let indentation = file.indentation(file.range(signature).start);
    let line_break = format!("{}{indentation}    ", file.newline());

    let mut prefixes = Vec::new();
    for (list, comments) in draft.moved_lists.iter().zip(comments(draft)) {
        let start = list.content.start;
        let own = draft.edits.extract_if(.., |edit| list.holds(&edit.range));
        let own =
            own.map(|it| Edit::replace(it.range.start - start..it.range.end - start, it.text));
        let content = Edit::apply(&file.text[list.content.clone()], own);

        let lines = comments.iter().flat_map(|it| it.lines());
        let mut prefix: String = lines
            .map(|it| format!("{}{line_break}", it.trim()))
            .collect();
        prefix += &format!("#[{}({content})]", list.attribute);
        prefix += if content.contains('\n') {
            &line_break
        } else {
            " "
        };
        prefixes.push(Edit::insert(file.range(list.parameter).start, prefix));
    }

    let added: String = prefixes.iter().map(|it| it.text.as_str()).collect();
    let width = indentation.len() + file.text_of(signature).len() + added.len() + " {".len();
    if width > LINE_WIDTH || added.contains('\n') {
        let close = file.range(&signature.paren_token.span.close()).start;
        if !signature.inputs.trailing_punct() {
            let end = file.range(&signature.inputs).end;
            draft.edits.push(Edit::insert(end, ","));
        }
        let starts = signature.inputs.iter().map(|it| file.range(it).start);
        draft
            .edits
            .extend(starts.filter_map(|at| break_before(file, at, &line_break)));
        let last_break = format!("{}{indentation}", file.newline());
        draft.edits.extend(break_before(file, close, &last_break));
    }
    draft.edits.extend(prefixes);
}

/// Puts a line break in place of the spaces before a byte, unless it starts its line already.
fn break_before(file: &RustFile, at: usize, line_break: &str) -> Option<Edit> {
    let spaces = file.text[..at].trim_end_matches(' ').len()..at;
    (!file.starts_line(at)).then(|| Edit::replace(spaces, line_break))
}

/// For each list, the comments that stood beside it or above it in the replaced attribute.
fn comments<'a>(draft: &Draft<'a>) -> Vec<Vec<&'a str>> {
    let (file, lists) = (draft.file, &draft.moved_lists);
    let mut attributes = draft.function.attrs.iter();
    let attribute = attributes.find(|it| file.range(it) == draft.replaced);
    let mut comments = vec![Vec::new(); lists.len()];
    for comment in file.comments(draft.replaced.clone(), &attribute) {
        if lists.iter().any(|list| list.holds(&comment)) {
            continue;
        }
        let before = lists.iter().filter(|it| it.content.start < comment.start);
        let next = before.count();
        let mut text = &file.text[comment.clone()];
        // A comment at the end of a line is about the list before it.
        if !file.starts_line(comment.start) && text.starts_with("//") {
            let (beside, rest) = text.split_once('\n').unwrap_or((text, ""));
            comments[next.saturating_sub(1)].push(beside);
            text = rest;
        }
        comments[next.min(lists.len() - 1)].push(text);
    }
    comments
}
