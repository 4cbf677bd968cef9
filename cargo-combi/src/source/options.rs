//! Adding an option, such as `keep = "…"` or `pin(…)`, to a budgeted function's attribute.

use anyhow::{Result, bail, ensure};
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{ItemFn, Meta, MetaList, UseRename};

use super::attribute::{last_word, unwrapped};
use super::tokens::is_punct;
use super::{Edit, RustFile};

const ATTRIBUTE: &str = "budgeted_combinations";

/// The edits that add `option` to the function whose name stands on `line`. There are none if it
/// has that very option already.
pub(super) fn edits(file: &RustFile, name: &str, line: usize, option: &str) -> Result<Vec<Edit>> {
    let mut finder = FunctionFinder {
        line,
        functions: Vec::new(),
        attribute_names: vec![ATTRIBUTE.to_owned()],
    };
    finder.visit_file(&file.syntax);
    // The option `name = …` gives the rows another name than the function's, so the name only
    // chooses between functions that share a line.
    let name = name.trim_start_matches("r#");
    let is_named = |function: &&ItemFn| function.sig.ident.unraw() == name;
    let named = finder.functions.iter().copied().find(is_named);
    let Some(function) = named.or(finder.functions.first().copied()) else {
        bail!("a macro writes this function, or the file has changed since it was built");
    };

    // Under `#[cfg_attr]` a function may have one attribute for each configuration.
    let mut attributes = unwrapped(&function.attrs);
    attributes.retain(|meta| finder.attribute_names.contains(&last_word(meta.path())));
    ensure!(
        !attributes.is_empty(),
        "the function has no attribute that is spelt `{ATTRIBUTE}`"
    );
    let mut edits = Vec::new();
    for attribute in &attributes {
        let options = match attribute {
            Meta::List(list) => entries(list),
            _ => Vec::new(),
        };
        let gives_name = |entry: &Vec<TokenTree>| match &entry[..] {
            [.., key, _, value] => key.to_string() == "name" && value.to_string() == name,
            _ => false,
        };
        ensure!(
            is_named(&function) || options.iter().any(gives_name),
            "the file has changed since it was built"
        );
        if !has(&options, option)? {
            edits.extend(append(file, attribute, option));
        }
    }
    Ok(edits)
}

/// Finds the functions that are named on one line, and the names under which the file imports our
/// attribute.
struct FunctionFinder<'a> {
    line: usize,
    functions: Vec<&'a ItemFn>,
    attribute_names: Vec<String>,
}

impl<'a> Visit<'a> for FunctionFinder<'a> {
    fn visit_item_fn(&mut self, function: &'a ItemFn) {
        if function.sig.ident.span().start().line == self.line {
            self.functions.push(function);
        }
        visit::visit_item_fn(self, function);
    }

    fn visit_use_rename(&mut self, import: &'a UseRename) {
        if import.ident == ATTRIBUTE {
            self.attribute_names.push(import.rename.to_string());
        }
    }
}

/// The tokens between the list's commas.
fn entries(list: &MetaList) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = list.tokens.clone().into_iter().collect();
    let entries = tokens
        .split(|it| is_punct(it, ','))
        .filter(|entry| !entry.is_empty());
    entries.map(<[TokenTree]>::to_vec).collect()
}

/// Whether `option` is among `options`. It is an error if they give its key another value, since
/// an option of the form `key = value` may stand only once.
fn has(options: &[Vec<TokenTree>], option: &str) -> Result<bool> {
    let words = |tokens: &[TokenTree]| tokens.iter().map(ToString::to_string).collect::<Vec<_>>();
    let new: Vec<TokenTree> = syn::parse_str::<TokenStream>(option)?.into_iter().collect();
    let new = words(&new);
    for old in options.iter().map(|it| words(it)) {
        if old == new {
            return Ok(true);
        }
        // The old option may have a `#[cfg]` before it.
        if let ([.., old_key, old_sign, _], [key, sign, _]) = (&old[..], &new[..])
            && (old_key, old_sign) == (key, sign)
        {
            bail!("the attribute has a `{key}` already");
        }
    }
    Ok(false)
}

/// Adds a last entry to the attribute, on a line of its own if the closing bracket has one.
fn append(file: &RustFile, attribute: &Meta, entry: &str) -> Vec<Edit> {
    let Meta::List(list) = attribute else {
        let end = file.range(attribute).end;
        return vec![Edit::insert(end, format!("({entry})"))];
    };
    let brackets = list.delimiter.span();
    let (Some(last_entry), Some(last_token)) =
        (entries(list).pop(), list.tokens.clone().into_iter().last())
    else {
        return vec![Edit::insert(file.range(&brackets.open()).end, entry)];
    };

    let end = file.range(&last_token).end;
    let comma = if is_punct(&last_token, ',') { "" } else { "," };
    let close = file.range(&brackets.close()).start;
    if !file.starts_line(close) {
        return vec![Edit::insert(end, format!("{comma} {entry}"))];
    }
    let indentation = file.indentation(file.range(&last_entry[0]).start);
    let line = format!("{indentation}{entry},{}", file.newline());
    vec![
        Edit::insert(end, comma),
        Edit::insert(file.line_start(close), line),
    ]
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const KEEP: &str = r#"keep = "f.csv""#;

    /// The text after adding `option` to the function `f`, or why that failed.
    fn added(text: &str, option: &str) -> Result<String, String> {
        let line = 1 + text.lines().position(|it| it.contains("fn ")).unwrap();
        let file = RustFile::parse(Path::new("a.rs"), text.to_owned()).unwrap();
        let edits = edits(&file, "f", line, option).map_err(|error| error.to_string())?;
        Ok(Edit::apply(text, edits))
    }

    #[test]
    fn an_option_is_added_in_the_layout_of_the_attribute() {
        for (before, after) in [
            ("", "(KEEP)"),
            ("()", "(KEEP)"),
            ("(budget = 3)", "(budget = 3, KEEP)"),
            ("(budget = 3, /* é */)", "(budget = 3, KEEP /* é */)"),
            ("(\n\tfixed // why\n)", "(\n\tfixed, // why\n\tKEEP,\n)"),
            (
                "(\n  forbid(\n    a\n  ),\n  // end\n)",
                "(\n  forbid(\n    a\n  ),\n  // end\n  KEEP,\n)",
            ),
        ] {
            for (start, newline) in [("// ü\n", "\n"), ("\u{feff}#!/bin/run\n", "\r\n")] {
                let file = |options: &str| {
                    format!("{start}#[budgeted_combinations{options}]\nfn f(a: bool) {{}}\n")
                        .replace("KEEP", KEEP)
                        .replace('\n', newline)
                };
                assert_eq!(added(&file(before), KEEP), Ok(file(after)));
            }
        }
    }

    #[test]
    fn the_attribute_is_found_under_any_spelling() {
        for text in [
            "#[combi::budgeted_combinations(fixed@)] fn r#f() {}",
            "use x::budgeted_combinations as rows; mod m { #[rows(fixed@)] fn f() {} }",
            "#[budgeted_combinations(name = f@)] fn other() {}",
            "#[cfg_attr(a, budgeted_combinations(fixed@))]
             #[cfg_attr(not(a), cfg_attr(b, budgeted_combinations(ordered@)))] fn f() {}",
        ] {
            let expected = text.replace('@', ", pin(a = 1)");
            assert_eq!(added(&text.replace('@', ""), "pin(a = 1)"), Ok(expected));
        }
    }

    #[test]
    fn an_option_is_never_given_twice() {
        let text = "#[budgeted_combinations(pin(a=1), #[cfg(unix)] keep = \"x\")] fn f() {}";
        assert_eq!(added(text, "pin(a = 1)").as_deref(), Ok(text));
        assert!(added(text, "pin(a = 2)").unwrap().contains("pin(a = 2))]"));
        assert!(added(text, KEEP).unwrap_err().contains("a `keep` already"));
    }

    #[test]
    fn another_function_is_never_edited() {
        for text in [
            "macro_rules! m { () => { #[budgeted_combinations] fn f() {} } }",
            "#[budgeted_combinations] fn g() {}",
            "#[test] fn f() {}",
        ] {
            assert!(added(text, KEEP).is_err(), "{text}");
        }
    }
}
