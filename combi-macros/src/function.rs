//! `#[budgeted_combinations]`: takes a function through the four stages.

use combi_formats::test_plan::RowDemand;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result};

use crate::callback::{Context, MacroKind, Request, enclosed};
use crate::emit::{self, Dispatcher, Tests};
use crate::model::{FunctionDesign, Signature};
use crate::module_budget::Membership;
use crate::parse::{Function, Options, module_lock};
use crate::plan;
use crate::tokens::{protect, words};

/// Emits the user's function at once, so that it survives any mistake in the attribute, and leaves
/// its tests to [`expand`].
pub(crate) fn start(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function = Function::read(item.clone()).map_err(|error| {
        let is_function = words(&item).iter().any(|word| word == "fn");
        let misplaced = Error::new(
            Span::call_site(),
            "`#[budgeted_combinations]` belongs on a function",
        );
        if is_function { error } else { misplaced }
    })?;
    let options = protect(options);
    let outline = Function {
        body: quote!({}),
        ..function.clone()
    };
    let mut output = emit::body(function);
    for (condition, facade) in Options::facades(options.clone()) {
        let call =
            Request::new(MacroKind::Function, facade, quote!((#options) #outline)).run_in_tests();
        output.extend(quote!(#[cfg(#condition)] #call));
    }
    Ok(output)
}

pub(crate) fn expand(input: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let parser = |input: ParseStream| Ok((enclosed(input)?, input.parse::<Function>()?));
    let (options, function) = parser.parse2(input)?;
    let mut membership = Membership::find(&function.attributes)?;
    let tests = tests(options, &function, membership.as_mut(), cx);
    // The module waits to hear from every member, even one with an error.
    if let Some(member) = membership.as_mut().filter(|_| cx.facts.is_settled()) {
        member.tell(&RowDemand::exactly(0), cx);
    }
    Ok(tests.unwrap_or_default())
}

/// `None` after an error, or while a question is open.
fn tests(
    options: TokenStream,
    function: &Function,
    member: Option<&mut Membership>,
    cx: &mut Context,
) -> Option<TokenStream> {
    let options = Options::read(options, cx);
    let signature = Signature::read(function, cx);
    let tests = Tests::new(function, &signature, &options, cx);
    cx.accept(module_lock::refuse(function));
    if !cx.facts.is_settled() {
        return None;
    }
    let design = FunctionDesign::new(&signature, &options, cx)?;
    let (planner, planned) = plan::plan(&design, &options, member, cx)?;
    let dispatcher = Dispatcher::new(function, &signature, planner.space(), &planned.record.rows);
    Some(match &planned.too_large {
        None => tests.emit(&dispatcher, planned.record),
        Some(message) => tests.emit_failure(&dispatcher, planned.record, message),
    })
}
