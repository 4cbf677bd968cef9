//! Plans one round of a cycle, in which each round covers what the rounds before it missed.
//!
//! If 25 rows cover 70% of the triples, round 0 has those rows, round 1 has 25 rows for the other
//! 30%, and so on until none is left. Those rounds make a *cycle*, and later round numbers go
//! through it again.
//!
//! Nothing is stored between runs, so a round is found by planning its whole cycle. Where that
//! would take too long, the tuples are [`dealt`] out to the rounds like cards instead.

use super::every_value::EveryValue;
use super::partial_plan::PartialPlan;
use super::{masking, unedited, variation};
use crate::goal::Goal;
use crate::planned_row::PlannedRow;
use crate::{Cell, Cycle, Error, Monitor, Options, Space};

/// The most rounds that are planned one after another.
const MOST_SEARCHED_ROUNDS: usize = 256;

/// The rows of the round that the options ask for, and its place in the cycle if they name one.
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
    // Later rounds are searched for the tuples that are left. `EveryValue` then puts back any
    // value that this leaves out.
    let mut left = goals.clone();
    strike(&mut left, &first.planned);
    left.iter_mut().for_each(|goal| goal.every_value = false);
    let expected = goals[0].fewest_rows() / first.planned.len().max(1);
    let (mut rounds, is_cut_short) =
        searched(&mut left, &first.planned, expected, &options, monitor)?;

    // If the search stopped early, the remaining tuples are dealt out to further rounds. `hand` is
    // how many each round gets: one for each row that holds no pin.
    let hand = first.planned.len().saturating_sub(options.pins.len());
    let undealt = if is_cut_short && hand > 0 {
        left.iter().map(Goal::wanted).sum()
    } else {
        0
    };
    let length = (1 + rounds.len() + undealt.div_ceil(hand.max(1))) as u64;
    let position = round % length;
    let planned = match (position as usize).checked_sub(1) {
        // One round covers all that can be covered, so later ones vary its rows.
        None if length == 1 && round > 0 => {
            variation::plan(&goals, first.planned, options, round, monitor)?
        }
        None => return Ok((first, Some(Cycle { position, length }))),
        Some(later) if later < rounds.len() => rounds.swap_remove(later),
        Some(later) => dealt(
            &left,
            &first.planned,
            later - rounds.len(),
            hand,
            options,
            monitor,
        )?,
    };
    Ok((PartialPlan::of(planned), Some(Cycle { position, length })))
}

/// Plans the rounds after the first, and strikes what they cover from the goals that are `left`.
///
/// It stops when everything is covered or a round would add nothing. It also stops if the cycle
/// has, or is `expected` to have, too many rounds. The `bool` is true in that last case.
fn searched(
    left: &mut [Goal<'_>],
    first: &[PlannedRow],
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
        let planned = later_round(left, first, options, monitor, 1 + at_least as u64 / 2)?;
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
    first: &[PlannedRow],
    round: usize,
    hand: usize,
    mut options: Options,
    monitor: &dyn Monitor,
) -> Result<Vec<PlannedRow>, Error> {
    let count: usize = left.iter().map(Goal::wanted).sum();
    // Tuples with neighbouring indices share values, so dealing them in order would make a round's
    // rows alike. Stepping by a prime that is larger than `count` scatters them, and still reaches
    // each exactly once.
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
    later_round(left, first, &options, monitor, MOST_SEARCHED_ROUNDS as u64)
}

/// Rows for what is `left`, which run as many values as the `first` round's if they can.
fn later_round(
    left: &[Goal<'_>],
    first: &[PlannedRow],
    options: &Options,
    monitor: &dyn Monitor,
    step_divisor: u64,
) -> Result<Vec<PlannedRow>, Error> {
    let planned = masking::plan(left, options, monitor, Some(step_divisor))?.planned;
    EveryValue {
        first,
        options,
        monitor,
    }
    .restore(left, planned, step_divisor)
}

/// Strikes what the rows hold from the goals, and says whether any of it was still wanted.
fn strike(goals: &mut [Goal<'_>], planned: &[PlannedRow]) -> bool {
    let mut added = false;
    for goal in goals {
        added |= goal.strike_rows(planned);
    }
    added
}
