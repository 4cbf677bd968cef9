//! One value of a factor.

use std::collections::HashSet;

use combi_formats::records::Mark;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Expr, LitStr, Meta, Result, Token, Type};

use super::integer::Primitive;
use super::lower::VARIANT;
use super::shape::{Kind, Literal, Shape};
use crate::tokens::spacing;

/// The most values that a factor may have. Each needs a row, and the attribute never plans more
/// rows than this, even under `COMBI_BUDGET`.
pub(crate) const MAX_VALUES: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Value {
    /// What reports and kept plans call the value.
    pub(crate) label: String,
    /// What constraints match against.
    pub(crate) shape: Shape,
    /// The code that makes the value, or names the type, in the scope of the test.
    pub(crate) build: TokenStream,
    /// Identifies the derive or `value_list!` in whose scope it was written. `None` for a value
    /// that was written on the item that is being expanded.
    pub(crate) origin: Option<String>,
    pub(crate) weight: Option<f64>,
    /// Its `#[should_panic]` and `#[ignore]`, as understood and as written.
    pub(crate) marks: Vec<(Mark, Meta)>,
}

impl Value {
    pub(crate) fn new(shape: Shape, build: TokenStream) -> Self {
        Self {
            label: shape.name().to_owned(),
            shape,
            build,
            origin: None,
            weight: None,
            marks: Vec::new(),
        }
    }

    /// A value that is built by the very expression that describes it.
    pub(crate) fn plain(shape: &Shape) -> Self {
        Self::new(shape.clone(), shape.to_token_stream())
    }

    /// A value that a macro puts together. It inherits the origin, weights and marks of its `parts`.
    pub(crate) fn composed(
        shape: TokenStream,
        build: TokenStream,
        parts: &[&Self],
    ) -> Result<Self> {
        let weights = parts.iter().filter_map(|part| part.weight);
        Ok(Self {
            origin: parts.iter().find_map(|part| part.origin.clone()),
            weight: weights.reduce(|a, b| a * b),
            marks: parts.iter().flat_map(|part| part.marks.clone()).collect(),
            ..Self::new(Shape::of(&syn::parse2(shape)?), build)
        })
    }

    /// Like `composed`, for a value that is known to be a variant or a struct. `shape` has its bare
    /// name, without a path.
    pub(crate) fn variant(shape: TokenStream, build: TokenStream, parts: &[&Self]) -> Result<Self> {
        let marker = Ident::new(VARIANT, Span::call_site());
        Self::composed(quote!(#marker::#shape), build, parts)
    }

    /// Reads `expression` or `label = expression`.
    pub(crate) fn parse(input: ParseStream) -> Result<Self> {
        let label = Self::parse_label(input)?;
        Ok(Self::plain(&Shape::of(&input.parse::<Expr>()?)).with_label(label))
    }

    /// Reads `Type` or `label = Type`.
    pub(crate) fn parse_type(input: ParseStream) -> Result<Self> {
        let label = Self::parse_label(input)?;
        Ok(Self::plain(&Shape::of_type(&input.parse()?)).with_label(label))
    }

    /// Reads `label =`, if that comes next. A label is a string or any word, even a keyword.
    pub(crate) fn parse_label(input: ParseStream) -> Result<Option<LitStr>> {
        let ahead = input.fork();
        let quoted = |word: Ident| LitStr::new(&word.unraw().to_string(), word.span());
        let label = Ident::parse_any(&ahead)
            .map(quoted)
            .or_else(|_| ahead.parse());
        if label.is_err() || !ahead.peek(Token![=]) || ahead.peek(Token![==]) {
            return Ok(None);
        }
        syn::parse::discouraged::Speculative::advance_to(input, &ahead);
        input.parse::<Token![=]>().and(label).map(Some)
    }

    pub(crate) fn with_label(self, label: Option<LitStr>) -> Self {
        let Some(label) = label else { return self };
        let Self { shape, .. } = self;
        let tokens = quote!(#label = #shape);
        Self {
            label: label.value(),
            shape: shape.labelled(label.value(), tokens),
            ..self
        }
    }

    /// Applies what the parameter's type does to a literal: a shift wraps, and a string is parsed.
    pub(crate) fn set_type(&mut self, ty: &Type) {
        let name = spacing::of_type(ty);
        let shape = match &mut self.shape.kind {
            Kind::Labelled(inner) => inner,
            _ => &mut self.shape,
        };
        let integer = |number| Kind::Literal(Literal::Integer(number));
        shape.kind = match (&shape.kind, Primitive::named(&name)) {
            (Kind::Literal(Literal::Integer(number)), Some(ty)) => integer(ty.wrap(*number)),
            (Kind::Literal(Literal::Text(text)), Some(_)) => {
                text.parse().map_or(Kind::Opaque, integer)
            }
            (Kind::Literal(Literal::Text(_)), None)
                if !name.ends_with("str") && !name.ends_with("String") =>
            {
                Kind::Opaque
            }
            _ => return,
        };
    }
}

/// Refuses a list that cannot be a factor. `place` is blamed when no single value can be.
pub(crate) fn validate(values: &[Value], place: &impl ToTokens) -> Result<()> {
    if values.is_empty() {
        bail!(
            place,
            "there are no values here, so no test would run; list at least one"
        );
    }
    if values.len() > MAX_VALUES {
        return Err(too_many(place));
    }
    let mut labels = HashSet::new();
    let Some(Value { label, shape, .. }) = values.iter().find(|value| !labels.insert(&value.label))
    else {
        return Ok(());
    };
    bail!(
        shape,
        "two values are labelled `{label}`; remove one, or give it a label of its own, as in `other = …`"
    )
}

/// Refuses `1..10` or `[1, 2]` as one value of a primitive type, for which the compiler would only
/// say that the types differ. `remedy` gets a range of integers as text.
pub(crate) fn refuse_collection(
    values: &[Value],
    ty: &Type,
    remedy: fn(&str) -> String,
) -> Result<()> {
    let ty = spacing::of_type(ty);
    let is_integer = Primitive::named(&ty).is_some();
    if !is_integer && !["char", "f32", "f64", "bool"].contains(&ty.as_str()) {
        return Ok(());
    }
    for shape in values.iter().map(|value| value.shape.bare()) {
        let (what, remedy) = match &shape.kind {
            Kind::Range(_) if is_integer => ("range", remedy(&shape.label)),
            Kind::Range(_) => ("range", "list each value to test".to_owned()),
            Kind::Compound(list) if list.path.is_empty() => {
                ("list", "write its items without the brackets".to_owned())
            }
            _ => continue,
        };
        bail!(shape, "a {what} is not a value of type `{ty}`; {remedy}");
    }
    Ok(())
}

/// Every way to take one value of each list, by index.
pub(crate) fn product(lists: &[&[Value]], place: &impl ToTokens) -> Result<Vec<Vec<usize>>> {
    let mut rows = vec![Vec::new()];
    for list in lists {
        if rows.len() * list.len() > MAX_VALUES {
            return Err(too_many(place));
        }
        let longer = |row: Vec<usize>| (0..list.len()).map(move |it| [&row[..], &[it]].concat());
        rows = rows.into_iter().flat_map(longer).collect();
    }
    Ok(rows)
}

pub(crate) fn too_many(place: &impl ToTokens) -> Error {
    error!(
        place,
        "a factor may have at most {MAX_VALUES} values; list those that matter with `#[values(…)]`"
    )
}
