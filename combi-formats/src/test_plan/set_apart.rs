//! Plans around the rows that cannot earn what they hold.
//!
//! A row that is known to fail earns nothing, so each `xfail` gets one row, and the others are
//! planned as if it were a `forbid`. A value with `#[should_panic]` or `#[ignore]` masks its row.
//! Two such values would hide each other, so they meet only in a row of their own.

use combi_core::{
    Algorithm, Budget, Cell, Constraint, Error, Limits, Model, Options, Plan, Row, Space,
};

use super::demand::RowDemand;
use crate::records::PlanRecord;

pub(super) struct Spaces {
    /// Every valid row.
    pub(super) whole: Space,
    /// The rows that are not `apart`, with their masks. `None` if that changes nothing, or leaves none.
    usual: Option<Space>,
    xfail: Vec<Constraint>,
    /// For each factor with marked values, that it has one of them.
    marks: Vec<Constraint>,
    /// Holds in a row that is known to fail, or has two marked values.
    apart: Constraint,
    limits: Limits,
}

impl Spaces {
    pub(super) fn new(model: Model, test: &PlanRecord) -> Result<Self, Error> {
        let limits = test.overrides.limits();
        let xfail: Vec<_> = test.xfail.iter().map(|known| known.when.clone()).collect();
        let on_factor = |marks: &[(Cell, _)]| {
            Constraint::one_of(marks[0].0.factor, marks.iter().map(|(it, _)| it.value))
        };
        let marks: Vec<_> = test
            .marks
            .chunk_by(|(a, _), (b, _)| a.factor == b.factor)
            .map(on_factor)
            .collect();
        let apart = Constraint::any([test.known_to_fail(), !Constraint::at_most_one(&marks)]);
        let usual = model.clone().forbid(apart.clone());
        let usual = test
            .marks
            .iter()
            .fold(usual, |it, &(cell, _)| it.mask(cell));

        let whole = Space::new(model, limits)?;
        let sets_rows_apart = !xfail.is_empty() || !marks.is_empty();
        let usual = match sets_rows_apart.then(|| Space::new(usual, limits)) {
            Some(Err(Error::Unsatisfiable { .. })) => None,
            space => space.transpose()?,
        };
        Ok(Self {
            whole,
            usual,
            xfail,
            marks,
            apart,
            limits,
        })
    }

    /// If rows are set apart, the plan's coverage is only that of the usual ones.
    pub(super) fn plan(&self, options: &Options) -> Result<Plan, Error> {
        let Some(Division {
            usual,
            mut others,
            mut apart,
        }) = self.divide(options)?
        else {
            return self.whole.plan(options);
        };
        let reserved = apart.len();
        let mut plan = if let Budget::Rows(budget) = options.budget {
            let (pin, room) = (options.pins.len(), budget.checked_sub(reserved));
            let room = room
                .filter(|&room| room >= others.pins.len())
                .ok_or(Error::TooManyPins { pin, budget })?;
            let mut plan_at = |rows: usize| {
                others.budget = Budget::Rows(rows.max(others.pins.len()).max(1));
                usual.plan(&others)
            };
            let mut plan = plan_at(room)?;
            // Rows that the usual ones can spare go to what those cannot cover.
            let wanted = self.rows_for_the_rest(&plan, &apart, options)?.len();
            if wanted > 0 {
                plan = Some(plan_at(room.saturating_sub(wanted))?)
                    .filter(is_complete)
                    .unwrap_or(plan);
            }
            plan.rows.truncate(room);
            apart.extend(self.rows_for_the_rest(&plan, &apart, options)?);
            apart.truncate(budget - plan.rows.len());
            self.fill(&mut apart, budget - plan.rows.len(), options)?;
            plan
        } else {
            let plan = usual.plan(&others)?;
            apart.extend(self.rows_for_the_rest(&plan, &apart, options)?);
            plan
        };
        if !options.kept.is_empty() {
            let is_kept = |row: &&Row| options.kept.iter().any(|kept| holds(row, kept));
            let mut kept = plan.kept.unwrap_or_default();
            kept.unchanged += apart.iter().filter(is_kept).count();
            kept.added =
                (plan.rows.len() + apart.len()).saturating_sub(kept.unchanged + kept.changed);
            kept.dropped = options
                .kept
                .len()
                .saturating_sub(kept.unchanged + kept.changed);
            plan.kept = Some(kept);
        }
        // With marks, more rows than the usual ones may be needed.
        plan.complete_budget = plan
            .complete_budget
            .filter(|_| self.marks.len() < 2)
            .map(|rows| rows + reserved);
        plan.rows.append(&mut apart);
        Ok(plan)
    }

    /// The least budget whose plan covers `percent` of all the tuples.
    pub(super) fn budget_for(
        &self,
        percent: f64,
        options: &Options,
    ) -> Result<Option<usize>, Error> {
        let Some(Division {
            usual,
            others,
            apart,
        }) = self.divide(options)?
        else {
            return self.whole.budget_for(percent, options);
        };
        let feasible = |space: &Space| space.coverage(0, &[]).feasible as f64;
        let percent = percent * feasible(&self.whole) / feasible(usual);
        let rows = if percent <= 100.0 {
            usual.budget_for(percent, &others)?
        } else {
            None
        };
        Ok(rows.map(|rows| rows + apart.len()))
    }

    pub(super) fn demand(
        &self,
        options: &Options,
        limit: usize,
        minimum: Option<f64>,
    ) -> Result<RowDemand, Error> {
        let least = minimum
            .map(|percent| self.budget_for(percent, options))
            .transpose()?;
        let least = least.flatten().unwrap_or(0);
        let Some(Division {
            usual,
            others,
            apart,
        }) = self.divide(options)?
        else {
            return RowDemand::measure(&self.whole, options, limit, least);
        };
        let demand = RowDemand::measure(usual, &others, limit, least.saturating_sub(apart.len()))?;
        Ok(demand.after(apart.len()))
    }

    /// A valid row that holds `cells` and satisfies `condition`: a kept one if possible, and one of
    /// the candidates if there are any.
    pub(super) fn find(
        &self,
        cells: &[Cell],
        condition: &Constraint,
        options: &Options,
    ) -> Result<Option<Row>, Error> {
        let fits = |row: &Row| holds(row, cells) && condition.holds(row);
        let candidates = options.candidates.as_deref();
        let mut kept = options
            .kept
            .iter()
            .filter_map(|cells| self.valid_row(cells));
        let kept = kept.rfind(|row| fits(row) && candidates.is_none_or(|all| all.contains(row)));
        match (kept, candidates) {
            (Some(row), _) => Ok(Some(row)),
            (None, Some(all)) => Ok(all.iter().find(|row| fits(row)).cloned()),
            (None, None) => self.whole.find_row(
                cells,
                &vec![0; self.whole.model().levels().len()],
                condition,
            ),
        }
    }

    fn valid_row(&self, cells: &[Cell]) -> Option<Row> {
        let row: Row = cells.iter().map(|cell| cell.value).collect();
        self.whole.model().allows(&row).then_some(row)
    }

    /// Chooses the rows that pins and known failures set apart, and takes them out of the options.
    /// `None` if the whole space should be planned instead, which also reports any mistake in them.
    fn divide(&self, options: &Options) -> Result<Option<Division<'_>>, Error> {
        let mut candidates = options.candidates.iter().flatten();
        let is_divisible =
            options.budget != Budget::All && candidates.all(|row| self.whole.model().allows(row));
        let Some(usual) = self.usual.as_ref().filter(|_| is_divisible) else {
            return Ok(None);
        };
        let (mut others, mut apart) = (options.clone(), Vec::new());
        others.pins.clear();
        for pin in &options.pins {
            if self.find(pin, &!self.apart.clone(), options)?.is_some() {
                others.pins.push(pin.clone());
            } else if let Some(row) = self.find(pin, &self.apart, options)? {
                apart.extend(Some(row).filter(|row| !apart.contains(row)));
            } else {
                return Ok(None);
            }
        }
        for (index, known) in self.xfail.iter().enumerate() {
            if !apart.iter().any(|row| known.holds(row)) {
                apart.extend(self.witness(index, options)?);
            }
        }
        // A kept row that is set apart must not also be repaired into another.
        let fails = Constraint::any(self.xfail.clone());
        let is_apart =
            |row: Row| apart.contains(&row) || (self.apart.holds(&row) && !fails.holds(&row));
        others
            .kept
            .retain(|kept| !self.valid_row(kept).is_some_and(is_apart));
        if let Some(candidates) = &mut others.candidates {
            candidates.retain(|row| !self.apart.holds(row));
        }
        let has_others = others.candidates.as_ref().is_none_or(|it| !it.is_empty());
        Ok(has_others.then_some(Division {
            usual,
            others,
            apart,
        }))
    }

    /// The row that shows one `xfail`: at best one that has no other reason to fail or not to run.
    fn witness(&self, index: usize, options: &Options) -> Result<Option<Row>, Error> {
        let mut others = self.xfail.clone();
        let known = others.remove(index);
        let unmarked = Constraint::all([known.clone(), !Constraint::any(self.marks.clone())]);
        let alone = Constraint::all([unmarked.clone(), !Constraint::any(others)]);
        for condition in [alone, unmarked, known] {
            if let Some(row) = self.find(&[], &condition, options)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Rows for what a complete plan of usual rows still lacks: two marked values together, and the
    /// tuples that constraints tie to a marked value.
    fn rows_for_the_rest(
        &self,
        plan: &Plan,
        apart: &[Row],
        options: &Options,
    ) -> Result<Vec<Row>, Error> {
        let passes = !Constraint::any(self.xfail.clone());
        let mut rows = plan.rows.clone();
        rows.extend(apart.iter().filter(|row| passes.holds(row)).cloned());
        let earlier = rows.len();
        for scope in
            (0..plan.coverage.len()).filter(|_| !self.marks.is_empty() && is_complete(plan))
        {
            for tuple in self.whole.missing(scope, &rows, self.limits.rows) {
                if !rows.iter().any(|row| holds(row, &tuple)) {
                    rows.extend(self.find(&tuple, &passes, options)?);
                }
            }
        }
        Ok(rows.split_off(earlier))
    }

    /// Spends what is left of a budget, once the usual rows have run out, on more that are set apart.
    fn fill(&self, apart: &mut Vec<Row>, rows: usize, options: &Options) -> Result<(), Error> {
        let spends_all = options.candidates.is_none() && options.algorithm == Algorithm::Auto;
        if spends_all && apart.len() < rows && self.find(&[], &self.apart, options)?.is_some() {
            let mut wanted = Options::new(Budget::Rows(rows));
            wanted.pins = apart.iter().map(|row| Cell::of_row(row)).collect();
            let model = self.whole.model().clone().require(self.apart.clone());
            *apart = Space::new(model, self.limits)?.plan(&wanted)?.rows;
        }
        Ok(())
    }
}

/// The rows that are set apart, and how to plan the others.
struct Division<'a> {
    usual: &'a Space,
    others: Options,
    apart: Vec<Row>,
}

fn is_complete(plan: &Plan) -> bool {
    plan.coverage.iter().all(|it| it.is_complete())
}

fn holds(row: &[usize], cells: &[Cell]) -> bool {
    cells.iter().all(|cell| cell.is_in(row))
}
