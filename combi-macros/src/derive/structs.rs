//! A struct's fields, each as a factor.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Fields, Result};

use super::options::default_of;
use crate::callback::Context;
use crate::emit::{build, choose, quiet};
use crate::model::{self, Declaration, Domain, FactorSite, WrittenFactor, WrittenRule};
use crate::tokens::{local, spacing};

/// The declaration, and the expression that builds the struct from a row.
pub(super) fn declare(
    name: &Ident,
    fields: &Fields,
    rules: Vec<WrittenRule>,
    cx: &mut Context,
) -> Result<(Declaration, TokenStream)> {
    let mut whole = Declaration::default();
    let mut builds = Vec::new();
    let row = local("row");
    let private = cx.private();
    for (member, field) in fields.members().zip(fields) {
        if let Some(default) = default_of(field, cx) {
            builds.push(default);
            continue;
        }
        let name = spacing::of_expression(&member);
        let first = whole.factors.len();
        let ty = &field.ty;
        let attributes = cx.facts.configure(&field.attrs).unwrap_or_default();
        let domain = FactorSite::new(&name, &attributes, Some(ty), field).domain(cx);
        match domain.unwrap_or(Domain::Values(Vec::new())) {
            Domain::Struct(mut inner, _) => {
                builds.push(quote!(<#ty as #private::DerivedFactor>::build(&#row[#first..])));
                inner.nest_under(&name);
                whole.factors.append(&mut inner.factors);
                whole.rules.append(&mut inner.rules);
            }
            Domain::Values(values) => {
                let choices = values.iter().map(|it| build(&it.build, ty, &private));
                builds.push(choose(&quote!(#row[#first]), choices, &private));
                whole
                    .factors
                    .push(WrittenFactor::new(name, Some(ty), values));
            }
        }
    }
    if whole.factors.is_empty() {
        bail!(
            name,
            "this struct has no field that is a factor, so there is nothing to combine"
        );
    }
    whole.rules.extend(rules);
    if cx.facts.is_settled() {
        model::check_rules(&whole, cx);
    }
    let members = fields.members().map(quiet);
    Ok((whole, quote!(Self { #(#members: #builds),* })))
}
