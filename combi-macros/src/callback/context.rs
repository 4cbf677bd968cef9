//! What one pass of a macro learns and collects as it reads its input.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Result};

use super::facts::Facts;

pub(crate) struct Context {
    /// The path of the package that users depend on.
    pub(crate) facade: TokenStream,
    pub(crate) facts: Facts,
    /// Compile errors and assertions, which are emitted whatever else the pass produces.
    pub(super) checks: TokenStream,
    pub(super) failed: bool,
}

impl Context {
    /// The module through which generated code reaches everything of ours.
    pub(crate) fn private(&self) -> TokenStream {
        let facade = &self.facade;
        quote!(#facade::__private)
    }

    /// Notes a mistake and goes on, so that independent mistakes are reported together.
    pub(crate) fn report(&mut self, place: &impl ToTokens, message: impl Display) {
        self.accept::<()>(Err(Error::new_spanned(place, message)));
    }

    /// The value, or `None` once its error has been reported.
    pub(crate) fn accept<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.failed = true;
            self.checks.extend(error.to_compile_error());
        }
        result.ok()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Emits an item even if this pass ends in an error or a question.
    pub(crate) fn check(&mut self, item: TokenStream) {
        self.checks.extend(item);
    }
}
