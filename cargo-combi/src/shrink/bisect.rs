//! Closing in on a cell that turns a passing row into a failing one.

use anyhow::Result;
use combi_core::{Cell, Constraint, Row};

use super::evidence::{Evidence, Trial, differences, share_a_pair};
use crate::shrink::cells::{cells_of, holding};

/// The most inconclusive rows that one bisection puts up with.
const MOST_INCONCLUSIVE: usize = 6;

/// Moves two rows that hold `suspect` toward each other, until no valid row lies between them.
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

/// The factors that could complete `suspect` alone, or failing that in twos: no passing row holds
/// it together with their cells. Most faults are small, so these are worth trying first.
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

/// The factors to change next: the likely ones, but at most half. After each inconclusive row
/// it is another half.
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
