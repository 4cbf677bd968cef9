//! Rows with a masking value earn other tuples than rows without, so each kind is planned alone.

use super::job::Job;
use super::partial_plan::PartialPlan;
use crate::goal::Goal;
use crate::logic::{Rules, Solver, ValidRows};
use crate::tuples::Bits;
use crate::{Budget, Cell, Error, Monitor, Options, Space};

/// The rules of the unmasked rows and of the masked ones, where the model has masking values.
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

/// One goal for each kind of row that exists.
pub(super) fn goals<'a>(space: &'a Space, kinds: &'a [Rules]) -> Result<Vec<Goal<'a>>, Error> {
    let whole = Goal::new(space)?;
    let [unmasked_rules, masked_rules] = kinds else {
        return Ok(vec![whole]);
    };
    let mut masking = Bits::default();
    space.visit_masking_tuples(|index| masking.insert(index));
    let mut goals = vec![whole.clone(), whole];
    (goals[0].rules, goals[1].rules) = (unmasked_rules, masked_rules);
    for index in 0..space.tuples() {
        goals[usize::from(!masking.contains(index))].strike(index);
    }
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
    let plan_for = |goal, options: &Options| {
        Job {
            goal,
            options,
            monitor,
            step_divisor,
        }
        .plan()
    };
    let [unmasked, masked] = goals else {
        return plan_for(&goals[0], options);
    };
    let (mut first, mut second, origins) = divide(unmasked, options)?;
    let mut complete_budget = None;
    if let Budget::Rows(budget) = options.budget {
        let needs = [
            plan_for(unmasked, &first)?.planned.len(),
            plan_for(masked, &second)?.planned.len(),
        ];
        let suffices = |goal, options: &Options, rows| {
            let options = Options {
                budget: Budget::Rows(rows),
                ..options.clone()
            };
            rows > 0 && plan_for(goal, &options).is_ok_and(|it| goal.is_met_by(&it.planned))
        };
        complete_budget = Some(needs[0] + needs[1]).filter(|&enough| {
            enough > budget
                && suffices(unmasked, &first, needs[0])
                && suffices(masked, &second, needs[1])
        });
        let room = |goal: &Goal<'_>| {
            Ok(ValidRows::new(goal.rules, &[], budget)?
                .count()
                .min(budget as u128) as usize)
        };
        let fair = (budget * needs[1] / (needs[0] + needs[1]).max(1)).min(needs[1]);
        let share = fair
            .max(budget - room(unmasked)?)
            .max(second.pins.len())
            .min(budget - first.pins.len());
        (first.budget, second.budget) = (Budget::Rows(budget - share), Budget::Rows(share));
    } else {
        (first.budget, second.budget) = (options.budget, options.budget);
    }

    let mut planned = Vec::new();
    for ((goal, options), origins) in [(unmasked, &first), (masked, &second)]
        .into_iter()
        .zip(origins)
    {
        if options.budget != Budget::Rows(0) {
            let mut part = plan_for(goal, options)?.planned;
            part.iter_mut()
                .for_each(|entry| entry.origin = entry.origin.map(|it| origins[it]));
            planned.append(&mut part);
        }
    }
    crate::planned_row::sort_by_origin(&mut planned);
    Ok(PartialPlan {
        complete_budget,
        ..PartialPlan::of(planned)
    })
}

/// The options for complete plans of each kind, and the numbers of each kind's kept rows.
fn divide(
    unmasked: &Goal<'_>,
    options: &Options,
) -> Result<(Options, Options, [Vec<usize>; 2]), Error> {
    let model = unmasked.space.model();
    let (mut solver, any_row) = (
        Solver::new(unmasked.rules, 0),
        vec![0; model.levels().len()],
    );
    let empty = Options {
        budget: Budget::Complete,
        pins: Vec::new(),
        kept: Vec::new(),
        candidates: options.candidates.as_ref().map(|_| Vec::new()),
        ..*options
    };
    let (mut kinds, mut origins) = ([empty.clone(), empty], [Vec::new(), Vec::new()]);
    for pin in &options.pins {
        kinds[usize::from(solver.nearest(pin, &any_row)?.is_none())]
            .pins
            .push(pin.clone());
    }
    for (origin, cells) in options.kept.iter().enumerate() {
        let kind = usize::from(cells.iter().any(|cell: &Cell| model.masks.contains(cell)));
        kinds[kind].kept.push(cells.clone());
        origins[kind].push(origin);
    }
    for row in options.candidates.iter().flatten() {
        kinds[usize::from(model.is_masked(row))]
            .candidates
            .get_or_insert_default()
            .push(row.clone());
    }
    let [first, second] = kinds;
    Ok((first, second, origins))
}
