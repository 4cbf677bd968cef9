//! Values that are declared elsewhere, by `#[derive(Factor)]` or `value_list!`.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::{MetaList, Path, Result};

use super::declaration::Declaration;
use super::structs::Domain;
use crate::callback::Context;
use crate::parse::list;
use crate::tokens::{generated_at, spacing};
use crate::value::compare::{self, Answer};
use crate::value::{self, Value};

/// Asks an enum or a struct what it holds.
pub(super) fn of_derived(path: &Path, cx: &mut Context) -> Result<Option<Domain>> {
    let private = cx.private();
    let derived = quote_spanned!(generated_at(path)=> <#path as #private::DerivedFactor>);
    let fingerprint = quote!(#derived::FINGERPRINT);
    Ok(
        fetch(path, quote!(let _ = #fingerprint;), &fingerprint, cx)?.map(|declaration| {
            if declaration.is_struct() {
                return Domain::Struct(declaration, path.clone());
            }
            Domain::Values(built_by(
                declaration,
                |index| quote!(#derived::build(&[#index])),
            ))
        }),
    )
}

/// Asks each `value_list!` what it holds, and joins them. A value that several have counts once.
pub(super) fn of_lists(attribute: &MetaList, cx: &mut Context) -> Result<Option<Vec<Value>>> {
    let paths = list::plain(
        attribute.tokens.clone(),
        &mut cx.facts,
        Path::parse_mod_style,
    )
    .map_err(|_| {
        error!(
            attribute,
            "expected the names of one or more `value_list!`s"
        )
    })?;
    let (mut joined, mut is_whole): (Vec<Value>, _) = (Vec::new(), true);
    for path in &paths {
        let private = cx.private();
        let probe = quote_spanned!(generated_at(path)=> #private::expect_list(&#path););
        let Some(declaration) = fetch(path, probe, &quote!(#path.fingerprint), cx)? else {
            is_whole = false;
            continue;
        };
        let earlier = joined.len();
        for value in built_by(declaration, |index| quote!((#path.build)(#index))) {
            match joined[..earlier].iter().find(|it| it.label == value.label) {
                None => joined.push(value),
                Some(twin) if compare::values(&twin.shape, &value.shape) == Answer::Yes => {}
                Some(_) => {
                    bail!(
                        path,
                        "an earlier list also has a value labelled `{}`; give one another label",
                        value.label
                    );
                }
            }
        }
    }
    is_whole
        .then(|| value::validate(&joined, attribute).map(|()| joined))
        .transpose()
}

/// The declaration that `path` names. `None` if its hidden macro has not answered yet (see
/// `callback`), or if the declaration has an error of its own.
fn fetch(
    path: &Path,
    probe: TokenStream,
    fingerprint: &TokenStream,
    cx: &mut Context,
) -> Result<Option<Declaration>> {
    let Some(answer) = cx.facts.ask_users(path, probe) else {
        return Ok(None);
    };
    let (declaration, answered) = Declaration::read(answer, &mut cx.facts)?;
    if declaration.factors.is_empty() {
        return Ok(None);
    }
    // The hidden macro and the item share a name, but are in different namespaces. Two glob imports
    // could supply the macro of one type and the item of another, so assert that their fingerprints
    // match.
    let name = spacing::of_type(path);
    let message =
        format!("`{name}` names two different things here; import the one that you mean by name");
    cx.check(quote_spanned!(generated_at(path)=> const _: () = ::core::assert!(#fingerprint == #answered, #message);));
    Ok(Some(declaration))
}

/// The declared values, each with the code that builds it from its index.
fn built_by(declaration: Declaration, build: impl Fn(Literal) -> TokenStream) -> Vec<Value> {
    let values = declaration
        .factors
        .into_iter()
        .flat_map(|factor| factor.values);
    let built = |(index, value)| Value {
        build: build(Literal::usize_unsuffixed(index)),
        ..value
    };
    values.enumerate().map(built).collect()
}
