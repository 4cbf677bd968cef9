//! Closing in on a cell that turns a passing row into a failing one.

use anyhow::Result;
use combi_core::{Cell, Constraint, Row};

use super::cells::{cells_of, differences, holding};
use super::evidence::{Evidence, Trial, share_a_pair};

/// A bisection gives up after this many rows that neither passed nor failed.
const MOST_INCONCLUSIVE: usize = 6;

/// Moves two rows that hold `suspect` toward each other, until no valid row lies between them.
///
/// Each step copies some of the failing row's values into the passing row, and runs the result. If
/// it passes it becomes the new `passing`, and if it fails the new `failing`. The two usually end
/// one cell apart. They end further apart where constraints make values change together, or if too
/// many rows are inconclusive.
pub(super) fn bisect(
    evidence: &mut Evidence<'_>,
    suspect: &[Cell],
    passing: &mut Row,
    failing: &mut Row,
) -> Result<()> {
    let mut inconclusive: Vec<Row> = Vec::new();
    loop {
        let differing = differences(passing, failing);
        if differing.len() < 2 || inconclusive.len() > MOST_INCONCLUSIVE {
            return Ok(());
        }
        let likely = if inconclusive.is_empty() {
            likely(evidence, suspect, failing)
        } else {
            vec![]
        };
        let mut preferred = passing.clone();
        for factor in half_of(&differing, &likely, inconclusive.len()) {
            preferred[factor] = failing[factor];
        }

        let Some(middle) =
            evidence.row_near(&preferred, between(passing, failing, &inconclusive))?
        else {
            return Ok(());
        };
        match evidence.try_row(&middle)? {
            Trial::Passes => *passing = middle,
            Trial::Fails => *failing = middle,
            Trial::Inconclusive => inconclusive.push(middle),
        }
    }
}

/// The factors whose values in `failing` are most likely to be the rest of the cause.
///
/// If a row with the suspect and some value has passed, that value alone cannot complete the cause.
/// So the likely values are those that have never passed together with the suspect. If there are
/// none, the cause needs at least two more values, and we look for pairs of values that have never
/// passed with the suspect. Most faults involve few values, so these guesses save most of the
/// halving.
fn likely(evidence: &Evidence<'_>, suspect: &[Cell], failing: &Row) -> Vec<usize> {
    let passing: Vec<&Row> = evidence.passing(suspect).collect();
    let is_cleared = |f, g| share_a_pair(&passing, failing, f, g);
    let factors = || 0..failing.len();
    let alone: Vec<usize> = factors().filter(|&f| !is_cleared(f, f)).collect();
    if !alone.is_empty() {
        return alone;
    }
    factors()
        .filter(|&f| factors().any(|g| !is_cleared(f, g)))
        .collect()
}

/// Chooses the factors to copy from the failing row next: at most half of `differing`, and only
/// `likely` ones if it has any.
///
/// `inconclusive` counts the rows so far that neither passed nor failed. Each of them shifts the
/// choice by a third of the list, so that the next row is less likely to be skipped for the same
/// reason.
fn half_of(differing: &[usize], likely: &[usize], inconclusive: usize) -> Vec<usize> {
    let mut chosen: Vec<usize> = differing
        .iter()
        .copied()
        .filter(|f| likely.contains(f))
        .collect();
    if chosen.is_empty() {
        chosen = differing.to_vec();
        chosen.rotate_left(inconclusive * differing.len().div_ceil(3) % differing.len());
    }
    chosen.truncate(differing.len() / 2);
    chosen
}

/// The constraint that a row be a new one, with each value taken from `a` or from `b`.
fn between(a: &Row, b: &Row, inconclusive: &[Row]) -> Constraint {
    let differing = differences(a, b);
    let from_either = (0..a.len()).map(|factor| Constraint::one_of(factor, [a[factor], b[factor]]));
    let new = inconclusive
        .iter()
        .chain([a, b])
        .map(|row| !holding(&cells_of(row, &differing)));
    Constraint::all(from_either.chain(new))
}
