//! Finding the smallest combinations of values that make something fail, by running other rows.
//!
//! A *cell* is one factor with one value, such as `b=1`. Say that a test has four factors, and fails
//! whenever `b=1` and `d=1`. The search keeps a *suspect*: the cells that it knows to take part in
//! the failure. At first there are none.
//!
//! ```text
//! a b c d
//! 1 1 1 1  fails    known
//! 0 0 0 0  passes   known
//! 1 1 0 0  passes   halfway between the two, so `c` or `d` matters
//! 1 1 1 0  passes   only `d` is left, so d=1 joins the suspect
//! 0 0 0 1  passes   d=1 alone is not enough
//! 1 0 0 1  passes   close in again, now with d=1 in every row
//! 1 1 0 1  fails    this differs from the row above only in `b`, so b=1 joins
//! 0 1 0 1  fails    b=1 d=1 fails whatever stands beside it, so it is the cause
//! ```
//!
//! 1. [`search`] looks for a passing row that holds the suspect. If there is none, the suspect is a
//!    *cause*.
//! 2. Otherwise [`bisect`] moves that row and the failing one toward each other, until they differ in
//!    one cell. That cell joins the suspect, and step 1 follows again.
//! 3. This file repeats both steps for the failing rows that no cause explains yet. It then checks
//!    that no cause owes its failures to another, hides another, or came about by chance.
//!
//! [`evidence`] remembers every row, so that none runs twice unless that is the point.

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

/// How many more times a cause's row must fail before the cause is accepted. The larger number
/// applies once any row has proved flaky.
const REPEATS: usize = 2;
const REPEATS_IF_FLAKY: usize = 8;

/// When there are several causes, each is checked by writing it into this many passing rows.
const BASES_AMONG_SEVERAL: usize = 12;

/// How many failing rows `unmask` runs again with the known causes taken out, to look for a second
/// fault that those causes hide.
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

/// Explains the failures among the `known` rows. `probe` runs further rows, all of which are valid
/// and meet `runnable`.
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
    // Withdrawing a cause, or finding a hidden fault, leaves failing rows that no cause explains.
    // So repeat until neither happens.
    loop {
        find_more(&mut evidence, &mut causes)?;
        if let Some(index) = first_refuted(&mut evidence, &causes)? {
            causes.remove(index);
        } else if !unmask(&mut evidence, &causes, &failed_at_first)? {
            break;
        }
    }

    // One flaky row casts doubt on every result, so each cause must now hold up many more times.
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

/// The index of the first cause that proves wrong: a row that holds it, and no other cause, passes.
/// This can happen where there are several faults, since the rows that seemed to confirm one cause
/// may have failed because of another.
fn first_refuted(evidence: &mut Evidence<'_>, causes: &[Cause]) -> Result<Option<usize>> {
    if causes.len() < 2 {
        return Ok(None);
    }
    for (index, cause) in causes.iter().enumerate() {
        evidence.avoid(causes.iter().filter(|other| other.cells != cause.cells));
        if search::try_in_passing_rows(evidence, &cause.cells, &cause.row, BASES_AMONG_SEVERAL)?
            .is_some()
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Looks for a second fault that a known cause hides, and says whether it found one.
///
/// A row that holds a known cause fails anyway, so its other pairs are untested unless some passing
/// row has them too. The rows with the most untested pairs run again, with the cause taken out.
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

/// Runs the rows that prove `cause` again, and says whether each has the same result as before.
/// With a flaky test, chance alone can lead the search to an answer.
fn is_reproducible(evidence: &mut Evidence<'_>, cause: &Cause, repeats: usize) -> Result<bool> {
    let mut rows = vec![cause.row.clone(); repeats];
    for &cell in &cause.cells {
        // The row that passed without this cell is the only proof that the cell is needed.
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
