//! Helpers for token streams, where syn's trees do not reach.

mod fragments;
pub(crate) mod spacing;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;

pub(crate) use self::fragments::protect;

/// The tokens, with the invisible groups of `macro_rules!` fragments dissolved.
pub(crate) fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let dissolve = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        token => vec![token],
    };
    tokens.into_iter().flat_map(dissolve).collect()
}

/// A group with the delimiter and span of `group`, but holding `tokens`.
pub(crate) fn refill(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), tokens);
    refilled.set_span(group.span());
    refilled.into()
}

pub(crate) fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// Every identifier, however deep in brackets.
pub(crate) fn words(tokens: &impl ToTokens) -> Vec<Ident> {
    let words_of = |token| match token {
        TokenTree::Group(group) => words(&group.stream()),
        TokenTree::Ident(word) => vec![word],
        _ => Vec::new(),
    };
    let tokens = tokens.to_token_stream().into_iter();
    tokens.flat_map(words_of).collect()
}

/// A span that points at the user's code, yet tells lints that a macro wrote the token.
pub(crate) fn generated_at(place: &impl Spanned) -> Span {
    Span::call_site().located_at(place.span())
}

/// A variable that the user's code cannot see.
pub(crate) fn local(name: impl std::fmt::Display) -> Ident {
    Ident::new(&format!("__combi_{name}"), Span::mixed_site())
}
