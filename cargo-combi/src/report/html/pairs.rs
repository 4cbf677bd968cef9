//! What became of each pair of values, whatever the function's own strength.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use combi_core::{Cell, Limits, Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::records::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PairState {
    Passed,
    /// Seen only in rows that failed.
    Failed,
    /// Only an `xfail` row can hold it.
    KnownToFail,
    /// In a row that was skipped or did not run.
    Planned,
    Missing,
}

/// The state of every pair of values that the constraints allow, with the earlier factor first in
/// each pair. Empty if there is only one factor, or the pairs exceed the planner's limits.
pub(super) fn states(coverage: &CoverageReport) -> Vec<([Cell; 2], PairState)> {
    let model = coverage.space().model();
    let pairwise;
    let space = if model.strength() == 2 {
        coverage.space()
    } else {
        pairwise = Space::new(model.clone().with_strength(2), Limits::MACRO);
        match &pairwise {
            Ok(space) if space.model().strength() == 2 => space,
            _ => return Vec::new(),
        }
    };

    let mut states = Vec::new();
    space.visit_tuples(0, &coverage.plan().rows, |pair, rows| {
        let state = if rows > 0 {
            PairState::Planned
        } else {
            PairState::Missing
        };
        states.push(([pair[0].min(pair[1]), pair[0].max(pair[1])], state));
        ControlFlow::Continue(())
    });
    let failed = coverage.rows_where(Outcome::is_failure);
    mark(&mut states, space, &failed, PairState::Failed);
    mark(
        &mut states,
        space,
        coverage.passed_rows(),
        PairState::Passed,
    );
    if model.strength() == 2 && !coverage.plan().expectations.is_empty() {
        apply_expectations(&mut states, coverage);
    }
    states
}

/// Gives `state` to each pair that one of `rows` holds. `states` must be in the order in which
/// `visit_tuples` visits the pairs.
fn mark(states: &mut [([Cell; 2], PairState)], space: &Space, rows: &[Row], state: PairState) {
    let mut states = states.iter_mut();
    space.visit_tuples(0, rows, |_, holders| {
        if let Some((_, known)) = states.next().filter(|_| holders > 0) {
            *known = state;
        }
        ControlFlow::Continue(())
    });
}

/// Corrects `states` for expected failures. A pair that only `xfail` rows can hold is known to
/// fail. Any other pair that the report counts as covered has passed, which includes those covered
/// by rows with a `#[should_panic]` or `#[ignore]` value.
fn apply_expectations(states: &mut [([Cell; 2], PairState)], coverage: &CoverageReport) {
    let whole = &coverage.scopes()[0];
    let missing = BTreeSet::from_iter(coverage.missing(whole, usize::MAX));
    let known = BTreeSet::from_iter(coverage.known_to_fail(whole, usize::MAX));
    for (pair, state) in states {
        if known.contains(&pair[..]) {
            *state = PairState::KnownToFail;
        } else if !missing.contains(&pair[..]) {
            *state = PairState::Passed;
        }
    }
}
