//! Refuses `#[serial]` on a module around the function, which would leave the rows parallel.
//!
//! That attribute expands first, and changes only functions that have an attribute whose name
//! contains "test". It leaves no trace in our input, so only the source file shows that it was there.
//! A *lock* here is `#[serial]` or `#[parallel]`.

use std::fs;

use proc_macro2::{Ident, Span};
use syn::{Attribute, Item, Result};

use super::attributes::{self, MacroRole};
use super::function::AnnotatedFunction;

pub(crate) fn refuse(function: &AnnotatedFunction) -> Result<()> {
    let name = &function.signature.ident;
    let lock = (Span::call_site().unwrap().local_file())
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .and_then(|path| fs::read_to_string(path).ok())
        .filter(|source| may_lock_a_module(source) && lock_in(&function.attributes).is_none())
        .and_then(|source| lock_around(name, &syn::parse_file(&source).ok()?.items, None));
    let Some(lock) = lock else { return Ok(()) };
    bail!(
        name,
        "`#[{lock}]` on the module does not reach these rows; move it to the function, below \
         `#[budgeted_combinations]`"
    )
}

/// A quick look at the text, which spares nearly every file from being parsed.
fn may_lock_a_module(source: &str) -> bool {
    if !source.contains("serial") {
        return false;
    }
    // Split the text at each `;` and brace. Every item has one of those, so an attribute and the
    // `mod` that it is on end up in the same piece.
    let lines = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    let mut headers = code.split([';', '{', '}']);
    headers.any(|header| {
        (header.contains("serial") || header.contains("parallel"))
            && header
                .split(|c: char| c.is_whitespace() || c == ']')
                .any(|word| word == "mod")
    })
}

/// The name of the lock attribute on the module that directly holds the function `name`.
fn lock_around(name: &Ident, items: &[Item], lock: Option<&str>) -> Option<String> {
    let is_ours = |it: &Attribute| attributes::name(it.path()) == "budgeted_combinations";
    items.iter().find_map(|item| match item {
        Item::Mod(module) => lock_around(
            name,
            &module.content.as_ref()?.1,
            lock_in(&module.attrs).as_deref(),
        ),
        Item::Fn(own)
            if own.sig.ident == *name
                && own.attrs.iter().any(is_ours)
                && lock_in(&own.attrs).is_none() =>
        {
            lock.map(str::to_owned)
        }
        _ => None,
    })
}

fn lock_in(all: &[Attribute]) -> Option<String> {
    let lock = all
        .iter()
        .find(|it| attributes::role(&it.meta) == Some(MacroRole::Lock))?;
    Some(attributes::name(lock.path()))
}
