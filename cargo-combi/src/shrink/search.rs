//! Narrowing one failing row down to the values that cause its failure.
//!
//! The *suspect* is the set of cells (`factor=value`) that are so far known to take part in the
//! failure. The parent module works through an example.

use std::cmp::Reverse;

use anyhow::Result;
use combi_core::{Cell, Constraint, Row};

use super::bisect::bisect;
use super::cells::{cells_of, differences, holding, without};
use super::evidence::{Cause, Evidence, Trial};

/// To confirm a suspect, `vary` runs it with other values of the remaining factors. It always tries
/// one other value of each factor. It tries further values only until it has run this many rows.
const MOST_CONFIRMATIONS: usize = 8;

/// How many passing rows each suspect is written into, to see whether it makes them fail.
const BASES: usize = 2;

/// How many rows are spent on finding one that passes, when no planned row does.
const MOST_TRIES_FOR_A_PASS: usize = 10;

/// Looks for a row that passes, since a few small faults can fail a whole plan.
///
/// It tries every factor's first value and then every factor's last, which often mean "nothing" and
/// "everything". After that it takes each value from a different failing row.
pub(super) fn find_a_pass(evidence: &mut Evidence<'_>) -> Result<()> {
    let (levels, failing) = (evidence.levels(), evidence.unexplained());
    let extremes = [
        vec![0; levels.len()],
        levels.iter().map(|n| n - 1).collect(),
    ];
    let mix = |attempt: usize| -> Row {
        let donor = |factor: usize| &failing[(attempt + factor * (attempt + 1)) % failing.len()];
        (0..levels.len()).map(|f| donor(f)[f]).collect()
    };
    for preferred in extremes
        .into_iter()
        .chain((0..).map(mix))
        .take(MOST_TRIES_FOR_A_PASS)
    {
        if let Some(row) = evidence.row_near(&preferred, Constraint::all([]))?
            && evidence.try_row(&row)? == Trial::Passes
        {
            break;
        }
    }
    Ok(())
}

/// Finds a cause of the failure of `first`, or of another failing row that the search meets.
/// Returns `None` if `first` turns out to be flaky.
pub(super) fn cause_of(evidence: &mut Evidence<'_>, first: &Row) -> Result<Option<Cause>> {
    let (mut suspect, mut failing) = (Vec::new(), first.clone());
    while let Some(mut passing) = refute(evidence, &suspect, &failing)? {
        bisect(evidence, &suspect, &mut passing, &mut failing)?;
        // If every row on the way passed, the one failure that we have may have been chance.
        let nothing_else_fails = failing == *first;
        if nothing_else_fails && !evidence.repeats(first)? {
            return Ok(None);
        }
        suspect.extend(cells_of(&failing, &differences(&passing, &failing)));
    }
    let mut cells = trim(evidence, suspect, &failing)?;
    cells.sort();
    Ok(Some(Cause {
        cells,
        row: failing,
    }))
}

/// Looks for a passing row that holds `suspect`, which would show that it is not yet a whole cause.
/// The cheapest way comes first: a row that has already run.
fn refute(evidence: &mut Evidence<'_>, suspect: &[Cell], failing: &Row) -> Result<Option<Row>> {
    if let Some(passing) = evidence.nearest_passing(suspect, failing) {
        return Ok(Some(passing));
    }
    match try_in_passing_rows(evidence, suspect, failing, BASES)? {
        None => vary(evidence, suspect, failing),
        passing => Ok(passing),
    }
}

/// Writes `suspect` into some rows that passed, and gives the first that still passes.
///
/// These rows passed before, so if one fails now, the suspect must have a part in that. The rows
/// least like `failing` are tried first, as they are the least likely to hold the rest of the
/// cause.
pub(super) fn try_in_passing_rows(
    evidence: &mut Evidence<'_>,
    suspect: &[Cell],
    failing: &Row,
    at_most: usize,
) -> Result<Option<Row>> {
    let mut bases: Vec<Row> = evidence.passing(&[]).cloned().collect();
    for base in &mut bases {
        suspect
            .iter()
            .for_each(|cell| base[cell.factor] = cell.value);
    }
    bases.sort_by_key(|base| (Reverse(differences(base, failing).len()), base.clone()));
    bases.dedup();
    for base in bases.iter().take(at_most) {
        if let Some(row) = evidence.row_near(base, holding(suspect))?
            && evidence.try_row(&row)? == Trial::Passes
        {
            return Ok(Some(row));
        }
    }
    Ok(None)
}

/// Runs `suspect` together with values that it has not yet failed with. Returns the first such row
/// that passes.
fn vary(evidence: &mut Evidence<'_>, suspect: &[Cell], failing: &Row) -> Result<Option<Row>> {
    let mut unseen = Unseen::beside(suspect, evidence.levels(), failing);
    evidence.failing(suspect).for_each(|row| unseen.strike(row));

    let mut confirmations = 0;
    while let Some(goal) = unseen.next(confirmations < MOST_CONFIRMATIONS) {
        let also = Constraint::all([holding(suspect), holding(&[goal])]);
        let Some(row) = evidence.row_near(&unseen.fill(goal), also)? else {
            continue;
        };
        match evidence.try_row(&row)? {
            Trial::Passes => return Ok(Some(row)),
            Trial::Fails => unseen.strike(&row),
            // Some value here may get rows skipped, so change one thing at a time from now on.
            Trial::Inconclusive => unseen.go_singly(),
        }
        confirmations += 1;
    }
    Ok(None)
}

/// For each factor, the values that have not yet been in a failing row together with the suspect.
struct Unseen {
    values: Vec<Vec<usize>>,
    /// Whether each factor has had any value but that of the first failing row.
    varied: Vec<bool>,
    first: Row,
    /// Each new row differs from `first` in one value only.
    singly: bool,
}

impl Unseen {
    fn beside(suspect: &[Cell], levels: &[usize], failing: &Row) -> Self {
        let others = |factor: usize| (0..levels[factor]).filter(move |&v| v != failing[factor]);
        let mut values: Vec<Vec<usize>> = (0..levels.len()).map(|f| others(f).collect()).collect();
        suspect.iter().for_each(|cell| values[cell.factor].clear());
        Self {
            values,
            varied: vec![false; levels.len()],
            first: failing.clone(),
            singly: false,
        }
    }

    /// Crosses off the values of a row that has failed.
    fn strike(&mut self, row: &Row) {
        for (factor, &value) in row.iter().enumerate() {
            self.values[factor].retain(|&unseen| unseen != value);
            self.varied[factor] |= value != self.first[factor];
        }
    }

    fn go_singly(&mut self) {
        self.singly = true;
    }

    /// Removes and returns the next value to try. Factors that have never varied come first. The
    /// other factors are used only if `thorough` is set.
    fn next(&mut self, thorough: bool) -> Option<Cell> {
        let open = (0..self.values.len()).filter(|&factor| !self.values[factor].is_empty());
        let factor = open
            .min_by_key(|&f| self.varied[f])
            .filter(|&f| thorough || !self.varied[f])?;
        Some(Cell::new(factor, self.values[factor].pop()?))
    }

    /// Builds a row that holds `goal`. Unless `singly` is set, every other factor also gets an
    /// unseen value if it has one, so that one run tries many values.
    fn fill(&self, goal: Cell) -> Row {
        let mut row = self.first.clone();
        if !self.singly {
            for (value, unseen) in row.iter_mut().zip(&self.values) {
                *value = unseen.last().copied().unwrap_or(*value);
            }
        }
        row[goal.factor] = goal.value;
        row
    }
}

/// Drops the cells of `suspect` that the failure does not need. Such a cell can join the suspect
/// because a constraint ties it to a needed one, or because of a second fault.
///
/// A cell that the constraints force, given the other cells, is dropped only in the second pass.
/// Say that `a` implies `b`, and both are in the suspect. Dropping `b` would test nothing, since
/// every row with `a` still has `b`. Only a row with `b` and without `a` can tell which is to
/// blame.
fn trim(evidence: &mut Evidence<'_>, mut suspect: Vec<Cell>, failing: &Row) -> Result<Vec<Cell>> {
    for drop_implied in [false, true] {
        for cell in suspect.clone() {
            let rest = without(&suspect, cell);
            if evidence.nearest_passing(&rest, failing).is_some() {
                continue;
            }
            let lacking_it = Constraint::all([holding(&rest), !holding(&[cell])]);
            let is_implied = evidence.row_near(failing, lacking_it)?.is_none();
            if (drop_implied || !is_implied) && refute(evidence, &rest, failing)?.is_none() {
                suspect = rest;
            }
        }
    }
    Ok(suspect)
}
