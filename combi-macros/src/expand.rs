//! What all the macros share: turning failures into diagnostics, and running a request.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use crate::callback::{MacroKind, Request};
use crate::{derive, function, module_budget, value_list};

/// Makes one pass of the macro that a request belongs to.
pub(crate) fn run(request: Request) -> TokenStream {
    let pass = match request.job {
        MacroKind::Function => function::expand,
        MacroKind::Derive => derive::expand,
        MacroKind::ValueList => value_list::expand,
        MacroKind::ModuleBudget => module_budget::settle,
    };
    request.run(pass)
}

/// The expansion, or a diagnostic for its error or its panic.
pub(crate) fn guarded(expansion: impl FnOnce() -> Result<TokenStream>) -> TokenStream {
    guarded_or(expansion, TokenStream::new)
}

/// The same for an attribute. The user's item follows the diagnostic, so that editors still see it.
pub(crate) fn guarded_or(
    expansion: impl FnOnce() -> Result<TokenStream>,
    item: impl FnOnce() -> TokenStream,
) -> TokenStream {
    let outcome = catch_unwind(AssertUnwindSafe(expansion)).unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
        let message = format!(
            "this is a bug in budgeted-combinations, please report it: {}",
            cause.unwrap_or("the macro panicked")
        );
        Err(Error::new(Span::call_site(), message))
    });
    outcome.unwrap_or_else(|error| {
        let error = error.into_compile_error();
        let item = item();
        quote!(#error #item)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_diagnostic_and_the_item_survives() {
        let output = guarded_or(|| panic!("no {}", "luck"), || quote! { fn kept() {} }).to_string();
        assert!(output.contains("compile_error") && output.contains("report it: no luck"));
        assert!(output.ends_with("fn kept () { }"));
    }
}
