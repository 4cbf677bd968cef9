//! The macros of `budgeted-combinations`, which re-exports and documents them.
//!
//! A function goes through four stages, which `function` calls in turn:
//!
//! | Stage | Gives |
//! |---|---|
//! | `parse` | its options, its signature and the lists in its attributes |
//! | `model` | factors and constraints, made of `value`s |
//! | `plan` | rows, from the planner |
//! | `emit` | a test for each row |
//!
//! `callback` fetches what a macro cannot see in its own input, and `body` makes the few edits that
//! the function's own code needs.

#[macro_use]
mod error;

mod body;
mod callback;
mod derive;
mod emit;
mod expand;
mod function;
mod hash;
mod manual;
mod model;
mod module_budget;
mod parse;
mod plan;
mod tokens;
mod value;
mod value_list;

use proc_macro::TokenStream;

use self::expand::guarded;

// No doc comments here: rustdoc would append them to those of the re-exports.
#[expect(missing_docs)]
#[proc_macro_attribute]
pub fn budgeted_combinations(options: TokenStream, item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    let salvage = || emit::salvage(item.clone());
    expand::guarded_or(|| function::start(options.into(), item.clone()), salvage).into()
}

#[expect(missing_docs)]
#[proc_macro_derive(
    Factor,
    attributes(factor, values, range, except, values_from, variants, weights)
)]
pub fn factor(item: TokenStream) -> TokenStream {
    guarded(|| derive::request(item.into()).map(expand::run)).into()
}

#[expect(missing_docs)]
#[proc_macro]
pub fn value_list(lists: TokenStream) -> TokenStream {
    guarded(|| value_list::request(lists.into()).map(expand::run)).into()
}

#[expect(missing_docs)]
#[proc_macro_attribute]
pub fn test_budget(options: TokenStream, item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    let expansion = || module_budget::start(options.into(), item.clone());
    expand::guarded_or(expansion, || item.clone()).into()
}

#[expect(missing_docs)]
#[proc_macro]
pub fn assert_test_budget(options: TokenStream) -> TokenStream {
    guarded(|| module_budget::assert_listed(options.into())).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn resume(request: TokenStream) -> TokenStream {
    guarded(|| syn::parse(request).map(expand::run)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn gather(answers: TokenStream) -> TokenStream {
    guarded(|| callback::gather(answers.into())).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn oversee(arguments: TokenStream, test: TokenStream) -> TokenStream {
    guarded(|| emit::oversee(arguments.into(), test.into())).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn manual(_: TokenStream) -> TokenStream {
    let unreadable = |error| {
        syn::Error::new(
            proc_macro2::Span::call_site(),
            format!("cannot read docs/: {error}"),
        )
    };
    guarded(|| manual::modules().map_err(unreadable)).into()
}
