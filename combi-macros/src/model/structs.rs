//! The fields of a struct that derives `Factor`: as factors of their own, or as one list of values.

use combi_core::Constraint;

use quote::{format_ident, quote};
use syn::{Member, Path, Result};

use super::constraint::Translator;
use super::declaration::Declaration;
use super::namespace::Namespace;
use crate::callback::Context;
use crate::value::{self, Value};

/// What a parameter or field gives: the values of one factor, or several factors.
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
        let factors = declaration.factors.iter();
        let (members, lists): (Vec<_>, Vec<_>) =
            factors.map(|it| (member(&it.name), &it.values[..])).unzip();
        let mut rows = value::product(&lists, &path)?;
        let rules = check_rules(&declaration, cx);
        rows.retain(|row| rules.iter().all(|rule| rule.holds(row)));

        let name = path.segments.last();
        let private = cx.private();
        let whole = |row: &Vec<usize>| {
            let parts: Vec<_> = lists.iter().zip(row).map(|(list, &it)| &list[it]).collect();
            let shapes = parts.iter().map(|part| &part.shape);
            let build = quote!(<#path as #private::DerivedFactor>::build(&[#(#row),*]));
            Value::variant(quote!(#name { #(#members: #shapes),* }), build, &parts)
        };
        let values = rows.iter().map(whole).collect::<Result<Vec<_>>>()?;
        value::validate(&values, &path).map(|()| values)
    }
}

/// Reports the mistakes in a struct's rules, and returns the conditions that every value of it must
/// meet. An `avoid` is checked for mistakes too, but is only a preference and adds no condition.
pub(crate) fn check_rules(declaration: &Declaration, cx: &mut Context) -> Vec<Constraint> {
    let mut required = Vec::new();
    for rule in &declaration.rules {
        let scope = Namespace::new(&declaration.factors, &rule.prefix);
        let condition = Translator::new(&scope).setting(&rule.setting, &mut cx.facts);
        match cx.accept(condition).flatten() {
            Some(condition) if rule.setting.name == "forbid" => required.push(!condition),
            Some(condition) if rule.setting.name == "require" => required.push(condition),
            _ => {}
        }
    }
    required
}

/// A field's name in a form that a struct literal accepts. The nested field `a.b` becomes `a_b`.
fn member(name: &str) -> Member {
    let name = name.replace('.', "_");
    // A keyword, or a nested field of a tuple struct, needs a prefix.
    let prefix = if name.starts_with(char::is_numeric) {
        "_"
    } else {
        "r#"
    };
    syn::parse_str(&name).unwrap_or_else(|_| format_ident!("{prefix}{name}").into())
}
