//! Chooses a plan's rows from a pool, either afresh or by revising the *baseline*: the rows that
//! the plan has now.

use std::cmp::Reverse;

use super::Baseline;
use super::picker::{Priority, RowPicker};
use crate::{Budget, Cell, Error, Options, Row};

/// When two plans are merged, at most this many of their rows are tried as the first row of a
/// smaller plan.
const MERGE_STARTS: usize = 32;

/// One request to tune.
pub(super) struct Chooser<'a> {
    /// A picker that has taken no row yet. Each attempt starts from a copy.
    pub(super) empty: RowPicker<'a>,
    /// The caller's options, with the pins already checked.
    pub(super) options: Options,
    pub(super) baseline: Baseline<'a>,
}

impl<'a> Chooser<'a> {
    /// The rows for this budget, with those of the baseline in their old places.
    pub(super) fn rows(&self, budget: Budget) -> Result<Vec<Row>, Error> {
        let is_fresh = self.baseline.rows.is_empty();
        let chosen = match budget {
            Budget::Rows(budget) if is_fresh => self.afresh(budget)?,
            Budget::Rows(budget) => self.revised(budget)?,
            Budget::Complete => self.complete()?,
            Budget::All => self.locked(usize::MAX, self.baseline.rows)?,
        };
        Ok(in_old_places(chosen.rows, self.baseline.rows))
    }

    /// The rows that every plan must have. One of `preferred` is used wherever it will do.
    pub(super) fn locked(&self, budget: usize, preferred: &[Row]) -> Result<RowPicker<'a>, Error> {
        let mut picker = self.empty.clone();
        let (space, pool) = (picker.space, picker.profiles.rows());
        self.baseline
            .required
            .iter()
            .for_each(|row| picker.add(row));

        // Each pin has a row to itself. A longer pin fits fewer rows, so it chooses first.
        let mut pins = self.options.pins.clone();
        pins.sort_by_cached_key(|pin| Reverse(pin.len()));
        let mut unclaimed = picker.rows.clone();
        unclaimed.extend(
            preferred
                .iter()
                .filter(|it| !picker.rows.contains(it))
                .cloned(),
        );
        for pin in &pins {
            if let Some(place) = unclaimed.iter().position(|row| Cell::all_in(pin, row)) {
                picker.add(&unclaimed.remove(place));
            } else if !picker.take_best(Priority::NewRegions, usize::MAX, |it| {
                Cell::all_in(pin, &pool[it])
            }) && let Some(row) = space.nearest_valid(pin, &pool[0])?
            {
                picker.add(&row);
            }
        }

        // The planner runs every value that it can. If the pool has no row for some, they get one
        // now, or else the planner would change a chosen row to make room for them.
        let mut known = picker.rows.clone();
        known.extend(picker.candidates.iter().map(|&index| pool[index].clone()));
        let mut lacking = space.unused_values(&known);
        lacking.retain(|cell| space.model().levels()[cell.factor] <= budget);
        while picker.rows.len() < budget
            && let Some(&first) = lacking.first()
        {
            let row = match preferred.iter().find(|row| first.is_in(row)) {
                Some(row) => row.clone(),
                None => self.row_with_most_of(&lacking)?,
            };
            lacking.retain(|cell| *cell != first && !cell.is_in(&row));
            picker.add(&row);
        }
        picker.locked = picker.rows.len();
        Ok(picker)
    }

    /// A valid row that holds the first of these values, and each later one that still fits.
    fn row_with_most_of(&self, values: &[Cell]) -> Result<Row, Error> {
        let (mut held, mut row) = (Vec::<Cell>::new(), self.empty.profiles.rows()[0].clone());
        for &value in values {
            let wanted = [&held, &[value][..]].concat();
            if held.iter().all(|cell| cell.factor != value.factor)
                && let Some(found) = self.empty.space.nearest_valid(&wanted, &row)?
            {
                (held, row) = (wanted, found);
            }
        }
        Ok(row)
    }

    /// The best rows for a budget, whatever the plan holds now.
    fn afresh(&self, budget: usize) -> Result<RowPicker<'a>, Error> {
        let locked = self.locked(budget, &[])?;
        let mut chosen = fill(&locked, budget).improve();
        if !self.baseline.accepts(&chosen.rows) {
            chosen = self.with_more_tuples(&locked, budget)?;
        }
        Ok(chosen.swap_for_regions(&self.baseline))
    }

    /// Rows that meet a minimum of coverage: as many as can be are chosen for their regions, and the
    /// planner chooses the rest for their tuples.
    fn with_more_tuples(
        &self,
        locked: &RowPicker<'a>,
        budget: usize,
    ) -> Result<RowPicker<'a>, Error> {
        let wanted = locked.clone().fill(Priority::NewRegions, budget).rows;
        let plan_around = |count: usize| {
            let plan = locked.space.plan(&Options {
                pins: wanted[..count].iter().map(|it| Cell::of_row(it)).collect(),
                seed: self.options.seed,
                ..Options::new(Budget::Rows(budget))
            });
            plan.map(|plan| plan.rows)
        };
        let mut rows = plan_around(locked.rows.len())?;
        let (mut fitting, mut too_many) = (locked.rows.len(), wanted.len() + 1);
        while fitting + 1 < too_many {
            let middle = fitting.midpoint(too_many);
            let planned = plan_around(middle)?;
            if self.baseline.accepts(&planned) {
                (fitting, rows) = (middle, planned);
            } else {
                too_many = middle;
            }
        }
        let mut chosen = locked.clone();
        rows.iter().for_each(|row| chosen.add(row));
        Ok(chosen)
    }

    /// The baseline's rows, with as few changes as reach more regions.
    fn revised(&self, budget: usize) -> Result<RowPicker<'a>, Error> {
        let (baseline, wanted) = (&self.baseline, self.baseline.wanted());
        let locked = self.locked(budget, &wanted)?;
        let mut kept = locked.clone();
        wanted.iter().for_each(|row| kept.add(row));
        if kept.rows.len() > budget {
            kept = locked.among(&wanted, |it| it.fill(Priority::NewRegions, budget));
        }
        let mut revised = kept.fill(Priority::NewRegions, budget);
        if !baseline.accepts(&revised.rows) {
            return Ok(self.afresh(budget)?.restore(baseline));
        }
        revised = revised.swap_for_regions(baseline);
        // Choosing afresh may reach every region where a few swaps do not. The result must then
        // reach them all too: by more swaps if possible, and otherwise by taking the fresh rows.
        if !revised.reaches_all_regions() {
            let fresh = self.afresh(budget)?;
            if fresh.reaches_all_regions() && baseline.accepts(&fresh.rows) {
                revised = revised
                    .swap_to_all_regions(budget, baseline)
                    .unwrap_or(fresh);
            }
        }
        Ok(revised.restore(baseline).swap_for_regions(baseline))
    }

    /// Without a budget: the baseline's rows, and more until every region and tuple is covered.
    fn complete(&self) -> Result<RowPicker<'a>, Error> {
        let rows = &self.baseline.wanted()[..];
        let spare = self.baseline.spare;
        let locked = self.locked(usize::MAX, rows)?;
        let cover = |picker: RowPicker<'a>| picker.reach_all_regions().cover_all_tuples();
        let complete_from = |start: &[Row]| {
            let mut picker = locked.clone();
            start.iter().for_each(|row| picker.add(row));
            cover(picker.among(spare, cover))
        };
        if spare.is_empty() {
            return Ok(complete_from(rows));
        }
        // A merge may hold a smaller plan than the baseline. Starting from one of its rows tends to
        // find it, since the rows of one good plan overlap each other least.
        let starts = spare.chunks(1).step_by(spare.len().div_ceil(MERGE_STARTS));
        let plans = [rows].into_iter().chain(starts).map(complete_from);
        let smallest = plans
            .map(RowPicker::without_needless_rows)
            .min_by_key(|plan| plan.rows.len());
        Ok(smallest.expect("the baseline is a start"))
    }
}

/// Fills a budget with the rows that score best on targets and tuples together. That may leave a
/// small region unreached. If so, it tries putting new regions first, and uses that result if it
/// reaches them all.
pub(super) fn fill<'a>(start: &RowPicker<'a>, budget: usize) -> RowPicker<'a> {
    let blended = start.clone().fill(Priority::Nothing, budget);
    if blended.reaches_all_regions() {
        return blended;
    }
    let thorough = start.clone().fill(Priority::NewRegions, budget);
    if thorough.reaches_all_regions() {
        thorough
    } else {
        blended
    }
}

/// Orders `rows` so that the file's diff is small: those of `old` keep their order, and new rows
/// take the places of those that went.
fn in_old_places(rows: Vec<Row>, old: &[Row]) -> Vec<Row> {
    let mut new = rows.iter().filter(|row| !old.contains(row));
    let successor = |row| {
        if rows.contains(row) {
            Some(row)
        } else {
            new.next()
        }
    };
    let mut ordered: Vec<Row> = old.iter().filter_map(successor).cloned().collect();
    ordered.extend(new.cloned());
    ordered
}
