//! The fields of a struct that derives `Factor`: as factors of their own, or as one list of values.

use combi_core::Constraint;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Member, Path, Result};

use super::constraint::Translator;
use super::declaration::Declaration;
use super::scope::Scope;
use crate::callback::Context;
use crate::value::{self, MAX_VALUES, VARIANT, Value};

/// What a parameter or field can be.
pub(crate) enum Domain {
    Values(Vec<Value>),
    /// A struct, with the path by which it was named.
    Struct(Declaration, Path),
}

impl Domain {
    /// Inside an `Option` or a variant, a struct's values are the valid combinations of its fields.
    pub(crate) fn into_values(self, cx: &mut Context) -> Result<Vec<Value>> {
        let (declaration, path) = match self {
            Self::Values(values) => return Ok(values),
            Self::Struct(declaration, path) => (declaration, path),
        };
        let mut rows: Vec<Vec<usize>> = vec![Vec::new()];
        for factor in &declaration.factors {
            let level = factor.values.len();
            if rows.len() * level > MAX_VALUES {
                return Err(value::too_many(&path));
            }
            rows = rows
                .iter()
                .flat_map(|row| (0..level).map(move |it| [row, &[it][..]].concat()))
                .collect();
        }
        let rules = check_rules(&declaration, cx);
        rows.retain(|row| rules.iter().all(|rule| rule.holds(row)));

        let (marker, name) = (Ident::new(VARIANT, Span::call_site()), path.segments.last());
        let members: Vec<_> = declaration
            .factors
            .iter()
            .map(|it| member(&it.name))
            .collect();
        let private = cx.private();
        let whole = |row: &Vec<usize>| {
            let parts: Vec<_> = declaration
                .factors
                .iter()
                .zip(row)
                .map(|(it, &at)| &it.values[at])
                .collect();
            let shapes = parts.iter().map(|part| &part.shape);
            let build = quote!(<#path as #private::DerivedFactor>::build(&[#(#row),*]));
            Value::composed(
                quote!(#marker::#name { #(#members: #shapes),* }),
                build,
                &parts,
            )
        };
        let values = rows.iter().map(whole).collect::<Result<Vec<_>>>()?;
        value::validate(&values, &path).map(|()| values)
    }
}

/// Reports the mistakes in a struct's rules, and gives what the hard ones require.
pub(crate) fn check_rules(declaration: &Declaration, cx: &mut Context) -> Vec<Constraint> {
    let mut required = Vec::new();
    for rule in &declaration.rules {
        let scope = Scope::new(&declaration.factors, &rule.prefix);
        let condition = Translator::new(&scope).setting(&rule.setting, &mut cx.facts);
        match cx.accept(condition).flatten() {
            Some(condition) if rule.setting.name == "forbid" => required.push(!condition),
            Some(condition) if rule.setting.name == "require" => required.push(condition),
            _ => {}
        }
    }
    required
}

/// A field's name as it can stand in a struct literal. That of a nested field is joined by `_`.
fn member(name: &str) -> TokenStream {
    let name = name.replace('.', "_");
    let spellings = [name.clone(), format!("r#{name}"), format!("_{name}")];
    let is_index = name.starts_with(char::is_numeric);
    let mut spellings = spellings
        .iter()
        .filter(|it| !(is_index && it.starts_with("r#")));
    spellings
        .find_map(|it| syn::parse_str::<Member>(it).ok())
        .into_token_stream()
}
