//! The valid rows of a suite, some of which may leave values open with `*`.
//!
//! A cell is one factor's value in a row. A negative value is one that the model marks as an
//! invalid input. It is expected to stop the test early, so a row that has one covers only the
//! combinations that include it.

use std::ops::ControlFlow;

use anyhow::Result;
use combi_core::{Cell, Coverage, Row};
use combi_formats::table::Table;
use fixedbitset::FixedBitSet;

use crate::commands::model_args::Loaded;
use crate::models::holders::RowsByValue;
use crate::terminal::output;
use crate::terminal::source::SourceFile;

const MOST_INVALID_ROWS_SHOWN: usize = 5;

pub(super) struct Suite<'a> {
    model: &'a Loaded,
    /// The cells that each row states.
    stated: Vec<Vec<Cell>>,
    /// Each row with its `*` cells filled in so that it is valid, avoiding negative values.
    pub(super) completed: Vec<Row>,
}

impl<'a> Suite<'a> {
    /// The rows of `table` that the model allows, after a warning about the others.
    pub(super) fn of_valid_rows(
        model: &'a Loaded,
        source: &SourceFile,
        table: &Table,
    ) -> Result<Self> {
        let levels = model.space.model().levels();
        let is_positive = |cell: &Cell| model.file.negatives.binary_search(cell).is_err();
        let first_positive = |(factor, &level)| {
            (0..level)
                .map(|value| Cell::new(factor, value))
                .find(is_positive)
        };
        let plain: Row = levels
            .iter()
            .enumerate()
            .map(|it| first_positive(it).map_or(0, |cell| cell.value))
            .collect();

        let mut suite = Self {
            model,
            stated: Vec::new(),
            completed: Vec::new(),
        };
        let mut invalid = 0;
        for (cells, span) in table.rows.iter().zip(&table.spans) {
            let mut row = plain.clone();
            cells.iter().for_each(|cell| row[cell.factor] = cell.value);
            let broken = model.space.model().first_broken(&row);
            let is_whole = cells.len() == row.len();
            let completed = match broken {
                None => Some(row),
                Some(_) if is_whole => None,
                Some(_) => model.space.nearest_valid(cells, &row)?,
            };
            if let Some(row) = completed {
                suite.stated.push(cells.clone());
                suite.completed.push(row);
                continue;
            }
            invalid += 1;
            if invalid <= MOST_INVALID_ROWS_SHOWN {
                let message = "this row is invalid: it breaks a constraint, so it covers nothing";
                // Name the broken constraint only for a row without `*`. Otherwise it may have been
                // broken by the values that we filled in, and not by the user's.
                let culprit = if is_whole { broken.as_slice() } else { &[] };
                let constraint = model.labelled.quote(culprit);
                output::warn(source.point(span.clone(), message) + &constraint);
            }
        }
        if invalid > MOST_INVALID_ROWS_SHOWN {
            output::warn(format!("{invalid} rows in all are invalid"));
        }
        Ok(suite)
    }

    /// How many cells hold `*`.
    pub(super) fn open_cells(&self) -> usize {
        let rows = self.stated.iter().zip(&self.completed);
        rows.map(|(stated, completed)| completed.len() - stated.len())
            .sum()
    }

    /// What the rows cover of a scope, which is the whole model or one of its groups, and the first
    /// `at_most` combinations that they miss.
    pub(super) fn measure(&self, scope: usize, at_most: usize) -> (Coverage, Vec<Vec<Cell>>) {
        let space = &self.model.space;
        let mut coverage = space.coverage(scope, &self.completed);
        if self.open_cells() == 0 {
            return (coverage, space.missing(scope, &self.completed, at_most));
        }

        // The count above includes the values that we filled in. Take away each combination that
        // no row states itself. A row with a negative value counts only for combinations with one.
        let negatives = &self.model.file.negatives;
        let holders = RowsByValue::new(space.model().levels(), &self.stated);
        let (all, mut positive) = (holders.all(), FixedBitSet::with_capacity(self.stated.len()));
        for (index, row) in self.completed.iter().enumerate() {
            positive.set(index, !negatives.iter().any(|cell| cell.is_in(row)));
        }
        let mut missing = Vec::new();
        space.visit_tuples(scope, &self.completed, |tuple, earners| {
            let is_negative = tuple
                .iter()
                .any(|cell| negatives.binary_search(cell).is_ok());
            let is_held =
                earners > 0 && holders.hold(if is_negative { &all } else { &positive }, tuple);
            coverage.covered -= u64::from(earners > 0 && !is_held);
            if !is_held && missing.len() < at_most {
                missing.push(tuple.to_vec());
            }
            ControlFlow::Continue(())
        });
        (coverage, missing)
    }
}
