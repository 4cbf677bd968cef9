//! Finds the values that a pattern names, in a constraint, `pin`, `except` or `weights`.

use std::iter::zip;

use quote::ToTokens;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{BinOp, Error, Expr, Pat, Result, Token};

use super::compare::{self, Answer};
use super::listed::Value;
use super::lower::peel;
use super::shape::{Fields, Kind, Shape};

/// The values that a pattern names, by index.
#[derive(Default)]
pub(crate) struct Selection {
    /// At least one.
    pub(crate) named: Vec<usize>,
    /// Those that may or may not match, such as a constant against `Some(_)`.
    pub(crate) undecided: Vec<usize>,
}

/// Finds the values that `pattern` matches. An alternative that matches none is an error, since it
/// is probably misspelt. `factor` is the name to use in messages.
pub(crate) fn select(pattern: &Shape, values: &[Value], factor: &str) -> Result<Selection> {
    let mut answers = vec![Answer::No; values.len()];
    for alternative in alternatives(pattern) {
        let mut own = answers_to(alternative, values, factor)?;
        if own.iter().all(|&answer| answer <= Answer::ProbablyNo) {
            return Err(no_such_value(alternative, values, factor));
        }
        // A pattern that spells out one entry of the list means that entry and no other.
        let mut named = zip(values, &own).filter(|(_, answer)| answer.holds());
        let is_one_entry = named.any(|(value, _)| spells_out(alternative, &value.shape));
        for (value, answer) in zip(values, &mut own) {
            if *answer == Answer::ProbablyNo && (is_one_entry || compare::is_known(&value.shape)) {
                *answer = Answer::No;
            }
        }
        answers = zip(answers, own).map(|(all, own)| all.max(own)).collect();
    }
    let mut selection = Selection::default();
    for (index, answer) in answers.into_iter().enumerate() {
        match answer {
            Answer::No => {}
            Answer::ProbablyNo => selection.undecided.push(index),
            Answer::UnknownValue => return Err(not_a_number(&values[index], factor, pattern)),
            Answer::UnknownRange => bail!(
                pattern,
                "the ends of a range must be literals: a macro cannot see the value of a constant"
            ),
            Answer::ProbablyYes | Answer::Yes => selection.named.push(index),
        }
    }
    Ok(selection)
}

/// Given that `pattern` matches `value`, whether it specifies all of it. One with `_`, `..` or a
/// range may match other values too.
fn spells_out(pattern: &Shape, value: &Shape) -> bool {
    match (&pattern.kind, &value.bare().kind) {
        (Kind::Range(_), Kind::Range(_)) => true,
        (Kind::Wildcard | Kind::Rest | Kind::Range(_), _) => false,
        (Kind::Alternatives(all), _) => all.iter().all(|one| spells_out(one, value)),
        _ if pattern.name() == value.name() => true,
        (Kind::Compound(pattern), Kind::Compound(value)) => {
            match (&pattern.fields, &value.fields) {
                (Fields::None, fields) => matches!(fields, Fields::None),
                (Fields::Positional(own), Fields::Positional(all)) if own.len() == all.len() => {
                    zip(own, all).all(|(own, field)| spells_out(own, field))
                }
                (Fields::Named(own), Fields::Named(all)) => all.iter().all(|(name, field)| {
                    own.iter()
                        .any(|it| it.0 == *name && spells_out(&it.1, field))
                }),
                _ => false,
            }
        }
        _ => true,
    }
}

fn alternatives(pattern: &Shape) -> Vec<&Shape> {
    match &pattern.kind {
        Kind::Alternatives(all) => all.iter().flat_map(alternatives).collect(),
        _ => vec![pattern],
    }
}

/// Whether the pattern matches each value.
///
/// A pattern that is the label of one value means that value alone. Any label can be written in
/// quotes, and one that the user gave, as in `huge = 1 << 20`, also as a bare word.
fn answers_to(pattern: &Shape, values: &[Value], factor: &str) -> Result<Vec<Answer>> {
    let answer = |value: &Value| compare::pattern(pattern, &value.shape);
    let answers: Vec<_> = values.iter().map(answer).collect();
    let is_label = |value: &Value| {
        let label = Some(value.label.as_str());
        pattern.text() == label || (value.shape.is_labelled() && pattern.word() == label)
    };
    let Some(labelled) = values.iter().position(is_label) else {
        return Ok(answers);
    };
    let is_equal_text = |&answer: &Answer| pattern.text().is_some() && answer == Answer::Yes;
    let by_label = (0..values.len()).map(|it| Answer::certain(it == labelled));
    match answers.iter().position(is_equal_text) {
        None => Ok(by_label.collect()),
        Some(_) if answers[labelled] == Answer::Yes => Ok(answers),
        Some(other) => {
            let text = &pattern.label;
            let other = &values[other].label;
            bail!(
                pattern,
                "{text} is the label of one value of `{factor}` and the text of another, `{other}`; \
                 write a label without quotation marks"
            )
        }
    }
}

fn no_such_value(pattern: &Shape, values: &[Value], factor: &str) -> Error {
    let name = pattern.name();
    let mut labels = values.iter().map(|value| value.label.as_str());
    let wrapped = format!("Some({name})");
    let hint = if labels.clone().any(|label| label == wrapped) {
        format!("did you mean `{wrapped}`?")
    } else {
        combi_formats::suggestion(name, &mut labels)
    };
    error!(pattern, "`{factor}` has no value `{name}`; {hint}")
}

pub(crate) fn not_a_number(value: &Value, factor: &str, place: &impl ToTokens) -> Error {
    error!(
        place,
        "order, ranges and arithmetic need integer literals, and the value `{}` of `{factor}` is not \
         one; write its number, or name the values that you mean with `matches!`",
        value.label
    )
}

/// Reads a pattern, and the right side of an `=` after it, if there is one.
///
/// Rust has no pattern `1 << 20`, but a value can be named as it was listed. So what does not parse
/// as a pattern is read as an expression.
pub(crate) fn parse_pattern(input: ParseStream) -> Result<(Shape, Option<Expr>)> {
    let ahead = input.fork();
    let goes_on = || ahead.peek(Token![,]) || ahead.peek(Token![if]) || ahead.peek(Token![=]);
    if let Ok(pattern) = Pat::parse_multi_with_leading_vert(&ahead)
        && (ahead.is_empty() || goes_on())
    {
        input.advance_to(&ahead);
        let right = input.parse::<Option<Token![=]>>()?.map(|_| input.parse());
        return Ok((Shape::of_pattern(&pattern), right.transpose()?));
    }
    input.parse::<Option<Token![|]>>()?;
    Ok(match input.parse()? {
        Expr::Assign(assign) => (as_pattern(&assign.left), Some(*assign.right)),
        expression => (as_pattern(&expression), None),
    })
}

fn as_pattern(expression: &Expr) -> Shape {
    match peel(expression) {
        Expr::Binary(it) if matches!(it.op, BinOp::BitOr(_)) => Shape::spelt(
            expression,
            Kind::Alternatives(vec![as_pattern(&it.left), as_pattern(&it.right)]),
        ),
        _ => Shape::of(expression),
    }
}
