//! `#[budgeted_combinations]`: takes a function through the four stages.

use combi_formats::test_plan::RowDemand;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Result, Token};

use crate::body::{self, Guard};
use crate::callback::{Context, MacroKind, Request, enclosed};
use crate::emit::{self, Dispatcher, TestModule};
use crate::model::{FunctionDesign, Signature};
use crate::module_budget::Membership;
use crate::parse::{AnnotatedFunction, AttributeOptions, module_lock};
use crate::plan;
use crate::tokens::{protect, words};

/// Emits the user's function at once, so that it survives any mistake in the attribute, and leaves
/// its tests to [`expand`].
pub(crate) fn start(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function = AnnotatedFunction::read(item.clone()).map_err(|error| {
        let is_function = words(&item).iter().any(|word| word == "fn");
        let misplaced = Error::new(
            Span::call_site(),
            "`#[budgeted_combinations]` belongs on a function",
        );
        if is_function { error } else { misplaced }
    })?;
    let options = protect(options);
    let mut output = TokenStream::new();
    // `crate = …` may stand under `#[cfg]`, so there is a version for each path to our package.
    for (condition, facade) in AttributeOptions::facades(options.clone()) {
        let mut function = function.clone();
        let guards = body::edit(&mut function, &options, &quote!(#facade::__private));
        let outline = AnnotatedFunction {
            body: quote!({}),
            ..function.clone()
        };
        let input = quote!((#options) (#(#guards),*) #outline);
        let call = Request::new(MacroKind::Function, facade, input).run_in_tests();
        let function = emit::body(function);
        output.extend(quote!(#[cfg(#condition)] #function #[cfg(#condition)] #call));
    }
    Ok(output)
}

/// One pass over what [`start`] sent. It runs again until all its questions have been answered.
pub(crate) fn expand(input: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let parser = |input: ParseStream| {
        Ok((
            enclosed(input)?,
            enclosed(input)?,
            input.parse::<AnnotatedFunction>()?,
        ))
    };
    let (options, guards, function) = parser.parse2(input)?;
    let guards = Vec::from_iter(Punctuated::<Guard, Token![,]>::parse_terminated.parse2(guards)?);
    let mut membership = Membership::find(&function.attributes)?;
    let tests = tests(options, &function, &guards, membership.as_mut(), cx);
    // A `#[test_budget]` waits until each of its functions has said how many rows it has. One that
    // failed before it was planned must still answer.
    if cx.facts.is_settled()
        && let Some(member) = &mut membership
    {
        member.tell(&RowDemand::exactly(0), cx);
    }
    Ok(tests.unwrap_or_default())
}

/// The module of tests. `None` after an error, or while a `cfg` or a type's values are still unknown.
fn tests(
    options: TokenStream,
    function: &AnnotatedFunction,
    guards: &[Guard],
    member: Option<&mut Membership>,
    cx: &mut Context,
) -> Option<TokenStream> {
    let options = AttributeOptions::read(options, cx);
    let signature = Signature::read(function, cx);
    let tests = TestModule::new(function, &signature, &options, cx);
    cx.accept(module_lock::refuse(function));
    if !cx.facts.is_settled() {
        return None;
    }
    let design = FunctionDesign::new(&signature, &options, cx)?;
    let (planner, planned) = plan::plan(&design, &options, member, cx)?;
    let dispatcher = Dispatcher::new(
        function,
        &signature,
        guards,
        planner.space(),
        &planned.record.rows,
    );
    Some(match &planned.too_large {
        None => tests.emit(&dispatcher, planned.record),
        Some(message) => tests.emit_failure(&dispatcher, planned.record, message),
    })
}
