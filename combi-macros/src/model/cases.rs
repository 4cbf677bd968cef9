//! rstest's `#[case(…)]` lines, read as the values of one factor.

use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Expr, LitStr, Meta, PatType, Result};

use super::factor::WrittenFactor;
use super::sources::marked;
use crate::callback::Context;
use crate::parse::attributes::{self, is_case};
use crate::parse::{AnnotatedFunction, list};
use crate::value::{self, Shape, Value};

/// The one factor that all `#[case]` parameters share. Each line is a value of it, and each of the
/// `columns`, a parameter with its name, is a part of it that constraints can name.
pub(super) fn factor(
    function: &AnnotatedFunction,
    columns: &[(String, &PatType)],
    cx: &mut Context,
) -> Option<WrittenFactor> {
    let (lines, _) = function.cases_and_test_attributes();
    let Some((_, first)) = columns.first() else {
        cx.report(
            lines.last()?,
            "no parameter is marked `#[case]` to take these values",
        );
        return None;
    };
    if lines.is_empty() {
        cx.report(
            &first.pat,
            "no `#[case(…)]` on the function gives this parameter a value",
        );
    }
    let (mut values, mut parts, mut pending) =
        (Vec::new(), vec![Vec::new(); columns.len()], Vec::new());
    for meta in lines {
        if attributes::name(meta.path()) == "timeout" {
            let message = "this cannot apply to one case; move it below the last `#[case]` to apply \
                           it to every row, or give that case a test of its own";
            cx.report(meta, message);
        } else if !is_case(meta) {
            pending.push(meta.clone());
        } else {
            let case = read(meta, columns.len(), std::mem::take(&mut pending), cx);
            if let Some((whole, shapes)) = cx.accept(case) {
                values.push(whole);
                for (column, shape) in parts.iter_mut().zip(&shapes) {
                    column.push(Value::plain(shape));
                }
            }
        }
    }
    if !values.is_empty() {
        cx.accept(value::validate(&values, &first.pat));
    }
    let names: Vec<_> = columns.iter().map(|(name, _)| name.as_str()).collect();
    let part = |((name, parameter), values): (&(String, &PatType), _)| {
        WrittenFactor::new(name.clone(), Some(&parameter.ty), values)
    };
    let ty = (columns.len() == 1).then_some(&*first.ty);
    Some(WrittenFactor {
        parts: columns.iter().zip(parts).map(part).collect(),
        ..WrittenFactor::new(names.join("_"), ty, values)
    })
}

/// One line as a whole value, and as its parts. `#[case::name(…)]` gives it a label.
fn read(
    line: &Meta,
    width: usize,
    attributes: Vec<Meta>,
    cx: &mut Context,
) -> Result<(Value, Vec<Shape>)> {
    let list = line.require_list()?.tokens.clone();
    let parts = list::plain(list, &mut cx.facts, Expr::parse)?;
    if parts.len() != width {
        bail!(
            line,
            "expected one value for each `#[case]` parameter, {width} in all"
        );
    }
    let whole = if width == 1 {
        parts[0].to_token_stream()
    } else {
        quote!((#(#parts),*))
    };
    let label = line.path().segments.iter().nth(1);
    let label = label.map(|it| LitStr::new(&it.ident.to_string(), it.ident.span()));
    let whole = Value::composed(whole.clone(), whole, &[])?.with_label(label);
    let shapes = parts.iter().map(Shape::of).collect();
    Ok((marked(whole, attributes)?, shapes))
}
