//! Looking through tokens, which also reaches inside macro calls.

use proc_macro2::TokenTree;
use quote::ToTokens;

/// Every token at any depth, in the order of the text. A group comes before its content.
pub(crate) fn flatten(syntax: &impl ToTokens) -> Vec<TokenTree> {
    let mut all = Vec::new();
    for token in syntax.to_token_stream() {
        all.push(token.clone());
        if let TokenTree::Group(group) = token {
            all.extend(flatten(&group.stream()));
        }
    }
    all
}

pub(crate) fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub(crate) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// Whether the word stands anywhere in the syntax.
pub(crate) fn has_word(syntax: &impl ToTokens, word: &str) -> bool {
    flatten(syntax).iter().any(|token| is_word(token, word))
}

/// Whether the name stands anywhere as a variable could: not as a field, a method or a part of a
/// path.
pub(crate) fn has_variable(syntax: &impl ToTokens, name: &str) -> bool {
    let tokens = flatten(syntax);
    (0..tokens.len()).any(|at| {
        let is_member = match &tokens[..at] {
            // Two dots are a range, and two colons are a path.
            [.., a, b] if is_punct(a, '.') && is_punct(b, '.') => false,
            [.., a, b] if is_punct(a, ':') && is_punct(b, ':') => true,
            before => before.last().is_some_and(|it| is_punct(it, '.')),
        };
        let is_key = tokens.get(at + 1).is_some_and(|it| is_punct(it, ':'));
        is_word(&tokens[at], name) && !is_member && !is_key
    })
}
