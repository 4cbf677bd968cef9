//! Finding the smallest combinations of values that make something fail, by running other rows.
//!
//! The search keeps a *suspect*: some cells of a failing row, at first none. While a row that
//! holds the suspect is found to pass, it bisects between that row and the failing one, down to
//! two neighbours. The cell in which they differ takes part in the failure, whatever other faults
//! there are, and joins the suspect. A suspect that fails beside every other value is the cause.

mod bisect;
pub(crate) mod cells;
mod evidence;
mod search;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use anyhow::Result;
use combi_core::{Constraint, Row, Space};

use cells::without;
pub(crate) use evidence::{Cause, Trial};
use evidence::{Evidence, Probe, share_a_pair};

/// The search stops at this many causes or flaky rows, as more would tell the user nothing new.
const MOST_CAUSES: usize = 10;
const MOST_FLAKY_ROWS: usize = 3;

/// How often a cause must fail again, and how often once anything has proved flaky.
const REPEATS: usize = 2;
const REPEATS_IF_FLAKY: usize = 8;

/// How many passing rows a cause is put into, to confirm it when there are other causes.
const BASES_AMONG_SEVERAL: usize = 12;

/// How many failing rows are searched for a fault that a known one hides.
const UNMASKINGS: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// The smallest first.
    pub(crate) causes: Vec<Cause>,
    /// Rows that both passed and failed.
    pub(crate) flaky: Vec<Row>,
    /// Failing rows that hold none of the causes, when the search stopped early.
    pub(crate) unexplained: usize,
}

/// Explains the failures among `known`, probing only valid rows that also meet `runnable`.
pub(crate) fn explain(
    space: &Space,
    runnable: Constraint,
    known: Vec<(Row, Trial)>,
    probe: Probe<'_>,
) -> Result<Findings> {
    let mut evidence = Evidence::new(space, runnable, known, probe);
    let failed_at_first = evidence.unexplained();
    if !failed_at_first.is_empty() && evidence.passing(&[]).next().is_none() {
        search::find_a_pass(&mut evidence)?;
    }
    let mut causes: Vec<Cause> = Vec::new();
    loop {
        find_more(&mut evidence, &mut causes)?;
        if let Some(index) = first_refuted(&mut evidence, &causes)? {
            causes.remove(index);
        } else if !unmask(&mut evidence, &causes, &failed_at_first)? {
            break;
        }
    }

    if !evidence.flaky().is_empty() {
        for cause in std::mem::take(&mut causes) {
            if is_reproducible(&mut evidence, &cause, REPEATS_IF_FLAKY)? {
                causes.push(cause);
            }
        }
    }
    evidence.avoid(&causes);
    causes.sort_by(|a, b| (a.cells.len(), &a.cells).cmp(&(b.cells.len(), &b.cells)));
    Ok(Findings {
        causes,
        flaky: evidence.flaky().to_vec(),
        unexplained: evidence.unexplained().len(),
    })
}

/// Adds causes until they explain every failing row.
fn find_more(evidence: &mut Evidence<'_>, causes: &mut Vec<Cause>) -> Result<()> {
    while causes.len() < MOST_CAUSES && evidence.flaky().len() < MOST_FLAKY_ROWS {
        evidence.avoid(&*causes);
        let Some(failing) = evidence.unexplained().first().cloned() else {
            break;
        };
        if let Some(cause) = search::cause_of(evidence, &failing)?
            && is_reproducible(evidence, &cause, REPEATS)?
        {
            causes.push(cause);
        }
    }
    Ok(())
}

/// The first cause that passes in a row which holds no other cause. Where there are several faults,
/// the rows that confirmed one cause may have failed because of another.
fn first_refuted(evidence: &mut Evidence<'_>, causes: &[Cause]) -> Result<Option<usize>> {
    for (index, cause) in causes.iter().enumerate().filter(|_| causes.len() > 1) {
        evidence.avoid(causes.iter().filter(|other| other.cells != cause.cells));
        if search::try_in_passing_rows(evidence, &cause.cells, &cause.row, BASES_AMONG_SEVERAL)?
            .is_some()
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Looks for a fault that a known cause masks, and says whether there is one. A few of `rows`, those
/// with the most pairs that never passed, run again with the known causes taken out.
fn unmask(evidence: &mut Evidence<'_>, causes: &[Cause], rows: &[Row]) -> Result<bool> {
    evidence.avoid(causes);
    let passing: Vec<&Row> = evidence.passing(&[]).collect();
    let mut doubtful = Vec::new();
    for row in rows.iter().filter(|row| evidence.is_explained(row)) {
        let Some(cured) = evidence.row_near(row, Constraint::all([]))? else {
            break;
        };
        let kept: Vec<usize> = (0..row.len()).filter(|&f| cured[f] == row[f]).collect();
        let pairs = kept.iter().flat_map(|&f| kept.iter().map(move |&g| (f, g)));
        let doubts = pairs
            .filter(|&(f, g)| !share_a_pair(&passing, row, f, g))
            .count();
        if doubts > 0 && evidence.is_new(&cured) {
            doubtful.push((Reverse(doubts), cured));
        }
    }
    doubtful.sort();
    for (_, cured) in doubtful.iter().take(UNMASKINGS) {
        if evidence.try_row(cured)? == Trial::Fails {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the rows on which a cause rests fare the same when run again. With a flaky test, chance
/// alone can lead the search to an answer.
fn is_reproducible(evidence: &mut Evidence<'_>, cause: &Cause, repeats: usize) -> Result<bool> {
    let mut rows = vec![cause.row.clone(); repeats];
    for &cell in &cause.cells {
        let witness = evidence.nearest_passing(&without(&cause.cells, cell), &cause.row);
        rows.extend(witness.iter().cycle().take(repeats / REPEATS).cloned());
    }
    for row in &rows {
        if !evidence.repeats(row)? {
            return Ok(false);
        }
    }
    Ok(true)
}
