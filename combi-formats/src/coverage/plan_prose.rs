//! The sentences that describe the coverage of rows that were planned or measured, but not run.

use std::borrow::Borrow;

use combi_core::{Limits, Model, Space};

use super::report::CoverageReport;
use crate::text::wording;

impl<S: Borrow<Space>> CoverageReport<S> {
    /// `9 rows cover 54 of 54 pairs (100%)`, then an indented line for each group and each remark.
    pub fn lines(&self) -> Vec<String> {
        let (plan, whole) = (self.plan(), self.scopes()[0].planned);
        let rows = wording::count(plan.rows.len(), self.noun);
        let verb = if plan.rows.len() == 1 {
            "covers"
        } else {
            "cover"
        };
        let mut first = format!("{rows} {verb} {}", wording::coverage(whole));
        if let Some(most) = self.most_possible() {
            first += &format!("; {}", wording::bound(whole.covered, most));
        }
        if self.is_fewest_possible() {
            first += "; the fewest possible";
        }

        let mut details = Vec::new();
        for scope in &self.scopes()[1..] {
            let coverage = wording::coverage(scope.planned);
            details.push(format!("{}: {coverage}", self.scope_name(scope.index)));
        }
        if !whole.is_complete() {
            let unused = self.space().unused_values(&plan.rows);
            let note = self.note_on_values("never used", &unused);
            details.extend(note.map(|note| note.to_string()));
        }
        details.extend(self.complete_budget());
        details.extend(plan.facts.kept.as_ref().map(wording::kept));
        details.extend(self.place_in_cycle());
        if self.interrupted {
            details.push("interrupted: this is the best plan so far".to_owned());
        }
        let details = details.iter().map(|detail| format!("  {detail}"));
        [first].into_iter().chain(details).collect()
    }

    /// A line for the coverage at the next strength up, unless that has over `most_tuples`.
    pub fn next_strength_line(&self, most_tuples: u64) -> Option<String> {
        let model = self.space().model();
        let strength = model.strength() + 1;
        if strength > model.levels().len().min(Model::MAX_STRENGTH) {
            return None;
        }
        let mut cheap = Limits::NONE;
        (cheap.tuples, cheap.conflicts) = (most_tuples, 1000);
        let space = Space::new(model.clone().with_strength(strength), cheap).ok()?;
        let coverage = space.coverage(0, &self.plan().rows);
        Some(format!("  also {}", wording::coverage(coverage)))
    }

    /// `group a, b, c`, for any scope but the first.
    pub fn scope_name(&self, scope: usize) -> String {
        format!("group {}", wording::list(&self.scopes()[scope].group, 8))
    }
}
