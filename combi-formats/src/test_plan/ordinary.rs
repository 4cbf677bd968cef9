//! The part of a plan that `cargo combi tune` may choose.
//!
//! `tune` measures the code that passing rows run, so it can judge only *ordinary* rows: those with
//! no `xfail`, and no `#[should_panic]` or `#[ignore]` value. The plan's other rows stay as they
//! are, and `tune` chooses rows for the rest of the budget.

use combi_core::{Budget, Error, Limits, Options, Row, Space};

use super::refusal::Refusal;
use super::spaces::Spaces;
use crate::records::RowKind;

/// The ordinary rows of a test, and the room that its plan has for them.
#[non_exhaustive]
pub struct OrdinaryPart {
    /// Every valid ordinary row.
    pub space: Space,
    /// The seed, the budget that is left after `other_rows`, and the pins that an ordinary row can
    /// hold.
    pub options: Options,
    /// The plan's rows that are known to fail or hold a marked value.
    pub other_rows: Vec<Row>,
}

impl OrdinaryPart {
    pub(super) fn new(spaces: &Spaces, asked: &Options, present: &[Row]) -> Result<Self, Refusal> {
        let expectations = &spaces.expectations;
        let is_ordinary = |row: &Row| expectations.kind(row) == RowKind::Ordinary;
        let (ordinary_rows, other_rows): (Vec<_>, Vec<_>) =
            present.iter().cloned().partition(is_ordinary);
        let Some(any_row) = ordinary_rows.first() else {
            return Err(Refusal::NoOrdinaryRows);
        };
        let ordinary = expectations.condition(RowKind::Ordinary);
        let space = Space::new(spaces.whole.model().clone().require(ordinary), Limits::NONE)?;

        let mut options = Options::new(asked.budget);
        options.seed = asked.seed;
        for pin in &asked.pins {
            // A pin that no ordinary row can hold is held by one of the other rows.
            if space.nearest_valid(pin, any_row)?.is_some() {
                options.pins.push(pin.clone());
            }
        }
        if let Budget::Rows(budget) = asked.budget {
            let least = other_rows.len() + options.pins.len().max(1);
            if budget < least {
                return Err(Refusal::NeedsBudget(least));
            }
            // Refuse now a budget that the test would refuse later, after minutes of measuring.
            let limit = spaces.limits.rows;
            if budget > limit && spaces.whole.count_rows(limit + 1) > limit {
                return Err(Refusal::Core(Error::TooManyRows {
                    rows: budget as u128,
                    exact: true,
                    limit,
                }));
            }
            options.budget = Budget::Rows(budget - other_rows.len());
        }
        Ok(Self {
            space,
            options,
            other_rows,
        })
    }
}
