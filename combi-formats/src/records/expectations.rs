//! The rows of a test that are not simply expected to pass.

use combi_core::{Cell, Constraint};

/// What a test's source says about rows that fail, panic or are ignored. Most tests say nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectations {
    /// The `xfail` options, in the order written.
    pub xfail: Vec<KnownFailure>,
    /// The values that have `#[should_panic]` or `#[ignore]`, in the order of their factors.
    pub marks: Vec<(Cell, Mark)>,
}

/// An `xfail` option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownFailure {
    /// Holds in the rows that fail.
    pub when: Constraint,
    /// The user's reason.
    pub why: String,
}

/// A test attribute on one value, which applies to the rows that hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `#[should_panic]`, with the text that it expects, which is empty if any panic will do.
    ShouldPanic(String),
    /// `#[ignore]`.
    Ignore,
}

/// What is expected of a row, which decides how much coverage it earns when its test passes.
///
/// A tuple is a combination of values of a few parameters, by default a pair. A row *earns* a tuple
/// when the tuple counts as covered because that row passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// It should pass, and then earns every tuple that it holds.
    Ordinary,
    /// It holds a value with a [`Mark`]. Such a row may stop before it uses its other values, so it
    /// earns only the tuples that no ordinary row can hold.
    Marked,
    /// An `xfail` applies to it, whether or not it also has a mark. It earns nothing.
    KnownToFail,
}

impl Expectations {
    /// Whether every row is [ordinary](RowKind::Ordinary).
    pub fn is_empty(&self) -> bool {
        self.xfail.is_empty() && self.marks.is_empty()
    }

    /// The kind of any row, planned or not.
    pub fn kind(&self, row: &[usize]) -> RowKind {
        if self.known_failure(row).is_some() {
            RowKind::KnownToFail
        } else if self.marks_in(row).next().is_some() {
            RowKind::Marked
        } else {
            RowKind::Ordinary
        }
    }

    /// The constraint that holds in exactly the rows of this kind.
    pub fn condition(&self, kind: RowKind) -> Constraint {
        let fails = Constraint::any(self.xfail.iter().map(|known| known.when.clone()));
        let cells = self.marks.iter().map(|(cell, _)| cell);
        let marked = cells.map(|cell| Constraint::is(cell.factor, cell.value));
        match kind {
            RowKind::Ordinary => !Constraint::any(marked.chain([fails])),
            RowKind::Marked => Constraint::all([Constraint::any(marked), !fails]),
            RowKind::KnownToFail => fails,
        }
    }

    /// The first `xfail` that applies to a row.
    pub fn known_failure(&self, row: &[usize]) -> Option<&KnownFailure> {
        self.xfail.iter().find(|known| known.when.holds(row))
    }

    /// The text that a `#[should_panic]` on one of the row's values expects.
    pub fn expected_panic(&self, row: &[usize]) -> Option<&str> {
        self.marks_in(row).find_map(|mark| match mark {
            Mark::ShouldPanic(expected) => Some(expected.as_str()),
            Mark::Ignore => None,
        })
    }

    /// Whether one of the row's values has `#[ignore]`.
    pub(super) fn ignores(&self, row: &[usize]) -> bool {
        self.marks_in(row).any(|mark| *mark == Mark::Ignore)
    }

    fn marks_in(&self, row: &[usize]) -> impl Iterator<Item = &Mark> {
        let held = self.marks.iter().filter(|(cell, _)| cell.is_in(row));
        held.map(|(_, mark)| mark)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_meets_the_condition_of_its_kind_and_no_other() {
        use RowKind::{KnownToFail, Marked, Ordinary};

        let expectations = Expectations {
            xfail: vec![KnownFailure {
                when: Constraint::is(0, 1),
                why: String::new(),
            }],
            marks: vec![(Cell::new(1, 1), Mark::Ignore)],
        };
        for (row, kind) in [
            ([0, 0], Ordinary),
            ([0, 1], Marked),
            ([1, 0], KnownToFail),
            ([1, 1], KnownToFail),
        ] {
            assert_eq!(expectations.kind(&row), kind);
            for other in [Ordinary, Marked, KnownToFail] {
                assert_eq!(expectations.condition(other).holds(&row), other == kind);
            }
        }
    }
}
