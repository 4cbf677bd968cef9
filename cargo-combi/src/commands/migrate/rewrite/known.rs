//! Evaluates simple expressions from their source alone. `None` means that the value is not
//! certain.

use syn::{BinOp, Expr, Lit, Pat, Path, RangeLimits, UnOp};

use crate::source::attribute::{first_word, last_word};

#[derive(Clone, PartialEq)]
pub(super) enum Known {
    Integer(i128),
    Bool(bool),
    Char(char),
    Text(String),
    /// An enum's variant, with its payload.
    Variant(String, Vec<Known>),
}

impl Known {
    /// The expression's value. `variable` gives those of the parameters.
    pub(super) fn of(expression: &Expr, variable: &dyn Fn(&str) -> Option<Self>) -> Option<Self> {
        let integer = |operand| match Self::of(operand, variable)? {
            Self::Integer(number) => Some(number),
            _ => None,
        };
        match expression {
            Expr::Paren(inner) => Self::of(&inner.expr, variable),
            Expr::Lit(literal) => Self::of_literal(&literal.lit),
            Expr::Path(it) if it.qself.is_none() => {
                let name = it.path.get_ident().map(ToString::to_string);
                let value = name.and_then(|name| variable(name.trim_start_matches("r#")));
                value.or_else(|| Self::of_path(&it.path))
            }
            Expr::Call(call) => {
                let Self::Variant(name, _) = Self::of(&call.func, variable)? else {
                    return None;
                };
                // `forbid` does not accept a parameter inside a variant, as in `Some(size)`, so
                // parameters are not looked up here.
                let payload = call.args.iter().map(|it| Self::of(it, &|_| None));
                Some(Self::Variant(name, payload.collect::<Option<_>>()?))
            }
            Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => {
                integer(&it.expr)?.checked_neg().map(Self::Integer)
            }
            Expr::Binary(it) => {
                let (left, right) = (integer(&it.left)?, integer(&it.right)?);
                let result = match it.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Rem(_) => left.checked_rem(right),
                    // `forbid` accepts `<<` only between two literals.
                    BinOp::Shl(_)
                        if matches!((&*it.left, &*it.right), (Expr::Lit(_), Expr::Lit(_))) =>
                    {
                        left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?)
                    }
                    _ => None,
                };
                result.map(Self::Integer)
            }
            _ => None,
        }
    }

    fn of_literal(literal: &Lit) -> Option<Self> {
        match literal {
            Lit::Int(it) if !it.suffix().starts_with('f') => {
                it.base10_parse().ok().map(Self::Integer)
            }
            Lit::Bool(it) => Some(Self::Bool(it.value)),
            Lit::Char(it) => Some(Self::Char(it.value())),
            Lit::Str(it) => Some(Self::Text(it.value())),
            _ => None,
        }
    }

    /// Evaluates a limit such as `u8::MAX`, or an enum variant. A `CamelCase` name is taken for a
    /// variant, and an `UPPER_CASE` one for a constant whose value is unknown.
    fn of_path(path: &Path) -> Option<Self> {
        let name = last_word(path);
        match (limits(&first_word(path)), name.as_str()) {
            (Some((min, _)), "MIN") => Some(Self::Integer(min)),
            (Some((_, max)), "MAX") => Some(Self::Integer(max)),
            _ if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => {
                Some(Self::Variant(name, Vec::new()))
            }
            _ => None,
        }
    }

    /// Whether a parameter of type `ty` receives exactly this value. It may not: rstest can parse a
    /// string into another type, and a shift can overflow the integer type.
    pub(super) fn stays_in(&self, ty: &str) -> bool {
        match self {
            Self::Integer(number) => {
                limits(ty).is_some_and(|(min, max)| (min..=max).contains(number))
            }
            Self::Text(_) => ["& str", "& 'static str", "String"].contains(&ty),
            _ => true,
        }
    }

    pub(super) fn matches(&self, pattern: &Pat) -> Option<bool> {
        let constant = |expression: &Expr| Self::of(expression, &|_| None);
        match (pattern, self) {
            (Pat::Wild(_), _) => Some(true),
            (Pat::Lit(it), _) => Some(Self::of_literal(&it.lit)? == *self),
            (Pat::Path(it), _) => Some(Self::of_path(&it.path)? == *self),
            (Pat::Ident(it), _) => Some(Self::of_path(&it.ident.clone().into())? == *self),
            (Pat::TupleStruct(it), Self::Variant(name, payload)) => {
                if last_word(&it.path) != *name {
                    return Some(false);
                }
                let mut fields = payload.iter().zip(&it.elems);
                fields.try_fold(true, |all, (field, own)| Some(field.matches(own)? && all))
            }
            (Pat::Range(range), &Self::Integer(number)) => {
                let end = |end: &Option<Box<Expr>>, open| match end.as_deref().map(constant) {
                    None => Some(open),
                    Some(Some(Self::Integer(end))) => Some(end),
                    Some(_) => None,
                };
                let (first, last) = (end(&range.start, i128::MIN)?, end(&range.end, i128::MAX)?);
                let is_closed = matches!(range.limits, RangeLimits::Closed(_));
                Some(first <= number && (number < last || (is_closed && number == last)))
            }
            _ => None,
        }
    }
}

/// The least and greatest value of an integer type, if `i128` can hold them.
fn limits(ty: &str) -> Option<(i128, i128)> {
    Some(match ty {
        "u8" => (0, u8::MAX.into()),
        "u16" => (0, u16::MAX.into()),
        "u32" => (0, u32::MAX.into()),
        "u64" | "usize" => (0, u64::MAX.into()),
        "i8" => (i8::MIN.into(), i8::MAX.into()),
        "i16" => (i16::MIN.into(), i16::MAX.into()),
        "i32" => (i32::MIN.into(), i32::MAX.into()),
        "i64" | "isize" => (i64::MIN.into(), i64::MAX.into()),
        "i128" => (i128::MIN, i128::MAX),
        _ => return None,
    })
}
