//! The numbers that options take.

use combi_core::Model;
use syn::{Error, Expr, Result};

use crate::value::{Shape, integer};

pub(crate) fn whole<T: TryFrom<i128>>(expression: &Expr) -> Result<T> {
    let message = match integer::of(expression).map(|number| (number, T::try_from(number))) {
        Some((_, Ok(number))) => return Ok(number),
        Some((..0, _)) => "this number cannot be negative",
        Some(_) => "this number is too large",
        None if Shape::of(expression).text().is_some() => {
            "expected a number, without quotation marks"
        }
        None => "expected an integer literal: a macro cannot see the value of a constant",
    };
    Err(Error::new_spanned(expression, message))
}

pub(crate) fn budget(expression: &Expr) -> Result<usize> {
    if let Some("all" | "complete") = Shape::of(expression).word() {
        bail!(
            expression,
            "a budget is a number. Leave it out to cover every pair, \
             or set COMBI_BUDGET=all to run every row"
        );
    }
    match whole(expression)? {
        0 => Err(Error::new_spanned(
            expression,
            combi_core::Error::ZeroBudget,
        )),
        rows => Ok(rows),
    }
}

pub(crate) fn strength(expression: &Expr) -> Result<usize> {
    match whole(expression)? {
        strength @ 1..=Model::MAX_STRENGTH => Ok(strength),
        strength => Err(Error::new_spanned(
            expression,
            combi_core::Error::Strength { strength },
        )),
    }
}

pub(crate) fn percentage(expression: &Expr) -> Result<f64> {
    combi_formats::text::wording::minimum(Shape::of(expression).number())
        .map_err(|message| Error::new_spanned(expression, message))
}
