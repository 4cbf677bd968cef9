//! Translates the condition of an `if … { return; }` into a constraint on the parameters' values.
//! The result is `None` unless the source alone shows for which values the condition holds.
//!
//! `#[budgeted_combinations]` has its own parser for the same condition. After a move the two must
//! agree on how many combinations are left, or the move is undone.

use std::mem::discriminant;

use combi_core::Constraint;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, ExprBinary, Macro, Pat, Token, UnOp};

use super::known::Known;
use super::{Draft, name_of};
use crate::source::attribute::named;
use crate::source::tokens::{has_variable, has_word};

/// Gives a parameter's value in one row.
type RowValues<'a> = &'a dyn Fn(&str) -> Option<Known>;

pub(super) fn constraint(draft: &Draft, condition: &Expr) -> Option<Constraint> {
    match condition {
        Expr::Paren(inner) => constraint(draft, &inner.expr),
        Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => Some(!constraint(draft, &it.expr)?),
        Expr::Binary(it) => {
            let sides = || Some([constraint(draft, &it.left)?, constraint(draft, &it.right)?]);
            match it.op {
                BinOp::And(_) => sides().map(Constraint::all),
                BinOp::Or(_) => sides().map(Constraint::any),
                _ => tabulate(draft, condition, &|row| compare(draft, it, row)),
            }
        }
        Expr::Path(_) => tabulate(draft, condition, &|row| match Known::of(condition, row)? {
            Known::Bool(truth) => Some(truth),
            _ => None,
        }),
        Expr::MethodCall(call) if call.args.is_empty() => {
            let variant = match call.method.to_string().as_str() {
                "is_none" => "None",
                "is_some" => "Some",
                _ => return None,
            };
            tabulate(
                draft,
                &call.receiver,
                &|row| match Known::of(&call.receiver, row)? {
                    Known::Variant(name, _) if name == "None" || name == "Some" => {
                        Some(name == variant)
                    }
                    _ => None,
                },
            )
        }
        Expr::Macro(it) if it.mac.path.is_ident("matches") => alternatives(draft, &it.mac),
        _ => None,
    }
}

/// `matches!(parameter, A | B)`.
fn alternatives(draft: &Draft, call: &Macro) -> Option<Constraint> {
    let arguments = call.parse_body_with(|input: ParseStream| {
        let subject = Expr::Path(input.parse()?);
        input.parse::<Token![,]>()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        input.parse::<Option<Token![,]>>()?;
        Ok((subject, pattern))
    });
    let (subject, pattern) = arguments.ok()?;
    let patterns = match pattern {
        Pat::Or(or) => or.cases.into_iter().collect(),
        single => vec![single],
    };
    let each = patterns.iter().map(|pattern| {
        tabulate(draft, &subject, &|row| {
            Known::of(&subject, row)?.matches(pattern)
        })
    });
    each.collect::<Option<Vec<_>>>().map(Constraint::any)
}

fn compare(draft: &Draft, comparison: &ExprBinary, row: RowValues) -> Option<bool> {
    let left = Known::of(&comparison.left, row)?;
    let right = Known::of(&comparison.right, row)?;
    // If the file implements `PartialEq` by hand, `==` on an enum may not just compare variants.
    let may_be_custom = || draft.file.text.contains("PartialEq for");
    if discriminant(&left) != discriminant(&right)
        || (matches!(left, Known::Variant(..)) && may_be_custom())
    {
        return None;
    }
    match (comparison.op, left, right) {
        (BinOp::Eq(_), left, right) => Some(left == right),
        (BinOp::Ne(_), left, right) => Some(left != right),
        (BinOp::Lt(_), Known::Integer(left), Known::Integer(right)) => Some(left < right),
        (BinOp::Le(_), Known::Integer(left), Known::Integer(right)) => Some(left <= right),
        (BinOp::Gt(_), Known::Integer(left), Known::Integer(right)) => Some(left > right),
        (BinOp::Ge(_), Known::Integer(left), Known::Integer(right)) => Some(left >= right),
        _ => None,
    }
}

/// Builds a constraint by calling `holds` on every combination of values of the parameters that
/// `syntax` names.
///
/// Returns `None` if `holds` does for any combination. It also does if the condition is always true
/// or always false, since our attribute reports a comparison with an unlisted value as a mistake.
fn tabulate(
    draft: &Draft,
    syntax: &Expr,
    holds: &dyn Fn(RowValues) -> Option<bool>,
) -> Option<Constraint> {
    // `factors` holds the index and the number of values of each factor involved. `columns` holds
    // each parameter's name, the position of its factor in `factors`, and its values.
    let mut factors: Vec<(usize, usize)> = Vec::new();
    let mut columns: Vec<(String, usize, Vec<Known>)> = Vec::new();
    for parameter in draft.parameters() {
        let name = name_of(parameter);
        if !has_variable(syntax, &name) {
            continue;
        }
        // A `forbid` that names the value of a conditional case would not compile without that case.
        let has = |attribute| named(&parameter.attrs, attribute).is_some();
        if has("future") || (has("case") && has_conditional_case(draft)) {
            return None;
        }
        let (factor, _) = draft.factor_of(parameter)?;
        let ty = parameter.ty.to_token_stream().to_string();
        let known = |value| Known::of(value, &|_| None).filter(|it| it.stays_in(&ty));
        let values = draft.values_of(parameter).into_iter().map(known);
        let values: Vec<Known> = values.collect::<Option<_>>()?;

        // The parameters that `#[case]` fills vary together, so they share one factor.
        let entry = (factor, draft.factors[factor].values.len());
        if !factors.contains(&entry) {
            factors.push(entry);
        }
        columns.push((name, factors.iter().position(|it| *it == entry)?, values));
    }

    let mut answers = Vec::new();
    let constraint = Constraint::from_fn(&factors, |indices| {
        let answer = holds(&|name| {
            let (_, factor, values) = columns.iter().find(|(own, ..)| own == name)?;
            values.get(indices[*factor]).cloned()
        });
        answers.push(answer);
        answer == Some(true)
    });
    let varies = answers.contains(&Some(true)) && answers.contains(&Some(false));
    constraint
        .ok()
        .filter(|_| varies && !answers.contains(&None))
}

fn has_conditional_case(draft: &Draft) -> bool {
    let mut attributes = draft.function.attrs.iter();
    attributes.any(|it| it.path().is_ident("cfg_attr") && has_word(it, "case"))
}
