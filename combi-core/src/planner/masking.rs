//! Plans a model with masking values in two parts, and divides the budget between them.
//!
//! A masking value, such as an invalid input, stops its row before the other values matter. So the
//! row `size = -1, codec = Lz4, sync = true` earns the two pairs that hold `size = -1`, and not the
//! pair of `codec` and `sync`. Rows with such a value and rows without therefore cover different
//! tuples, and each sort is planned on its own. A model with no masking value has only one part.

use super::job::Job;
use super::partial_plan::PartialPlan;
use crate::goal::Goal;
use crate::logic::{Rules, Solver, ValidRows};
use crate::planned_row::sort_by_origin;
use crate::tuples::Bits;
use crate::{Budget, Error, Monitor, Options, Space};

/// Two sets of rules: one for rows with no masking value, and one for rows with one. The list is
/// empty if the model has no masking value.
pub(super) fn rules_by_kind(space: &Space) -> Result<Vec<Rules>, Error> {
    if space.model().masks.is_empty() {
        return Ok(Vec::new());
    }
    let masked = space.model().masking();
    Ok(vec![
        space.rules_with(&!masked.clone())?,
        space.rules_with(&masked)?,
    ])
}

/// The tuples for the unmasked rows to cover, and then those for the masked ones. A sort of row
/// that has nothing to cover gets no goal.
pub(super) fn goals<'a>(space: &'a Space, kinds: &'a [Rules]) -> Result<Vec<Goal<'a>>, Error> {
    let whole = Goal::new(space)?;
    let [unmasked_rules, masked_rules] = kinds else {
        return Ok(vec![whole]);
    };
    let mut unmasked = whole.clone();
    let mut masked = whole;
    unmasked.rules = unmasked_rules;
    masked.rules = masked_rules;

    // Each tuple is left in one goal, and struck from the other.
    let mut holds_a_mask = Bits::default();
    space.visit_masking_tuples(|index| holds_a_mask.insert(index));
    for index in 0..space.tuples() {
        if holds_a_mask.contains(index) {
            unmasked.strike(index);
        } else {
            masked.strike(index);
        }
    }
    let mut goals = vec![unmasked, masked];
    goals.retain(|goal| !goal.is_met());
    Ok(goals)
}

/// Plans each goal with its share of the budget, the pins, the kept rows and the candidates.
pub(super) fn plan(
    goals: &[Goal<'_>],
    options: &Options,
    monitor: &dyn Monitor,
    step_divisor: Option<u64>,
) -> Result<PartialPlan, Error> {
    let whole = Job {
        goal: &goals[0],
        options,
        monitor,
        step_divisor,
    };
    let [unmasked, masked] = goals else {
        return whole.plan();
    };
    let parts = PlanPart::both(unmasked, masked, options)?;
    let mut budgets = [options.budget; 2];
    let mut complete_budget = None;
    if let Budget::Rows(budget) = options.budget {
        let rows_to_complete =
            |part: &PlanPart<'_>| Ok(part.plan(whole, Budget::Complete)?.planned.len());
        let needs = [rows_to_complete(&parts[0])?, rows_to_complete(&parts[1])?];
        budgets = split_budget(budget, &parts, needs)?.map(Budget::Rows);

        // A search under a budget may do worse than one without. So check that this budget really
        // gives a complete plan before advising it.
        let enough = needs[0] + needs[1];
        if enough > budget
            && parts[0].is_complete_in(whole, needs[0])
            && parts[1].is_complete_in(whole, needs[1])
        {
            complete_budget = Some(enough);
        }
    }

    let mut planned = Vec::new();
    for (part, budget) in parts.iter().zip(budgets) {
        if budget == Budget::Rows(0) {
            continue;
        }
        for mut entry in part.plan(whole, budget)?.planned {
            entry.origin = entry.origin.map(|it| part.kept_places[it]);
            planned.push(entry);
        }
    }
    sort_by_origin(&mut planned);
    Ok(PartialPlan {
        complete_budget,
        ..PartialPlan::of(planned)
    })
}

/// The rows of `budget` for the unmasked part and for the masked one, given what each `needs` to be
/// complete. With needs of 9 and 3, a budget of 8 gives 6 and 2, and one of 20 gives 17 and 3.
fn split_budget(
    budget: usize,
    [unmasked, masked]: &[PlanPart<'_>; 2],
    needs: [usize; 2],
) -> Result<[usize; 2], Error> {
    let in_proportion = budget * needs[1] / (needs[0] + needs[1]).max(1);
    let unmasked_rows = ValidRows::new(unmasked.goal.rules, &[], budget)?.count();
    let left_over = budget - unmasked_rows.min(budget as u128) as usize;
    // `share` is the masked part's rows. It gets no more than it needs, unless the unmasked part
    // has too few valid rows to use the rest. Above all, each part gets a row for each of its pins.
    let share = in_proportion
        .min(needs[1])
        .max(left_over)
        .max(masked.options.pins.len())
        .min(budget - unmasked.options.pins.len());
    Ok([budget - share, share])
}

/// The unmasked rows of a plan, or its masked ones.
struct PlanPart<'a> {
    goal: &'a Goal<'a>,
    /// The pins, kept rows and candidates that belong to it.
    options: Options,
    /// For each of its kept rows, the place of that row among all the kept ones.
    kept_places: Vec<usize>,
}

impl<'a> PlanPart<'a> {
    /// Deals the pins, the kept rows and the candidates to the two parts.
    fn both(
        unmasked: &'a Goal<'a>,
        masked: &'a Goal<'a>,
        options: &Options,
    ) -> Result<[Self; 2], Error> {
        let mut parts = [unmasked, masked].map(|goal| Self {
            goal,
            options: Options {
                pins: Vec::new(),
                kept: Vec::new(),
                candidates: options.candidates.as_ref().map(|_| Vec::new()),
                ..*options
            },
            kept_places: Vec::new(),
        });

        // A pin goes in an unmasked row if any can hold it, since that row earns more.
        let model = unmasked.space.model();
        let mut solver = Solver::new(unmasked.rules, 0);
        let any_row = vec![0; model.levels().len()];
        for pin in &options.pins {
            let is_masked = solver.nearest(pin, &any_row)?.is_none();
            parts[usize::from(is_masked)].options.pins.push(pin.clone());
        }
        for (place, cells) in options.kept.iter().enumerate() {
            let is_masked = cells.iter().any(|cell| model.masks.contains(cell));
            let part = &mut parts[usize::from(is_masked)];
            part.options.kept.push(cells.clone());
            part.kept_places.push(place);
        }
        for row in options.candidates.iter().flatten() {
            let options = &mut parts[usize::from(model.is_masked(row))].options;
            options.candidates.get_or_insert_default().push(row.clone());
        }
        Ok(parts)
    }

    /// Plans this part with the monitor and the effort of the `whole` job.
    fn plan(&self, whole: Job<'_>, budget: Budget) -> Result<PartialPlan, Error> {
        let options = Options {
            budget,
            ..self.options.clone()
        };
        let job = Job {
            goal: self.goal,
            options: &options,
            monitor: whole.monitor,
            step_divisor: whole.step_divisor,
        };
        job.plan()
    }

    fn is_complete_in(&self, whole: Job<'_>, rows: usize) -> bool {
        let is_met = |plan: PartialPlan| self.goal.is_met_by(&plan.planned);
        rows > 0 && self.plan(whole, Budget::Rows(rows)).is_ok_and(is_met)
    }
}
