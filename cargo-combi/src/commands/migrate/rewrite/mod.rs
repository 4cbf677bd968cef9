//! Turns what was read of a matrix into the edits that move it.

mod condition;
mod draft;
mod guard;
pub(super) mod imports;
mod known;
mod labels;
mod lists;

use combi_core::{Cell, Model};
use proc_macro2::TokenTree;
use syn::ext::IdentExt;

pub(super) use self::draft::{Draft, DraftFactor, DraftValue, LabelPlace, name_of};
use self::guard::GuardClause;
use self::imports::OtherFiles;
pub(super) use self::lists::MovedList;
use super::matrix::{Move, OriginalFile};
use crate::source::attribute::named;
use crate::source::tokens::{flatten, is_punct, is_word};
use crate::source::{Edit, RustFile};

/// The name of our attribute, and of our crate unless the package renames it.
pub(super) const OURS: &str = "budgeted_combinations";

/// rustfmt's default width.
const LINE_WIDTH: usize = 100;

/// Completes a draft. Returns the function's models for the planner, and either its edits or the
/// reason why it cannot be moved.
pub(super) fn finish(
    mut draft: Draft,
    our_crate: Option<&str>,
) -> (Vec<Model>, Result<Move, String>) {
    refuse_what_would_change(&mut draft);
    drop_super(&mut draft);
    let mut model = Model::new(draft.factors.iter().map(|it| it.values.len()));
    for (factor, own) in draft.factors.iter().enumerate() {
        for (value, _) in own.values.iter().enumerate().filter(|(_, it)| it.is_marked) {
            model = model.mask(Cell::new(factor, value));
        }
    }
    if let Some(reason) = draft.obstacle {
        return (draft.models_override.unwrap_or(vec![model]), Err(reason));
    }

    let guards = guard::take(&mut draft);
    for guard in &guards {
        model = model.forbid(guard.constraint.clone());
    }
    labels::shorten(&mut draft);
    lists::relocate(&mut draft);
    let attribute = attribute(&mut draft, &guards, our_crate.unwrap_or(OURS));
    draft.edits.push(attribute);
    let moved = Move {
        returns_early: guard::has_more(draft.function, guards.len()),
        edits: draft.edits,
    };
    (vec![model], Ok(moved))
}

/// A file's text after the edits of some moves, with its imports mended.
pub(super) fn apply(
    original: &OriginalFile,
    edits: Vec<Edit>,
    others: &dyn OtherFiles,
) -> anyhow::Result<String> {
    let our_crate = original.member.our_crate.as_deref().unwrap_or(OURS);
    let mut file = RustFile::parse(&original.path, Edit::apply(&original.text, edits))?;
    while let Some(edit) = imports::next_edit(&file, our_crate, others) {
        file = RustFile::parse(&original.path, Edit::apply(&file.text, [edit]))?;
    }
    Ok(file.text)
}

/// Refuses what would still compile after a move, but mean something else.
fn refuse_what_would_change(draft: &mut Draft) {
    let body = flatten(&draft.function.block);
    let has_snapshot_files = body.windows(3).any(|tokens| match tokens {
        [TokenTree::Ident(name), bang, TokenTree::Group(arguments)] => {
            let mut arguments = arguments.stream().into_iter();
            let is_inline = arguments.any(|it| is_punct(&it, '@'));
            name.unraw().to_string().ends_with("_snapshot") && is_punct(bang, '!') && !is_inline
        }
        _ => false,
    });
    if has_snapshot_files {
        draft.refuse(
            "its snapshot files belong to its present tests, and only some of those would run. \
             Move it by hand with the option `snapshots`, and review the new ones",
        );
    }
    if draft.factors.iter().any(|it| it.values.is_empty()) {
        draft.refuse_uncounted("one of its lists is empty, so it has no tests. Give that a value");
    }
}

/// Removes `super::` from the paths in values. rstest and test-case evaluate values in a generated
/// child module, where `super::X` is the `X` beside the function. With our attribute, that is `X`.
fn drop_super(draft: &mut Draft) {
    let values = draft.factors.iter().flat_map(|it| &it.values);
    let tokens: Vec<TokenTree> = values.flat_map(|it| &it.parts).flat_map(flatten).collect();
    for window in tokens.windows(4) {
        let [word, _, colon, next] = window else {
            continue;
        };
        if !is_word(word, "super") {
            continue;
        }
        if is_word(next, "super") {
            // Where that leads depends on how deeply the other crate nests its modules.
            return draft.refuse(
                "a value's path starts with `super::super`, which would lead elsewhere after a \
                 move. Import what it names, and run this again",
            );
        }
        let prefix = draft.file.range(word).start..draft.file.range(colon).end;
        draft.edits.push(Edit::replace(prefix, ""));
    }
}

/// The edit that puts our attribute in place of the other crate's.
fn attribute(draft: &mut Draft, guards: &[GuardClause], our_crate: &str) -> Edit {
    let file = draft.file;
    let indentation = file.indentation(draft.replaced.start);
    // Where the old attribute was imported in this very module, ours will be too. For a function
    // under `#[cfg]`, that import would be unused in other builds.
    let is_conditional = named(&draft.function.attrs, "cfg").is_some();
    let is_imported = draft.is_imported && imports::has_marker_import(draft.siblings);
    let path = if is_imported && !is_conditional {
        OURS.to_owned()
    } else {
        format!("{our_crate}::{OURS}")
    };
    if our_crate != OURS {
        draft.options.push(format!("crate = {our_crate}"));
    }

    let mut options: Vec<(&[String], String)> = Vec::new();
    for guard in guards {
        options.push((&guard.comments, format!("forbid({})", guard.condition)));
    }
    options.extend(draft.options.iter().map(|it| (&[][..], it.clone())));
    let joined: Vec<&str> = options.iter().map(|(_, it)| it.as_str()).collect();
    let one_line = format!("#[{path}({})]", joined.join(", "));

    let described = draft.above.iter().flat_map(|it| it.lines());
    let mut lines: Vec<String> = described.map(|it| format!("// {it}")).collect();
    if options.is_empty() {
        lines.push(format!("#[{path}]"));
    } else if indentation.len() + one_line.len() <= LINE_WIDTH
        && options.iter().all(|(comments, _)| comments.is_empty())
    {
        lines.push(one_line);
    } else {
        lines.push(format!("#[{path}("));
        for (comments, option) in options {
            lines.extend(comments.iter().map(|comment| format!("    {comment}")));
            lines.push(format!("    {option},"));
        }
        lines.push(")]".to_owned());
    }
    lines.append(&mut draft.below);
    let line_break = format!("{}{indentation}", file.newline());
    Edit::replace(draft.replaced.clone(), lines.join(&line_break))
}
