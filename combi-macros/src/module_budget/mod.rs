//! Test-count budgets for modules.
//!
//! A function's row count is known only once it has planned in its own scope, so `#[test_budget]`
//! takes three steps:
//!
//! 1. [`start`] has `scan` list the module's tests, and mark each of our functions as a `member`.
//! 2. Each member publishes its demand: its row count, or what each further row would gain.
//! 3. [`settle`] fetches the demands, enforces the limits, and publishes the shares.

mod count;
mod limit;
mod member;
mod scan;
mod table;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Error, Item, Result};

use self::limit::Limit;
pub(crate) use self::member::Membership;
pub(crate) use self::table::settle;
use crate::parse::module;
use crate::tokens::protect;

/// Expands `#[test_budget]`.
pub(crate) fn start(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let message = match module::item.parse2(protect(item))? {
        Item::Mod(mut module) if module.content.is_some() => {
            scan::rewrite(&mut module, Limit::read(options)?)?;
            return Ok(module.into_token_stream());
        }
        Item::Mod(_) => {
            "an attribute cannot see into a file; put `assert_test_budget!(…);` in that file instead"
        }
        _ => "`#[test_budget]` belongs on a module; to limit one function, use `budget = …`",
    };
    Err(Error::new(Span::call_site(), message))
}

/// Expands `assert_test_budget!`.
pub(crate) fn assert_listed(options: TokenStream) -> Result<TokenStream> {
    let limit = Limit::read(options)?;
    if let Some(share) = &limit.share {
        bail!(
            share,
            "only `#[test_budget(…, share)]` on an inline module can share a budget"
        );
    }
    Ok(limit.listing_test("test_budget"))
}
