//! Whether two values are equal, or a pattern matches a value, and how sure the tokens are of it.

use std::mem::discriminant;

use super::shape::{Compound, Fields, Kind, Literal, Shape};

/// The answer to "are these equal?". The variants go from no to yes, so the answer for all the
/// fields of a tuple is their minimum, and that for any of several alternatives is their maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    No,
    /// A macro cannot see one of the values, and they are spelt differently.
    ProbablyNo,
    /// A range was matched against a value that is not an integer or character literal.
    UnknownValue,
    /// One end of a range is not a literal.
    UnknownRange,
    /// A macro cannot see one of the values, and they are spelt alike.
    ProbablyYes,
    Yes,
}

impl Answer {
    pub(crate) fn holds(self) -> bool {
        self >= Self::ProbablyYes
    }

    pub(super) fn certain(truth: bool) -> Self {
        if truth { Self::Yes } else { Self::No }
    }
}

/// Compares two values. Their labels play no part.
pub(crate) fn values(left: &Shape, right: &Shape) -> Answer {
    Comparer { is_naming: false }.whole(left, right)
}

/// Matches a pattern that was written to name some values of one factor.
pub(crate) fn pattern(pattern: &Shape, value: &Shape) -> Answer {
    Comparer { is_naming: true }.whole(pattern, value)
}

/// Whether the tokens tell all that there is to know of a value.
pub(super) fn is_known(value: &Shape) -> bool {
    matches!(values(value, value), Answer::Yes | Answer::No)
}

#[derive(Clone, Copy)]
struct Comparer {
    /// The left side is a pattern. It may hold `_` and ranges, and may name a value by its label.
    is_naming: bool,
}

impl Comparer {
    /// Compares by value. A pattern also matches a value whose label it spells.
    fn whole(self, left: &Shape, right: &Shape) -> Answer {
        let answer = self.bare(left.bare(), right.bare());
        if !self.is_naming {
            return answer;
        }
        let is_path = |shape: &Shape| matches!(shape.kind, Kind::Compound(_));
        // By convention a constant is not in lower case, so such a word can only be a label.
        let is_label = left
            .word()
            .is_some_and(|it| it.starts_with(char::is_lowercase));
        // Equal labels count as a match, except between two paths. `Small::MAX` and `Big::MAX` are
        // both labelled `MAX`, but differ.
        if left.name() == right.name() && !(is_path(left) && is_path(right)) {
            answer.max(Answer::ProbablyYes)
        } else if is_label && answer == Answer::ProbablyNo {
            Answer::No
        } else {
            answer
        }
    }

    /// Compares two shapes that have no label of the user's.
    fn bare(self, left: &Shape, right: &Shape) -> Answer {
        match (&left.kind, &right.kind) {
            (Kind::Wildcard, _) => Answer::Yes,
            (Kind::Alternatives(all), _) => {
                let answers = all.iter().map(|one| self.whole(one, right));
                answers.fold(Answer::No, Answer::max)
            }
            (Kind::Literal(a), Kind::Literal(b)) if discriminant(a) == discriminant(b) => {
                Answer::certain(a == b)
            }
            (Kind::Compound(a), Kind::Compound(b)) => self.compounds(a, b),
            _ if left.label == right.label => Answer::ProbablyYes,
            (Kind::Range(_), Kind::Range(_)) => Answer::ProbablyNo,
            (Kind::Range(bounds), value) if self.is_naming => within(*bounds, value),
            _ if is_plain(left) && is_plain(right) => Answer::No,
            _ => Answer::ProbablyNo,
        }
    }

    fn compounds(self, left: &Compound, right: &Compound) -> Answer {
        let fields = self.fields(&left.fields, &right.fields);
        let are_constructors = left.is_constructor && right.is_constructor;
        match (are_constructors, same_item(&left.path, &right.path)) {
            (true, true) => fields,
            // One enum may be imported under two names.
            (true, false) if !self.is_naming && left.path.last() == right.path.last() => fields,
            (true, false) => Answer::No,
            // `PAGE` and `limits::PAGE` may be different constants.
            (false, true) if !self.is_naming && left.path != right.path => Answer::ProbablyNo,
            // A function's result is unknown, so its arguments make the answer only probable.
            (false, true) => fields.clamp(Answer::ProbablyNo, Answer::ProbablyYes),
            (false, false) => Answer::ProbablyNo,
        }
    }

    fn fields(self, left: &Fields, right: &Fields) -> Answer {
        match (left, right) {
            (Fields::None, Fields::None) => Answer::Yes,
            // A variant's bare name stands for every payload.
            (Fields::None, _) => Answer::certain(self.is_naming),
            (Fields::Positional(left), Fields::Positional(right)) => self.positional(left, right),
            (Fields::Named(left), Fields::Named(right)) => {
                let field = |(name, left): &(String, Shape)| {
                    let found = right.iter().find(|(own, _)| own == name);
                    found.map_or(Answer::No, |(_, right)| self.whole(left, right))
                };
                left.iter().map(field).min().unwrap_or(Answer::Yes)
            }
            (Fields::Named(left), _) => Answer::certain(left.is_empty()),
            (Fields::Positional(_), _) => Answer::No,
        }
    }

    fn positional(self, left: &[Shape], right: &[Shape]) -> Answer {
        let is_gap = |it: &Shape| self.is_naming && matches!(it.kind, Kind::Rest);
        let (before, after) = match left.iter().position(is_gap) {
            Some(gap) if right.len() + 1 >= left.len() => (&left[..gap], &left[gap + 1..]),
            None if right.len() == left.len() => (left, &[][..]),
            _ => return Answer::No,
        };
        let from_end = after.iter().rev().zip(right.iter().rev());
        let pairs = before.iter().zip(right).chain(from_end);
        pairs.fold(Answer::Yes, |all, (a, b)| all.min(self.whole(a, b)))
    }
}

/// Whether a value is in a range of integers or characters.
fn within(bounds: Option<(i128, i128)>, value: &Kind) -> Answer {
    let number = match value {
        Kind::Literal(Literal::Integer(number)) => *number,
        Kind::Literal(Literal::Char(letter)) => u32::from(*letter).into(),
        _ => return Answer::UnknownValue,
    };
    match bounds {
        Some((first, last)) => Answer::certain(first <= number && number <= last),
        None => Answer::UnknownRange,
    }
}

/// Whether it is a literal, variant, struct or tuple, whatever its fields hold.
fn is_plain(shape: &Shape) -> bool {
    match &shape.kind {
        Kind::Compound(it) => it.is_constructor,
        other => matches!(other, Kind::Literal(_)),
    }
}

/// Paths agree if their last two segments do, as far as both have them. `None` agrees with
/// `None::<u8>`.
fn same_item(left: &[String], right: &[String]) -> bool {
    let lacks_arguments = |short: &str, long: &str| long.split("::").next() == Some(short);
    let agree =
        |(a, b): (&String, &String)| a == b || lacks_arguments(a, b) || lacks_arguments(b, a);
    left.is_empty() == right.is_empty()
        && left.iter().rev().zip(right.iter().rev()).take(2).all(agree)
}
