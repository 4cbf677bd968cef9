//! Under the option `snapshots`, adapts insta's macros to a body that every row shares.
//!
//! - insta refuses to run one inline snapshot twice in a process, unless it stands in
//!   `allow_duplicates!`.
//! - `glob!` names each snapshot after its file, in place of the suffix that names the row.
//! - So does any `snapshot_suffix` that the body sets.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use crate::parse::AnnotatedFunction;
use crate::tokens::{flatten, is_punct, local, protect, refill, words};

pub(super) fn adapt(
    function: &mut AnnotatedFunction,
    options: &TokenStream,
    private: &TokenStream,
) {
    let is_option = |token| matches!(token, TokenTree::Ident(name) if name == "snapshots");
    if options.clone().into_iter().any(is_option) {
        function.body = rewrite(protect(function.body.clone()), private);
    }
}

fn is_assertion(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with("assert_") && name.ends_with("snapshot")
}

/// Works on tokens, since these calls often stand inside another macro, such as `with_settings!`.
fn rewrite(tokens: TokenStream, private: &TokenStream) -> TokenStream {
    let mut output: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            output.push(token);
            continue;
        };
        let arguments = rewrite(group.stream(), private);
        let called = match &output[..] {
            [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => Some(name),
            _ => None,
        };
        match called {
            Some(name) if name == "glob" => {
                output.push(refill(group, keep_suffix(arguments, private)));
            }
            // A macro of another name may be insta's renamed, or a wrapper around it.
            Some(name)
                if is_inline(group)
                    && (is_assertion(name) || !leaves_a_closure(group.stream())) =>
            {
                let name = output.split_off(start_of_path(&output));
                output.extend(allow_duplicates(&name, group, arguments));
            }
            // insta's settings belong to a thread, so they cannot be held across an `.await`.
            Some(name) if is_assertion(name) && !words(group).iter().any(|it| it == "await") => {
                let name = output.split_off(start_of_path(&output));
                let (scope, arguments) = (local("scope"), refill(group, arguments));
                output.extend(quote!({
                    let #scope = #private::add_row_to_snapshot_suffix!();
                    #(#name)* #arguments
                }));
            }
            _ => output.push(refill(group, arguments)),
        }
    }
    output.into_iter().collect()
}

/// Whether one of a macro's arguments is an inline snapshot: `@"text"`.
fn is_inline(arguments: &Group) -> bool {
    flatten(arguments.stream()).windows(3).any(|three| {
        matches!(three, [comma, at, TokenTree::Literal(_)] if is_punct(comma, ',') && is_punct(at, '@'))
    })
}

/// Where `insta::assert_snapshot!` begins, in tokens that end with it.
fn start_of_path(tokens: &[TokenTree]) -> usize {
    let mut start = tokens.len() - 2;
    while let [before @ .., first, second] = &tokens[..start]
        && is_punct(first, ':')
        && is_punct(second, ':')
    {
        start = before.len();
        match before.last() {
            Some(TokenTree::Ident(segment)) if segment != "return" => start -= 1,
            _ => break,
        }
    }
    start
}

/// Wraps the closure of a `glob!`, which is its last argument.
fn keep_suffix(arguments: TokenStream, private: &TokenStream) -> TokenStream {
    let parsed = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments.clone());
    match &Vec::from_iter(parsed.unwrap_or_default())[..] {
        [paths @ .., closure] if !paths.is_empty() => {
            quote!(#(#paths,)* #private::keep_snapshot_suffix!(#closure))
        }
        _ => arguments,
    }
}

fn allow_duplicates(name: &[TokenTree], brackets: &Group, arguments: TokenStream) -> TokenStream {
    let allowed = |arguments| {
        let arguments = refill(brackets, arguments);
        let call = Group::new(brackets.delimiter(), quote!(#(#name)* #arguments));
        quote!(::insta::allow_duplicates! #call)
    };
    // `allow_duplicates!` makes a closure, so a value with `.await` or `?` is computed outside it.
    // Other values stay, since insta shows their source when a snapshot is reviewed.
    let parser = |input: ParseStream| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?));
    match parser.parse2(arguments.clone()) {
        Ok((value, rest)) if leaves_a_closure(quote!(#value)) => {
            let variable = local("value");
            let call = allowed(quote!(*#variable #rest));
            quote!(match &(#value) { #variable => #call })
        }
        _ => allowed(arguments),
    }
}

fn leaves_a_closure(code: TokenStream) -> bool {
    code.into_iter().any(|token| match &token {
        TokenTree::Group(group) => leaves_a_closure(group.stream()),
        TokenTree::Ident(word) => ["await", "return", "break", "continue"]
            .iter()
            .any(|it| word == it),
        other => is_punct(other, '?'),
    })
}
