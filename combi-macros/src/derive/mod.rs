//! `#[derive(Factor)]`: implements the traits, and publishes the type's values under its name.

mod enums;
mod options;
mod structs;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Result};

use crate::callback::{Context, MacroKind, Request, publish};
use crate::model::Declaration;
use crate::tokens::{local, protect};

const REMEDY: &str = "list its values with `#[values(…)]` or `value_list!`";

pub(crate) fn request(item: TokenStream) -> Result<Request> {
    let item = protect(item);
    let facade = options::facade(&syn::parse2::<DeriveInput>(item.clone())?.attrs);
    Ok(Request::new(MacroKind::Derive, facade, item))
}

/// Makes one pass of the derive. After an error the type is still made a factor, without values, so
/// that the tests that use it add no errors of their own.
pub(crate) fn expand(item: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let input: DeriveInput = syn::parse2(item)?;
    let name = &input.ident;
    let row = local("row");
    let rules = options::rules(&input, cx);
    let derived = match &input.data {
        _ if input.generics.lt_token.is_some() => Err(error!(
            name,
            "a generic type cannot derive `Factor`; {REMEDY}"
        )),
        Data::Union(_) => Err(error!(name, "a union cannot derive `Factor`; {REMEDY}")),
        Data::Enum(data) => enums::declare(name, data, cx),
        Data::Struct(data) => structs::declare(name, &data.fields, rules, cx),
    };
    let is_whole = |it: &Declaration| it.factors.iter().all(|it| !it.values.is_empty());
    let derived = cx
        .accept(derived)
        .filter(|(it, _)| is_whole(it) && !cx.has_failed());
    let (declaration, constructor) =
        derived.unwrap_or_else(|| (Declaration::default(), quote!(::core::unreachable!())));
    if !cx.facts.is_settled() {
        return Ok(TokenStream::new());
    }
    let (answer, fingerprint) = declaration.answer();
    let answerer = publish(&input.vis, name, &answer);
    let facade = &cx.facade;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let values = declaration.factors.iter().flat_map(|it| &it.values);
    let labels = values.map(|it| &it.label);
    let public = quote! {
        #[automatically_derived]
        impl #generics #facade::Factor for #name #arguments #bounds {
            const LABELS: &'static [&'static str] = &[#(#labels),*];
            fn from_index(#row: usize) -> Self { <Self as #facade::__private::DerivedFactor>::build(&[#row]) }
        }
    };
    let public = matches!(input.data, Data::Enum(_)).then_some(public);
    Ok(quote! {
        #[automatically_derived]
        impl #generics #facade::__private::DerivedFactor for #name #arguments #bounds {
            const FINGERPRINT: u32 = #fingerprint;
            fn build(#row: &[usize]) -> Self { #constructor }
        }
        #public
        #answerer
    })
}
