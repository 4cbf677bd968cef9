//! The attributes that list a factor's values: `#[values]`, `#[types]`, `#[range]` and
//! `#[variants]`.

use combi_formats::records::Mark;
use proc_macro2::{Group, Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, LitInt, LitStr, Meta, MetaList, PathArguments, Result, Token, Type};

use crate::callback::{Context, Facts};
use crate::parse::{attributes, list};
use crate::tokens::generated_at;
use crate::value::{self, Kind, MAX_VALUES, Shape, Value, integer, peel};

/// The entries of a list, each with its `#[should_panic]` or `#[ignore]`.
pub(crate) fn listed(
    list: TokenStream,
    facts: &mut Facts,
    parse: impl Fn(ParseStream) -> Result<Value>,
) -> Result<Vec<Value>> {
    let entries = list::with_attributes(list, facts, parse)?;
    entries
        .into_iter()
        .map(|(attributes, it)| marked(it, attributes))
        .collect()
}

/// Gives a value the attributes that were written on it, or above its case.
pub(super) fn marked(mut value: Value, attributes: Vec<Meta>) -> Result<Value> {
    for meta in attributes {
        let expected = attributes::expected_panic(&meta).map(|it| Shape::of(&it));
        let mark = match expected.as_ref().ok().and_then(Shape::text) {
            _ if meta.path().is_ident("ignore") => Mark::Ignore,
            _ if !meta.path().is_ident("should_panic") => bail!(
                meta,
                "only `#[cfg(…)]`, `#[should_panic]` and `#[ignore]` may stand on a value"
            ),
            Some(text) => Mark::ShouldPanic(text.to_owned()),
            None => bail!(
                meta,
                "expected `#[should_panic]` or `#[should_panic(expected = \"text\")]`"
            ),
        };
        value.marks.push((mark, meta));
    }
    Ok(value)
}

pub(super) fn range(attribute: &MetaList) -> Result<Vec<Value>> {
    let unreadable = |_| error!(attribute, "expected one range, such as `1..=4`");
    let expression: Expr = attribute.parse_args().map_err(unreadable)?;
    let ends = match peel(&expression) {
        Expr::Range(range) => range.start.as_deref().zip(range.end.as_deref()),
        _ => None,
    };
    let ends = ends.filter(|(start, _)| integer::of(start).is_some());
    let (Some((start, end)), Kind::Range(Some((first, last)))) =
        (ends, Shape::of(&expression).kind)
    else {
        bail!(
            attribute,
            "expected a range between integer literals, such as `1..=4`: a macro cannot \
             see the value of a constant"
        );
    };
    if last.saturating_sub(first) >= MAX_VALUES as i128 {
        return Err(value::too_many(&expression));
    }
    // With the user's span, the compiler still refuses a number that the type cannot hold.
    let suffix = integer::suffix(start).max(integer::suffix(end));
    let span = end.span();
    let value = |number: i128| {
        let sign = (number < 0).then(|| Token![-](span));
        let literal = |suffix| LitInt::new(&format!("{}{suffix}", number.unsigned_abs()), span);
        let bare = literal("");
        let typed = literal(suffix);
        let shape = Shape::of_integer(number, quote!(#sign #bare));
        Value::new(shape, quote!(#sign #typed))
    };
    Ok((first..=last).map(value).collect())
}

/// One entry of `#[variants]`.
enum Entry {
    Variant(Option<LitStr>, Ident, Option<Group>),
    /// `..`, which says that the list is partial.
    Rest(Token![..]),
}

/// The variants of the enum `ty`. Unless the list ends in `..`, the compiler checks that it is whole.
pub(super) fn variants(attribute: &MetaList, ty: &Type, cx: &mut Context) -> Result<Vec<Value>> {
    let mut path = match ty {
        Type::Path(ty) if ty.qself.is_none() => ty.path.clone(),
        _ => bail!(
            ty,
            "`#[variants]` needs the path of an enum, or an `Option` of one"
        ),
    };
    for segment in &mut path.segments {
        segment.arguments = PathArguments::None;
    }
    let mut entries = list::with_attributes(attribute.tokens.clone(), &mut cx.facts, entry)?;
    let rest = entries.pop_if(|(_, last)| matches!(last, Entry::Rest(_)));

    let mut values = Vec::new();
    let mut names = Vec::new();
    for (attributes, entry) in entries {
        let (label, name, payload) = match entry {
            Entry::Variant(label, name, payload) => (label, name, payload),
            Entry::Rest(dots) => bail!(dots, "`..` belongs at the end of the list"),
        };
        let value = Value::variant(quote!(#name #payload), quote!(#path::#name #payload), &[])?;
        values.push(marked(value.with_label(label), attributes)?);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if rest.is_none() && !names.is_empty() {
        cx.check(quote_spanned! {generated_at(&attribute.path)=>
            const _: fn(&#ty) = |variants| match *variants { #(#path::#names { .. } => {})* };
        });
    }
    Ok(values)
}

fn entry(input: ParseStream) -> Result<Entry> {
    if input.peek(Token![..]) {
        return input.parse().map(Entry::Rest);
    }
    let label = Value::parse_label(input)?;
    let place = input.span();
    match input.parse() {
        Ok(name) if !input.peek(Token![::]) => Ok(Entry::Variant(label, name, input.parse()?)),
        _ => Err(Error::new(
            place,
            "expected a variant by its bare name, as in `#[variants(Inner, Left(1))]`",
        )),
    }
}
