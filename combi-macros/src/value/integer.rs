//! The value of integer literals, of limits such as `u8::MAX`, and of arithmetic on them.

use syn::{BinOp, Expr, Lit, Path, UnOp};

/// A primitive integer type.
#[derive(Clone, Copy)]
pub(crate) struct Primitive {
    signed: bool,
    /// `None` for `usize` and `isize`, whose width depends on the target.
    bits: Option<u32>,
}

impl Primitive {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix(['u', 'i'])? {
            "size" => None,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse().ok(),
            _ => return None,
        };
        Some(Self {
            signed: name.starts_with('i'),
            bits,
        })
    }

    /// Truncates a number to this type's width, as `<<` does without any warning. `usize` and
    /// `isize` are taken to have 64 bits.
    pub(crate) fn wrap(self, number: i128) -> i128 {
        let unused = 128 - self.bits.unwrap_or(64);
        if self.signed {
            (number << unused) >> unused
        } else {
            ((number << unused).cast_unsigned() >> unused).cast_signed()
        }
    }

    fn constant(self, name: &str) -> Option<i128> {
        let largest =
            || i128::try_from(u128::MAX >> (128 - self.bits? + u32::from(self.signed))).ok();
        match name {
            "MAX" => largest(),
            "MIN" if self.signed => Some(-largest()? - 1),
            "MIN" => Some(0),
            "BITS" => self.bits.map(i128::from),
            _ => None,
        }
    }
}

/// The expression's value, if it follows from the tokens alone and fits in `i128`.
pub(crate) fn of(expression: &Expr) -> Option<i128> {
    typed(expression).map(|(number, _)| number)
}

/// Like `of`, for an expression that is compared with a value of type `ty`. Compared with an `i8`,
/// Rust's `1 << 7` is negative. A shift by the type's width or more, which Rust would refuse, keeps
/// its mathematical value.
pub(crate) fn beside(expression: &Expr, ty: Option<Primitive>) -> Option<i128> {
    match (expression, ty) {
        (Expr::Group(it), _) => beside(&it.expr, ty),
        (Expr::Paren(it), _) => beside(&it.expr, ty),
        (Expr::Binary(it), Some(ty))
            if matches!(it.op, BinOp::Shl(_)) && of(&it.right)? < ty.bits.unwrap_or(64).into() =>
        {
            Some(ty.wrap(of(expression)?))
        }
        _ => of(expression),
    }
}

/// The value, with its type if a suffix or a path states one.
fn typed(expression: &Expr) -> Option<(i128, Option<Primitive>)> {
    match expression {
        Expr::Group(group) => typed(&group.expr),
        Expr::Paren(paren) => typed(&paren.expr),
        Expr::Lit(it) => match &it.lit {
            Lit::Int(it) if !it.suffix().starts_with('f') => {
                Some((it.base10_parse().ok()?, Primitive::named(it.suffix())))
            }
            Lit::Byte(byte) => Some((byte.value().into(), Primitive::named("u8"))),
            _ => None,
        },
        Expr::Path(it) if it.qself.is_none() => limit(&it.path),
        Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => {
            let (number, ty) = typed(&it.expr)?;
            Some((number.checked_neg()?, ty))
        }
        Expr::Binary(it) => {
            let ((left, ty), (right, other_ty)) = (typed(&it.left)?, typed(&it.right)?);
            let number = apply(left, it.op, right)?;
            Some(match it.op {
                BinOp::Shl(_) | BinOp::Shr(_) => (ty.map_or(number, |ty| ty.wrap(number)), ty),
                _ => (number, ty.or(other_ty)),
            })
        }
        _ => None,
    }
}

fn limit(path: &Path) -> Option<(i128, Option<Primitive>)> {
    let mut names = path.segments.iter().rev().map(|it| it.ident.to_string());
    let name = names.next()?;
    let ty = Primitive::named(&names.next()?)?;
    Some((ty.constant(&name)?, Some(ty)))
}

fn apply(left: i128, operator: BinOp, right: i128) -> Option<i128> {
    let shift = u32::try_from(right).ok();
    match operator {
        BinOp::Add(_) => left.checked_add(right),
        BinOp::Sub(_) => left.checked_sub(right),
        BinOp::Mul(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Rem(_) => left.checked_rem(right),
        BinOp::Shl(_) => left.checked_mul(2i128.checked_pow(shift?)?),
        BinOp::Shr(_) => left.checked_shr(shift?),
        BinOp::BitAnd(_) => Some(left & right),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitXor(_) => Some(left ^ right),
        _ => None,
    }
}

/// The type suffix of a literal, such as `u8`, or nothing.
pub(crate) fn suffix(expression: &Expr) -> &str {
    match expression {
        Expr::Group(group) => suffix(&group.expr),
        Expr::Paren(paren) => suffix(&paren.expr),
        Expr::Unary(it) => suffix(&it.expr),
        Expr::Lit(it) => it.lit.suffix(),
        _ => "",
    }
}
