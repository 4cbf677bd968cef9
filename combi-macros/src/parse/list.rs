//! Lists whose entries stand between commas and may have attributes.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Meta, Result, Token};

use crate::callback::Facts;

/// The most brackets and prefix operators around one token. syn takes a stack frame for each.
const MAX_NESTING: usize = 128;

pub(crate) const TOO_DEEP: &str = "this is nested too deeply; split it into several constraints";

/// The entries that `#[cfg]` leaves in, each with its other attributes.
pub(crate) fn with_attributes<T>(
    list: TokenStream,
    facts: &mut Facts,
    parse: impl Fn(ParseStream) -> Result<T>,
) -> Result<Vec<(Vec<Meta>, T)>> {
    refuse_deep_nesting(list.clone(), 0)?;
    let parser = |input: ParseStream| {
        let mut entries = Vec::new();
        while !input.is_empty() {
            let attributes = Attribute::parse_outer(input)?;
            if input.peek(Token![,]) {
                return Err(input.error("an entry of this list is empty; remove a comma"));
            }
            // An error at the end of the input has no token to point at, so it points at the list.
            let at_list = |it: Error| {
                if input.is_empty() {
                    error!(&list, "{it}")
                } else {
                    it
                }
            };
            let entry = parse(input).map_err(at_list)?;
            if let Some(mut attributes) = facts.configure(&attributes) {
                attributes.retain(|meta| !meta.path().is_ident("doc"));
                entries.push((attributes, entry));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(entries)
    };
    parser.parse2(list.clone())
}

/// The entries that `#[cfg]` leaves in, where no other attribute has a meaning.
pub(crate) fn plain<T>(
    list: TokenStream,
    facts: &mut Facts,
    parse: impl Fn(ParseStream) -> Result<T>,
) -> Result<Vec<T>> {
    let entries = with_attributes(list, facts, parse)?.into_iter();
    entries
        .map(|(attributes, entry)| refuse_attributes(&attributes).map(|()| entry))
        .collect()
}

pub(super) fn refuse_attributes(attributes: &[Meta]) -> Result<()> {
    match attributes.iter().find(|meta| !meta.path().is_ident("doc")) {
        Some(meta) => bail!(meta, "only `#[cfg(…)]` may stand here"),
        None => Ok(()),
    }
}

/// Refuses input that would overflow the compiler's stack inside syn, such as a thousand `!`s.
fn refuse_deep_nesting(tokens: TokenStream, outer: usize) -> Result<()> {
    let mut depth = outer;
    for token in tokens {
        if depth > MAX_NESTING {
            return Err(Error::new(token.span(), TOO_DEEP));
        }
        if let TokenTree::Group(group) = &token {
            refuse_deep_nesting(group.stream(), depth + 1)?;
        }
        depth = if let TokenTree::Punct(_) = token {
            depth + 1
        } else {
            outer
        };
    }
    Ok(())
}
