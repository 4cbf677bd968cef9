//! Decides a test's budget. No other file does: later stages only divide it among kinds of row.
//!
//! The first of these that is set applies:
//!
//! 1. `COMBI_BUDGET`, unless the test is `fixed`;
//! 2. the test's own `budget`;
//! 3. its share of a module's budget;
//! 4. as many rows as cover every tuple.

use combi_core::{Budget, Options};

use super::spec::TestSpec;
use crate::records::Overrides;

/// Whether the budget is left to the test's module, if that has one to share.
pub(super) fn is_left_to_module(spec: &TestSpec, overrides: Overrides) -> bool {
    overrides.budget.is_none() && spec.options.budget == Budget::Complete
}

/// The options to plan with. With no `overrides`, they are those that the source alone asks for.
pub(super) fn options(spec: &TestSpec, share: Option<usize>, overrides: Overrides) -> Options {
    let mut options = spec.options.clone();
    options.budget = decide(spec, share, overrides.budget);
    options.round = overrides.round;
    // The rows of the `keep` file were chosen for another budget or strength, and would make this
    // plan worse.
    if overrides.resizes() {
        options.kept.clear();
    }
    options
}

/// Applies the order of precedence at the top of this file.
pub(super) fn decide(spec: &TestSpec, share: Option<usize>, variable: Option<Budget>) -> Budget {
    match (variable, spec.options.budget) {
        // `COMBI_BUDGET` applies to a whole workspace, so it cannot suit every test. Raise it to
        // fit the pins and `xfail` rows, which must always run, so that a small budget for a quick
        // run is not an error.
        (Some(Budget::Rows(rows)), _) => {
            Budget::Rows(rows.max(spec.options.pins.len() + spec.expectations.xfail.len()))
        }
        (Some(budget), _) => budget,
        (None, Budget::Complete) => share.map_or(Budget::Complete, Budget::Rows),
        (None, written) => written,
    }
}

#[cfg(test)]
mod tests {
    use combi_core::Budget::{All, Complete, Rows};
    use combi_core::{Cell, Model};

    use super::*;
    use crate::Names;

    #[test]
    fn the_variable_comes_first_then_the_source_then_the_share() {
        let mut spec = TestSpec::new(Names::numbered(&[3, 3]), Model::new([3, 3]));
        spec.options.pins = vec![vec![Cell::new(0, 0)], vec![Cell::new(0, 1)]];
        for (variable, written, share, decided) in [
            (None, Complete, None, Complete),
            (None, Complete, Some(4), Rows(4)),
            (None, Rows(5), Some(4), Rows(5)),
            (Some(Rows(7)), Rows(5), None, Rows(7)),
            (Some(All), Complete, Some(4), All),
            // There is always room for the two pins.
            (Some(Rows(1)), Rows(5), None, Rows(2)),
        ] {
            spec.options.budget = written;
            assert_eq!(decide(&spec, share, variable), decided);
        }
    }
}
