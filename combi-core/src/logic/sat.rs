//! A clause-learning SAT solver, held to a limit so that no model can hang it.
//!
//! Planning asks very many easy questions, and cares which solution it gets. So the caller lists
//! the literals to try, and the solver chooses for itself only once a question proves hard.
//!
//! A *question* is one call of `solve`, and a *conflict* is a dead end at which some clause is
//! false. *Patience* is the number of conflicts that the caller still allows.

use super::propagator::{Clause, Lit, Propagator};
use crate::Error;

/// After this many conflicts in one question, the solver decides the variables of recent conflicts
/// before the caller's preferred literals.
const CONFLICTS_OF_AN_EASY_QUESTION: u64 = 30;

/// One question gives up here, whatever patience is left, so that a refusal comes in seconds.
const MOST_CONFLICTS_IN_A_QUESTION: u64 = 100_000;

const CONFLICTS_PER_RESTART: u64 = 100;

/// At this many learned clauses, the longer half is forgotten.
const MOST_LEARNED: usize = 4000;

/// Work without conflicts uses up patience too, or millions of easy questions would add up to a
/// hang. This many steps, plus 10 for each variable, count as one conflict.
const STEPS_PER_CONFLICT: u64 = 10_000;

#[derive(Clone)]
pub(super) struct Sat {
    pub(super) state: Propagator,
    /// Whether the clauses contradict each other, whatever is assumed.
    is_refuted: bool,
    learned: Vec<Clause>,
    /// The literals of recent conflicts, the latest last.
    recent: Vec<Lit>,
    /// By variable. All false between calls.
    marks: Box<[bool]>,
    /// The required literal that the last question found false.
    failed: Option<Lit>,
}

impl Sat {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            state: Propagator::new(variables),
            is_refuted: false,
            learned: Vec::new(),
            recent: Vec::new(),
            marks: vec![false; variables].into(),
            failed: None,
        }
    }

    /// Adds a clause, while nothing is decided. Gives its place, if it had to be stored.
    pub(super) fn add(&mut self, mut clause: Vec<Lit>) -> Option<Clause> {
        clause.sort_unstable();
        clause.dedup();
        clause.retain(|&lit| self.state.value(lit) != Some(false));
        if clause.iter().any(|&lit| self.state.value(lit).is_some())
            || clause.windows(2).any(|pair| pair[0] == !pair[1])
        {
            return None;
        }
        match clause[..] {
            [] => self.is_refuted = true,
            [unit] => {
                self.state.imply(unit, None);
                self.is_refuted |= self.state.propagate().is_some();
            }
            _ => return Some(self.state.attach(&clause)),
        }
        None
    }

    /// Makes `lit` true and propagates, unless that ends in a conflict. Then nothing changes.
    pub(super) fn assume(&mut self, lit: Lit) -> bool {
        self.state.value(lit).unwrap_or_else(|| {
            self.state.decide(lit);
            let is_consistent = self.state.propagate().is_none();
            if !is_consistent {
                self.state.backtrack(self.state.level() - 1);
            }
            is_consistent
        })
    }

    /// Looks for an assignment in which the `required` literals are true and no clause is false,
    /// and says whether there is one. It assigns every `preferred` literal, and makes it true where
    /// it can, the earlier ones first. The work is subtracted from `patience`.
    ///
    /// The assignment stands until the next call.
    pub(super) fn solve(
        &mut self,
        required: &[Lit],
        preferred: &[Lit],
        patience: &mut u64,
    ) -> Result<bool, Error> {
        self.recent.clear();
        self.failed = None;
        let steps_per_conflict = STEPS_PER_CONFLICT + 10 * self.marks.len() as u64;
        let (before, mut conflicts) = (self.state.steps / steps_per_conflict, 0_u64);
        let allowed = *patience;
        while !self.is_refuted {
            if conflicts.is_multiple_of(CONFLICTS_PER_RESTART) {
                self.restart();
            }
            let outcome = self.descend(required, preferred, conflicts);
            let spent = conflicts + self.state.steps / steps_per_conflict - before;
            *patience = allowed.saturating_sub(spent);
            if spent > allowed || conflicts > MOST_CONFLICTS_IN_A_QUESTION {
                self.state.backtrack(0);

                return Err(Error::TooHard);
            }
            match outcome {
                Ok(()) => return Ok(self.failed.is_none()),
                Err(conflict) => self.learn(conflict),
            }
            conflicts += 1;
        }
        Ok(false)
    }

    /// After a failure, the required literals that it came from.
    pub(super) fn blamed(&self) -> Vec<Lit> {
        let mut blamed = Vec::from_iter(self.failed);
        let mut is_involved = vec![false; self.marks.len()];
        blamed
            .iter()
            .for_each(|lit| is_involved[lit.variable()] = true);
        for &lit in self.state.trail.iter().rev() {
            let cause = self.state.causes[lit.variable()];
            if is_involved[lit.variable()] && cause.level > 0 {
                match cause.clause {
                    None => blamed.push(lit),
                    Some(clause) => (self.state.literals(clause).iter())
                        .for_each(|other| is_involved[other.variable()] = true),
                }
            }
        }
        blamed
    }

    /// Decides and propagates until all is assigned, a required literal is false, or a clause is.
    fn descend(
        &mut self,
        required: &[Lit],
        preferred: &[Lit],
        conflicts: u64,
    ) -> Result<(), Clause> {
        self.state.propagate().map_or(Ok(()), Err)?;
        self.state.steps += 50 + 2 * (required.len() + preferred.len()) as u64;
        for &lit in required {
            if self.state.value(lit) == Some(false) {
                self.failed = Some(lit);
                return Ok(());
            }
            Self::try_literal(&mut self.state, lit)?;
        }
        if conflicts > CONFLICTS_OF_AN_EASY_QUESTION {
            for &lit in self.recent.iter().rev() {
                Self::try_literal(&mut self.state, lit)?;
            }
        }
        let mut preferred = preferred;
        while let [lit, rest @ ..] = preferred {
            Self::try_literal(&mut self.state, *lit)?;
            preferred = rest;
        }
        Ok(())
    }

    fn try_literal(state: &mut Propagator, lit: Lit) -> Result<(), Clause> {
        if state.value(lit).is_none() {
            state.decide(lit);
            if let Some(conflict) = state.propagate() {
                return Err(conflict);
            }
        }
        Ok(())
    }

    /// Learns a clause that prevents this conflict from recurring.
    ///
    /// It replaces literals of the conflict by their causes until only one is left from the latest
    /// decision level (the "first unique implication point"). Then it undoes decisions until the
    /// new clause forces that variable the other way.
    fn learn(&mut self, conflict: Clause) {
        let (state, marks) = (&mut self.state, &mut self.marks);
        if state.level() == 0 {
            self.is_refuted = true;
            return;
        }
        if self.recent.len() > 8 * marks.len() {
            self.recent.drain(..self.recent.len() / 2);
        }
        let (mut lesson, mut clause) = (Vec::new(), conflict);
        let (first_marked, mut unresolved, mut place) = (self.recent.len(), 0, state.trail.len());
        let pivot = loop {
            for &lit in state.literals(clause) {
                let level = state.causes[lit.variable()].level;
                if level > 0 && !std::mem::replace(&mut marks[lit.variable()], true) {
                    self.recent.push(!lit);
                    if level == state.level() {
                        unresolved += 1;
                    } else {
                        lesson.push(lit);
                    }
                }
            }
            let latest = state.trail[..place]
                .iter()
                .rposition(|it| marks[it.variable()]);
            place = latest.expect("a conflict has a literal of the last level");
            unresolved -= 1;
            match state.causes[state.trail[place].variable()].clause {
                Some(reason) if unresolved > 0 => clause = reason,
                _ => break !state.trail[place],
            }
        };
        // A literal that the others imply adds nothing.
        let is_marked = |lit: &Lit| marks[lit.variable()];
        lesson.retain(|lit| {
            let reason = state.causes[lit.variable()].clause;
            reason.is_none_or(|it| !state.literals(it).iter().all(is_marked))
        });
        for lit in &self.recent[first_marked..] {
            marks[lit.variable()] = false;
        }
        state.steps += 100 + 20 * (self.recent.len() - first_marked) as u64;

        lesson.push(pivot);
        lesson.sort_by_key(|lit| std::cmp::Reverse(state.causes[lit.variable()].level));
        state.backtrack(
            lesson
                .get(1)
                .map_or(0, |it| state.causes[it.variable()].level),
        );
        let clause = (lesson.len() > 1).then(|| state.attach(&lesson));
        self.learned.extend(clause);
        state.imply(pivot, clause);
    }

    fn restart(&mut self) {
        self.state.backtrack(0);
        if self.learned.len() >= MOST_LEARNED {
            let learned = std::mem::take(&mut self.learned);
            let mut lessons: Vec<_> = (learned.iter().rev())
                .map(|&it| self.state.literals(it).to_vec())
                .collect();
            self.state.detach_from(learned[0]);
            lessons.sort_by_cached_key(Vec::len);
            lessons.truncate(MOST_LEARNED / 2);
            self.learned = lessons.into_iter().filter_map(|it| self.add(it)).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn solved(variables: usize, clauses: &[Vec<Lit>], required: &[Lit]) -> (bool, Sat) {
        let mut sat = Sat::new(variables);
        for clause in clauses {
            sat.add(clause.clone());
        }
        let all: Vec<_> = (0..variables).map(Lit::positive).collect();
        (
            sat.solve(required, &all, &mut u64::MAX.clone()).unwrap(),
            sat,
        )
    }

    #[test]
    fn answers_and_blame_agree_with_brute_force() {
        const VARIABLES: usize = 9;
        let (mut random, mut failures) = (Random::new(0), 0);
        let all: Vec<_> = (0..VARIABLES).map(Lit::positive).collect();
        for size in (10..50).cycle().take(120) {
            let mut draw = |count| -> Vec<_> {
                (0..count)
                    .map(|_| Lit(random.below(2 * VARIABLES) as u32))
                    .collect()
            };
            let clauses: Vec<_> = (0..size).map(|_| draw(3)).collect();
            let holds = |bits: u32, lit: &Lit| bits >> lit.variable() & 1 != lit.0 & 1;
            let solutions: Vec<_> = (0..1 << VARIABLES)
                .filter(|&bits| {
                    clauses
                        .iter()
                        .all(|it| it.iter().any(|lit| holds(bits, lit)))
                })
                .collect();
            let is_possible = |lits: &[Lit]| {
                solutions
                    .iter()
                    .any(|&bits| lits.iter().all(|it| holds(bits, it)))
            };
            // One solver answers several questions, so that what it learns is checked too.
            let (_, mut sat) = solved(VARIABLES, &clauses, &[]);
            for required in (0..8).map(|it| draw(it % 4)) {
                let answer = sat.solve(&required, &all, &mut 1000).unwrap();
                assert_eq!(answer, is_possible(&required));
                if answer {
                    assert!(sat.state.trail.len() == VARIABLES && is_possible(&sat.state.trail));
                } else {
                    failures += 1;
                    let blamed = sat.blamed();
                    assert!(blamed.iter().all(|it| required.contains(it)) && !is_possible(&blamed));
                }
            }
        }
        assert!((200..800).contains(&failures), "{failures}");
    }

    #[test]
    fn a_long_refutation_survives_restarts_and_forgetting() {
        let (pigeons, holes) = (8, 7);
        let sits = |pigeon: usize, hole: usize| Lit::positive(pigeon * holes + hole);
        let mut clauses = Vec::new();
        for pigeon in 0..pigeons {
            for (other, hole) in (0..pigeon).flat_map(|it| (0..holes).map(move |hole| (it, hole))) {
                clauses.push(vec![!sits(pigeon, hole), !sits(other, hole)]);
            }
            clauses.push((0..holes).map(|hole| sits(pigeon, hole)).collect());
        }
        assert!(!solved(pigeons * holes, &clauses, &[]).0);
        clauses.pop();
        assert!(solved(pigeons * holes, &clauses, &[]).0);
    }
}
