//! The names that a parameter's pattern binds.

use syn::Pat;
use syn::ext::IdentExt;

use super::factor::WrittenFactor;
use crate::value::Value;

/// The variables in a pattern, from left to right.
pub(super) fn names(pattern: &Pat) -> Vec<String> {
    let inner: Vec<&Pat> = match pattern {
        Pat::Ident(it) => it.subpat.iter().map(|(_, inner)| &**inner).collect(),
        Pat::Paren(it) => vec![&it.pat],
        Pat::Reference(it) => vec![&it.pat],
        Pat::Slice(it) => it.elems.iter().collect(),
        Pat::Struct(it) => it.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(it) => it.elems.iter().collect(),
        Pat::TupleStruct(it) => it.elems.iter().collect(),
        _ => Vec::new(),
    };
    let own = match pattern {
        Pat::Ident(it) => Some(it.ident.unraw().to_string()),
        _ => None,
    };
    own.into_iter()
        .chain(inner.into_iter().flat_map(names))
        .collect()
}

/// For a pattern such as `(text, radix)`, each name with its element of every value, so that
/// constraints can use the name. Empty unless every value is written as a tuple.
pub(super) fn parts(pattern: &Pat, values: &[Value]) -> Vec<WrittenFactor> {
    let Pat::Tuple(tuple) = pattern else {
        return Vec::new();
    };
    let column = |(position, pattern): (usize, &Pat)| {
        let part = |value: &Value| {
            let elements = value
                .shape
                .elements()
                .filter(|it| it.len() == tuple.elems.len())?;
            Some(Value {
                origin: value.origin.clone(),
                ..Value::plain(&elements[position])
            })
        };
        let column: Vec<_> = values.iter().map(part).collect::<Option<_>>()?;
        Some(match pattern {
            Pat::Ident(it) => vec![WrittenFactor::new(
                it.ident.unraw().to_string(),
                None,
                column,
            )],
            _ => parts(pattern, &column),
        })
    };
    tuple
        .elems
        .iter()
        .enumerate()
        .filter_map(column)
        .flatten()
        .collect()
}
