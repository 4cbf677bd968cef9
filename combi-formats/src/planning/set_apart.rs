//! Plans around the rows that cannot earn what they hold.
//!
//! A row that is known to fail earns nothing, so each `xfail` gets one row, and the others are
//! planned as if it were a `forbid`. A value with `#[should_panic]` or `#[ignore]` masks its row.

use combi_core::{Budget, Cell, Constraint, Error, Limits, Model, Options, Plan, Row, Space};

use super::demand::RowDemand;
use crate::record::PlanRecord;

pub(super) struct Spaces {
    /// Every valid row.
    pub(super) whole: Space,
    /// The rows that are not known to fail, with their masks. `None` if no row is set apart, or all.
    passable: Option<Space>,
    xfail: Vec<Constraint>,
    /// Holds in a row with a marked value.
    marked: Constraint,
    limits: Limits,
}

impl Spaces {
    pub(super) fn new(model: Model, test: &PlanRecord) -> Result<Self, Error> {
        let limits = test.overrides.limits();
        let xfail: Vec<_> = test.xfail.iter().map(|known| known.when.clone()).collect();
        let mut passable = model.clone().forbid(Constraint::any(xfail.clone()));
        let mut marks = Vec::new();
        for on_factor in test.marks.chunk_by(|(a, _), (b, _)| a.factor == b.factor) {
            passable = on_factor
                .iter()
                .fold(passable, |model, &(cell, _)| model.mask(cell));
            marks.push(Constraint::one_of(
                on_factor[0].0.factor,
                on_factor.iter().map(|(it, _)| it.value),
            ));
        }
        if marks.len() > 1 {
            // One mark would hide the other.
            passable = passable.avoid(!Constraint::at_most_one(&marks));
        }
        let whole = Space::new(model, limits)?;
        let sets_rows_apart = !xfail.is_empty() || !marks.is_empty();
        let passable = match sets_rows_apart.then(|| Space::new(passable, limits)) {
            Some(Err(Error::Unsatisfiable { .. })) => None,
            space => space.transpose()?,
        };
        Ok(Self {
            whole,
            passable,
            xfail,
            marked: Constraint::any(marks),
            limits,
        })
    }

    pub(super) fn plan(&self, options: &Options) -> Result<Plan, Error> {
        let Some(Division {
            passable,
            mut others,
            mut failing,
        }) = self.divide(options)?
        else {
            let mut plan = self.whole.plan(options)?;
            self.recount(&mut plan);
            return Ok(plan);
        };
        let reserved = failing.len();
        if let Budget::Rows(budget) = options.budget {
            if reserved + others.pins.len() > budget {
                return Err(Error::TooManyPins {
                    pin: options.pins.len(),
                    budget,
                });
            }
            others.budget = Budget::Rows((budget - reserved).max(1));
        }
        let mut plan = passable.plan(&others)?;
        match options.budget {
            Budget::Rows(budget) => {
                plan.rows.truncate(budget - reserved);
                self.fill(&mut failing, budget - plan.rows.len(), options)?;
            }
            _ => self.top_up(&mut plan.rows, options)?,
        }
        let is_kept = |row: &&Row| options.kept.iter().any(|kept| holds(row, kept));
        let unchanged = failing.iter().filter(is_kept).count();
        if !options.kept.is_empty() {
            let kept = plan.kept.get_or_insert(combi_core::Kept {
                added: plan.rows.len(),
                ..Default::default()
            });
            kept.unchanged += unchanged;
            kept.added += failing.len() - unchanged;
            kept.dropped = options
                .kept
                .len()
                .saturating_sub(kept.unchanged + kept.changed);
        }
        plan.complete_budget = plan.complete_budget.map(|rows| rows + reserved);
        plan.rows.append(&mut failing);
        self.recount(&mut plan);
        Ok(plan)
    }

    /// The least budget whose plan covers `percent` of all the tuples.
    pub(super) fn budget_for(
        &self,
        percent: f64,
        options: &Options,
    ) -> Result<Option<usize>, Error> {
        let Some(Division {
            passable,
            others,
            failing,
        }) = self.divide(options)?
        else {
            return self.whole.budget_for(percent, options);
        };
        let feasible = |space: &Space| space.coverage(0, &[]).feasible as f64;
        let percent = percent * feasible(&self.whole) / feasible(passable);
        let rows = if percent <= 100.0 {
            passable.budget_for(percent, &others)?
        } else {
            None
        };
        Ok(rows.map(|rows| rows + failing.len()))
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
            passable,
            others,
            failing,
        }) = self.divide(options)?
        else {
            return RowDemand::measure(&self.whole, options, limit, least);
        };
        let demand = RowDemand::measure(
            passable,
            &others,
            limit,
            least.saturating_sub(failing.len()),
        )?;
        Ok(demand.after(failing.len()))
    }

    /// A valid row that holds `cells` and satisfies `condition`, from the candidates if there are any.
    pub(super) fn find(
        &self,
        cells: &[Cell],
        condition: &Constraint,
        options: &Options,
    ) -> Result<Option<Row>, Error> {
        let Some(candidates) = &options.candidates else {
            return self.whole.find_row(
                cells,
                &vec![0; self.whole.model().levels().len()],
                condition,
            );
        };
        Ok(candidates
            .iter()
            .find(|row| holds(row, cells) && condition.holds(row))
            .cloned())
    }

    fn any_xfail(&self) -> Constraint {
        Constraint::any(self.xfail.clone())
    }

    /// Chooses the rows that are known to fail, and takes them out of the options. `None` if the
    /// whole space should be planned instead, which also reports any mistake in the options.
    fn divide(&self, options: &Options) -> Result<Option<Division<'_>>, Error> {
        let (fails, passes) = (self.any_xfail(), !self.any_xfail());
        let has_bad_candidate = options
            .candidates
            .iter()
            .flatten()
            .any(|row| !self.whole.model().allows(row));
        let passable = self
            .passable
            .as_ref()
            .filter(|_| options.budget != Budget::All && !has_bad_candidate);
        let Some(passable) = passable else {
            return Ok(None);
        };
        let (mut others, mut failing) = (options.clone(), Vec::new());
        others.pins.clear();
        for pin in &options.pins {
            if self.find(pin, &passes, options)?.is_some() {
                others.pins.push(pin.clone());
            } else if let Some(row) = self.find(pin, &fails, options)? {
                failing.extend(Some(row).filter(|row| !failing.contains(row)));
            } else {
                return Ok(None);
            }
        }
        for (index, known) in self.xfail.iter().enumerate() {
            if !failing.iter().any(|row| known.holds(row)) {
                failing.extend(self.witness(index, options)?);
            }
        }
        // A kept row that a failing one answers for must not be repaired into another.
        others
            .kept
            .retain(|kept| !failing.iter().any(|row| holds(row, kept)));
        others
            .candidates
            .iter_mut()
            .for_each(|rows| rows.retain(|row| passes.holds(row)));
        let has_others = others
            .candidates
            .as_ref()
            .is_none_or(|rows| !rows.is_empty());
        Ok(has_others.then_some(Division {
            passable,
            others,
            failing,
        }))
    }

    /// The row that shows one `xfail`: a kept one if there is any, and at best one that has no other
    /// reason to fail or not to run.
    fn witness(&self, index: usize, options: &Options) -> Result<Option<Row>, Error> {
        let mut others = self.xfail.clone();
        let known = others.remove(index);
        let unmarked = Constraint::all([known.clone(), !self.marked.clone()]);
        let alone = Constraint::all([unmarked.clone(), !Constraint::any(others)]);
        let width = self.whole.model().levels().len();
        let as_row = |cells: &Vec<Cell>| cells.iter().map(|cell| cell.value).collect::<Row>();
        let kept = options
            .kept
            .iter()
            .filter(|cells| cells.len() == width)
            .map(as_row);
        let kept: Vec<_> = kept.filter(|row| self.whole.model().allows(row)).collect();
        for condition in [alone, unmarked, known] {
            if let Some(row) = kept.iter().rfind(|row| condition.holds(row)) {
                return Ok(Some(row.clone()));
            }
            if let Some(row) = self.find(&[], &condition, options)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Spends what the passing rows leave of a budget on more rows that are known to fail.
    fn fill(&self, failing: &mut Vec<Row>, rows: usize, options: &Options) -> Result<(), Error> {
        let spends_all =
            options.candidates.is_none() && options.algorithm == combi_core::Algorithm::Auto;
        if spends_all && !failing.is_empty() && failing.len() < rows {
            let mut wanted = Options::new(Budget::Rows(rows));
            wanted.pins = failing.iter().map(|row| Cell::of_row(row)).collect();
            let model = self.whole.model().clone().require(self.any_xfail());
            *failing = Space::new(model, self.limits)?.plan(&wanted)?.rows;
        }
        Ok(())
    }

    /// Adds rows for the tuples that constraints tie to a masking value, which the planner skips.
    fn top_up(&self, rows: &mut Vec<Row>, options: &Options) -> Result<(), Error> {
        if self.marked == Constraint::any([]) || options.candidates.is_some() {
            return Ok(());
        }
        for scope in 0..self.whole.scopes().len() {
            for tuple in self.whole.missing(scope, rows, self.limits.rows) {
                if !rows.iter().any(|row| holds(row, &tuple)) {
                    rows.extend(self.find(&tuple, &!self.any_xfail(), options)?);
                }
            }
        }
        Ok(())
    }

    /// Measures what the rows can earn against all the tuples, with those that are known to fail.
    fn recount(&self, plan: &mut Plan) {
        if self.xfail.is_empty() {
            return;
        }
        for (scope, coverage) in plan.coverage.iter_mut().enumerate() {
            coverage.feasible = self.whole.coverage(scope, &[]).feasible;
            coverage.covered = self
                .passable
                .as_ref()
                .map_or(0, |it| it.coverage(scope, &plan.rows).covered);
        }
    }
}

/// The rows that are known to fail, and how to plan the others.
struct Division<'a> {
    passable: &'a Space,
    others: Options,
    failing: Vec<Row>,
}

fn holds(row: &[usize], cells: &[Cell]) -> bool {
    cells.iter().all(|cell| cell.is_in(row))
}
