//! The module of tests. Each row is a function of one line, under the user's test attributes.

use combi_formats::records::{self, Mark, PlanRecord};
use combi_formats::test_names::{self, Style};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Meta;

use super::body::allowances;
use super::dispatcher::Dispatcher;
use super::oversee::plan;
use super::test_attributes::TestAttributes;
use super::values::indices;
use crate::callback::Context;
use crate::model::{ArgumentSource, Signature};
use crate::parse::{AnnotatedFunction, AttributeOptions, attributes};
use crate::tokens::{generated_at, local, spacing, words};

pub(crate) struct TestModule<'a> {
    function: &'a AnnotatedFunction,
    signature: &'a Signature,
    options: &'a AttributeOptions,
    attributes: TestAttributes<'a>,
    /// The names of the `#[passthrough]` parameters, which each row takes and hands to the body.
    passed_names: Vec<&'a Ident>,
    /// The same parameters as a row declares them.
    passed_parameters: Vec<TokenStream>,
    facade: TokenStream,
}

/// The parts of a row's test that depend on how the body ends:
/// `fn row() output { head PLAN.run(…) tail }`.
struct RowForm {
    output: TokenStream,
    head: TokenStream,
    run: TokenStream,
    tail: TokenStream,
}

impl<'a> TestModule<'a> {
    pub(crate) fn new(
        function: &'a AnnotatedFunction,
        signature: &'a Signature,
        options: &'a AttributeOptions,
        cx: &mut Context,
    ) -> Self {
        let passed = signature.arguments.iter().filter_map(|argument| {
            match (&argument.source, &argument.ty) {
                (ArgumentSource::Passthrough { name, attributes }, ty) => {
                    Some((name, quote!(#(#[#attributes])* #name: #ty)))
                }
                _ => None,
            }
        });
        let (passed_names, passed_parameters): (Vec<_>, Vec<_>) = passed.unzip();
        let attributes = TestAttributes::new(function, options);
        cx.accept(attributes.check(&function.signature, passed_names.first().copied()));
        Self {
            function,
            signature,
            options,
            attributes,
            passed_names,
            passed_parameters,
            facade: cx.facade.clone(),
        }
    }

    pub(crate) fn emit(&self, dispatcher: &Dispatcher, mut record: PlanRecord) -> TokenStream {
        let style = Style {
            ordered: self.options.ordered,
            short: self.options.short_names,
            is_identifier,
        };
        record.row_names = test_names::of_rows(&record.names, &record.rows, style);
        record.compiled_in = dispatcher.incomplete_factors();
        let private = self.inner_private();
        let plan = plan();
        let callee = self.callee();
        let attributes = &self.attributes.all;
        let unknown = self.attributes.unknown();
        let parameters = &self.passed_parameters;
        let test = (!self.attributes.register_rows()).then(|| quote!(#[::core::prelude::v1::test]));
        let is_wrapped = self.attributes.may_wrap_the_body();
        let is_libtest = self.attributes.use_libtest();
        let asyncness = self.function.signature.asyncness;
        let RowForm {
            output,
            head,
            run,
            tail,
        } = self.row_form(dispatcher);
        // One row gets `#[deny(dead_code)]`: see `deny_dead_row`. That lint ignores names that
        // start with `_`, so choose a row whose name does not.
        let sentinel = record.row_names.iter().find(|it| !it.starts_with('_'));
        let mut items = TokenStream::new();
        for (row, name) in record.rows.iter().zip(&record.row_names) {
            let (deny, span) = if sentinel == Some(name) && self.attributes.harness.is_none() {
                (self.deny_dead_row(), self.function.signature.fn_token.span)
            } else {
                (quote!(), Span::call_site())
            };
            let name = Ident::new(name, Span::call_site());
            let values = indices(row.clone());
            let ignore = self.ignore(row).into_iter();
            let if_aborting = self.ignore_if_aborting(&record, row);
            let oversee = is_wrapped
                .then(|| quote!(#[#private::oversee(#is_libtest, values(#(#values),*), #unknown)]));
            let call = quote!(#head #plan.#run(&[#(#values),*], #callee) #tail);
            items.extend(
                quote!(#(#[#attributes])* #(#[#ignore])* #if_aborting #oversee #deny #test),
            );
            items.extend(
                quote_spanned!(span=> #asyncness fn #name(#(#parameters),*) #output { #call }),
            );
        }
        self.module(dispatcher, record, &items)
    }

    fn row_form(&self, dispatcher: &Dispatcher) -> RowForm {
        let hands_on_result =
            self.attributes.read_result() && dispatcher.varying_output().is_none();
        let result = if hands_on_result {
            self.function.output()
        } else {
            None
        };
        let (run, wait) = match (result, self.function.is_async()) {
            (None, false) => (quote!(run), quote!()),
            (None, true) => (quote!(run_async), quote!(.await)),
            (Some(_), false) => (quote!(run_returning), quote!()),
            (Some(_), true) => (quote!(run_async_returning), quote!(.await)),
        };
        let is_test_case = |word: &Ident| word == "TestCaseResult" || word == "TestCaseError";
        let (output, head, tail) = match result {
            None => (quote!(), quote!(), quote!(#wait;)),
            // The row's body ends up in a closure of proptest's that returns this type. If the row
            // declared it, test-strategy would take an input that `prop_assume!` rejects as a failure.
            Some(ty) if self.attributes.are_proptest() && words(ty).iter().any(is_test_case) => {
                (quote!(), quote!(), quote!(#wait?;))
            }
            // Use a `let`, since a body of one expression would trigger `unused_braces` once the
            // attribute has wrapped it.
            Some(ty) => {
                let result = local("result");
                (
                    quote!(-> #ty),
                    quote!(let #result =),
                    quote!(#wait; #result),
                )
            }
        };
        RowForm {
            output,
            head,
            run,
            tail,
        }
    }

    /// Emits one failing test in place of the rows, when the environment asks for too many. Unlike a
    /// compile error, that lets the other functions still run.
    pub(crate) fn emit_failure(
        &self,
        dispatcher: &Dispatcher,
        record: PlanRecord,
        message: &str,
    ) -> TokenStream {
        let ignore = self.attributes.find("ignore").into_iter();
        let items = match self.attributes.harness {
            // Another harness would not run it.
            Some(_) => quote!(::core::compile_error!(#message);),
            None => quote! {
                #(#[#ignore])*
                #[::core::prelude::v1::test]
                fn too_many_rows() {
                    let _ = __Combi::dispatch;
                    ::core::panic!("{}", #message);
                }
            },
        };
        self.module(dispatcher, record, &items)
    }

    /// The dispatcher, and the module that holds the plan and the given tests.
    fn module(
        &self,
        dispatcher: &Dispatcher,
        mut record: PlanRecord,
        items: &TokenStream,
    ) -> TokenStream {
        let name = &self.function.signature.ident;
        let facade = &self.facade;
        let place = name.span().unwrap();
        record.source = Some(records::SourceLine {
            file: place.file().replace('\\', "/"),
            line: place.line().try_into().unwrap_or(0),
        });
        record.written.ignored = self.attributes.find("ignore").is_some();
        let should_panic = self.attributes.find("should_panic");
        let should_panic = match should_panic.map(attributes::expected_panic) {
            Some(Ok(expected)) => quote!(::core::option::Option::Some(#expected)),
            Some(Err(_)) | None => quote!(::core::option::Option::None),
        };
        let module = self.options.name.as_ref().unwrap_or(name);
        let is_relative = !spacing::of_type(facade).starts_with("::");
        let needs_glob = is_relative || !self.passed_names.is_empty();
        let (beside, inside) = self.attributes.imports(self.function, needs_glob);
        let private = self.inner_private();
        let plan = plan();
        let text = record.to_string();
        let allowances = allowances(self.function);
        let dispatcher = dispatcher.emit(module, &quote!(#facade::__private));
        quote! {
            #dispatcher
            #beside
            #allowances
            mod #module {
                #inside
                pub(super) struct __Combi;
                #private::function!(#plan, #text, #should_panic);
                #items
            }
        }
    }

    /// The function that a row calls with the indices of its values. It is the dispatcher, perhaps
    /// in a closure that adds the `#[passthrough]` arguments or sets the suffix of snapshots.
    fn callee(&self) -> TokenStream {
        let row = local("row");
        let names = &self.passed_names;
        let private = self.inner_private();
        let call = quote!(__Combi::dispatch(#row, #(#names),*));
        let option = match self.options.setting("snapshots") {
            Some(option) if self.options.snapshots => option,
            _ if names.is_empty() => return quote!(__Combi::dispatch),
            _ => return quote!(move |#row| #call),
        };
        // With this span, a package that lacks insta gets its error at the option `snapshots`.
        let settings = local("settings");
        let current =
            quote_spanned!(generated_at(&option.name)=> ::insta::Settings::clone_current());
        let bound = if self.function.is_async() {
            quote!(async move { #settings.bind_async(#call).await })
        } else {
            quote!(#settings.bind(move || #call))
        };
        quote!(move |#row| {
            let mut #settings = #current;
            #settings.set_snapshot_suffix(#private::row_name());
            #bound
        })
    }

    /// The `#[ignore]` on one of the row's values, unless the whole function has one.
    fn ignore(&self, row: &[usize]) -> Option<&Meta> {
        let cells = self.signature.factors.iter().zip(row);
        let mut marks = cells.flat_map(|(factor, &it)| &factor.values[it].marks);
        let (_, meta) = marks.find(|(mark, _)| *mark == Mark::Ignore)?;
        self.attributes.find("ignore").is_none().then_some(meta)
    }

    /// Where a panic aborts, as on WebAssembly, libtest ignores a `#[should_panic]` test. A row that
    /// is expected to panic must be ignored too, or it would end the whole binary.
    fn ignore_if_aborting(&self, record: &PlanRecord, row: &[usize]) -> Option<TokenStream> {
        let expectations = &record.expectations;
        // A body with a return type may show its known failure without a panic.
        let must_panic = expectations.expected_panic(row).is_some()
            || (expectations.known_failure(row).is_some() && self.function.output().is_none());
        let is_ignored = self.attributes.find("ignore").is_some() || self.ignore(row).is_some();
        let reason = "it is expected to panic, and this build aborts on a panic";
        (must_panic && !is_ignored).then(|| quote!(#[cfg_attr(panic = "abort", ignore = #reason)]))
    }

    /// Makes it an error to declare the rows inside a function, where libtest would never run them.
    ///
    /// The only sign of that is the lint against dead code. Lints ignore what a macro wrote, so the
    /// row that gets this attribute must also get a span from the user's code.
    fn deny_dead_row(&self) -> TokenStream {
        let signature = &self.function.signature;
        let reason = format!(
            "`{}` is inside a function, where tests never run; move it to a module outside",
            signature.ident
        );
        quote!(#[deny(dead_code, reason = #reason)])
    }

    /// The hidden module's path, as seen from the rows' module.
    fn inner_private(&self) -> TokenStream {
        let facade = &self.facade;
        let climb = spacing::of_type(facade)
            .starts_with("super::")
            .then(|| quote!(super::));
        quote!(#climb #facade::__private)
    }
}

/// Whether the compiler accepts the word unchanged as an identifier: it is not a keyword, and
/// Unicode normalisation does not alter it.
fn is_identifier(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(unicode_ident::is_xid_start)
        && letters.all(unicode_ident::is_xid_continue)
        && syn::parse_str::<Ident>(word).is_ok_and(|it| it == word && it != "gen")
}
