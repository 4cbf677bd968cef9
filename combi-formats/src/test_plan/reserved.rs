//! Sets aside part of the budget for rows that the search may not choose, such as known failures,
//! and lets the search plan the rest.
//!
//! Take `budget = 10` and one `xfail`. One row is reserved, to show that the bug is still there, and
//! the search plans the other nine as if the `xfail` were a `forbid`. `spaces.rs` says which rows
//! can only be reserved, and why. A test with no `xfail` and no marked value reserves nothing.

use combi_core::{Algorithm, Budget, Cell, Constraint, Error, Kept, Options, Plan, Row, Space};

use super::spaces::Spaces;
use crate::records::RowKind;

/// Plans the searched rows, and appends the reserved ones. In the result, `rows`, `kept` and
/// `complete_budget` include the reserved rows. The other fields describe only the searched ones.
pub(super) fn plan(spaces: &Spaces, options: &Options, variant: u64) -> Result<Plan, Error> {
    let Some(division) = Division::of(spaces, options)? else {
        return spaces.whole.plan_variant(options, variant);
    };
    let (mut plan, mut reserved) = match options.budget {
        Budget::Rows(budget) => division.plan_within(budget, variant)?,
        Budget::Complete | Budget::All => {
            let plan = division.space.plan_variant(&division.options, variant)?;
            let reserved = division.reserved_beside(&plan)?;
            (plan, reserved)
        }
    };
    if !options.kept.is_empty() {
        plan.kept = Some(recount_kept(&options.kept, &plan, &reserved));
    }
    plan.complete_budget = match plan.complete_budget {
        // Pairs of marked values take an unknown number of further rows.
        Some(_) if spaces.marked_factors.len() >= 2 => None,
        rows => rows.map(|rows| rows + division.reserved.len()),
    };
    plan.rows.append(&mut reserved);
    Ok(plan)
}

/// The rows that every plan of a test reserves, and what that leaves to the search.
pub(super) struct Division<'a> {
    spaces: &'a Spaces,
    /// The options of the whole test.
    asked: &'a Options,
    /// A row for each `xfail`, and for each pin that the search could not hold.
    pub(super) reserved: Vec<Row>,
    /// The rows that the search may choose.
    pub(super) space: &'a Space,
    /// The pins, kept rows and candidates that are left for it. The budget is still the whole one.
    pub(super) options: Options,
}

impl<'a> Division<'a> {
    /// `None` if the whole space should be planned in one piece: when nothing needs reserving,
    /// nothing would be left to search, or every row is wanted. It is also `None` after a mistake in
    /// a pin or a candidate, which planning the whole space will report.
    pub(super) fn of(spaces: &'a Spaces, asked: &'a Options) -> Result<Option<Self>, Error> {
        let Some(space) = &spaces.searchable else {
            return Ok(None);
        };
        let is_valid = |row: &Row| spaces.whole.model().allows(row);
        if asked.budget == Budget::All || !asked.candidates.iter().flatten().all(is_valid) {
            return Ok(None);
        }

        let reserved_only = &spaces.reserved_only;
        let mut reserved = Vec::new();
        let mut options = asked.clone();
        options.pins.clear();
        for pin in &asked.pins {
            if spaces.find(pin, &!reserved_only.clone(), asked)?.is_some() {
                options.pins.push(pin.clone());
                continue;
            }
            match spaces.find(pin, reserved_only, asked)? {
                Some(row) if reserved.contains(&row) => {}
                Some(row) => reserved.push(row),
                None => return Ok(None),
            }
        }
        for (index, known) in spaces.expectations.xfail.iter().enumerate() {
            if !reserved.iter().any(|row| known.when.holds(row)) {
                reserved.extend(row_for_known_failure(spaces, index, asked)?);
            }
        }

        // Kept rows come from an earlier plan's file. If the search may not choose one, it changes
        // it into a row that it may. That is right for a row to which a new `xfail` applies. It is
        // wrong for a row that is reserved, or that `reserved_beside` may add later, so hide those
        // from the search.
        let has_own_place = |row: Row| {
            reserved.contains(&row)
                || (reserved_only.holds(&row) && spaces.expectations.kind(&row) == RowKind::Marked)
        };
        options
            .kept
            .retain(|kept| !spaces.as_valid_row(kept).is_some_and(has_own_place));
        if let Some(candidates) = &mut options.candidates {
            candidates.retain(|row| !reserved_only.holds(row));
            if candidates.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            spaces,
            asked,
            reserved,
            space,
            options,
        }))
    }

    /// The searched rows and the reserved ones, `budget` in all if so many are valid.
    fn plan_within(&self, budget: usize, variant: u64) -> Result<(Plan, Vec<Row>), Error> {
        let pins = self.options.pins.len();
        if budget < self.reserved.len() + pins {
            let pin = self.asked.pins.len();
            return Err(Error::TooManyPins { pin, budget });
        }
        let room = budget - self.reserved.len();
        let search = |rows: usize| {
            let mut options = self.options.clone();
            options.budget = Budget::Rows(rows.max(pins).max(1));
            self.space.plan_variant(&options, variant)
        };

        // Some tuples can be held only by further reserved rows. Make room for those rows if the
        // search still covers all its own tuples with that many fewer.
        let mut plan = search(room)?;
        let wanted = self.reserved_beside(&plan)?.len() - self.reserved.len();
        if wanted > 0 {
            let shorter = search(room.saturating_sub(wanted))?;
            if is_complete(&shorter) {
                plan = shorter;
            }
        }
        // The search always plans a row, even when the reserved ones take the whole budget.
        plan.rows.truncate(room);

        let left = budget - plan.rows.len();
        let mut reserved = self.reserved_beside(&plan)?;
        reserved.truncate(left);
        let reserved = self.filled(reserved, left)?;
        Ok((plan, reserved))
    }

    /// The reserved rows. If `plan` covers all that the search can, this adds rows for the tuples
    /// that the search cannot reach: two marked values together, and tuples that a constraint
    /// allows only with a marked value.
    fn reserved_beside(&self, plan: &Plan) -> Result<Vec<Row>, Error> {
        let spaces = self.spaces;
        let mut reserved = self.reserved.clone();
        if spaces.marked_factors.is_empty() || !is_complete(plan) {
            return Ok(reserved);
        }
        let can_pass = !spaces.expectations.condition(RowKind::KnownToFail);
        let mut earning = plan.rows.clone();
        earning.extend(reserved.iter().filter(|row| can_pass.holds(row)).cloned());
        for scope in 0..plan.coverage.len() {
            for tuple in spaces.whole.missing(scope, &earning, spaces.limits.rows) {
                if !earning.iter().any(|row| Cell::all_in(&tuple, row))
                    && let Some(row) = spaces.find(&tuple, &can_pass, self.asked)?
                {
                    earning.push(row.clone());
                    reserved.push(row);
                }
            }
        }
        Ok(reserved)
    }

    /// `budget = N` promises N tests. If the search has too few valid rows for that, this adds rows
    /// that it may not choose to `reserved`, until there are `count` of them.
    fn filled(&self, reserved: Vec<Row>, count: usize) -> Result<Vec<Row>, Error> {
        let (spaces, asked) = (self.spaces, self.asked);
        if reserved.len() >= count
            || !spends_whole_budget(asked)
            || spaces.find(&[], &spaces.reserved_only, asked)?.is_none()
        {
            return Ok(reserved);
        }
        let mut options = Options::new(Budget::Rows(count));
        options.pins = reserved.iter().map(|row| Cell::of_row(row)).collect();
        let model = spaces.whole.model().clone();
        let space = Space::new(model.require(spaces.reserved_only.clone()), spaces.limits)?;
        Ok(space.plan(&options)?.rows)
    }
}

/// A row that demonstrates one `xfail`. If possible it has no other reason to fail or to be
/// ignored, so that it starts to pass as soon as this bug is fixed.
fn row_for_known_failure(
    spaces: &Spaces,
    index: usize,
    options: &Options,
) -> Result<Option<Row>, Error> {
    let xfail = &spaces.expectations.xfail;
    let mut others: Vec<_> = xfail.iter().map(|known| known.when.clone()).collect();
    let fails = others.remove(index);
    let marked = Constraint::any(spaces.marked_factors.clone());
    let fails_unmarked = Constraint::all([fails.clone(), !marked]);
    let fails_alone = Constraint::all([fails_unmarked.clone(), !Constraint::any(others)]);
    for condition in [fails_alone, fails_unmarked, fails] {
        if let Some(row) = spaces.find(&[], &condition, options)? {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

/// What became of the `kept` rows. The search saw only some of them, so its count lacks the rest.
fn recount_kept(kept: &[Vec<Cell>], searched: &Plan, reserved: &[Row]) -> Kept {
    let is_kept = |row: &&Row| kept.iter().any(|cells| Cell::all_in(cells, row));
    let mut count = searched.kept.unwrap_or_default();
    count.unchanged += reserved.iter().filter(is_kept).count();
    let placed = count.unchanged + count.changed;
    count.added = (searched.rows.len() + reserved.len()).saturating_sub(placed);
    count.dropped = kept.len().saturating_sub(placed);
    count
}

/// Whether the search uses its whole budget even after every tuple is covered. An explicit
/// `algorithm`, or a choice among candidates, may stop early.
pub(super) fn spends_whole_budget(options: &Options) -> bool {
    options.algorithm == Algorithm::Auto && options.candidates.is_none()
}

fn is_complete(plan: &Plan) -> bool {
    plan.coverage.iter().all(|it| it.is_complete())
}
