//! Parses the arguments of `#[test_budget]` and `assert_test_budget!`, and emits the test that
//! counts a module's tests at run time.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Result, Token};

use crate::parse::{facade, number};
use crate::tokens::protect;

/// The arguments, as in `(40, share, crate = path)`. Only the number is required.
pub(super) struct Limit {
    pub(super) tests: usize,
    /// The number as the user wrote it, for errors to point at.
    pub(super) written: Expr,
    pub(super) share: Option<Ident>,
    /// The path of the `budgeted_combinations` crate.
    pub(super) facade: TokenStream,
}

impl Limit {
    pub(super) fn read(arguments: TokenStream) -> Result<Self> {
        if arguments.is_empty() {
            let message = "expected the number of tests that the module may hold, as in `(40)`";
            return Err(Error::new(Span::call_site(), message));
        }
        Self::parse.parse2(protect(arguments))
    }

    fn parse(input: ParseStream) -> Result<Self> {
        let written = input.parse()?;
        let mut limit = Self {
            tests: number::budget(&written)?,
            written,
            share: None,
            facade: facade::default(),
        };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            if input.peek(Token![crate]) {
                limit.facade = facade::parse(input)?;
                continue;
            }
            let option: Ident = input.parse()?;
            if option != "share" {
                let hint = combi_formats::suggestion(&option.to_string(), ["share", "crate"]);
                return Err(Error::new(
                    option.span(),
                    format!("unknown option `{option}`; {hint}"),
                ));
            }
            limit.share = Some(option);
        }
        Ok(limit)
    }

    /// A test that asks its own binary for `--list`, and counts the tests under its module.
    pub(super) fn listing_test(&self, name: &str) -> TokenStream {
        let Self { tests, facade, .. } = self;
        let function = format_ident!("{name}");
        quote! {
            #[::core::prelude::v1::test]
            #[cfg_attr(
                any(miri, target_family = "wasm"),
                ignore = "the budget is checked by starting this binary again, which cannot be done here"
            )]
            fn #function() { #facade::__private::assert_listed!(#tests, #name) }
        }
    }
}
