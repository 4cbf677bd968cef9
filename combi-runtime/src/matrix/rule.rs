//! Turning a closure into a constraint that the planner can reason about.

use combi_core::Constraint;

use super::axis::{MatrixId, Row};

const MOST_CALLS: usize = 100_000;

/// The constraint that holds exactly where `rule` is true.
///
/// A closure cannot be inspected, but it can be called, and each call shows which factors it read.
/// Take `|row| a(row) == 1 && b(row) == 1`. Called with `a = 0`, it reads only `a`, so that one answer
/// holds for every row with `a = 0`. Called with `a = 1` it also reads `b`, so each `b` is tried.
///
/// A rule therefore costs the combinations of the factors that it reads, and not those of the whole
/// matrix.
#[track_caller]
pub(super) fn tabulate(
    matrix: MatrixId,
    levels: &[usize],
    rule: impl Fn(&Row) -> bool,
) -> Constraint {
    let mut values = vec![0; levels.len()];
    let mut true_cases = Vec::new();
    for _ in 0..MOST_CALLS {
        let row = Row::for_rule(matrix, &values);
        let holds = rule(&row);
        let read = row.into_factors_read();
        if holds {
            true_cases.push(Constraint::all(
                read.iter().map(|&f| Constraint::is(f, values[f])),
            ));
        }
        if !advance(&mut values, &read, levels) {
            return Constraint::any(true_cases);
        }
    }
    panic!(
        "this rule reads factors that have over {MOST_CALLS} combinations; \
         split it into rules that each read fewer"
    );
}

/// Steps to the next combination of the factors that were `read`, as an odometer does: the last one
/// moves first. Says whether there was one.
fn advance(values: &mut [usize], read: &[usize], levels: &[usize]) -> bool {
    for &factor in read.iter().rev() {
        values[factor] = (values[factor] + 1) % levels[factor];
        if values[factor] > 0 {
            return true;
        }
    }
    false
}
