//! The module of tests: one thin function a row, under the user's test attributes.

use combi_formats::records::{self, Mark, PlanRecord};
use combi_formats::test_names::{self, Style};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Meta;

use super::body::allowances;
use super::dispatcher::Dispatcher;
use super::outer_failure::plan;
use super::test_attributes::TestAttributes;
use super::values::indices;
use crate::callback::Context;
use crate::model::{ArgumentSource, Signature};
use crate::parse::{Function, Options, attributes};
use crate::tokens::{generated_at, local, spacing};

pub(crate) struct Tests<'a> {
    function: &'a Function,
    signature: &'a Signature,
    options: &'a Options,
    attributes: TestAttributes<'a>,
    /// The names of the `#[passthrough]` parameters, and their declarations.
    passed: (Vec<&'a Ident>, Vec<TokenStream>),
    facade: TokenStream,
}

impl<'a> Tests<'a> {
    pub(crate) fn new(
        function: &'a Function,
        signature: &'a Signature,
        options: &'a Options,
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
        let passed: (Vec<_>, Vec<_>) = passed.unzip();
        let attributes = TestAttributes::new(function, options);
        cx.accept(attributes.check(&function.signature, passed.0.first().copied()));
        Self {
            function,
            signature,
            options,
            attributes,
            passed,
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
        let (private, plan, callee) = (self.inner_private(), plan(), self.callee());
        let attributes = &self.attributes.all;
        let unknown = self.attributes.unknown();
        let parameters = &self.passed.1;
        let test = (!self.attributes.register_rows()).then(|| quote!(#[::core::prelude::v1::test]));
        let is_watched = self.attributes.may_fail_a_test();
        let asyncness = self.function.signature.asyncness;
        let (run, wait) = match asyncness {
            Some(_) => (quote!(run_async), quote!(.await)),
            None => (quote!(run), quote!()),
        };
        // The lint passes over a name that begins with `_`.
        let sentinel = record.row_names.iter().find(|it| !it.starts_with('_'));
        let mut items = TokenStream::new();
        for (row, name) in record.rows.iter().zip(&record.row_names) {
            let deny = self.deny_dead_row().filter(|_| sentinel == Some(name));
            let (deny, span) = deny.unwrap_or((quote!(), Span::call_site()));
            let name = Ident::new(name, Span::call_site());
            let values = indices(row.clone());
            let ignore = self.ignore(row).into_iter();
            let watch = is_watched
                .then(|| quote!(#[#private::watch_outer_failure([#(#values),*] #unknown)]));

            let call = quote!(#plan.#run(&[#(#values),*], #callee) #wait;);
            items.extend(quote!(#(#[#attributes])* #(#[#ignore])* #watch #deny #test));
            items.extend(quote_spanned!(span=> #asyncness fn #name(#(#parameters),*) { #call }));
        }
        self.module(dispatcher, record, &items)
    }

    /// One failing test in the rows' place, so that the other functions still run.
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

    fn module(
        &self,
        dispatcher: &Dispatcher,
        mut record: PlanRecord,
        items: &TokenStream,
    ) -> TokenStream {
        let (name, facade) = (&self.function.signature.ident, &self.facade);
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
        let needs_glob = is_relative || !self.passed.0.is_empty();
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

    /// What a row calls with its indices.
    fn callee(&self) -> TokenStream {
        let (row, names, private) = (local("row"), &self.passed.0, self.inner_private());
        let call = quote!(__Combi::dispatch(#row, #(#names),*));
        let option = match self.options.setting("snapshots") {
            Some(option) if self.options.snapshots => option,
            _ if names.is_empty() => return quote!(__Combi::dispatch),
            _ => return quote!(move |#row| #call),
        };
        // A missing dependency is reported at the option.
        let settings = local("settings");
        let current =
            quote_spanned!(generated_at(&option.name)=> ::insta::Settings::clone_current());
        let bound = match self.function.is_async() {
            true => quote!(async move { #settings.bind_async(#call).await }),
            false => quote!(#settings.bind(move || #call)),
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

    /// Tests inside a function never run, and only dead code shows it. Lints pass over a macro's
    /// spans, so the row that has this attribute also takes the span given here.
    fn deny_dead_row(&self) -> Option<(TokenStream, Span)> {
        let signature = &self.function.signature;
        let reason = format!(
            "`{}` is inside a function, where tests never run; move it to a module outside",
            signature.ident
        );
        let deny = quote!(#[deny(dead_code, reason = #reason)]);
        let has_libtest = self.attributes.harness.is_none();
        has_libtest.then_some((deny, signature.fn_token.span))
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

/// Whether the compiler takes the word as it stands: it is no keyword, and is in normal form.
fn is_identifier(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(unicode_ident::is_xid_start)
        && letters.all(unicode_ident::is_xid_continue)
        && syn::parse_str::<Ident>(word).is_ok_and(|it| it == word && it != "gen")
}
