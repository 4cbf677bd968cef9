//! What became of each pair of values, whatever the function's own strength.

use std::ops::ControlFlow;

use combi_core::{Cell, Limits, Row, Space};
use combi_formats::coverage::CoverageReport;
use combi_formats::record::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Passed,
    /// Seen only in rows that failed.
    Failed,
    /// In a row that was skipped or did not run.
    Planned,
    Missing,
}

/// Every feasible pair, the earlier factor first. There are none if there is one factor.
pub(super) fn fates(account: &CoverageReport) -> Vec<([Cell; 2], Fate)> {
    let model = account.space().model();
    let pairwise;
    let space = if model.strength() == 2 {
        account.space()
    } else {
        pairwise = Space::new(model.clone().with_strength(2), Limits::MACRO);
        match &pairwise {
            Ok(space) if space.model().strength() == 2 => space,
            _ => return Vec::new(),
        }
    };

    let mut fates = Vec::new();
    space.visit_tuples(0, &account.plan().rows, |pair, rows| {
        let fate = if rows > 0 {
            Fate::Planned
        } else {
            Fate::Missing
        };
        fates.push(([pair[0].min(pair[1]), pair[0].max(pair[1])], fate));
        ControlFlow::Continue(())
    });
    mark(
        &mut fates,
        space,
        &account.rows_where(Outcome::is_failure),
        Fate::Failed,
    );
    mark(&mut fates, space, account.passed_rows(), Fate::Passed);
    fates
}

fn mark(fates: &mut [([Cell; 2], Fate)], space: &Space, rows: &[Row], fate: Fate) {
    let mut fates = fates.iter_mut();
    space.visit_tuples(0, rows, |_, holders| {
        if let Some((_, known)) = fates.next().filter(|_| holders > 0) {
            *known = fate;
        }
        ControlFlow::Continue(())
    });
}
