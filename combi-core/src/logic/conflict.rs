//! Explains why no valid row exists.

use super::Rules;
use super::cnf::positive;
use super::rules::Component;
use super::sat::Sat;
use crate::{Cell, Error};

/// Constraints that together exclude every row with `fixed`, none of them needlessly.
///
/// It is empty if there is such a row.
pub(crate) fn smallest_conflict(rules: &Rules, fixed: &[Cell]) -> Result<Vec<usize>, Error> {
    if let Some(constraint) = rules.contradiction {
        return Ok(vec![constraint]);
    }
    let mut patience = rules.conflict_limit;
    for component in &rules.components {
        let conflict = conflict_in(component, fixed, &mut patience)?;
        if !conflict.is_empty() {
            return Ok(conflict);
        }
    }
    Ok(Vec::new())
}

fn conflict_in(
    component: &Component,
    fixed: &[Cell],
    patience: &mut u64,
) -> Result<Vec<usize>, Error> {
    let cnf = &component.cnf;
    let mut suspects: Vec<_> = cnf.demands.iter().map(|demand| demand.0).collect();
    suspects.sort_unstable();
    suspects.dedup();

    // Each constraint holds only while its switch is assumed.
    let switch = |constraint: usize| positive(cnf.variables + constraint);
    let switches = suspects.last().map_or(0, |last| last + 1);
    let mut sat = Sat::new(cnf.variables + switches, &cnf.definitions);
    for (constraint, clause) in &cnf.demands {
        sat.add([clause.as_slice(), &[!switch(*constraint)]].concat());
    }
    for cell in fixed
        .iter()
        .filter(|it| component.factors.contains(&it.factor))
    {
        sat.add(vec![cnf.literal(cell.factor, cell.value)]);
    }
    let mut blamed_among = |constraints: &[usize]| {
        let assumed: Vec<_> = constraints.iter().map(|&it| switch(it)).collect();
        let solved = sat.solve(&assumed, patience)?;
        let blamed = constraints.iter().filter(|&&it| sat.blames(switch(it)));
        Ok::<_, Error>((!solved).then(|| blamed.copied().collect()))
    };

    let mut conflict: Vec<_> = blamed_among(&suspects)?.unwrap_or_default();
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
