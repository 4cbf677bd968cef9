//! Clauses under a partial assignment, with unit propagation by two watched literals.
//!
//! *Unit propagation* makes a clause's last literal true once all its others are false. To notice
//! that cheaply, each clause *watches* two of its literals, and is looked at only when one of those
//! becomes false. A *decision* is an assignment that was chosen, and not forced.

use std::ops::Not;

/// A variable or its negation: twice the variable's number, plus 1 if negated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lit(pub(super) u32);

impl Lit {
    pub(super) fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    pub(super) fn variable(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Where a clause lies in [`Propagator::literals`]. Its first two literals are the watched ones.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: Clause,
    /// A literal of the clause. While it is true, the clause need not be looked at.
    blocker: Lit,
}

/// How a variable got its value.
#[derive(Clone, Copy)]
pub(super) struct Reason {
    /// The number of decisions up to it.
    pub(super) level: usize,
    /// The clause that implied it, unless it was decided.
    pub(super) clause: Option<Clause>,
}

#[derive(Clone)]
pub(super) struct Propagator {
    literals: Vec<Lit>,
    /// By literal: the clauses to look at when it becomes false.
    watches: Vec<Vec<Watch>>,
    /// By literal.
    is_true: Box<[bool]>,
    /// By variable.
    pub(super) causes: Box<[Reason]>,
    /// The true literals, in the order assigned.
    pub(super) trail: Vec<Lit>,
    /// The place of each decision in the trail.
    decisions: Vec<usize>,
    /// How much of the trail has been propagated.
    propagated: usize,
    /// All work so far, in the search's steps.
    pub(super) steps: u64,
}

impl Propagator {
    pub(super) fn new(variables: usize) -> Self {
        let cause = Reason {
            level: 0,
            clause: None,
        };
        Self {
            literals: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables].into(),
            causes: vec![cause; variables].into(),
            trail: Vec::new(),
            decisions: Vec::new(),
            propagated: 0,
            steps: 0,
        }
    }

    /// The literal's value, if it has one.
    pub(super) fn value(&self, lit: Lit) -> Option<bool> {
        match self.is_true[lit.0 as usize] {
            true => Some(true),
            false if self.is_true[lit.0 as usize ^ 1] => Some(false),
            false => None,
        }
    }

    /// The number of decisions.
    pub(super) fn level(&self) -> usize {
        self.decisions.len()
    }

    pub(super) fn literals(&self, clause: Clause) -> &[Lit] {
        &self.literals[clause.start as usize..clause.end as usize]
    }

    /// Stores a clause of two or more literals, and watches the first two.
    pub(super) fn attach(&mut self, literals: &[Lit]) -> Clause {
        let start = self.literals.len() as u32;
        self.literals.extend_from_slice(literals);
        let clause = Clause {
            start,
            end: self.literals.len() as u32,
        };
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[watched.0 as usize].push(Watch { clause, blocker });
        }
        clause
    }

    /// Drops `first` and every clause stored after it. There must be no decision.
    pub(super) fn detach_from(&mut self, first: Clause) {
        self.literals.truncate(first.start as usize);
        for watches in &mut self.watches {
            watches.retain(|watch| watch.clause.start < first.start);
        }
    }

    /// Makes an unassigned literal true by choice.
    pub(super) fn decide(&mut self, lit: Lit) {
        self.decisions.push(self.trail.len());
        self.imply(lit, None);
    }

    /// Makes an unassigned literal true because of a clause.
    pub(super) fn imply(&mut self, lit: Lit, clause: Option<Clause>) {
        self.is_true[lit.0 as usize] = true;
        self.causes[lit.0 as usize / 2] = Reason {
            level: self.decisions.len(),
            clause,
        };
        self.trail.push(lit);
    }

    /// Undoes all but the first `level` decisions, and what they implied.
    pub(super) fn backtrack(&mut self, level: usize) {
        if let Some(&length) = self.decisions.get(level) {
            let mut undone = &self.trail[length..];
            while let [lit, rest @ ..] = undone {
                self.is_true[lit.0 as usize] = false;
                undone = rest;
            }
            self.trail.truncate(length);
            self.decisions.truncate(level);
            self.propagated = length;
        }
    }

    /// Assigns all that the trail implies, or gives a clause that it makes false.
    pub(super) fn propagate(&mut self) -> Option<Clause> {
        while self.propagated < self.trail.len() {
            let falsified = self.trail.as_slice()[self.propagated].0 ^ 1;
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches.as_mut_slice()[falsified as usize]);
            self.steps += 12 + 2 * watches.len() as u64;
            let (remaining, conflict) = self.visit(Lit(falsified), watches.as_mut_slice());
            watches.truncate(remaining);
            self.watches.as_mut_slice()[falsified as usize] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Moves the watches of a false literal elsewhere, or implies what is left of their clauses.
    /// Gives how many watches remain, at the front, and any clause that is false.
    fn visit(&mut self, falsified: Lit, watches: &mut [Watch]) -> (usize, Option<Clause>) {
        let (mut at, mut remaining) = (0, watches.len());
        while at < remaining {
            let Watch { clause, blocker } = watches[at];
            if self.is_true[blocker.0 as usize] {
                at += 1;
                continue;
            }
            let (literals, first) = (self.literals.as_mut_slice(), clause.start as usize);
            // One of the two watched literals is `falsified`, so XOR leaves the other.
            let other = Lit(literals[first].0 ^ literals[first + 1].0 ^ falsified.0);
            watches[at].blocker = other;
            if self.is_true[other.0 as usize] {
                at += 1;
                continue;
            }
            let mut spare = first + 2;
            while spare < clause.end as usize && self.is_true[literals[spare].0 as usize ^ 1] {
                spare += 1;
            }
            self.steps += 4 + (spare - first) as u64;
            if spare < clause.end as usize {
                let watched = literals[spare];
                (literals[first], literals[first + 1], literals[spare]) =
                    (other, watched, falsified);
                self.watches.as_mut_slice()[watched.0 as usize].push(watches[at]);
                remaining -= 1;
                watches[at] = watches[remaining];
            } else if self.is_true[other.0 as usize ^ 1] {
                return (remaining, Some(clause));
            } else {
                self.imply(other, Some(clause));
                at += 1;
            }
        }
        (remaining, None)
    }
}
