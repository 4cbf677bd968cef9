//! The account that `generate`, `measure` and `features` give of some rows.

use combi_core::{Coverage, Limits, Model, Options, Plan, Row, Space};
use combi_formats::{Names, wording};

/// Rows of a model, and what one of them is called.
pub(crate) struct Account<'a> {
    pub(crate) space: &'a Space,
    pub(crate) names: &'a Names,
    pub(crate) rows: &'a [Row],
    pub(crate) noun: &'a str,
}

impl Account<'_> {
    /// A line for each scope's `coverage`, and one for any values that no row has.
    pub(crate) fn lines(&self, coverage: &[Coverage]) -> Vec<String> {
        let verb = if self.rows.len() == 1 {
            "covers"
        } else {
            "cover"
        };
        let rows = wording::count(self.rows.len(), self.noun);
        let mut lines = vec![format!("{rows} {verb} {}", wording::coverage(coverage[0]))];
        for (scope, &coverage) in coverage.iter().enumerate().skip(1) {
            lines.push(format!(
                "  {}: {}",
                self.scope_name(scope),
                wording::coverage(coverage)
            ));
        }
        if !coverage[0].is_complete() {
            let unused = self.space.unused_values(self.rows);
            if !unused.is_empty() {
                lines.push(format!(
                    "  never used: {}",
                    combi_formats::coverage::values(self.names, &unused)
                ));
            }
        }
        lines
    }

    /// The same for the `plan` that these rows come from, with all else that the planner knows.
    pub(crate) fn plan_lines(&self, plan: &Plan, options: &Options) -> Vec<String> {
        let mut lines = self.lines(&plan.coverage);
        // A bound of every feasible tuple says nothing.
        if plan.most_possible < plan.coverage[0].feasible {
            lines[0] += &format!(
                "; {}",
                wording::bound(plan.coverage[0].covered, plan.most_possible)
            );
        }
        let cycle = options.round.zip(plan.cycle);
        let remarks = [
            plan.complete_budget
                .map(|rows| wording::complete_budget(rows, self.noun)),
            plan.kept.as_ref().map(wording::kept),
            cycle.map(|(round, cycle)| wording::cycle(round, &cycle)),
            plan.cancelled
                .then(|| "interrupted: this is the best plan so far".to_owned()),
        ];
        lines.extend(
            remarks
                .into_iter()
                .flatten()
                .map(|remark| format!("  {remark}")),
        );
        lines
    }

    /// A line for the coverage at the next strength up, unless that has over `most_tuples`.
    pub(crate) fn next_strength_line(&self, most_tuples: u64) -> Option<String> {
        let model = self.space.model();
        let strength = model.strength() + 1;
        if strength > model.levels().len().min(Model::MAX_STRENGTH) {
            return None;
        }
        let mut cheap = Limits::NONE;
        (cheap.tuples, cheap.conflicts) = (most_tuples, 1000);
        let space = Space::new(model.clone().with_strength(strength), cheap).ok()?;
        Some(format!(
            "  also {}",
            wording::coverage(space.coverage(0, self.rows))
        ))
    }

    /// `group a, b, c`, for any scope but the first.
    pub(crate) fn scope_name(&self, scope: usize) -> String {
        let factors = self.space.scopes()[scope].factors.iter();
        let names: Vec<String> = factors.map(|&f| self.names.factor(f).to_owned()).collect();
        format!("group {}", wording::list(&names, 8))
    }
}
