//! Decides `==` in a constraint, including for values that the macro cannot evaluate.
//!
//! A macro sees the token `PAGE`, but not that it is 4096. It makes one assumption: the entries of
//! one list differ from each other. If that does not settle a comparison, it reports an error. The
//! assumption can be wrong, as in `#[values(PAGE, 4096)]`. The value is then in the list twice, so
//! a rule that excludes one spelling still lets it run under the other.

use combi_core::Constraint;
use quote::ToTokens;
use syn::Result;

use super::namespace::NamedFactor;
use crate::tokens::spacing;
use crate::value::compare::{self, Answer};
use crate::value::{Shape, Value, select};

/// The constraint that `subject` matches `pattern`.
pub(super) fn matching(pattern: &Shape, subject: NamedFactor) -> Result<Constraint> {
    let selection = select::select(pattern, subject.values, subject.name)?;
    if let Some(&undecided) = selection.undecided.first() {
        let value = &subject.values[undecided];
        let factor = subject.name;
        bail!(
            pattern,
            "cannot tell whether the value `{}` of `{factor}` matches this, because a macro cannot \
             see what a constant or a call gives; write that value out, or name each value that \
             you mean, as in `{factor} == {:?}`",
            as_written(value),
            value.label
        );
    }
    Ok(Constraint::one_of(subject.factor, selection.named))
}

/// The constraint that two factors have equal values. An error points at `place`.
pub(super) fn between(
    left: NamedFactor,
    right: NamedFactor,
    place: &impl ToTokens,
) -> Result<Constraint> {
    let mut pairs = Vec::new();
    let in_left: Vec<_> = right.values.iter().map(|it| entry_for(it, left)).collect();
    for (own, value) in left.values.iter().enumerate() {
        let in_right = entry_for(value, right);
        let mut partners = Vec::new();
        for (other, partner) in right.values.iter().enumerate() {
            let answer = compare::values(&value.shape, &partner.shape);
            let is_equal = match (answer, in_left[other], in_right) {
                (Answer::Yes | Answer::No, ..) => answer == Answer::Yes,
                // One list holds both values, so they are equal if they are the same entry of it.
                (_, Some(entry), _) => entry.label == value.label,
                (_, _, Some(entry)) => entry.label == partner.label,
                _ => bail!(
                    place,
                    "{}",
                    refusal((left, value), (right, partner), answer)
                ),
            };
            if is_equal {
                partners.push(other);
            }
        }
        if !partners.is_empty() {
            pairs.push(Constraint::all([
                Constraint::is(left.factor, own),
                Constraint::one_of(right.factor, partners),
            ]));
        }
    }
    Ok(Constraint::any(pairs))
}

/// Says which two values cannot be compared, why, and what to do.
fn refusal(
    (left, value): (NamedFactor, &Value),
    (right, partner): (NamedFactor, &Value),
    answer: Answer,
) -> String {
    let reason = if answer == Answer::ProbablyYes {
        "they are declared in different places, where one name may mean two things"
    } else {
        "a macro cannot see what a constant or a call gives"
    };
    format!(
        "cannot tell whether the value `{}` of `{left}` equals the value `{}` of `{right}`, because \
         {reason}; write the values out, give both factors the same list, or name the pairs that \
         you mean, as in `{left} == {:?} && {right} == {:?}`",
        as_written(value),
        as_written(partner),
        value.label,
        partner.label,
        left = left.name,
        right = right.name,
    )
}

/// The entry of `list` that is the same as `value`. Of several, the one with the same label.
fn entry_for<'a>(value: &Value, list: NamedFactor<'a>) -> Option<&'a Value> {
    let is_same = |entry: &&Value| match compare::values(&entry.shape, &value.shape) {
        // `SIZE` in one module need not be the `SIZE` of another.
        Answer::ProbablyYes => entry.origin == value.origin,
        answer => answer == Answer::Yes,
    };
    let same = list.values.iter().filter(is_same);
    same.min_by_key(|entry| entry.label != value.label)
}

/// `PAGE`, or `small = PAGE` if the value has a label of its own.
fn as_written(value: &Value) -> String {
    if value.shape.is_labelled() {
        let expression = spacing::of_expression(value.shape.bare());
        format!("{} = {expression}", value.label)
    } else {
        value.label.clone()
    }
}
