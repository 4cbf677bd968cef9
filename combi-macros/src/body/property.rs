//! Lets the body of a property test use `prop_assert!` and `prop_assume!`.
//!
//! Those macros return an `Err`. proptest's attributes allow that in a function without a return
//! type, by moving its body into a closure. Here the attribute goes on each row while the body stays
//! in a function of its own, so that function needs the closure's return type.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse_quote;

use crate::parse::AnnotatedFunction;
use crate::parse::attributes::{PROPTEST, is_named};
use crate::tokens::{flatten, is_punct, words};

pub(super) fn return_result(function: &mut AnnotatedFunction) {
    let is_property = function
        .attributes
        .iter()
        .any(|it| is_named(it.path(), &PROPTEST));
    if !is_property || function.output().is_some() || returns_unit(function) {
        return;
    }
    let body = &function.body;
    function.signature.output = parse_quote!(-> ::proptest::test_runner::TestCaseResult);
    function.body = quote!({
        #[allow(unused_braces)]
        #body
        #[allow(unreachable_code)]
        ::core::result::Result::Ok(())
    });
}

/// Whether the body leaves by a bare `return`, and so would not compile with a return type.
fn returns_unit(function: &AnnotatedFunction) -> bool {
    let needs_result =
        |word: &String| word.starts_with("prop_ass") || word == "Ok" || word == "Err";
    let mut words = words(&function.body).into_iter().map(|it| it.to_string());
    has_bare_return(function.body.clone()) && !words.any(|word| needs_result(&word))
}

fn has_bare_return(code: TokenStream) -> bool {
    let tokens = flatten(code);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => has_bare_return(group.stream()),
        TokenTree::Ident(word) if word == "return" => {
            (tokens.get(at + 1)).is_none_or(|next| is_punct(next, ';') || is_punct(next, ','))
        }
        _ => false,
    })
}
