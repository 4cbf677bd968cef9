//! A test's valid rows, and those among them that the search may choose.
//!
//! The search assumes that a row earns what it holds, so it is kept away from two sorts of row:
//!
//! - A row that is known to fail earns nothing.
//! - In a row with two marked values, such as two that should panic, the first panic hides whether
//!   the second would have come.
//!
//! Such rows enter a plan only as *reserved* rows, which `reserved.rs` picks one by one. A row with
//! one marked value is left to the search, which is told that the value masks the rest of its row.

use combi_core::{Cell, Constraint, Error, Limits, Model, Options, Row, Space};

use crate::records::{Expectations, RowKind};

pub(super) struct Spaces {
    /// Every valid row.
    pub(super) whole: Space,
    /// The rows that the search may choose. `None` if that is all of them, or none.
    pub(super) searchable: Option<Space>,
    /// Holds in the rows that the search may not choose.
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

        // The attribute spells a rule as the user did, and a matrix lists the combinations for which
        // its closure was true. Both must get the same rows.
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

    /// A valid row that holds `cells` and satisfies `condition`. It is a kept row if one fits, so
    /// that test names stay the same, and always one of the candidates if there are any.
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
        // Reserved rows come last in a plan, so that is where a kept file has them.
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

    /// A kept row as a row, unless an edit has left it partial or invalid.
    pub(super) fn as_valid_row(&self, kept: &[Cell]) -> Option<Row> {
        let row: Row = kept.iter().map(|cell| cell.value).collect();
        self.whole.model().allows(&row).then_some(row)
    }
}
