//! Which tuples a row earns, in a function that has `xfail` rows or marked values.
//!
//! A tuple is a combination of values of a few parameters, by default a pair. A row *earns* a tuple
//! when the tuple counts as covered because that row passed.
//!
//! An ordinary row earns all its tuples. A row with a `#[should_panic]` or `#[ignore]` value earns
//! only those that no ordinary row can hold. An `xfail` row earns none.
//!
//! Say that `size = 0` should panic. The row `size=0 codec=Lz4 sync=true` then earns
//! `(size=0 codec=Lz4)`, but not `(codec=Lz4 sync=true)`: the panic may come before either is used.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use combi_core::{Cell, Constraint, Error, Limits, Row, Space};

use crate::records::{PlanRecord, RowKind};

pub(super) type Tuples = BTreeSet<Vec<Cell>>;

/// The rule for a function that has rows which are not ordinary.
pub(super) struct Earning {
    not_ordinary: Constraint,
    known_to_fail: Constraint,
    /// The ordinary rows, unless there are none.
    ordinary: Option<Space>,
    /// The rows that are not known to fail, unless there are none.
    passable: Option<Space>,
}

impl Earning {
    /// `None` if every row of the function is ordinary.
    pub(super) fn of(plan: &PlanRecord) -> Result<Option<Self>, Error> {
        if plan.expectations.is_empty() {
            return Ok(None);
        }
        let without =
            |rows: Constraint| match Space::new(plan.model.clone().forbid(rows), Limits::NONE) {
                Err(Error::Unsatisfiable { .. }) => Ok(None),
                space => space.map(Some),
            };
        Ok(Some(Self {
            not_ordinary: !plan.expectations.condition(RowKind::Ordinary),
            known_to_fail: plan.expectations.condition(RowKind::KnownToFail),
            ordinary: without(!plan.expectations.condition(RowKind::Ordinary))?,
            passable: without(plan.expectations.condition(RowKind::KnownToFail))?,
        }))
    }

    pub(super) fn is_ordinary(&self, row: &[usize]) -> bool {
        !self.not_ordinary.holds(row)
    }

    /// The tuples that the marked ones among `rows` earn.
    pub(super) fn earned_by_marked_rows(
        &self,
        whole: &Space,
        scope: usize,
        rows: &[Row],
    ) -> Tuples {
        let is_marked = |row: &&Row| !self.is_ordinary(row) && !self.known_to_fail.holds(row);
        let marked: Vec<Row> = rows.iter().filter(is_marked).cloned().collect();
        let held = tuples_where(whole, scope, &marked, |holders| holders > 0);
        outside(held, self.ordinary.as_ref(), scope)
    }

    /// How many tuples only `xfail` rows can hold.
    pub(super) fn count_known_to_fail(&self, whole: &Space, scope: usize) -> u64 {
        let feasible = |space: &Space| space.coverage(scope, &[]).feasible;
        feasible(whole) - self.passable.as_ref().map_or(0, feasible)
    }

    /// The tuples that only `xfail` rows can hold. `ordinary` only saves memory: the tuples of
    /// those rows cannot be in the result, so they are never collected.
    pub(super) fn known_to_fail(&self, whole: &Space, scope: usize, ordinary: &[Row]) -> Tuples {
        let lacking = tuples_where(whole, scope, ordinary, |holders| holders == 0);
        outside(lacking, self.passable.as_ref(), scope)
    }
}

/// The feasible tuples for which `wanted` is true of the number of `rows` that hold the tuple.
fn tuples_where(space: &Space, scope: usize, rows: &[Row], wanted: fn(usize) -> bool) -> Tuples {
    let mut tuples = Tuples::new();
    space.visit_tuples(scope, rows, |tuple, holders| {
        if wanted(holders) {
            tuples.insert(tuple.to_vec());
        }
        ControlFlow::Continue(())
    });
    tuples
}

/// Those of `tuples` that no row of `space` can hold.
fn outside(mut tuples: Tuples, space: Option<&Space>, scope: usize) -> Tuples {
    if let Some(space) = space.filter(|_| !tuples.is_empty()) {
        space.visit_tuples(scope, &[], |tuple, _| {
            tuples.remove(tuple);
            ControlFlow::Continue(())
        });
    }
    tuples
}
