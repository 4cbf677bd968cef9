//! From one failing row to one cause.

use std::cmp::Reverse;

use anyhow::Result;
use combi_core::{Cell, Constraint, Row};

use super::bisect::bisect;
use super::cells::{cells_of, differences, holding, without};
use super::evidence::{Cause, Evidence, Trial};

/// A suspect is tried beside a second value of every factor, whatever that takes. Further values are
/// tried only up to this many rows.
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

/// A cause of `first`'s failure, or of one found on the way. There is none if `first` is flaky.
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
/// Such a row has no fault of its own that could be mistaken for the suspect's. Those least like
/// `failing` go first, as they are the least likely to hold the rest of the cause.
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

/// Puts `suspect` beside the values that it has not yet failed with, until a row passes.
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

/// The values that no failing row has yet shown beside a suspect.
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

    /// Takes a value to try: of a factor that never varied, or else of any if `thorough`.
    fn next(&mut self, thorough: bool) -> Option<Cell> {
        let open = (0..self.values.len()).filter(|&factor| !self.values[factor].is_empty());
        let factor = open
            .min_by_key(|&f| self.varied[f])
            .filter(|&f| thorough || !self.varied[f])?;
        Some(Cell::new(factor, self.values[factor].pop()?))
    }

    /// A row that holds `goal`, and as many other unseen values as it may.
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

/// Drops the cells that the failure does not need, which constraints or other faults brought in.
///
/// Cells that the rest imply go last. If `a` implies `b` and both are suspect, then only a row
/// with `b` alone can tell which of the two is to blame.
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
