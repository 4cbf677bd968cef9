//! What several failing combinations have in common, which is often one bug seen from many sides.
//!
//! A cause is a smallest combination of values that fails. A cell is one `factor=value` in it.

use combi_core::Cell;

use crate::shrink::Cause;

/// Values that two or more causes all hold.
pub(super) struct Core<'a> {
    pub(super) cells: Vec<Cell>,
    pub(super) causes: Vec<&'a Cause>,
}

/// Groups the causes by the values that they share, the best group first. A cause is in one group
/// at most.
pub(super) fn cores(causes: &[Cause]) -> Vec<Core<'_>> {
    let mut left: Vec<&Cause> = causes.iter().collect();
    let mut cores = Vec::new();
    while let Some(core) = best_core(&left) {
        left.retain(|cause| !holds(cause, &core.cells));
        cores.push(core);
    }
    cores
}

/// The values that all the causes share. If there are none, tries what each two causes share, and
/// picks the core that saves the most repeated values in the output.
fn best_core<'a>(causes: &[&'a Cause]) -> Option<Core<'a>> {
    let around = |members: &[&Cause]| {
        let mut cells = members[0].cells.clone();
        cells.retain(|&cell| members.iter().all(|cause| holds(cause, &[cell])));
        let causes = causes.iter().copied().filter(|cause| holds(cause, &cells));
        let causes: Vec<&Cause> = causes.collect();
        (!cells.is_empty() && causes.len() > 1).then_some(Core { cells, causes })
    };
    causes.first()?;
    around(causes).or_else(|| {
        let pairs = (0..causes.len()).flat_map(|i| (0..i).map(move |j| [causes[j], causes[i]]));
        let cores = pairs.filter_map(|pair| around(&pair));
        cores.max_by_key(|core| core.cells.len() * (core.causes.len() - 1))
    })
}

fn holds(cause: &Cause, cells: &[Cell]) -> bool {
    cells.iter().all(|cell| cause.cells.contains(cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each core's factors and its number of causes, for causes that set these factors to 1.
    fn cores_of(causes: &[&[usize]]) -> Vec<(Vec<usize>, usize)> {
        let cause = |factors: &&[usize]| Cause {
            cells: factors.iter().map(|&factor| Cell::new(factor, 1)).collect(),
            row: Vec::new(),
        };
        let causes: Vec<Cause> = causes.iter().map(cause).collect();
        let factors = |core: &Core<'_>| core.cells.iter().map(|cell| cell.factor).collect();
        let cores = cores(&causes);
        cores
            .iter()
            .map(|it| (factors(it), it.causes.len()))
            .collect()
    }

    #[test]
    fn an_unrelated_cause_does_not_hide_what_the_others_share() {
        let causes: [&[usize]; 4] = [&[7, 8], &[0, 1, 2], &[0, 1, 3], &[0, 1, 4]];
        assert_eq!(cores_of(&causes), [(vec![0, 1], 3)]);
        assert_eq!(cores_of(&causes[..2]), []);
        assert_eq!(cores_of(&[&[0, 1, 2], &[0, 1, 3], &[0, 4]]), [(vec![0], 3)]);
    }
}
