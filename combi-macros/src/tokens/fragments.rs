//! Keeps `$value * 2` and `$ty::new()` meaning what `macro_rules!` meant by them.
//!
//! `macro_rules!` puts an invisible group around `$value`, which acts like parentheses. The
//! compiler ignores that group once a procedural macro has rebuilt it. So if `$value` is `1 + 2`,
//! then `$value * 2` would be read as `1 + 2 * 2`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, Path, Type, parse2};

use super::{is_punct, refill};

/// Gives visible brackets to each invisible group that needs them, at any depth.
pub(crate) fn protect(tokens: TokenStream) -> TokenStream {
    if !has_fragment(&tokens) {
        return tokens;
    }
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut output = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            token.to_tokens(&mut output);
            continue;
        };
        let before = tokens[..index].last();
        let after = &tokens[index + 1..];
        let inner = protect(group.stream());
        let is_fragment = group.delimiter() == Delimiter::None;
        if is_fragment && needs_angles(&inner, after) {
            output.extend(quote!(<#inner>));
        } else if is_fragment && needs_parentheses(before, &inner, after.first()) {
            Group::new(Delimiter::Parenthesis, inner).to_tokens(&mut output);
        } else {
            refill(group, inner).to_tokens(&mut output);
        }
    }
    output
}

fn has_fragment(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Group(it) => it.delimiter() == Delimiter::None || has_fragment(&it.stream()),
        _ => false,
    })
}

/// `Vec<u8>::new()` must be written `<Vec<u8>>::new()`.
fn needs_angles(inner: &TokenStream, after: &[TokenTree]) -> bool {
    let is_plain = |path: Path| path.segments.iter().all(|it| it.arguments.is_none());
    matches!(after, [first, second, ..] if is_punct(first, ':') && is_punct(second, ':'))
        && parse2::<Type>(inner.clone()).is_ok()
        && !parse2(inner.clone()).is_ok_and(is_plain)
}

fn needs_parentheses(
    before: Option<&TokenTree>,
    inner: &TokenStream,
    after: Option<&TokenTree>,
) -> bool {
    let is_separator = |token| ",;:".chars().any(|symbol| is_punct(token, symbol));
    if before.is_none_or(is_separator) && after.is_none_or(is_separator) {
        return false;
    }
    match parse2(inner.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_)) => true,
        Ok(Expr::Unary(_) | Expr::Reference(_) | Expr::Closure(_)) => after.is_some_and(is_postfix),
        Ok(_) => false,
        Err(_) => matches!(parse2(inner.clone()), Ok(Type::TraitObject(it)) if it.bounds.len() > 1),
    }
}

/// Whether the token starts a call, an index, a field or a `?`, which outrank any prefix.
fn is_postfix(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(it) => {
            matches!(it.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
        }
        _ => is_punct(token, '.') || is_punct(token, '?'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::spacing;

    #[test]
    fn a_fragment_gets_brackets_only_where_it_would_fall_apart() {
        for (before, fragment, after, protected) in [
            ("", "1 + 2", "* 2", "(1 + 2) * 2"),
            ("", "1 + 2", ", 3", "1 + 2, 3"),
            ("", "-1", ".abs()", "(-1).abs()"),
            ("Offset::<", "-1", ">", "Offset::<-1>"),
            ("", "&list", ".len()", "(&list).len()"),
            ("", "&None::<u8>", ".iter()", "(&None::<u8>).iter()"),
            ("", "*pointer", "[0]", "(*pointer)[0]"),
            ("", "move |x| x", "(1)", "(move |x| x)(1)"),
            ("&", "dyn Send + Sync", "", "&(dyn Send + Sync)"),
            ("", "u8", "::MAX", "u8::MAX"),
            ("", "Vec<u8>", "::new()", "<Vec<u8>>::new()"),
            ("<", "Vec<Vec<u8>>", ">::new()", "<Vec<Vec<u8>>>::new()"),
        ] {
            let [before, fragment, after] =
                [before, fragment, after].map(|text| text.parse::<TokenStream>().unwrap());
            let fragment = Group::new(Delimiter::None, fragment);
            let tokens = protect(quote!(#before #fragment #after));
            assert_eq!(spacing::of_expression(&tokens), protected);
        }
    }
}
