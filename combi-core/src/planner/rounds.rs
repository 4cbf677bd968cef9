//! Coverage that adds up: each round covers what the rounds before it missed.
//!
//! Nothing is stored between runs. A round is found by planning its whole cycle, so a huge round
//! number costs no more than that. The rounds of a very long cycle are planned alone.

use super::partial_plan::PartialPlan;
use super::{masking, unedited, variation};
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::{Cell, Cycle, Error, Monitor, Options, Space};

/// The most rounds that are planned one after another. A longer cycle [deals](dealt) its tuples.
const MOST_SEARCHED_ROUNDS: usize = 256;

pub(super) fn plan(
    space: &Space,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<(PartialPlan, Option<Cycle>), Error> {
    let kinds = masking::rules_by_kind(space)?;
    let goals = masking::goals(space, &kinds)?;
    let first = unedited::plan(space, options, |options| {
        masking::plan(&goals, options, monitor, None)
    })?;
    let Some(round) = options.round else {
        return Ok((first, None));
    };

    let options = Options {
        kept: Vec::new(),
        ..options.clone()
    };
    let mut left = goals.clone();
    strike(&mut left, &first.planned);
    left.iter_mut().for_each(|goal| goal.every_value = false);
    let expected = goals[0].fewest_rows() / first.planned.len().max(1);
    let (mut rounds, is_cut_short) = searched(&mut left, expected, &options, monitor)?;

    let hand = first.planned.len().saturating_sub(options.pins.len());
    let undealt = match is_cut_short && hand > 0 {
        true => left.iter().map(Goal::wanted).sum(),
        false => 0,
    };
    let length = (1 + rounds.len() + undealt.div_ceil(hand.max(1))) as u64;
    let position = round % length;
    let planned = match (position as usize).checked_sub(1) {
        None if length == 1 && round > 0 => {
            variation::plan(&goals, first.planned, options, round, monitor)?
        }
        None => return Ok((first, Some(Cycle { position, length }))),
        Some(later) if later < rounds.len() => rounds.swap_remove(later),
        Some(later) => dealt(&left, later - rounds.len(), hand, options, monitor)?,
    };
    Ok((PartialPlan::of(planned), Some(Cycle { position, length })))
}

/// The rounds after the first, until one would add nothing, and whether there were too many.
fn searched(
    left: &mut [Goal<'_>],
    expected: usize,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<(Vec<Vec<PlannedRow>>, bool), Error> {
    // Each round goes over all tuples a few times.
    let space = left[0].space;
    let affordable = space.limits.work.saturating_mul(4) / space.tuples() as u64;
    let mut rounds = Vec::new();
    while !left.iter().all(Goal::is_met) && !monitor.cancelled() {
        let at_least = expected.max(rounds.len());
        if at_least > MOST_SEARCHED_ROUNDS || at_least as u64 > affordable {
            return Ok((rounds, true));
        }
        let planned = masking::plan(left, options, monitor, Some(1 + at_least as u64 / 2))?.planned;
        if !strike(left, &planned) {
            break;
        }
        rounds.push(planned);
    }
    Ok((rounds, false))
}

/// A round of a very long cycle, which is planned without the rounds before it.
///
/// The tuples that are left are dealt out, `hand` to a round, and each is pinned in a row. The
/// search fills the other cells.
fn dealt(
    left: &[Goal<'_>],
    round: usize,
    hand: usize,
    mut options: Options,
    monitor: &dyn Monitor,
) -> Result<Vec<PlannedRow>, Error> {
    let count: usize = left.iter().map(Goal::wanted).sum();
    // Neighbouring tuples share values. A prime above any count scatters them, and skips none.
    const STRIDE: u64 = 2_654_435_761;
    let turns = round * hand..count.min((round + 1) * hand);
    let mut ranks: Vec<usize> = turns
        .map(|turn| (turn as u64 * STRIDE % count as u64) as usize)
        .collect();
    ranks.sort_unstable();

    let (mut tuples, mut rank): (Vec<Vec<Cell>>, _) = (Vec::new(), 0);
    for goal in left {
        goal.visit_wanted(|index| {
            if ranks.get(tuples.len()) == Some(&rank) {
                tuples.push(goal.tuple(index));
            }
            rank += 1;
        });
    }
    options.pins.extend(tuples);
    options.seed ^= round as u64 + 1;
    let share = Some(MOST_SEARCHED_ROUNDS as u64);
    Ok(masking::plan(left, &options, monitor, share)?.planned)
}

/// Whether the rows held anything that was still wanted.
fn strike(goals: &mut [Goal<'_>], planned: &[PlannedRow]) -> bool {
    let mut added = false;
    for goal in goals {
        added |= goal.strike_rows(planned);
    }
    added
}
