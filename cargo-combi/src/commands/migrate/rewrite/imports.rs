//! Updates a file's imports after a move: adds our attribute's, and removes those now unused.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenTree};
use syn::{Item, ItemUse, UseGroup, UseTree, Visibility};

use super::OURS;
use crate::source::attribute::{last_word, named};
use crate::source::tokens::{flatten, has_word, is_punct, is_word};
use crate::source::{Edit, RustFile};

/// The ways in which code in other files may rely on this file's import of an attribute.
pub(crate) trait OtherFiles {
    /// Whether a child module may get the attribute through `use super::*`.
    fn inherit(&self, attribute: &str) -> bool;
    /// Whether the macro with this name writes the attribute where it is called.
    fn have_macro_with(&self, name: &str, attribute: &str) -> bool;
}

/// One name that a `use` brings in.
pub(crate) struct Import<'a> {
    /// The first word of its path.
    pub(crate) root: String,
    /// The last word of its path, or `*`.
    pub(crate) name: String,
    /// The name that it has here.
    pub(crate) alias: String,
    /// The `{…}` list, and the entry to delete from it in order to remove just this import. `None`
    /// if the whole `use` must be deleted.
    entry: Option<(&'a UseGroup, &'a UseTree)>,
}

pub(crate) fn of(item: &ItemUse) -> Vec<Import<'_>> {
    fn collect<'a>(
        tree: &'a UseTree,
        root: Option<String>,
        entry: Option<(&'a UseGroup, &'a UseTree)>,
    ) -> Vec<Import<'a>> {
        let (name, alias) = match tree {
            UseTree::Path(it) => {
                return collect(&it.tree, root.or(Some(it.ident.to_string())), entry);
            }
            UseTree::Group(group) => {
                let is_alone = group.items.len() == 1;
                let entry_of = |it| if is_alone { entry } else { Some((group, it)) };
                let own = |it| collect(it, root.clone(), entry_of(it));
                return group.items.iter().flat_map(own).collect();
            }
            UseTree::Name(it) => (it.ident.to_string(), it.ident.to_string()),
            UseTree::Rename(it) => (it.ident.to_string(), it.rename.to_string()),
            UseTree::Glob(_) => ("*".to_owned(), "*".to_owned()),
        };
        let root = root.unwrap_or_default();
        vec![Import {
            root,
            name,
            alias,
            entry,
        }]
    }
    collect(&item.tree, None, None)
}

impl Import<'_> {
    /// The attribute names that this import brings into scope. Empty unless it imports `rstest` or
    /// `test_matrix`, by name or with `*`.
    fn attributes(&self) -> Vec<&str> {
        match (self.root.as_str(), self.name.as_str()) {
            ("rstest", "rstest") | ("test_case", "test_matrix") => vec![&self.alias],
            ("rstest", "*") => vec!["rstest", "fixture", "context"],
            ("test_case", "*") => vec!["test_matrix", "test_case"],
            _ => Vec::new(),
        }
    }
}

fn uses(items: &[Item]) -> impl Iterator<Item = &ItemUse> {
    items.iter().filter_map(|item| match item {
        Item::Use(item) => Some(item),
        _ => None,
    })
}

fn imports_marker(item: &ItemUse) -> bool {
    of(item).iter().any(|it| !it.attributes().is_empty())
}

/// Whether a module itself imports `rstest` or `test_matrix`.
pub(super) fn has_marker_import(items: &[Item]) -> bool {
    uses(items).any(imports_marker)
}

/// The next edit that the imports need. Two in one `use` could overlap, so the file is parsed again
/// after each.
pub(super) fn next_edit(file: &RustFile, our_crate: &str, others: &dyn OtherFiles) -> Option<Edit> {
    for module in file.modules() {
        let items = module.items;
        let Some(old) = uses(items).find(|it| imports_marker(it)) else {
            continue;
        };
        let needs_ours = items.iter().any(|item| match item {
            Item::Fn(function) => named(&function.attrs, OURS).is_some(),
            _ => false,
        });
        let has_ours = uses(items)
            .flat_map(of)
            .any(|it| it.alias == OURS || (it.root == our_crate && it.alias == "*"));
        if needs_ours && !has_ours {
            return Some(addition(file, items, old, our_crate));
        }

        let is_unused = |import: &Import| {
            let names = import.attributes();
            !names.is_empty() && !names.iter().any(|it| is_used(it, items, others))
        };
        for item in uses(items).filter(|it| matches!(it.vis, Visibility::Inherited)) {
            if let Some(import) = of(item).into_iter().find(is_unused) {
                return Some(match import.entry {
                    Some((list, entry)) => without_entry(file, list, entry),
                    None => file.removal(file.range(item)),
                });
            }
        }
    }
    None
}

/// The edit that adds our import. It gets the `old` import's attributes, such as `#[cfg]`, and is
/// sorted among the `use` lines directly above that one.
fn addition(file: &RustFile, items: &[Item], old: &ItemUse, our_crate: &str) -> Edit {
    let old_range = file.range(old);
    let line = format!("use {our_crate}::{OURS};");
    let mut at = old_range.start;
    let above = items
        .iter()
        .rev()
        .filter(|it| file.range(it).start < old_range.start);
    for item in above {
        let range = file.range(item);
        let gap = &file.text[range.end..at];
        let is_adjacent = gap.trim().is_empty() && gap.matches('\n').count() == 1;
        let Item::Use(item) = item else { break };
        let root = of(item).pop().map(|it| it.root).unwrap_or_default();
        // rustfmt puts these three before any crate.
        if !is_adjacent || ["self", "super", "crate"].contains(&&*root) || *root < *our_crate {
            break;
        }
        at = range.start;
    }
    // The old import's attributes, with the line break or space that follows them.
    let attributes = old.attrs.last().map_or("", |last| {
        let after = file.text[file.range(last).end..].trim_start();
        &file.text[old_range.start..file.text.len() - after.len()]
    });
    let (newline, indentation) = (file.newline(), file.indentation(at));
    if file.starts_line(at) {
        let text = format!("{indentation}{attributes}{line}{newline}");
        Edit::insert(file.line_start(at), text)
    } else {
        Edit::insert(at, format!("{attributes}{line} "))
    }
}

/// The edit that removes an entry from a list, and the braces too if one plain entry is left.
fn without_entry(file: &RustFile, list: &UseGroup, entry: &UseTree) -> Edit {
    let others = list.items.iter().filter(|it| !std::ptr::eq(*it, entry));
    let has_comments = !file.comments(file.range(list), list).is_empty();
    match others.collect::<Vec<_>>()[..] {
        [only] if !has_comments && !has_word(only, "self") => {
            Edit::replace(file.range(list), file.text_of(only))
        }
        _ => file.removal(with_comma(file, file.range(entry))),
    }
}

/// An entry of a list, with the comma after it, or else the one before.
fn with_comma(file: &RustFile, entry: Range<usize>) -> Range<usize> {
    let after = file.text[entry.end..].trim_start();
    if after.starts_with(',') {
        return entry.start..file.text.len() - after.len() + 1;
    }
    let before = file.text[..entry.start].trim_end_matches(' ');
    before.strip_suffix(',').map_or(entry.start, str::len)..entry.end
}

/// Whether the attribute `name` is used in `items`, or in a child module that does not import it
/// itself and so may get it through `use super::*`.
fn is_used(name: &str, items: &[Item], others: &dyn OtherFiles) -> bool {
    items.iter().any(|item| match item {
        Item::Use(_) => false,
        Item::Mod(module) => match &module.content {
            None => others.inherit(name),
            Some((_, inner)) => {
                let imports: Vec<Import> = uses(inner).flat_map(of).collect();
                let has_own = imports.iter().any(|it| it.attributes().contains(&name));
                !has_own && is_used(name, inner, others)
            }
        },
        Item::Macro(call) if others.have_macro_with(&last_word(&call.mac.path), name) => true,
        // rstest_reuse puts the attributes of a template in place of `#[apply(template)]`.
        Item::Fn(function) if name == "rstest" && named(&function.attrs, "apply").is_some() => true,
        other => flatten(other).windows(2).any(|pair| match pair {
            [hash, TokenTree::Group(attribute)] if is_punct(hash, '#') => {
                let tokens = flatten(&attribute.stream());
                // `#[rstest::rstest]` needs no import.
                let is_qualified = matches!(&tokens[..], [root, colon, ..]
                    if is_punct(colon, ':') && (is_word(root, "rstest") || is_word(root, "test_case")));
                attribute.delimiter() == Delimiter::Bracket && !is_qualified && has_word(attribute, name)
            }
            _ => false,
        }),
    })
}
