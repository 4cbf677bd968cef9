//! The values of one parameter or field, from its type and its attributes.

use std::collections::HashSet;

use quote::{ToTokens, quote};
use syn::{Error, Expr, GenericArgument, Meta, MetaList, Path, PathArguments, Result, Type};

use super::fetch::{of_derived, of_lists};
use super::sources;
use super::structs::Domain;
use crate::callback::Context;
use crate::parse::attributes::{self, ADJUSTMENTS, SOURCES, named};
use crate::parse::list;
use crate::value::integer::Primitive;
use crate::value::{self, OddNames, Shape, Value, select};

/// Types that certainly do not derive `Factor`. Asking them would only give "cannot find macro".
const UNLISTABLE: [&str; 8] = [
    "f32", "f64", "char", "str", "String", "PathBuf", "OsString", "Self",
];

/// A parameter or field whose values are wanted.
pub(crate) struct FactorSite<'a> {
    name: &'a str,
    attributes: &'a [Meta],
    /// `None` for a type parameter.
    ty: Option<&'a Type>,
    place: &'a dyn ToTokens,
}

impl<'a> FactorSite<'a> {
    pub(crate) fn new(
        name: &'a str,
        attributes: &'a [Meta],
        ty: Option<&'a Type>,
        place: &'a dyn ToTokens,
    ) -> Self {
        Self {
            name,
            attributes,
            ty,
            place,
        }
    }

    /// Its values after `#[except]` and `#[weights]`, or the fields of its struct. `None` after an
    /// error, or while the values are still being fetched.
    pub(crate) fn domain(&self, cx: &mut Context) -> Option<Domain> {
        let domain = self.unadjusted(cx);
        let mut values = match cx.accept(domain)?? {
            Domain::Values(values) => values,
            whole => {
                for list in named(self.attributes, &ADJUSTMENTS) {
                    let message = "each field of this struct is a factor of its own; put this on a \
                                   field, or use `forbid(…)`";
                    cx.report(list, message);
                }
                return Some(whole);
            }
        };
        for list in named(self.attributes, &["except"]) {
            values = self.without(&values, list, cx)?;
        }
        self.weigh(&mut values, cx);
        Some(Domain::Values(values))
    }

    /// Like `domain`, for a place that needs a single list of values. A struct gives every valid
    /// combination of its fields.
    pub(crate) fn values(&self, cx: &mut Context) -> Option<Vec<Value>> {
        let values = self.domain(cx)?.into_values(cx);
        cx.accept(values)
    }

    pub(super) fn needs_values(&self, ty: &Type) -> Error {
        error!(
            ty,
            "the values of `{}` are not known from its type; list them with `#[values(…)]` or \
             `#[range(…)]`",
            self.name
        )
    }

    /// The values before `#[except]` and `#[weights]`.
    fn unadjusted(&self, cx: &mut Context) -> Result<Option<Domain>> {
        let source = match (&named(self.attributes, &SOURCES)[..], self.ty) {
            ([], Some(ty)) => return self.of_type(ty, None, cx),
            ([], None) => bail!(self.place, "a type parameter needs `#[types(…)]`"),
            ([only], _) => *only,
            ([_, second, ..], _) => bail!(
                second,
                "`{}` already has its values; merge the two lists",
                self.name
            ),
        };
        let list = source.require_list()?;
        let facts = &mut cx.facts;
        let values = match (attributes::name(&list.path).as_str(), self.ty) {
            ("types", None) => sources::listed(list.tokens.clone(), facts, Value::parse_type)?,
            (_, None) => bail!(&list.path, "a type parameter takes `#[types(…)]`"),
            ("values", Some(ty)) => {
                let values = sources::listed(list.tokens.clone(), facts, Value::parse)?;
                value::refuse_collection(&values, ty, |range| {
                    format!(
                        "to test each number in it, write `#[range({range})]` in place of `#[values(…)]`"
                    )
                })?;
                values
            }
            ("range", _) => sources::range(list)?,
            ("values_from", _) => return Ok(of_lists(list, cx)?.map(Domain::Values)),
            ("variants", Some(ty)) => return self.of_type(ty, Some(list), cx),
            _ => {
                bail!(
                    &list.path,
                    "`#[types]` belongs on a type parameter, as in `fn f<#[types(u8, u16)] T>()`"
                );
            }
        };
        value::validate(&values, source).map(|()| Some(Domain::Values(values)))
    }

    fn of_type(
        &self,
        ty: &Type,
        variants: Option<&MetaList>,
        cx: &mut Context,
    ) -> Result<Option<Domain>> {
        let path = match ty {
            Type::Group(group) => return self.of_type(&group.elem, variants, cx),
            Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
            _ => None,
        };

        let values = match (path.and_then(inside_option), variants, path) {
            (Some(inner), ..) => match self.of_type(inner, variants, cx)? {
                Some(inner) => optional(&inner.into_values(cx)?)?,
                None => return Ok(None),
            },
            (_, Some(list), _) => {
                let values = sources::variants(list, ty, cx)?;
                value::validate(&values, list).map(|()| values)?
            }
            (.., Some(path)) if attributes::name(path) == "bool" => {
                let literal = |truth: bool| Value::composed(quote!(#truth), quote!(#truth), &[]);
                vec![literal(false)?, literal(true)?]
            }
            (.., Some(path)) if may_derive(path) => return of_derived(path, cx),
            _ => return Err(self.needs_values(ty)),
        };
        Ok(Some(Domain::Values(values)))
    }

    /// Applies one `#[except(…)]`.
    fn without(&self, values: &[Value], list: &Meta, cx: &mut Context) -> Option<Vec<Value>> {
        let mut excluded = HashSet::new();
        for (pattern, weight) in self.patterns(list, values, cx) {
            if let Some(weight) = weight {
                cx.report(&weight, "only `#[weights(…)]` takes a number here");
            }
            excluded.extend(self.select(&pattern, values, cx));
        }
        let kept = (0..values.len()).filter(|it| !excluded.contains(it));
        let kept: Vec<_> = kept.map(|it| values[it].clone()).collect();
        if kept.is_empty() {
            cx.report(
                list,
                format!("this leaves `{}` no value, so no test would run", self.name),
            );
        }
        Some(kept).filter(|kept| !kept.is_empty())
    }

    /// Applies every `#[weights(…)]`.
    fn weigh(&self, values: &mut [Value], cx: &mut Context) {
        let mut is_weighed = vec![false; values.len()];
        for list in named(self.attributes, &["weights"]) {
            for (pattern, weight) in self.patterns(list, values, cx) {
                let Some(weight) = cx.accept(weight_of(&pattern, weight)) else {
                    continue;
                };
                for index in self.select(&pattern, values, cx) {
                    if std::mem::replace(&mut is_weighed[index], true) {
                        cx.report(&pattern, "this value already has a weight");
                    }
                    values[index].weight = Some(weight);
                }
            }
        }
    }

    /// The entries of `#[except]` or `#[weights]`: each pattern, with what follows its `=`.
    fn patterns(
        &self,
        list: &Meta,
        values: &[Value],
        cx: &mut Context,
    ) -> Vec<(Shape, Option<Expr>)> {
        let mut odd = OddNames::default();
        odd.add(self.name, values);
        let list = list.require_list().map(|it| odd.escape(it.tokens.clone()));
        let patterns = list.and_then(|it| list::plain(it, &mut cx.facts, select::parse_pattern));
        cx.accept(patterns).unwrap_or_default()
    }

    /// On an `Option`, a variant may be named without its `Some`.
    fn select(&self, pattern: &Shape, values: &[Value], cx: &mut Context) -> Vec<usize> {
        let selection = select::select(pattern, values, self.name).or_else(|error| {
            select::select(&pattern.clone().in_some(), values, self.name).map_err(|_| error)
        });
        cx.accept(selection).unwrap_or_default().named
    }
}

fn weight_of(pattern: &Shape, weight: Option<Expr>) -> Result<f64> {
    let Some(weight) = weight else {
        bail!(pattern, "expected a value and its weight, as in `Lz4 = 3`");
    };
    let message = "a weight is a positive number; to drop a value, use `#[except(…)]`";
    let number = Shape::of(&weight)
        .number()
        .filter(|it| it.is_finite() && *it > 0.0);
    number.ok_or_else(|| Error::new_spanned(weight, message))
}

fn may_derive(path: &Path) -> bool {
    let word = path
        .get_ident()
        .map(|it| it.to_string())
        .unwrap_or_default();
    let is_generic = path.segments.iter().any(|it| !it.arguments.is_none());
    !is_generic && !UNLISTABLE.contains(&word.as_str()) && Primitive::named(&word).is_none()
}

/// The `T` of `Option<T>`.
fn inside_option(path: &Path) -> Option<&Type> {
    let last = path.segments.last().filter(|last| last.ident == "Option")?;
    match &last.arguments {
        PathArguments::AngleBracketed(it) => match it.args.first()? {
            GenericArgument::Type(inner) => Some(inner),
            _ => None,
        },
        _ => None,
    }
}

/// `None`, and `Some` of each value.
fn optional(values: &[Value]) -> Result<Vec<Value>> {
    let none = Value::composed(quote!(None), quote!(::core::option::Option::None), &[]);
    let some = values.iter().map(|value @ Value { shape, build, .. }| {
        let build = quote!(::core::option::Option::Some(#build));
        Value::composed(quote!(Some(#shape)), build, &[value])
    });
    [none].into_iter().chain(some).collect()
}
