//! Picks the best of some factors or values.

use super::TieBreak;
use crate::random::Random;

/// Scores that differ by less are equal but for rounding. The lightest tuple weighs 1.
const TOLERANCE: f64 = 1e-7;

/// A tie-break, with what it needs to know of each item.
pub(super) struct Ranking {
    preferences: Vec<f64>,
    is_random: bool,
}

impl Ranking {
    /// `uncovered` gives the weight of the uncovered tuples that each item is in, and `uses` the
    /// number of rows that hold it.
    pub(super) fn new(tie: TieBreak, uncovered: &[f64], uses: impl Fn(usize) -> usize) -> Self {
        let preference = |item: usize| match tie {
            TieBreak::First | TieBreak::Random => 0.0,
            TieBreak::MostUncovered => uncovered[item],
            TieBreak::LeastUsed => -(uses(item) as f64),
        };
        Self {
            preferences: (0..uncovered.len()).map(preference).collect(),
            is_random: tie == TieBreak::Random,
        }
    }

    /// Removes and returns the item with the highest score, or any item if there are no scores.
    pub(super) fn take_best(
        &self,
        items: &mut Vec<usize>,
        scores: Option<&[f64]>,
        random: &mut Random,
    ) -> usize {
        items.remove(match scores {
            Some(scores) => self.best(items, scores, random),
            None => random.below(items.len()),
        })
    }

    fn best(&self, items: &[usize], scores: &[f64], random: &mut Random) -> usize {
        let preferences = self.preferences.as_slice();
        let (mut best, mut equals, mut at) = (0, 1, 1);
        while at < items.len() {
            let (item, rival) = (items[at], items[best]);
            let lead = scores[item] - scores[rival];
            let is_tie = lead.abs() <= TOLERANCE;
            if lead > TOLERANCE || is_tie && preferences[item] > preferences[rival] {
                (best, equals) = (at, 1);
            } else if is_tie && self.is_random {
                equals += 1;
                if random.below(equals) == 0 {
                    best = at;
                }
            }
            at += 1;
        }
        best
    }
}
