//! `#[factor(…)]`, on a type or on a field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, Data, DeriveInput, Field};

use crate::callback::Context;
use crate::model::WrittenRule;
use crate::parse::attributes::is_about_values;
use crate::parse::{AttributeOptions, Setting, facade};

pub(super) fn facade(attributes: &[Attribute]) -> TokenStream {
    AttributeOptions::facades(options(attributes))
        .swap_remove(0)
        .1
}

/// The constraints among the type's options.
pub(super) fn rules(input: &DeriveInput, cx: &mut Context) -> Vec<WrittenRule> {
    let read = |setting: Setting| match (setting.name.to_string().as_str(), &input.data) {
        ("crate", _) => facade::parse
            .parse2(setting.to_token_stream())
            .and(Ok(None)),
        ("forbid" | "require" | "avoid", Data::Struct(_)) => Ok(Some(WrittenRule::new(setting))),
        ("forbid" | "require" | "avoid", _) => bail!(
            setting,
            "only a struct takes constraints; put this on the test"
        ),
        _ => Err(setting.unknown(["forbid", "require", "avoid", "crate"])),
    };
    let settings = Setting::list(options(&input.attrs), cx).into_iter();
    settings.filter_map(|it| cx.accept(read(it))?).collect()
}

/// The code that fills the field, if `#[factor(default)]` says that it is no factor.
pub(super) fn default_of(field: &Field, cx: &mut Context) -> Option<TokenStream> {
    let settings = Setting::list(options(&field.attrs), cx);
    for unknown in settings.iter().filter(|it| it.to_string() != "default") {
        cx.accept::<()>(Err(unknown.unknown(["default"])));
    }
    let (_, ty) = (settings.first()?, &field.ty);
    for list in field.attrs.iter().filter(|it| is_about_values(&it.meta)) {
        cx.report(
            list,
            "a `#[factor(default)]` field is no factor, so it takes no values",
        );
    }
    Some(quote!(<#ty as ::core::default::Default>::default()))
}

/// The contents of all the `#[factor(…)]` attributes, joined by commas. A `#[factor]` without
/// parentheses is passed on whole, to be reported as an unknown option.
fn options(attributes: &[Attribute]) -> TokenStream {
    let ours = attributes.iter().filter(|it| it.path().is_ident("factor"));
    let lists = ours.map(|it| match it.meta.require_list() {
        Ok(list) => list.tokens.clone(),
        Err(_) => it.meta.to_token_stream(),
    });
    quote!(#(#lists),*)
}
