//! `#[derive(Factor)]`: implements the traits, and publishes the type's values under its name.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, Data, DataEnum, DeriveInput, Field, Fields, Member, Meta, Result, Variant};

use crate::callback::{Context, Job, Request, publish};
use crate::emit::{build, choose};
use crate::model::{self, Declaration, Domain, Factor, FactorSite, Rule};
use crate::parse::attributes::is_about_values;
use crate::parse::{Options, Setting, facade};
use crate::tokens::{generated_at, local, protect, spacing};
use crate::value::{self, MAX_VALUES, VARIANT, Value};

const REMEDY: &str = "list its values with `#[values(…)]` or `value_list!`";

pub(crate) fn request(item: TokenStream) -> Result<Request> {
    let item = protect(item);
    let input: DeriveInput = syn::parse2(item.clone())?;
    let options = factor_lists(&input.attrs);
    let facades = Options::facades(quote!(#(#options),*));
    let (_, facade) = facades
        .into_iter()
        .next()
        .expect("the default is among them");
    Ok(Request::new(Job::Derive, facade, item))
}

/// After an error the type is still a factor, without values, so that its users stay quiet.
pub(crate) fn expand(item: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let input: DeriveInput = syn::parse2(item)?;
    let (name, row) = (&input.ident, local("row"));
    let rules = rules(&input, cx);
    let (mut declaration, mut constructor) = match &input.data {
        _ if !input.generics.params.is_empty() => {
            cx.report(
                name,
                format!("a generic type cannot derive `Factor`; {REMEDY}"),
            );
            Default::default()
        }
        Data::Enum(data) => of_enum(name, data, cx),
        Data::Struct(data) => of_struct(name, &data.fields, rules, cx),
        Data::Union(_) => {
            cx.report(
                name,
                format!("only an enum or a struct can derive `Factor`; {REMEDY}"),
            );
            Default::default()
        }
    };
    if !cx.facts.is_settled() {
        return Ok(TokenStream::new());
    }
    if cx.has_failed() || declaration.factors.iter().any(|it| it.values.is_empty()) {
        (declaration, constructor) = (Declaration::default(), quote!(::core::unreachable!()));
    }
    let (answer, fingerprint) = declaration.answer();
    let (answerer, facade) = (publish(&input.vis, name, &answer), &cx.facade);
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let labels = declaration
        .factors
        .iter()
        .flat_map(|it| &it.values)
        .map(|it| &it.label);
    let public = matches!(input.data, Data::Enum(_)).then(|| {
        quote! {
            #[automatically_derived]
            impl #generics #facade::Factor for #name #arguments #bounds {
                const LABELS: &'static [&'static str] = &[#(#labels),*];
                fn from_index(#row: usize) -> Self { <Self as #facade::__private::DerivedFactor>::build(&[#row]) }
            }
        }
    });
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

/// What stands in each `#[factor(…)]`.
fn factor_lists(attributes: &[Attribute]) -> Vec<&TokenStream> {
    let ours = attributes.iter().filter(|it| it.path().is_ident("factor"));
    ours.filter_map(|it| Some(&it.meta.require_list().ok()?.tokens))
        .collect()
}

fn settings(attributes: &[Attribute], cx: &mut Context) -> Vec<Setting> {
    for attribute in attributes.iter().filter(|it| it.path().is_ident("factor")) {
        cx.accept(attribute.meta.require_list());
    }
    let lists = factor_lists(attributes);
    Setting::list(quote!(#(#lists),*), cx)
}

/// The constraints among the type's options.
fn rules(input: &DeriveInput, cx: &mut Context) -> Vec<Rule> {
    let mut rules = Vec::new();
    for setting in settings(&input.attrs, cx) {
        match setting.name.to_string().as_str() {
            "crate" => drop(cx.accept(facade::parse.parse2(setting.to_token_stream()))),
            "forbid" | "require" | "avoid" if matches!(input.data, Data::Struct(_)) => {
                rules.push(Rule::new(setting))
            }
            "forbid" | "require" | "avoid" => cx.report(
                &setting,
                "only a struct takes constraints; put this on the test",
            ),
            _ => drop(cx.accept::<()>(Err(
                setting.unknown(["forbid", "require", "avoid", "crate"]),
            ))),
        }
    }
    rules
}

fn of_struct(
    name: &Ident,
    fields: &Fields,
    rules: Vec<Rule>,
    cx: &mut Context,
) -> (Declaration, TokenStream) {
    let (mut declaration, mut builds) = (Declaration::default(), Vec::new());
    let (row, private) = (local("row"), cx.private());
    for (member, field) in fields.members().zip(fields) {
        let (name, first, ty) = (
            spacing::of_expression(&member),
            declaration.factors.len(),
            &field.ty,
        );
        if is_default(field, cx) {
            builds.push(default_of(field));
            continue;
        }
        let attributes = cx.facts.configure(&field.attrs).unwrap_or_default();
        let site = FactorSite {
            name: &name,
            attributes: &attributes,
            ty: Some(ty),
            place: field,
        };
        builds.push(
            match site.domain(cx).unwrap_or(Domain::Values(Vec::new())) {
                Domain::Struct(mut inner, _) => {
                    inner.nest_under(&name);
                    declaration.factors.append(&mut inner.factors);
                    declaration.rules.append(&mut inner.rules);
                    quote!(<#ty as #private::DerivedFactor>::build(&#row[#first..]))
                }
                Domain::Values(values) => {
                    let choices: Vec<_> = values
                        .iter()
                        .map(|it| build(&it.build, ty, &private))
                        .collect();
                    declaration
                        .factors
                        .push(Factor::new(name, Some(ty), values));
                    choose(&quote!(#row[#first]), &choices, &private)
                }
            },
        );
    }
    if declaration.factors.is_empty() {
        cx.report(
            name,
            "this struct has no field that is a factor, so there is nothing to combine",
        );
    }
    declaration.rules.extend(rules);
    if cx.facts.is_settled() {
        model::check_rules(&declaration, cx);
    }
    let members = fields.members().map(quiet);
    (declaration, quote!(Self { #(#members: #builds),* }))
}

/// Whether the field has `#[factor(default)]`, and so is no factor.
fn is_default(field: &Field, cx: &mut Context) -> bool {
    let mut is_default = false;
    for setting in settings(&field.attrs, cx) {
        let flag = if setting.name == "default" {
            setting.flag()
        } else {
            Err(setting.unknown(["default"]))
        };
        is_default |= cx.accept(flag).unwrap_or(true);
    }
    if is_default && let Some(list) = field.attrs.iter().find(|it| is_about_values(&it.meta)) {
        cx.report(
            list,
            "a `#[factor(default)]` field is no factor, so it takes no values",
        );
    }
    is_default
}

fn default_of(field: &Field) -> TokenStream {
    let ty = &field.ty;
    quote!(<#ty as ::core::default::Default>::default())
}

fn of_enum(name: &Ident, data: &DataEnum, cx: &mut Context) -> (Declaration, TokenStream) {
    let mut values = Vec::new();
    for variant in &data.variants {
        let own = variant_values(variant, cx);
        values.extend(cx.accept(own).unwrap_or_default());
    }
    if data.variants.is_empty() {
        cx.report(
            name,
            "this enum has no variants, so no test of it would run",
        );
    } else if cx.facts.is_settled() && !cx.has_failed() {
        cx.accept(value::validate(&values, name));
    }
    let (row, builds): (_, Vec<_>) = (
        local("row"),
        values.iter().map(|it| it.build.clone()).collect(),
    );
    (
        Declaration::of_values(values),
        choose(&quote!(#row[0]), &builds, &cx.private()),
    )
}

/// A value for every combination of the values of the variant's fields.
fn variant_values(variant: &Variant, cx: &mut Context) -> Result<Vec<Value>> {
    let is_ours = |meta: &Meta| is_about_values(meta) || meta.path().is_ident("factor");
    for attribute in variant.attrs.iter().filter(|it| is_ours(&it.meta)) {
        cx.report(
            attribute,
            "this belongs on a field, as in `Zstd(#[values(1, 19)] i32)`",
        );
    }
    let (mut fields, mut combinations) = (Vec::new(), 1usize);
    for field in &variant.fields {
        fields.push(payload_values(field, &variant.ident, cx).unwrap_or_default());
        combinations = combinations.saturating_mul(fields[fields.len() - 1].len());
    }
    if combinations > MAX_VALUES {
        return Err(value::too_many(&variant.ident));
    }
    let mut payloads: Vec<Vec<&Value>> = vec![Vec::new(); combinations.min(1)];
    for values in &fields {
        payloads = payloads
            .iter()
            .flat_map(|start| values.iter().map(move |it| [start, &[it][..]].concat()))
            .collect();
    }
    let (marker, name) = (
        Ident::new(VARIANT, Span::call_site()),
        quiet(variant.ident.clone().into()),
    );
    let members: Vec<_> = variant.fields.members().map(quiet).collect();
    let whole = |payload: &Vec<&Value>| {
        let (shapes, builds) = (
            payload.iter().map(|it| &it.shape),
            payload.iter().map(|it| &it.build),
        );
        let shapes = match variant.fields {
            Fields::Unit => quote!(),
            Fields::Unnamed(_) => quote!((#(#shapes),*)),
            Fields::Named(_) => quote!({ #(#members: #shapes),* }),
        };
        Value::composed(
            quote!(#marker::#name #shapes),
            quote!(Self::#name { #(#members: #builds),* }),
            payload,
        )
    };
    payloads.iter().map(whole).collect()
}

fn payload_values(field: &Field, variant: &Ident, cx: &mut Context) -> Option<Vec<Value>> {
    if is_default(field, cx) {
        return cx
            .accept(Value::composed(
                quote!("default" = default()),
                default_of(field),
                &[],
            ))
            .map(|it| vec![it]);
    }
    let name = field.ident.as_ref().unwrap_or(variant).to_string();
    let attributes = cx.facts.configure(&field.attrs)?;
    let site = FactorSite {
        name: &name,
        attributes: &attributes,
        ty: Some(&field.ty),
        place: field,
    };
    let (values, private) = (site.values(cx)?, cx.private());
    let converted = |value: Value| Value {
        build: build(&value.build, &field.ty, &private),
        ..value
    };
    Some(values.into_iter().map(converted).collect())
}

/// A deprecated variant or field should warn where the user names it, not where we do.
fn quiet(mut member: Member) -> Member {
    if let Member::Named(name) = &mut member {
        name.set_span(generated_at(name));
    }
    member
}
