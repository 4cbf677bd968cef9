//! Test-count budgets for modules.
//!
//! `#[test_budget]` expands before the functions inside it, and cannot know how many rows they will
//! have: that depends on types and `cfg`s that only their own expansion sees. So it takes three
//! steps, which pass their results on as hidden macros (see [`crate::callback`]):
//!
//! 1. [`start`] lists the module's tests (`scan.rs`, `count.rs`), and adds a hidden attribute to
//!    each budgeted function to make it a *member* of the budget.
//! 2. As each member expands, it publishes its *demand*: how many rows it has or, if it is to get a
//!    share, what each further row would gain (`member.rs`).
//! 3. [`settle`] fetches the demands, enforces the limits, and publishes the shares (`table.rs`).
//!    The members that were waiting for a share then plan their rows.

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
