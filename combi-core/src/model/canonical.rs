//! One spelling for all the rules that mean the same.
//!
//! The search follows the shape of a rule. So `a > b`, and a list of the pairs for which that is
//! true, lead it to different rows of about the same coverage. Rewriting each rule from its truth
//! table makes the rows depend only on what the rules mean.

use std::sync::Arc;

use super::{Constraint, Model, Term};

/// A rule over more combinations keeps its spelling, since its table would slow the search.
const MOST_COMBINATIONS: usize = 1024;

impl Model {
    /// The same model, whose plans do not depend on how each rule was spelt.
    ///
    /// This holds for rules that mention factors with at most 1,024 combinations between them. The
    /// rules stay in the same order, so their indices do not change.
    ///
    /// ```
    /// use combi_core::{Constraint, Model};
    ///
    /// let model = |rule| Model::new([3, 3]).require(rule).with_canonical_rules();
    /// assert_eq!(model(!Constraint::is(1, 0)), model(Constraint::one_of(1, [2, 1])));
    /// ```
    #[must_use]
    pub fn with_canonical_rules(mut self) -> Self {
        // An invalid model is left unchanged, so that `Space::new` reports its error.
        if self.check().is_ok() {
            let levels = self.levels.clone();
            for rule in Arc::make_mut(&mut self.required)
                .iter_mut()
                .chain(&mut self.avoided)
            {
                if let Some(table) = as_table(rule, &levels) {
                    *rule = table;
                }
            }
        }
        self
    }
}

fn as_table(rule: &Constraint, levels: &[usize]) -> Option<Constraint> {
    let mut is_mentioned = vec![false; levels.len()];
    rule.visit_mentions(&mut |factor, _| is_mentioned[factor] = true);
    let mut factors = Vec::new();
    let mut combinations = 1_usize;
    for (factor, &level) in levels.iter().enumerate() {
        if is_mentioned[factor] {
            factors.push((factor, level));
            combinations = combinations.saturating_mul(level);
        }
    }
    if combinations > MOST_COMBINATIONS || rule.can_overflow() {
        return None;
    }
    let mut row = vec![0; levels.len()];
    let holds = |values: &[usize]| {
        for (&(factor, _), &value) in factors.iter().zip(values) {
            row[factor] = value;
        }
        rule.holds(&row)
    };
    Constraint::from_fn(&factors, holds).ok()
}

impl Constraint {
    /// Calls `visit` for each use of a factor: with the values that the rule tests it for, or with
    /// `None` in arithmetic, where every value may give another result.
    pub(crate) fn visit_mentions(&self, visit: &mut dyn FnMut(usize, Option<&[usize]>)) {
        match self {
            Self::OneOf { factor, values } => visit(*factor, Some(values)),
            Self::Not(inner) => inner.visit_mentions(visit),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.visit_mentions(visit);
                }
            }
            Self::Compare(left, _, right) => {
                left.visit_mentions(visit);
                right.visit_mentions(visit);
            }
        }
    }
}

impl Term {
    fn visit_mentions(&self, visit: &mut dyn FnMut(usize, Option<&[usize]>)) {
        match self {
            Self::Constant(_) => {}
            Self::Factor { factor, .. } => visit(*factor, None),
            Self::Binary(left, _, right) => {
                left.visit_mentions(visit);
                right.visit_mentions(visit);
            }
        }
    }
}
