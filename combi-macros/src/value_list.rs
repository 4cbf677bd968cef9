//! `value_list!`: declares lists of values that any test can take with `#[values_from]`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Result, Token, Type, Visibility, bracketed};

use crate::callback::{Context, MacroKind, Request, publish};
use crate::emit::{build, choose};
use crate::model::{self, Declaration};
use crate::parse::facade;
use crate::tokens::{local, protect};
use crate::value::{self, Value};

pub(crate) fn request(input: TokenStream) -> Result<Request> {
    let parser = |input: ParseStream| {
        let mut path = facade::default();
        if input.peek(Token![crate]) {
            path = facade::parse(input)?;
            let _: (Option<Token![;]>, Option<Token![,]>) = (input.parse()?, input.parse()?);
        }
        Ok(Request::new(MacroKind::ValueList, path, input.parse()?))
    };
    parser.parse2(protect(input))
}

pub(crate) fn expand(input: TokenStream, cx: &mut Context) -> Result<TokenStream> {
    let lists = Punctuated::<List, Token![;]>::parse_terminated
        .parse2(input)
        .map_err(|error| {
            Error::new(
                error.span(),
                "expected a list such as `pub SIZES: usize = [1, large = 1 << 20];`",
            )
        })?;
    let declarations: TokenStream = lists
        .into_iter()
        .filter_map(|list| list.declare(cx))
        .collect();
    Ok(if cx.facts.is_settled() {
        declarations
    } else {
        TokenStream::new()
    })
}

/// `#[attributes] pub NAME: Type = [entries]`
struct List {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    ty: Type,
    entries: TokenStream,
}

impl Parse for List {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = Attribute::parse_outer(input)?;
        let visibility = input.parse()?;
        let name = input.parse()?;
        let (_, ty, _): (Token![:], _, Token![=]) =
            (input.parse()?, input.parse()?, input.parse()?);
        let entries;
        bracketed!(entries in input);
        Ok(Self {
            attributes,
            visibility,
            name,
            ty,
            entries: entries.parse()?,
        })
    }
}

impl List {
    fn declare(self, cx: &mut Context) -> Option<TokenStream> {
        let Self {
            attributes,
            visibility,
            name,
            ty,
            entries,
        } = self;
        let attributes = cx.facts.configure(&attributes)?;
        let values = model::listed(entries, &mut cx.facts, Value::parse).and_then(|values| {
            value::validate(&values, &name)?;
            value::refuse_collection(&values, &ty, |range| {
                format!("list its numbers, or write `#[range({range})]` on the parameter")
            })?;
            Ok(values)
        });
        let values = cx.accept(values).unwrap_or_default();
        let private = cx.private();
        let index = local("index");
        let builds = values.iter().map(|it| build(&it.build, &ty, &private));
        let constructor = choose(&quote!(#index), builds, &private);
        let (answer, fingerprint) = Declaration::of_values(values).answer();
        let answerer = publish(&visibility, &name, &answer);
        Some(quote! {
            #(#[#attributes])*
            #visibility const #name: #private::ValueList<#ty> =
                #private::ValueList { fingerprint: #fingerprint, build: |#index| #constructor };
            #answerer
        })
    }
}
