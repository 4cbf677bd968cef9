//! Explains why no valid row exists.

use super::propagator::Lit;
use super::sat::Sat;
use super::{Rules, Solver};
use crate::{Cell, Error};

/// A set of constraints that together exclude every row with the cells `fixed`, and would not if
/// any one were left out. It is empty if a valid row holds those cells.
pub(crate) fn smallest_conflict(rules: &Rules, fixed: &[Cell]) -> Result<Vec<usize>, Error> {
    if let Some(constraint) = rules.contradiction {
        return Ok(vec![constraint]);
    }
    let any_row = vec![0; rules.levels.len()];
    if Solver::new(rules, 0).nearest(fixed, &any_row)?.is_some() {
        return Ok(Vec::new());
    }
    let cnf = rules.encode()?;
    let mut suspects: Vec<_> = cnf.demands.iter().map(|demand| demand.0).collect();
    suspects.sort_unstable();
    suspects.dedup();

    // Each constraint gets a variable that switches it on. The solver can then be asked about any
    // set of them, and can say which switches a failure came from.
    let switch = |constraint: usize| Lit::positive(cnf.variables + constraint);
    let mut sat = Sat::new(cnf.variables + suspects.last().map_or(0, |last| last + 1));
    let switched = (cnf.demands.iter())
        .map(|(constraint, clause)| [clause.as_slice(), &[!switch(*constraint)]].concat());
    let pinned = (fixed.iter().filter(|cell| !rules.is_free(cell.factor)))
        .map(|cell| vec![cnf.literals[cell.factor][cell.value]]);
    for clause in cnf
        .definitions
        .iter()
        .cloned()
        .chain(switched)
        .chain(pinned)
    {
        sat.add(clause);
    }

    let (values, mut patience) = (cnf.literals.concat(), rules.conflict_limit);
    let mut blamed_among = |constraints: &[usize]| {
        let required: Vec<_> = constraints.iter().map(|&it| switch(it)).collect();
        if sat.solve(&required, &values, &mut patience)? {
            return Ok(None);
        }
        let mut blamed: Vec<_> = (sat.blamed().iter())
            .map(|it| it.variable() - cnf.variables)
            .collect();
        blamed.sort_unstable();
        Ok::<_, Error>(Some(blamed))
    };

    // Leave out each blamed constraint in turn. If the rest still conflict, it was not needed.
    let mut conflict = blamed_among(&suspects)?.unwrap_or_default();
    let mut needed = 0;
    while needed < conflict.len() {
        let others = [&conflict[..needed], &conflict[needed + 1..]].concat();
        match blamed_among(&others)? {
            Some(smaller) => conflict = smaller,
            None => needed += 1,
        }
    }
    Ok(conflict)
}
