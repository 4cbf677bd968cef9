//! The arguments of `#[test_budget]` and `assert_test_budget!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Result, Token};

use crate::parse::{facade, number};
use crate::tokens::protect;

/// `40`, then perhaps `share` and `crate = path`.
pub(super) struct Limit {
    pub(super) tests: usize,
    pub(super) written: Expr,
    pub(super) share: Option<Ident>,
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

    /// A test that counts what the binary lists under its module.
    pub(super) fn listing_test(&self, name: &str) -> TokenStream {
        let (function, Self { tests, facade, .. }) = (format_ident!("{name}"), self);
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
