//! Records the failures that another attribute adds to a row, such as a timeout.
//!
//! A row records its own outcome from inside whatever the user's attributes wrap around it. So it
//! gets one more attribute, which expands after theirs and wraps the finished test.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Result, ReturnType};

use super::test_attributes::needs_test_option;
use crate::callback::enclosed;
use crate::parse::Function;
use crate::parse::attributes::name;

/// Its arguments are the row's values in brackets, and then any attribute that we do not know.
pub(crate) fn watch_outer_failure(
    arguments: TokenStream,
    test: TokenStream,
) -> Result<TokenStream> {
    let parser = |input: ParseStream| Ok((enclosed(input)?, input.parse::<TokenStream>()?));
    let (values, unknown) = parser.parse2(arguments)?;
    let Ok(mut function) = syn::parse2::<Function>(test.clone()) else {
        return Ok(test);
    };
    let tests = function
        .attributes
        .iter()
        .filter(|it| name(it.path()) == "test")
        .count();
    let is_plain = !function.is_async() && function.signature.inputs.is_empty();
    // The unknown attribute has expanded, and left a function that `#[test]` cannot take or already
    // has.
    if !unknown.is_empty() && (!is_plain || tests > 1) {
        return Err(needs_test_option(&unknown));
    }
    // Another harness may need the signature as it stands.
    if is_plain && (tests > 0 || matches!(function.signature.output, ReturnType::Default)) {
        let output = std::mem::replace(&mut function.signature.output, ReturnType::Default);
        let (body, plan) = (&function.body, plan());
        function.body = quote!({ #plan.oversee(&[#values], move || #output #body) });
    }
    Ok(function.into_token_stream())
}

/// The static that runs the rows of the enclosing module.
pub(super) fn plan() -> Ident {
    quote::format_ident!("__COMBI_PLAN")
}
