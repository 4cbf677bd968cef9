//! Planning a function again, when the plan in its test binary cannot be written to its kept file.
//!
//! That happens in two cases. The build cannot read a file with a merge conflict, so it plans
//! without the file. And the build knows nothing of *notes*, the text in the user's own columns, so
//! it may drop a row that has one.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use combi_core::{Budget, Cell, Row};
use combi_formats::coverage::CoverageReport;
use combi_formats::records::{Overrides, PlanRecord};
use combi_formats::table::Table;
use combi_formats::test_plan::{Planner, TestSpec};
use combi_formats::text::wording::count;

use super::row_limit;
use super::sides::FileSides;
use crate::function::Function;

/// The rows that `function` should have, given its file and the rows in it that have a note.
pub(super) fn present_rows(
    function: &Function,
    sides: &FileSides,
    noted: &[Vec<Cell>],
) -> Result<Vec<Row>> {
    let plan = &function.plan;
    let is_planned = |cells: &Vec<Cell>| plan.rows.iter().any(|row| Cell::all_in(cells, row));
    if !sides.has_conflict() && noted.iter().all(is_planned) {
        return Ok(plan.rows.clone());
    }
    let replanner = Replanner::new(plan, function.spec()?, noted)?;
    if sides.has_conflict() {
        replanner.merge(sides)
    } else {
        replanner.with_noted_rows(&sides.union())
    }
}

/// Whether `function` would run just `rows` if its file held them.
pub(super) fn would_run(function: &Function, rows: &[Row]) -> Result<bool> {
    let planner = Planner::new(function.spec()?, Overrides::default())?;
    Ok(planner
        .plan_keeping(rows)
        .is_ok_and(|plan| plan.rows == rows))
}

struct Replanner<'a> {
    plan: &'a PlanRecord,
    spec: TestSpec,
    /// The rows with a note that the constraints still allow.
    noted: Vec<Vec<Cell>>,
    counter: CoverageReport,
}

impl<'a> Replanner<'a> {
    fn new(plan: &'a PlanRecord, spec: TestSpec, noted: &[Vec<Cell>]) -> Result<Self> {
        let counter = CoverageReport::new(plan.clone(), Vec::new())?;
        let mut valid = Vec::new();
        for cells in noted {
            let is_allowed = match &spec.options.candidates {
                Some(candidates) => candidates.iter().any(|row| Cell::all_in(cells, row)),
                None => counter
                    .space()
                    .nearest_valid(cells, &plan.rows[0])?
                    .is_some(),
            };
            if is_allowed && !valid.contains(cells) {
                valid.push(cells.clone());
            }
        }
        if let Some(budget) = row_limit(plan) {
            ensure!(
                valid.len() <= budget,
                "{} in the file have a note, and the budget is {budget}; raise it, or remove a note",
                count(valid.len(), "row")
            );
        }
        Ok(Self {
            plan,
            spec,
            noted: valid,
            counter,
        })
    }

    /// The function's own rows, with the noted ones in place of those that are worth least.
    fn with_noted_rows(&self, old: &Table) -> Result<Vec<Row>> {
        let mut kept: Vec<Vec<Cell>> = self.plan.rows.iter().map(|it| Cell::of_row(it)).collect();
        for cells in &self.noted {
            if !self.plan.rows.iter().any(|row| Cell::all_in(cells, row)) {
                // Back into its old place, so that the file changes as little as it can.
                let place = old.rows.iter().position(|it| it == cells).unwrap_or(0);
                kept.insert(place.min(kept.len()), cells.clone());
            }
        }
        if kept.len() == self.plan.rows.len() {
            return Ok(self.plan.rows.clone());
        }
        // When noted rows fill the budget, a new value can run only if one of them changes. A value
        // that never runs is the greater harm, and the writer warns of the note that is lost.
        let unused = |rows: &[Row]| self.counter.space().unused_values(rows).len();
        match self.settle(kept) {
            Ok(rows) if unused(&rows) <= unused(&self.plan.rows) => Ok(rows),
            _ => Ok(self.plan.rows.clone()),
        }
    }

    /// The smallest plan from both sides that covers as much as they do together, or under a budget
    /// the one that covers most.
    ///
    /// 1. The planner makes the rows of both sides whole and valid, and adds any that are lacking.
    /// 2. Rows that add nothing to the others are taken out, one at a time. The order matters, so
    ///    this is done three times: their rows first, our rows first, and from the top down.
    /// 3. The planner fits each result to the budget, and the best one wins.
    fn merge(&self, sides: &FileSides) -> Result<Vec<Row>> {
        let union = sides.union().rows;
        let budget = row_limit(self.plan);
        let mut roomy = self.pinning_noted_rows();
        roomy.min_coverage = None;
        if let Some(budget) = budget {
            roomy.options.budget = Budget::Rows(budget.max(union.len()));
        }
        roomy.options.kept.clone_from(&union);
        let both = Planner::new(roomy, Overrides::default())?.plan()?.rows;

        let mut orders = Vec::new();
        for favoured in &sides.0 {
            let mut order: Vec<usize> = (0..both.len()).rev().collect();
            order.sort_by_key(|&row| favoured.rows.iter().any(|it| Cell::all_in(it, &both[row])));
            orders.push(order);
        }
        orders.push((0..both.len()).collect());

        let plan_of = |order: &Vec<usize>| {
            let rows = self.without_needless(&both, order, budget.unwrap_or(0));
            self.settle(rows.iter().map(|row| Cell::of_row(row)).collect())
        };
        let rank = |plan: &Result<Vec<Row>>| {
            let rows = plan.as_ref().ok()?;
            let is_from_file = |row: &&Row| union.iter().any(|cells| Cell::all_in(cells, row));
            Some((
                self.worth(rows),
                Reverse(rows.len()),
                rows.iter().filter(is_from_file).count(),
            ))
        };
        // Of equally good plans `max_by_key` takes the last, and ours should win.
        let best = orders.iter().rev().map(plan_of).max_by_key(rank);
        best.expect("there are three orders")
            .context("cannot make one plan of both sides of the conflict")
    }

    /// Takes out the rows that add nothing, trying them in `order`, while more than `least` are left.
    fn without_needless(&self, rows: &[Row], order: &[usize], least: usize) -> Vec<Row> {
        let (whole_worth, mut left) = (self.worth(rows), rows.to_vec());
        for row in order.iter().map(|&row| &rows[row]) {
            let mut fewer = left.clone();
            fewer.retain(|other| other != row);
            if left.len() > least && self.worth(&fewer) == whole_worth {
                left = fewer;
            }
        }
        left
    }

    /// Scores `rows`, for comparing plans. The first number counts the noted rows, pins and known
    /// failures that they hold. The second, which breaks ties, counts the tuples that they cover.
    fn worth(&self, rows: &[Row]) -> (usize, u64) {
        let required = self.noted.iter().chain(&self.spec.options.pins);
        let required = required.filter(|cells| rows.iter().any(|row| Cell::all_in(cells, row)));
        let xfail = self.spec.expectations.xfail.iter();
        let xfail = xfail.filter(|known| rows.iter().any(|row| known.when.holds(row)));
        let scopes = 0..self.counter.scopes().len();
        let tuples = scopes.map(|scope| self.counter.earned(scope, rows).covered);
        (required.count() + xfail.count(), tuples.sum())
    }

    /// Fits `kept` to the budget, with the noted rows pinned. Then plans once more without those
    /// pins, as the build will, and returns the rows that the test will really run.
    fn settle(&self, kept: Vec<Vec<Cell>>) -> Result<Vec<Row>> {
        let mut spec = self.pinning_noted_rows();
        spec.options.kept = kept;
        let fitted = Planner::new(spec, Overrides::default())?.plan()?.rows;
        let planner = Planner::new(self.spec.clone(), Overrides::default())?;
        let rows = planner.plan_keeping(&fitted)?.rows;
        ensure!(
            self.noted
                .iter()
                .all(|cells| rows.iter().any(|row| Cell::all_in(cells, row))),
            "the rows with a note leave no room for the others that must run; raise the budget, or \
             remove a note"
        );
        Ok(rows)
    }

    fn pinning_noted_rows(&self) -> TestSpec {
        let mut spec = self.spec.clone();
        // Each pin takes a row of the budget. So drop any pin that a noted row already holds, or it
        // would be counted twice.
        let is_held = |pin: &Vec<Cell>| {
            self.noted
                .iter()
                .any(|row| pin.iter().all(|it| row.contains(it)))
        };
        spec.options.pins.retain(|pin| !is_held(pin));
        spec.options.pins.extend(self.noted.iter().cloned());
        spec
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use combi_core::Model;
    use combi_formats::Names;

    use super::*;

    const LEVELS: [usize; 4] = [3; 4];

    /// Nine rows that hold every pair once. Each `shift` gives nine others.
    fn side(shift: usize) -> Vec<Row> {
        let row = |n: usize| vec![n / 3, n % 3, (n / 3 + n + shift) % 3, (n / 3 + 2 * n) % 3];
        (0..9).map(row).collect()
    }

    fn pairs(rows: &[Row]) -> usize {
        let factors = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
        let pairs = factors.flat_map(|(a, b)| rows.iter().map(move |row| (a, b, row[a], row[b])));
        pairs.collect::<BTreeSet<_>>().len()
    }

    fn merged(budget: Budget, noted: &[Row]) -> Result<Vec<Row>> {
        let cells = |rows: &[Row]| rows.iter().map(|row| Cell::of_row(row)).collect::<Vec<_>>();
        let table = |shift| {
            let mut table = Table::default();
            table.rows = cells(&side(shift));
            table.spans = vec![0..0; 9];
            table
        };
        let mut plan = PlanRecord::without_rows(Names::numbered(&LEVELS), Model::new(LEVELS));
        plan.rows = side(2);
        plan.written.budget = Some(budget);
        let replanner = Replanner::new(&plan, TestSpec::of_record(&plan), &cells(noted))?;
        replanner.merge(&FileSides(vec![table(0), table(1)]))
    }

    #[test]
    fn a_merge_is_as_small_as_one_side_and_keeps_the_noted_rows_of_both() {
        assert_eq!(merged(Budget::Complete, &[]).unwrap(), side(0));
        assert_eq!(merged(Budget::Complete, &side(1)[4..6]).unwrap(), side(1));

        let noted = [side(0)[1].clone(), side(1)[5].clone()];
        for (budget, size) in [
            (Budget::Complete, 10),
            (Budget::Rows(10), 10),
            (Budget::Rows(4), 4),
        ] {
            let rows = merged(budget, &noted).unwrap();
            assert_eq!(rows.len(), size);
            assert!(noted.iter().all(|row| rows.contains(row)));
            assert!(size < 9 || pairs(&rows) == 54);
        }
        let refusal = merged(Budget::Rows(1), &noted).unwrap_err();
        assert!(refusal.to_string().contains("have a note"), "{refusal}");
    }
}
