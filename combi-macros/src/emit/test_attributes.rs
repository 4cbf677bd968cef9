//! The attributes that go on every row: whether they make a test, and what they need in scope.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Meta, Path, Safety};

use crate::callback::Context;
use crate::parse::attributes::{self, Role, is_any, name, role};
use crate::parse::{Function, Options};
use crate::tokens::{generated_at, spacing};

pub(super) struct TestAttributes<'a> {
    pub(super) all: Vec<&'a Meta>,
    /// The attribute that registers a row with another harness.
    pub(super) harness: Option<&'a Path>,
}

impl<'a> TestAttributes<'a> {
    /// Reports what would keep the rows from being tests. `passed` are the `#[passthrough]` parameters.
    pub(super) fn read(
        function: &'a Function,
        options: &'a Options,
        passed: &[&Ident],
        cx: &mut Context,
    ) -> Self {
        let this = Self {
            all: function.cases_and_test_attributes().1,
            harness: options.test.as_ref(),
        };
        for meta in &this.all {
            let path = spacing::of_expression(meta.path());
            let message = match role(meta) {
                Some(Role::Multiplier) => {
                    "this would turn each row into several tests; give its values \
                                           to the parameters with `#[values(…)]`"
                }
                Some(Role::Harness(_)) if this.harness.is_none() => &format!(
                    "this has a harness of its own; add `test = {path}` to `#[budgeted_combinations(…)]`"
                ),
                Some(Role::Harness(Some(parameter))) if passed.is_empty() => &format!(
                    "this would time the recording of a row with its body; take `#[passthrough] {parameter}`, and call it in the body"
                ),
                _ => continue,
            };
            cx.report(meta.path(), message);
        }
        if let Some(harness) = this.harness
            && !this.all.iter().any(|meta| same(meta.path(), harness))
        {
            let path = spacing::of_expression(harness);
            cx.report(
                harness,
                format!("no row would run; write `#[{path}]` below `#[budgeted_combinations]`"),
            );
        }
        if let Safety::Unsafe(keyword) = &function.signature.safety {
            cx.report(
                keyword,
                "a test cannot be `unsafe`; put an `unsafe` block in its body",
            );
        }
        // Any other attribute may be somebody's macro. Even `#[test]` may have been imported.
        if this.all.iter().all(|meta| role(meta) == Some(Role::Mark)) {
            if let Some(keyword) = &function.signature.asyncness {
                let message = "an async test needs a runtime; add its attribute, such as \
                               `#[tokio::test]`, below `#[budgeted_combinations]`";
                cx.report(keyword, message);
            } else if let Some(name) = passed.first() {
                let message = "nothing fills this `#[passthrough]` parameter; add the attribute that \
                               does below `#[budgeted_combinations]`";
                cx.report(name, message);
            }
        }
        this
    }

    pub(super) fn find(&self, name: &str) -> Option<&'a Meta> {
        self.all
            .iter()
            .copied()
            .find(|meta| meta.path().is_ident(name))
    }

    /// Whether one of them makes each row a test, so that we add no `#[test]`.
    pub(super) fn register_rows(&self) -> bool {
        self.harness.is_some() || self.all.iter().any(|meta| role(meta) == Some(Role::Runner))
    }

    /// Whether one of them may fail a test whose body has passed.
    pub(super) fn may_fail_a_test(&self) -> bool {
        self.all.iter().any(|meta| match role(meta) {
            Some(Role::Mark | Role::Lock) => false,
            Some(Role::Runner) => {
                !["test", "core", "tokio"].contains(&attributes::root(meta.path()).as_str())
            }
            _ => true,
        })
    }

    /// An attribute that might be meant to register the rows, if none is known to.
    pub(super) fn unknown(&self) -> Option<&'a Path> {
        let unknown = self
            .all
            .iter()
            .find(|meta| role(meta).is_none() && name(meta.path()) != "timeout");
        unknown
            .filter(|_| !self.register_rows())
            .map(|meta| meta.path())
    }

    /// The imports that they need beside the function, and inside the rows' module.
    ///
    /// A glob costs the compiler memory for each name in the module, so it is left out where possible.
    pub(super) fn imports(
        &self,
        function: &Function,
        needs_glob: bool,
    ) -> (TokenStream, TokenStream) {
        let is_built_in = |meta: &&Meta| is_any(meta, &["test", "ignore", "should_panic"]);
        let has_glob = needs_glob || function.is_async() || !self.all.iter().all(is_built_in);
        let glob = has_glob.then(|| {
            quote!(
                use super::*;
            )
        });
        let Some(test) = self.find("test") else {
            return (quote!(), quote!(#glob));
        };
        // Through a glob, an imported `test` would be ambiguous with the prelude's. The alias is
        // named for the one case in which `super` does not have it.
        let alias = format_ident!(
            "__{}_must_not_be_inside_a_function",
            function.signature.ident.unraw()
        );
        let test = Ident::new("test", generated_at(test.path()));
        (
            quote!(use #test as #alias;),
            quote!(#glob use super::#alias as test;),
        )
    }
}

fn same(left: &Path, right: &Path) -> bool {
    left.segments
        .iter()
        .rev()
        .zip(right.segments.iter().rev())
        .all(|(a, b)| a.ident == b.ident)
}
