//! Turning a closure into a constraint that the planner can reason about.

use combi_core::Constraint;

use super::axis::{MatrixId, Row};

const MOST_CALLS: usize = 100_000;

/// The constraint that holds exactly where `rule` is true.
///
/// It walks the rule's decision tree. Each call shows which factors the rule read, and in what
/// order. The next call steps the last of them, as an odometer would. So a rule costs the
/// combinations of the factors that it reads, and not those of the whole matrix.
#[track_caller]
pub(super) fn tabulate(
    matrix: MatrixId,
    levels: &[usize],
    rule: impl Fn(&Row) -> bool,
) -> Constraint {
    let mut values = vec![0; levels.len()];
    let mut true_paths = Vec::new();
    for _ in 0..MOST_CALLS {
        let row = Row::for_rule(matrix, &values);
        let holds = rule(&row);
        let read = row.into_factors_read();
        if holds {
            true_paths.push(Constraint::all(
                read.iter().map(|&f| Constraint::is(f, values[f])),
            ));
        }
        if !advance(&mut values, &read, levels) {
            return Constraint::any(true_paths);
        }
    }
    panic!(
        "this rule reads factors that have over {MOST_CALLS} combinations; \
         split it into rules that each read fewer"
    );
}

/// Moves to the next branch of the tree, if there is one.
fn advance(values: &mut [usize], read: &[usize], levels: &[usize]) -> bool {
    for &factor in read.iter().rev() {
        values[factor] = (values[factor] + 1) % levels[factor];
        if values[factor] > 0 {
            return true;
        }
    }
    false
}
