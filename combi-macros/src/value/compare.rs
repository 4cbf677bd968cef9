//! Whether two values are equal, or a pattern matches a value, and how sure the tokens are of it.

use std::mem::discriminant;

use super::shape::{Compound, Fields, Kind, Literal, Shape};

/// Ordered so that "all of these" is their minimum, and "any of these" their maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    No,
    /// A macro cannot see one of the values, and they are spelt differently.
    ProbablyNo,
    /// A range met a value that is no literal.
    UnknownValue,
    /// A range has an end that is no literal.
    UnknownRange,
    /// A macro cannot see one of the values, and they are spelt alike.
    ProbablyYes,
    Yes,
}

impl Answer {
    pub(crate) fn holds(self) -> bool {
        self >= Self::ProbablyYes
    }

    fn certain(truth: bool) -> Self {
        if truth { Self::Yes } else { Self::No }
    }
}

/// Compares the values of two factors.
pub(crate) fn values(left: &Shape, right: &Shape) -> Answer {
    Comparer { is_naming: false }.whole(left, right)
}

/// Matches a pattern that was written to name some values of one factor.
pub(crate) fn pattern(pattern: &Shape, value: &Shape) -> Answer {
    Comparer { is_naming: true }.whole(pattern, value)
}

/// Whether the tokens tell all that there is to know of a value.
pub(crate) fn is_known(value: &Shape) -> bool {
    matches!(values(value, value), Answer::Yes | Answer::No)
}

#[derive(Clone, Copy)]
struct Comparer {
    /// The left side names entries of a list. It names any that is spelt as it is, and two entries
    /// that a macro cannot see are taken to differ.
    is_naming: bool,
}

impl Comparer {
    /// Compares by value, and by label where that leaves doubt.
    fn whole(self, left: &Shape, right: &Shape) -> Answer {
        let answer = self.bare(left.bare(), right.bare());
        let is_path = |shape: &Shape| matches!(shape.kind, Kind::Compound(_));
        // A path says more than its label: `Small::MAX` is not `Big::MAX`.
        let same_label = left.name() == right.name() && !(is_path(left) && is_path(right));
        if same_label && (self.is_naming || answer != Answer::No) {
            answer.max(Answer::ProbablyYes)
        } else {
            answer
        }
    }

    fn bare(self, left: &Shape, right: &Shape) -> Answer {
        match (&left.kind, &right.kind) {
            (Kind::Wildcard, _) => Answer::Yes,
            (Kind::Alternatives(all), _) => all
                .iter()
                .map(|one| self.whole(one, right))
                .max()
                .unwrap_or(Answer::No),
            (Kind::Literal(a), Kind::Literal(b)) if discriminant(a) == discriminant(b) => {
                Answer::certain(a == b)
            }
            (Kind::Compound(a), Kind::Compound(b)) => {
                self.compounds(a, b, left.label == right.label)
            }
            (Kind::Range(_), Kind::Range(_)) => Answer::certain(left.label == right.label),
            (Kind::Range(bounds), value) if self.is_naming => {
                let within =
                    |(first, last), number| Answer::certain(first <= number && number <= last);
                match (*bounds, value) {
                    (None, _) => Answer::UnknownRange,
                    (Some(bounds), Kind::Literal(Literal::Integer(number))) => {
                        within(bounds, *number)
                    }
                    (Some(bounds), Kind::Literal(Literal::Char(it))) => {
                        within(bounds, u32::from(*it).into())
                    }
                    _ => Answer::UnknownValue,
                }
            }
            _ if left.label == right.label => Answer::ProbablyYes,
            _ if is_plain(left) && is_plain(right) => Answer::No,
            // A word in lower case is a label, and so is no constant that might equal a literal.
            _ if self.is_naming
                && left
                    .word()
                    .is_some_and(|it| !it.starts_with(char::is_uppercase)) =>
            {
                Answer::No
            }
            (_, Kind::Literal(_)) => Answer::ProbablyNo,
            _ => self.differ(is_plain(left)),
        }
    }

    /// The answer for different spellings, at least one of which hides its value.
    fn differ(self, left_is_plain: bool) -> Answer {
        if self.is_naming && !left_is_plain {
            Answer::No
        } else {
            Answer::ProbablyNo
        }
    }

    fn compounds(self, left: &Compound, right: &Compound, same_label: bool) -> Answer {
        let same_path = same_item(&left.path, &right.path);
        if left.is_constructor && right.is_constructor {
            let fields = self.fields(&left.fields, &right.fields);
            return match same_path {
                true => fields,
                // One enum may be imported under two names.
                false if !self.is_naming && left.path.last() == right.path.last() => {
                    fields.min(Answer::ProbablyYes)
                }
                false => Answer::No,
            };
        }
        let is_same = same_path && self.fields(&left.fields, &right.fields).holds();
        match is_same || (same_path && same_label) {
            true => Answer::ProbablyYes,
            false => match self.fields(&left.fields, &right.fields) {
                unknown @ (Answer::UnknownValue | Answer::UnknownRange) if same_path => unknown,
                _ => self.differ(left.is_constructor),
            },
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
        let gap = left
            .iter()
            .position(|it| self.is_naming && matches!(it.kind, Kind::Rest));
        let (before, after) = match gap {
            Some(gap) if right.len() + 1 >= left.len() => (&left[..gap], &left[gap + 1..]),
            None if right.len() == left.len() => (left, &[][..]),
            _ => return Answer::No,
        };
        let pairs = before
            .iter()
            .zip(right)
            .chain(after.iter().rev().zip(right.iter().rev()));
        pairs
            .map(|(left, right)| self.whole(left, right))
            .min()
            .unwrap_or(Answer::Yes)
    }
}

/// Whether it is a literal, variant, struct or tuple, whatever its fields hold.
fn is_plain(shape: &Shape) -> bool {
    matches!(
        shape.kind,
        Kind::Literal(_)
            | Kind::Compound(Compound {
                is_constructor: true,
                ..
            })
    )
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
