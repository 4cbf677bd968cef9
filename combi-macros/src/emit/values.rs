//! The code that builds values.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{LitStr, Member, Type};

use crate::tokens::{flatten, generated_at, is_punct, local};

/// The code for one value. A string literal is converted if the parameter's type is not a
/// reference, as with `PathBuf`.
pub(crate) fn build(value: &TokenStream, ty: &Type, private: &TokenStream) -> TokenStream {
    let is_text =
        value.clone().into_iter().count() == 1 && syn::parse2::<LitStr>(value.clone()).is_ok();
    if is_text && !is_punct(&flatten(quote!(#ty))[0], '&') {
        return quote!(#private::from_text!(#ty, #value));
    }
    value.clone()
}

/// A `match` that turns an index into one of the expressions, and evaluates only that one.
pub(crate) fn choose(
    index: &TokenStream,
    values: impl ExactSizeIterator<Item = TokenStream>,
    private: &TokenStream,
) -> TokenStream {
    let arms = indices(0..values.len());
    let other = local("other");
    // Without parentheses, the arm `unsafe { N } + 1` would end at its brace.
    quote!(match #index { #(#arms => (#values),)* #other => #private::no_such_value(#other) })
}

/// Marks the name of a variant or field as generated, so that a deprecated one draws no warning here.
pub(crate) fn quiet(mut member: Member) -> Member {
    if let Member::Named(name) = &mut member {
        name.set_span(generated_at(name));
    }
    member
}

pub(super) fn indices(numbers: impl IntoIterator<Item = usize>) -> Vec<Literal> {
    numbers.into_iter().map(Literal::usize_unsuffixed).collect()
}
