//! The attributes that go on every row: whether they make a test, and what they need in scope.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use syn::{Error, Meta, Path, Result, Safety, Signature};

use crate::parse::attributes::{self, MacroRole, PROPTEST, is_any, is_named, name, role};
use crate::parse::{AnnotatedFunction, AttributeOptions};
use crate::tokens::{generated_at, spacing, words};

pub(super) struct TestAttributes<'a> {
    pub(super) all: Vec<&'a Meta>,
    /// The attribute that registers a row with another harness.
    pub(super) harness: Option<&'a Path>,
}

impl<'a> TestAttributes<'a> {
    pub(super) fn new(function: &'a AnnotatedFunction, options: &'a AttributeOptions) -> Self {
        Self {
            all: function.cases_and_test_attributes().1,
            harness: options.test.as_ref(),
        }
    }

    /// Refuses what would keep the rows from being tests. `passed` is a `#[passthrough]` parameter.
    pub(super) fn check(&self, signature: &Signature, passed: Option<&Ident>) -> Result<()> {
        for meta in &self.all {
            let place = meta.path();
            let path = spacing::of_expression(meta.path());
            match role(meta) {
                Some(MacroRole::Multiplier) => bail!(
                    place,
                    "this would turn each row into several tests; give its values to the \
                     parameters with `#[values(…)]`"
                ),
                Some(MacroRole::Benchmark) if self.harness.is_none() || passed.is_none() => bail!(
                    place,
                    "a benchmark needs the option `test = {path}`, and a parameter such as \
                     `#[passthrough] bencher: divan::Bencher`, so that only its own code is timed"
                ),
                _ => {}
            }
            if name(place) == "quickcheck" && words(&signature.output).iter().any(is_property) {
                bail!(
                    &signature.output,
                    "a row cannot return a property to quickcheck; `assert!` it, and leave out an \
                     input with `return`"
                );
            }
        }
        if let Some(harness) = self.harness
            && !self.all.iter().any(|it| name(it.path()) == name(harness))
        {
            let path = spacing::of_expression(harness);
            bail!(
                harness,
                "no row would run; write `#[{path}]` below `#[budgeted_combinations]`"
            );
        }
        if let Some(unknown) = self.unknown()
            && lacks_test_harness()
        {
            return Err(needs_test_option(unknown));
        }
        // Any attribute but `#[ignore]` and `#[should_panic]` may be a macro that supplies a runtime
        // or an argument. Even `#[test]` may be, if it was imported.
        let has_macro = self.all.iter().any(|it| role(it) != Some(MacroRole::Mark));
        match (&signature.safety, &signature.asyncness, passed) {
            (Safety::Unsafe(keyword), ..) => bail!(
                keyword,
                "a test cannot be `unsafe`; put an `unsafe` block in its body"
            ),
            (_, Some(keyword), _) if !has_macro => bail!(
                keyword,
                "an async test needs a runtime; add its attribute, such as `#[tokio::test]`, \
                 below `#[budgeted_combinations]`"
            ),
            (.., Some(name)) if !has_macro => bail!(
                name,
                "nothing fills this `#[passthrough]` parameter; add the attribute that does below \
                 `#[budgeted_combinations]`"
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<&'a Meta> {
        self.all.iter().copied().find(|it| is_any(it, &[name]))
    }

    /// Whether one of them makes each row a test, so that we add no `#[test]`.
    pub(super) fn register_rows(&self) -> bool {
        let registers = |meta: &&Meta| {
            role(meta) == Some(MacroRole::Runner)
                || is_named(meta.path(), &PROPTEST)
                || name(meta.path()) == "quickcheck"
        };
        self.harness.is_some() || self.all.iter().any(registers)
    }

    /// Whether the rows are ordinary tests, as far as we know.
    pub(super) fn use_libtest(&self) -> bool {
        self.harness.is_none_or(attributes::reads_result)
    }

    /// Whether one of them wants the `Err` that the body returns, and not a panic in its place.
    pub(super) fn read_result(&self) -> bool {
        self.use_libtest()
            && self
                .all
                .iter()
                .any(|it| attributes::reads_result(it.path()))
    }

    pub(super) fn are_proptest(&self) -> bool {
        self.all.iter().any(|it| is_named(it.path(), &PROPTEST))
    }

    /// Whether one of them may repeat the body, or change how its test ends. Even a bare `#[test]`
    /// may, since it can be imported from another crate.
    pub(super) fn may_wrap_the_body(&self) -> bool {
        self.all.iter().any(|meta| match role(meta) {
            Some(MacroRole::Mark | MacroRole::Lock) => false,
            Some(MacroRole::Runner) => {
                !["core", "std", "tokio"].contains(&attributes::root(meta.path()).as_str())
            }
            _ => true,
        })
    }

    /// The first unknown attribute, if no known one makes the rows tests. The user may mean it to
    /// do that.
    pub(super) fn unknown(&self) -> Option<&'a Path> {
        let unknown = self.all.iter().find(|meta| role(meta).is_none())?;
        let has_generator = self
            .all
            .iter()
            .any(|it| role(it) == Some(MacroRole::Generator));
        (!self.register_rows() && !has_generator).then(|| unknown.path())
    }

    /// The imports that they need beside the function, and inside the rows' module.
    ///
    /// `use super::*` costs the compiler memory for each name in the parent module, so it is left out
    /// where the attributes are all built in.
    pub(super) fn imports(
        &self,
        function: &AnnotatedFunction,
        needs_glob: bool,
    ) -> (TokenStream, TokenStream) {
        let is_built_in = |meta: &&Meta| is_any(meta, &["test", "ignore", "should_panic"]);
        let has_glob = needs_glob || function.is_async() || !self.all.iter().all(is_built_in);
        let glob = has_glob.then(|| quote! { use super::*; });
        let Some(test) = self.find("test") else {
            return (quote!(), quote!(#glob));
        };
        // A `test` that came through the glob would be ambiguous with the prelude's, so it is
        // imported by name, through an alias. That import fails only inside a function, and the
        // alias is worded so that the compiler's error then says what is wrong.
        let name = &function.signature.ident;
        let alias = format_ident!("__{name}_must_not_be_inside_a_function", name = name);
        let test = Ident::new("test", generated_at(test.path()));
        let inside = quote!(#glob use super::#alias as test;);
        (quote!(use #test as #alias;), inside)
    }
}

fn is_property(returned: &Ident) -> bool {
    returned == "bool" || returned == "TestResult"
}

pub(super) fn needs_test_option(attribute: &impl ToTokens) -> Error {
    let path = spacing::of_expression(attribute);
    error!(
        attribute,
        "if `#[{path}]` makes a function a test, say so with `test = {path}` in \
         `#[budgeted_combinations(…)]`"
    )
}

/// Whether we run in a compiler that will drop every `#[test]`, as it does with `harness = false`.
fn lacks_test_harness() -> bool {
    let has = |flag| std::env::args_os().any(|argument| argument == flag);
    has("--crate-name") && !has("--test")
}
