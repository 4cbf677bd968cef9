//! A test's valid rows, and those among them that the search may choose.
//!
//! A row gives each of the test's parameters a value, and a `Space` stands for all the rows that
//! obey some constraints. A *marked* value is one with `#[should_panic]` or `#[ignore]`.
//!
//! The search assumes that every combination of values in a row counts as covered (is *earned*)
//! when the row runs. That is false for two sorts of row, so it may not choose them:
//!
//! - A row that is known to fail earns nothing.
//! - In a row with two marked values, such as two that should panic, the first panic hides whether
//!   the second would have come.
//!
//! Such rows enter a plan only as *reserved* rows, which `reserved.rs` picks one by one. The search
//! may choose a row with one marked value. It is told that the value is a *mask*: the row may stop
//! before it uses its other values, so combinations of those do not count.

use combi_core::{Cell, Constraint, Error, Limits, Model, Options, Row, Space};

use crate::records::{Expectations, RowKind};

pub(super) struct Spaces {
    /// Every valid row.
    pub(super) whole: Space,
    /// The rows that the search may choose. `None` if there is no `xfail` or mark, or if they leave
    /// no row to search.
    pub(super) searchable: Option<Space>,
    /// True for the rows that the search may not choose: known failures, and rows with two or more
    /// marked values.
    pub(super) reserved_only: Constraint,
    /// For each factor that has marked values, the condition that a row holds one of them.
    pub(super) marked_factors: Vec<Constraint>,
    pub(super) expectations: Expectations,
    pub(super) limits: Limits,
}

impl Spaces {
    pub(super) fn new(
        model: Model,
        expectations: &Expectations,
        limits: Limits,
    ) -> Result<Self, Error> {
        let marked: Vec<Cell> = expectations.marks.iter().map(|&(cell, _)| cell).collect();
        let marked_factors: Vec<_> = marked
            .chunk_by(|a, b| a.factor == b.factor)
            .map(|cells| Constraint::one_of(cells[0].factor, cells.iter().map(|it| it.value)))
            .collect();
        let reserved_only = Constraint::any([
            expectations.condition(RowKind::KnownToFail),
            !Constraint::at_most_one(&marked_factors),
        ]);

        // Put the rules in a canonical form, so that the attribute and a matrix get the same rows.
        // The attribute passes a rule as the user wrote it, while a matrix passes a list of the
        // combinations for which its closure was true.
        let whole = Space::new(model.with_canonical_rules(), limits)?;
        let searchable = if expectations.is_empty() {
            None
        } else {
            let model = whole.model().clone().forbid(reserved_only.clone());
            match Space::new(marked.into_iter().fold(model, Model::mask), limits) {
                Err(Error::Unsatisfiable { .. }) => None,
                space => Some(space?),
            }
        };
        Ok(Self {
            whole,
            searchable,
            reserved_only,
            marked_factors,
            expectations: expectations.clone(),
            limits,
        })
    }

    /// Finds a valid row that has the values in `cells` and satisfies `condition`. A row from the
    /// `keep` file is preferred, so that test names stay the same. If the test has a list of
    /// candidate rows, the row must be one of them.
    pub(super) fn find(
        &self,
        cells: &[Cell],
        condition: &Constraint,
        options: &Options,
    ) -> Result<Option<Row>, Error> {
        let fits = |row: &Row| Cell::all_in(cells, row) && condition.holds(row);
        let candidates = options.candidates.as_deref();
        let is_allowed = |row: &Row| candidates.is_none_or(|all| all.contains(row));
        let mut kept = options.kept.iter().filter_map(|it| self.as_valid_row(it));
        // Search from the end, since reserved rows come last in a plan and so in its `keep` file.
        if let Some(row) = kept.rfind(|row| fits(row) && is_allowed(row)) {
            return Ok(Some(row));
        }
        match candidates {
            Some(all) => Ok(all.iter().find(|row| fits(row)).cloned()),
            None => {
                let first_values = vec![0; self.whole.model().levels().len()];
                self.whole.find_row(cells, &first_values, condition)
            }
        }
    }

    /// Converts the cells of a row from the `keep` file to a `Row`. `None` if the test has changed
    /// so that the row lacks a factor or breaks a constraint.
    pub(super) fn as_valid_row(&self, kept: &[Cell]) -> Option<Row> {
        let row: Row = kept.iter().map(|cell| cell.value).collect();
        self.whole.model().allows(&row).then_some(row)
    }
}
