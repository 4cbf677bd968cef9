//! Turns syn's expressions, patterns and types into shapes, and gives each its label.
//!
//! Labels are stored in users' `keep` files and in run records, so these rules must not change.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Iter;
use syn::{Expr, ExprRange, Lit, Member, Pat, Path, RangeLimits, Type, UnOp};

use super::integer;
use super::shape::{Fields, Kind, Literal, Shape};
use crate::tokens::spacing;

/// Our macros put this before a name that they know to be a variant. Otherwise `LZ4` would be taken
/// for a constant, by its letter case.
pub(super) const VARIANT: &str = "__Variant";

/// The expression inside any parentheses and invisible groups.
pub(crate) fn peel(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => peel(&group.expr),
        Expr::Paren(paren) => peel(&paren.expr),
        _ => expression,
    }
}

impl Shape {
    pub(crate) fn of(expression: &Expr) -> Self {
        let each = |elements: Iter<Expr>| Fields::Positional(elements.map(Self::of).collect());
        if let Some(literal) = literal(expression) {
            return Self::spelt(expression, Kind::Literal(literal));
        }
        let kind = match peel(expression) {
            Expr::Assign(assign) => match literal(&assign.left) {
                Some(Literal::Text(label)) => {
                    return Self::of(&assign.right).labelled(label, expression.to_token_stream());
                }
                _ => Kind::Opaque,
            },
            Expr::Path(it) if it.qself.is_none() => {
                return compound(expression, &it.path, Fields::None);
            }
            Expr::Call(call) => match peel(&call.func) {
                Expr::Path(it) if it.qself.is_none() => {
                    return compound(expression, &it.path, each(call.args.iter()));
                }
                _ => Kind::Opaque,
            },
            Expr::Struct(it) if it.qself.is_none() && it.rest.is_none() => {
                let fields = it.fields.iter();
                let fields = fields.map(|it| (member(&it.member), Self::of(&it.expr)));
                return compound(expression, &it.path, Fields::Named(fields.collect()));
            }
            Expr::Tuple(tuple) => sequence(each(tuple.elems.iter())),
            Expr::Array(array) => sequence(each(array.elems.iter())),
            Expr::Reference(reference) => Self::of(&reference.expr).referenced(),
            Expr::Range(it) if it.start.is_none() && it.end.is_none() => Kind::Rest,
            Expr::Range(range) => Kind::Range(bounds(range)),
            Expr::Infer(_) => Kind::Wildcard,
            _ => Kind::Opaque,
        };
        Self::spelt(expression, kind)
    }

    pub(crate) fn of_pattern(pattern: &Pat) -> Self {
        let each =
            |elements: Iter<Pat>| Fields::Positional(elements.map(Self::of_pattern).collect());
        let kind = match pattern {
            Pat::Ident(it)
                if it.subpat.is_none() && it.by_ref.is_none() && it.mutability.is_none() =>
            {
                return compound(pattern, &it.ident.clone().into(), Fields::None);
            }
            Pat::Lit(it) => return Self::of(&Expr::Lit(it.clone())),
            Pat::Path(it) => return Self::of(&Expr::Path(it.clone())),
            Pat::Paren(it) => return Self::of_pattern(&it.pat),
            Pat::TupleStruct(it) if it.qself.is_none() => {
                return compound(pattern, &it.path, each(it.elems.iter()));
            }
            Pat::Struct(it) if it.qself.is_none() => {
                let fields = it.fields.iter();
                let fields = fields.map(|it| (member(&it.member), Self::of_pattern(&it.pat)));
                return compound(pattern, &it.path, Fields::Named(fields.collect()));
            }
            Pat::Tuple(tuple) => sequence(each(tuple.elems.iter())),
            Pat::Slice(slice) => sequence(each(slice.elems.iter())),
            Pat::Reference(reference) => Self::of_pattern(&reference.pat).referenced(),
            Pat::Or(or) => Kind::Alternatives(or.cases.iter().map(Self::of_pattern).collect()),
            Pat::Range(range) => Kind::Range(bounds(range)),
            Pat::Rest(_) => Kind::Rest,
            Pat::Wild(_) => Kind::Wildcard,
            _ => Kind::Opaque,
        };
        Self::spelt(pattern, kind)
    }

    /// A type is named by its path, like a variant, or else by its whole text.
    pub(crate) fn of_type(ty: &Type) -> Self {
        let label = spacing::of_type(ty);
        let tokens = ty.to_token_stream();
        let kind = match syn::parse::Parser::parse2(Path::parse_mod_style, tokens.clone()) {
            Ok(path) => Kind::compound(segments(&path), true, Fields::None),
            Err(_) => Kind::Literal(Literal::Other(label.clone())),
        };
        Self::new(label, kind, tokens)
    }

    pub(crate) fn of_integer(number: i128, tokens: TokenStream) -> Self {
        let kind = Kind::Literal(Literal::Integer(number));
        Self::new(number.to_string(), kind, tokens)
    }

    /// `Some(self)`.
    pub(crate) fn in_some(self) -> Self {
        let tokens = self.tokens.clone();
        let fields = Fields::Positional(vec![self]);
        compound(&tokens, &syn::parse_quote!(Some), fields)
    }

    pub(super) fn labelled(self, label: String, tokens: TokenStream) -> Self {
        Self::new(label, Kind::Labelled(Box::new(self)), tokens)
    }

    /// A shape whose label is its tokens.
    pub(super) fn spelt(tokens: &impl ToTokens, kind: Kind) -> Self {
        let tokens = tokens.to_token_stream();
        Self::new(spacing::of_expression(&tokens), kind, tokens)
    }

    /// A reference compares as its target does. `&"a"` is opaque, so that its label is not the bare
    /// `a`.
    fn referenced(self) -> Kind {
        if self.text().is_some() {
            Kind::Opaque
        } else {
            self.kind
        }
    }
}

fn literal(expression: &Expr) -> Option<Literal> {
    if let Some(number) = integer::of(expression) {
        return Some(Literal::Integer(number));
    }
    Some(match peel(expression) {
        Expr::Lit(it) => match &it.lit {
            Lit::Str(text) => Literal::Text(text.value()),
            Lit::Bool(truth) => Literal::Bool(truth.value),
            Lit::Char(letter) => Literal::Char(letter.value()),
            Lit::ByteStr(bytes) => Literal::Other(format!("{:?}", bytes.value())),
            Lit::Float(number) => Literal::Float(number.base10_parse().ok()?),
            Lit::Int(it) if it.suffix().starts_with('f') => Literal::Float(it.base10_parse().ok()?),
            Lit::Int(large) => Literal::Other(large.base10_digits().to_owned()),
            _ => return None,
        },
        Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => match literal(&it.expr)? {
            Literal::Float(number) => Literal::Float(-number),
            _ => return None,
        },
        Expr::Path(it) => match spacing::of_expression(it).as_str() {
            "f32::NAN" | "f64::NAN" => Literal::Float(f64::NAN),
            "u128::MAX" => Literal::Other(u128::MAX.to_string()),
            _ => return None,
        },
        _ => return None,
    })
}

/// The first and last value of a range, both included. An open end becomes `i128::MIN` or
/// `i128::MAX`. `None` if an end is not an integer or character literal.
fn bounds(range: &ExprRange) -> Option<(i128, i128)> {
    let ordinal = |end| match literal(end)? {
        Literal::Integer(number) => Some(number),
        Literal::Char(letter) => Some(u32::from(letter).into()),
        _ => None,
    };
    let excluded = i128::from(matches!(range.limits, RangeLimits::HalfOpen(_)));
    let last = |end| ordinal(end)?.checked_sub(excluded);
    let first = range.start.as_deref().map_or(Some(i128::MIN), ordinal);
    first.zip(range.end.as_deref().map_or(Some(i128::MAX), last))
}

fn sequence(fields: Fields) -> Kind {
    Kind::compound(Vec::new(), true, fields)
}

/// Tells variants from constants and functions by Rust's naming conventions.
///
/// The labels of `Codec::Lz4` and `Level::MAX` lose their path, while `u8::MAX` and `Level::next()`
/// keep theirs. `Codec::Lz4` and `Version::V1` count as variants, and `Level::MAX` as a constant.
fn compound(tokens: &impl ToTokens, path: &Path, fields: Fields) -> Shape {
    let mut path = segments(path);
    let is_ours = path[0] == VARIANT;
    path.drain(..usize::from(is_ours));
    let (name, parents) = path.split_last().expect("a path has a segment");
    let capital = |name: &String| name.starts_with(char::is_uppercase);
    let camel_case = capital(name) && name.contains(char::is_lowercase);
    let in_type = parents.last().is_some_and(capital);
    let is_initial = in_type && name.matches(char::is_alphabetic).count() == 1;
    let is_constructor = is_ours
        || match fields {
            Fields::None => camel_case || (capital(name) && is_initial),
            Fields::Positional(_) => capital(name),
            Fields::Named(_) => true,
        };
    let loses_path =
        (camel_case || (capital(name) && (in_type || parents.is_empty()))) && !name.contains('<');
    let label = match &fields {
        _ if !loses_path && !is_ours => spacing::of_expression(tokens),
        Fields::None => name.clone(),
        Fields::Positional(all) => {
            let labels: Vec<_> = all.iter().map(|field| field.label.as_str()).collect();
            format!("{name}({})", labels.join(", "))
        }
        Fields::Named(all) if all.is_empty() => {
            spacing::of_expression(tokens).replace(&format!("{VARIANT}::"), "")
        }
        Fields::Named(all) => {
            let labels: Vec<_> = all
                .iter()
                .map(|(name, field)| format!("{name}: {}", field.label))
                .collect();
            format!("{name} {{ {} }}", labels.join(", "))
        }
    };
    let kind = Kind::compound(path, is_constructor, fields);
    Shape::new(label, kind, tokens.to_token_stream())
}

fn segments(path: &Path) -> Vec<String> {
    path.segments.iter().map(spacing::of_expression).collect()
}

fn member(member: &Member) -> String {
    spacing::of_expression(member)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_follow_the_documented_order() {
        for (value, label) in [
            (r#""huge" = 1 << 20"#, "huge"),
            (r#""a b""#, "a b"),
            ("crate::Codec::Lz4", "Lz4"),
            ("Version::V1", "V1"),
            ("Codec::Zstd(Level::High, -1)", "Zstd(High, -1)"),
            (r#"Option::Some("a")"#, r#"Some("a")"#),
            (r#"Zstd("fast" = 1)"#, "Zstd(fast)"),
            ("Shape::Rect{w:1,h:2,}", "Rect { w: 1, h: 2 }"),
            ("u8::MAX", "u8::MAX"),
            ("super::N", "super::N"),
            ("Version::next()", "Version::next()"),
            ("Empty::<u8>", "Empty::<u8>"),
            ("||1", "|| 1"),
            ("&&[1,2,]", "&&[1, 2]"),
        ] {
            assert_eq!(Shape::of(&syn::parse_str(value).unwrap()).name(), label);
        }
    }
}
