//! Finds the block that the user wrote, in a body that another attribute may have wrapped.
//!
//! An attribute above ours expands first. `#[tokio::test]`, for one, moves the user's block into
//! `let body = async { … };`. Tokens remember where they were written, so the user's block is still
//! the one that opens first after `fn`.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use crate::parse::AnnotatedFunction;
use crate::tokens::refill;

/// Replaces the contents of the user's block by what `edit` makes of them, if it gives anything.
pub(super) fn edit(
    function: &mut AnnotatedFunction,
    edit: impl FnOnce(TokenStream) -> Option<TokenStream>,
) {
    let keyword = function.signature.fn_token.span;
    let mut blocks = Vec::new();
    collect(function.body.clone(), &mut Vec::new(), &mut blocks);
    let follows_keyword = |(_, block): &&(Route, Group)| {
        let is_same_file = block.span().unwrap().file() == keyword.unwrap().file();
        is_same_file && position(block.span()) > position(keyword)
    };
    // A wrapper may give its own braces the position of the user's, so the innermost one wins.
    let innermost_first = blocks.iter().rev().filter(follows_keyword);
    let written = innermost_first.min_by_key(|(_, block)| position(block.span()));
    if let Some((route, block)) = written.or(blocks.first())
        && let Some(contents) = edit(block.stream())
    {
        function.body = replace(function.body.clone(), route, contents);
    }
}

/// The way to a group: its index among the tokens, at each level from the outside in.
type Route = Vec<usize>;

/// Lists every pair of braces, each before those inside it.
fn collect(tokens: TokenStream, route: &mut Route, blocks: &mut Vec<(Route, Group)>) {
    for (index, token) in tokens.into_iter().enumerate() {
        if let TokenTree::Group(group) = token {
            route.push(index);
            if group.delimiter() == Delimiter::Brace {
                blocks.push((route.clone(), group.clone()));
            }
            collect(group.stream(), route, blocks);
            route.pop();
        }
    }
}

fn replace(tokens: TokenStream, route: &[usize], contents: TokenStream) -> TokenStream {
    let Some((&index, rest)) = route.split_first() else {
        return contents;
    };
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    if let TokenTree::Group(group) = &tokens[index] {
        tokens[index] = refill(group, replace(group.stream(), rest, contents));
    }
    tokens.into_iter().collect()
}

fn position(span: Span) -> (usize, usize) {
    let span = span.unwrap();
    (span.line(), span.column())
}
