//! An enum's variants, with their payloads, as the values of one factor.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{DataEnum, Field, Fields, Meta, Result, Variant};

use super::options::default_of;
use crate::callback::Context;
use crate::emit::{build, choose, quiet};
use crate::model::{Declaration, FactorSite};
use crate::parse::attributes::is_about_values;
use crate::tokens::local;
use crate::value::{self, Value};

/// The declaration, and the expression that builds a value from a row.
pub(super) fn declare(
    name: &Ident,
    data: &DataEnum,
    cx: &mut Context,
) -> Result<(Declaration, TokenStream)> {
    let mut values = Vec::new();
    let mut is_whole = true;
    for variant in &data.variants {
        let own = variant_values(variant, cx);
        let own = cx.accept(own).unwrap_or_default();
        is_whole &= !own.is_empty();
        values.extend(own);
    }
    if data.variants.is_empty() {
        bail!(
            name,
            "this enum has no variants, so no test of it would run"
        );
    } else if is_whole {
        value::validate(&values, name)?;
    }
    let row = local("row");
    let builds = values.iter().map(|it| it.build.clone());
    let constructor = choose(&quote!(#row[0]), builds, &cx.private());
    Ok((Declaration::of_values(values), constructor))
}

/// A value for every combination of the values of the variant's fields.
fn variant_values(variant: &Variant, cx: &mut Context) -> Result<Vec<Value>> {
    let is_ours = |meta: &Meta| is_about_values(meta) || meta.path().is_ident("factor");
    let payload = |field| payload_values(field, &variant.ident, cx).unwrap_or_default();
    if let Some(attribute) = variant.attrs.iter().find(|it| is_ours(&it.meta)) {
        bail!(
            attribute,
            "this belongs on a field, as in `Zstd(#[values(1, 19)] i32)`"
        );
    }
    let fields: Vec<_> = variant.fields.iter().map(payload).collect();
    let lists: Vec<_> = fields.iter().map(Vec::as_slice).collect();
    let name = quiet(variant.ident.clone().into());
    let members: Vec<_> = variant.fields.members().map(quiet).collect();
    let whole = |row: Vec<usize>| {
        let parts: Vec<_> = lists.iter().zip(row).map(|(list, it)| &list[it]).collect();
        let shapes = parts.iter().map(|it| &it.shape);
        let shape = match variant.fields {
            Fields::Unit => quote!(#name),
            Fields::Unnamed(_) => quote!(#name(#(#shapes),*)),
            Fields::Named(_) => quote!(#name { #(#members: #shapes),* }),
        };
        let builds = parts.iter().map(|it| &it.build);
        Value::variant(
            shape,
            quote!(Self::#name { #(#members: #builds),* }),
            &parts,
        )
    };
    let rows = value::product(&lists, &variant.ident)?;
    rows.into_iter().map(whole).collect()
}

fn payload_values(field: &Field, variant: &Ident, cx: &mut Context) -> Option<Vec<Value>> {
    if let Some(default) = default_of(field, cx) {
        let value = Value::composed(quote!("default" = default()), default, &[]);
        return Some(vec![cx.accept(value)?]);
    }
    let name = field.ident.as_ref().unwrap_or(variant).to_string();
    let attributes = cx.facts.configure(&field.attrs)?;
    let mut values = FactorSite::new(&name, &attributes, Some(&field.ty), field).values(cx)?;
    for value in &mut values {
        value.build = build(&value.build, &field.ty, &cx.private());
    }
    Some(values)
}
