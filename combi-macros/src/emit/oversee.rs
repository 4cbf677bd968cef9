//! Lets the runtime see how a row's whole test ends, including the code that other crates'
//! attributes wrap around it.
//!
//! Such an attribute may call the row many times, as proptest's does, or fail it afterwards, as
//! googletest's or a timeout does. So the row can be judged only from outside. It gets one more
//! attribute, `#[oversee]`, which expands after all the others and wraps the finished test.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitBool, MetaList, Result, ReturnType, Token};

use super::test_attributes::needs_test_option;
use crate::parse::AnnotatedFunction;
use crate::parse::attributes::name;

/// The arguments are whether libtest will run the row, its values, and any attribute on it that we
/// do not know: `true, values(0, 2), some::attribute`. They must have the syntax of a built-in
/// attribute's arguments, because some macros, such as ntest's, panic if another attribute on the
/// function does not.
pub(crate) fn oversee(arguments: TokenStream, test: TokenStream) -> Result<TokenStream> {
    let parser = |input: ParseStream| {
        let is_libtest = input.parse::<LitBool>()?.value;
        input.parse::<Token![,]>()?;
        let values = input.parse::<MetaList>()?.tokens;
        input.parse::<Token![,]>()?;
        Ok((is_libtest, values, input.parse::<TokenStream>()?))
    };
    let (is_libtest, values, unknown) = parser.parse2(arguments)?;
    let Ok(mut function) = syn::parse2::<AnnotatedFunction>(test.clone()) else {
        return Ok(test);
    };
    let tests = function
        .attributes
        .iter()
        .filter(|it| name(it.path()) == "test")
        .count();
    let is_plain = !function.is_async() && function.signature.inputs.is_empty();
    // We added `#[test]`, having recognised no test attribute on this function. If the function
    // cannot take it, or now has two, the unknown attribute was meant to make the test.
    if !unknown.is_empty() && (!is_plain || tests > 1) {
        return Err(needs_test_option(&unknown));
    }
    // Wrapping removes the test's return type. Another harness may need that type, so wrap only if
    // libtest runs the test or there is no return type to lose.
    if is_plain && (is_libtest || tests > 0 || function.output().is_none()) {
        let output = std::mem::replace(&mut function.signature.output, ReturnType::Default);
        let body = &function.body;
        let plan = plan();
        function.body = quote!({ #plan.oversee(&[#values], move || #output #body) });
    }
    Ok(function.into_token_stream())
}

/// The static that runs the rows of the enclosing module.
pub(super) fn plan() -> Ident {
    quote::format_ident!("__COMBI_PLAN")
}
