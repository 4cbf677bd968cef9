//! The user's function as ordinary Rust, for the dispatcher to call and for editors to read.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, FnArg, GenericParam, Meta, parse_quote};

use crate::callback::{Conditional, conditionals};
use crate::parse::AnnotatedFunction;
use crate::parse::attributes::is_about_code;
use crate::tokens::{generated_at, is_punct, refill, words};

/// The function without our attributes, and without the test attributes, which go on the rows.
pub(crate) fn body(mut function: AnnotatedFunction) -> TokenStream {
    let signature = &mut function.signature;
    let generics = signature
        .generics
        .params
        .iter_mut()
        .map(|parameter| match parameter {
            GenericParam::Lifetime(it) => &mut it.attrs,
            GenericParam::Type(it) => &mut it.attrs,
            GenericParam::Const(it) => &mut it.attrs,
        });
    let inputs = signature.inputs.iter_mut().map(|input| match input {
        FnArg::Receiver(it) => &mut it.attrs,
        FnArg::Typed(it) => &mut it.attrs,
    });
    for attributes in generics.chain(inputs).chain([&mut function.attributes]) {
        *attributes = conditionals(attributes)
            .into_iter()
            .filter_map(about_code)
            .collect();
    }
    // The factors dictate this signature, so Clippy should not blame the user for it. Marking its
    // keywords as generated silences most lints, but `too_many_arguments` needs an `allow`. Add
    // that only above Clippy's default limit of 7, because an `allow` is an error under the user's
    // `#![forbid(…)]`.
    let many = (signature.inputs.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    signature.fn_token.span = generated_at(&signature.fn_token);
    if let Some(keyword) = &mut signature.asyncness {
        keyword.span = generated_at(keyword);
    }
    if let syn::Visibility::Public(keyword) = &mut function.visibility {
        keyword.span = generated_at(keyword);
    }
    quote!(#[cfg(test)] #many #function)
}

/// The attribute again, if it is a lint level or the like.
fn about_code(Conditional { conditions, meta }: Conditional) -> Option<Attribute> {
    is_about_code(&meta).then(|| match conditions[..] {
        [] => parse_quote!(#[#meta]),
        _ => parse_quote!(#[cfg_attr(all(#(#conditions),*), #meta)]),
    })
}

/// The lints that the user silenced, for the generated items that hold their values.
pub(super) fn allowances(function: &AnnotatedFunction) -> TokenStream {
    let lints = function
        .attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::List(it) if it.path.is_ident("allow") || it.path.is_ident("expect") => {
                Some(&it.tokens)
            }
            _ => None,
        });
    quote!(#(#[allow(#lints)])*)
}

/// What to emit for an item that does not parse as a function. A half-typed function loses the
/// attributes on it and on its parameters, so that an editor can still work in it.
pub(crate) fn salvage(item: TokenStream) -> TokenStream {
    let is_function = words(&item).iter().any(|word| word == "fn");
    if is_function {
        without_attributes(item)
    } else {
        item
    }
}

fn without_attributes(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        match &token {
            TokenTree::Group(it)
                if it.delimiter() == Delimiter::Bracket
                    && kept.last().is_some_and(|it| is_punct(it, '#')) =>
            {
                kept.pop();
            }
            TokenTree::Group(it) if it.delimiter() == Delimiter::Parenthesis => {
                kept.push(refill(it, without_attributes(it.stream())))
            }
            _ => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_typed_function_keeps_all_but_its_attributes() {
        let typed = quote! { #[case(1)] fn f(#[values(1)] a: u8, b: ) { #[inner] a. } };
        let expected = quote! { fn f(a: u8, b: ) { #[inner] a. } };
        assert_eq!(salvage(typed).to_string(), expected.to_string());
    }
}
