//! What `#[derive(Factor)]` and `value_list!` tell the tests that use them.
//!
//! A test gets each value's tokens, to label it and to judge constraints. It does not evaluate them,
//! since their names may not be in its scope: it asks the declared item to build value number N.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{LitInt, LitStr, Meta, Result, Type, token};

use super::factor::{WrittenFactor, WrittenRule};
use super::sources::marked;
use crate::callback::{Facts, enclosed};
use crate::hash;
use crate::parse::list;
use crate::tokens::spacing;
use crate::value::{Shape, Value};

/// The factors and rules that a type or a list declares. After an error it has no factors, so that
/// the tests that use it add no errors of their own.
#[derive(Default)]
pub(crate) struct Declaration {
    /// The fields of a struct. An enum or a list has one factor, without a name.
    pub(crate) factors: Vec<WrittenFactor>,
    pub(crate) rules: Vec<WrittenRule>,
}

impl Declaration {
    pub(crate) fn of_values(values: Vec<Value>) -> Self {
        let factor = (!values.is_empty()).then(|| WrittenFactor::new(String::new(), None, values));
        Self {
            factors: factor.into_iter().collect(),
            rules: Vec::new(),
        }
    }

    pub(crate) fn is_struct(&self) -> bool {
        self.factors.iter().any(|factor| !factor.name.is_empty())
    }

    /// Puts the factors and rules of a struct under the name of its parameter or field.
    pub(crate) fn nest_under(&mut self, name: &str) {
        for factor in &mut self.factors {
            factor.name = format!("{name}.{}", factor.name);
        }
        for rule in &mut self.rules {
            rule.prefix = format!("{name}.{}", rule.prefix);
        }
    }

    /// The declaration as tokens, for the item's hidden macro to hand to tests (see `callback`),
    /// and a hash of them. The declared item also holds the hash, so that a test can check that the
    /// tokens describe the item that it will build.
    pub(crate) fn answer(&self) -> (TokenStream, u32) {
        let mut answer = TokenStream::new();
        let origin = hash::unique_ident("origin").to_string();
        for WrittenFactor {
            name, ty, values, ..
        } in &self.factors
        {
            let values = values.iter().map(|value| write_value(value, &origin));
            answer.extend(quote!(#name [#ty] [#(#values),*]));
        }
        for WrittenRule { setting, prefix } in &self.rules {
            answer.extend(quote!(#prefix (#setting)));
        }
        let fingerprint = hash::number(&spacing::of_expression(&answer));
        (quote!(#fingerprint #answer), fingerprint)
    }

    /// Reads what [`Self::answer`] wrote. The values' `build` is left for the caller to set.
    pub(super) fn read(answer: TokenStream, facts: &mut Facts) -> Result<(Self, u32)> {
        let parser = |input: ParseStream| {
            let mut declaration = Self::default();
            let fingerprint = input.parse::<LitInt>()?.base10_parse()?;
            while !input.is_empty() {
                let name = input.parse::<LitStr>()?.value();
                if input.peek(token::Paren) {
                    let setting = syn::parse2(enclosed(input)?)?;
                    declaration.rules.push(WrittenRule {
                        setting,
                        prefix: name,
                    });
                    continue;
                }
                let ty = syn::parse2::<Type>(enclosed(input)?).ok();
                let entries = list::with_attributes(enclosed(input)?, facts, Value::parse)?;
                let values = entries.into_iter().map(read_value).collect::<Result<_>>()?;
                declaration
                    .factors
                    .push(WrittenFactor::new(name, ty.as_ref(), values));
            }
            Ok((declaration, fingerprint))
        };
        parser.parse2(answer)
    }
}

/// Writes the value as an entry of a list. Its origin, weight and any `#[should_panic]` or
/// `#[ignore]` go in attributes.
fn write_value(value: &Value, own_origin: &str) -> TokenStream {
    let shape = &value.shape;
    let origin = value.origin.as_deref().unwrap_or(own_origin);
    let weight = value.weight.iter();
    let marks = value.marks.iter().map(|(_, meta)| meta);
    quote!(#[origin = #origin] #(#[weight = #weight])* #(#[#marks])* #shape)
}

fn read_value((attributes, mut value): (Vec<Meta>, Value)) -> Result<Value> {
    let mut marks = Vec::new();
    for meta in attributes {
        match &meta {
            Meta::NameValue(pair) if pair.path.is_ident("origin") => {
                value.origin = Shape::of(&pair.value).text().map(str::to_owned);
            }
            Meta::NameValue(pair) if pair.path.is_ident("weight") => {
                value.weight = Shape::of(&pair.value).number();
            }
            _ => marks.push(meta),
        }
    }
    marked(value, marks)
}
