//! What an attribute says, whether it stands alone or inside `#[cfg_attr]`.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token};

/// The attributes, with those inside each `#[cfg_attr(…)]` in place of it.
pub(crate) fn unwrapped(attributes: &[Attribute]) -> Vec<Meta> {
    let metas = attributes.iter().map(|attribute| attribute.meta.clone());
    metas.flat_map(unwrap).collect()
}

fn unwrap(meta: Meta) -> Vec<Meta> {
    if let Meta::List(list) = &meta
        && list.path.is_ident("cfg_attr")
        && let Ok(inside) = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
    {
        // The first entry is the condition.
        return inside.into_iter().skip(1).flat_map(unwrap).collect();
    }
    vec![meta]
}

/// The path's last word: `test` for `tokio::test`.
pub(crate) fn last_word(path: &Path) -> String {
    let last = path.segments.last();
    last.map(|it| it.ident.to_string()).unwrap_or_default()
}

/// The path's first word: `case` for `case::empty`.
pub(crate) fn first_word(path: &Path) -> String {
    let first = path.segments.first();
    first.map(|it| it.ident.to_string()).unwrap_or_default()
}

/// The first attribute whose path is this one word.
pub(crate) fn named<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.path().is_ident(name))
}
