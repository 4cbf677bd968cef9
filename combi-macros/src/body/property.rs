//! Lets the body of a property test use `prop_assert!` and `prop_assume!`.
//!
//! Those macros return an `Err`. proptest's attributes allow that in a function without a return
//! type, by moving its body into a closure. Here the attribute goes on each row while the body stays
//! in a function of its own, so that function needs the closure's return type.

use quote::quote;
use syn::parse_quote;

use crate::parse::AnnotatedFunction;
use crate::parse::attributes::{PROPTEST, is_named};
use crate::tokens::words;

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
        #body
        #[allow(unreachable_code)]
        ::core::result::Result::Ok(())
    });
}

/// Whether the body leaves by a bare `return`, and so would not compile with a return type.
fn returns_unit(function: &AnnotatedFunction) -> bool {
    let words: Vec<_> = words(&function.body)
        .iter()
        .map(ToString::to_string)
        .collect();
    let needs_result =
        |word: &String| word.starts_with("prop_ass") || word == "Ok" || word == "Err";
    words.iter().any(|word| word == "return") && !words.iter().any(needs_result)
}
