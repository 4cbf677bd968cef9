//! Comparisons in constraints: equality of any values, and order and arithmetic on integers.

use std::collections::BTreeSet;

use combi_core::{Comparison, Constraint, Operator, Term};
use syn::{BinOp, Error, Expr, ExprBinary, Result, UnOp};

use super::namespace::{Namespace, Subject, name_of};
use crate::parse::list::TOO_DEEP;
use crate::value::compare::{self, Answer};
use crate::value::{Shape, integer, peel, select};

/// What comparisons assumed of values that a macro cannot see. The summary tells the user.
#[derive(Default)]
pub(crate) struct Guesses {
    /// Pairs of values that were taken as equal.
    pub(crate) equated: BTreeSet<String>,
    /// Values that were taken to differ from others.
    pub(crate) distinguished: BTreeSet<String>,
}

impl Guesses {
    /// The constraint that `subject` matches `pattern`.
    pub(super) fn select(&mut self, pattern: &Shape, subject: Subject) -> Result<Constraint> {
        let selection = select::select(pattern, subject.values, subject.name)?;
        if !selection.doubtful.is_empty() {
            for &value in selection.doubtful.iter().chain(&selection.named) {
                self.distinguish(subject, value);
            }
        }
        Ok(Constraint::one_of(subject.factor, selection.named))
    }

    /// The constraint that two factors have equal values.
    fn equal(&mut self, left: Subject, right: Subject) -> Constraint {
        let mut pairs = Vec::new();
        for (own, value) in left.values.iter().enumerate() {
            let mut partners = Vec::new();
            for (other, partner) in right.values.iter().enumerate() {
                let answer = compare::values(&value.shape, &partner.shape);
                partners.extend(answer.holds().then_some(other));
                match answer {
                    Answer::Yes | Answer::No => {}
                    Answer::ProbablyYes => {
                        let (own, other) = (cell(left, own), cell(right, other));
                        self.equated.insert(format!("{own} and {other}"));
                    }
                    _ => {
                        self.distinguish(left, own);
                        self.distinguish(right, other);
                    }
                }
            }
            if !partners.is_empty() {
                let partners = Constraint::one_of(right.factor, partners);
                let own = Constraint::is(left.factor, own);
                pairs.push(Constraint::all([own, partners]));
            }
        }
        Constraint::any(pairs)
    }

    fn distinguish(&mut self, subject: Subject, value: usize) {
        if !compare::is_known(&subject.values[value].shape) {
            self.distinguished.insert(cell(subject, value));
        }
    }
}

fn cell(subject: Subject, value: usize) -> String {
    format!("{}={}", subject.full_name, subject.values[value].label)
}

pub(super) fn named(operator: BinOp) -> Option<Comparison> {
    Some(match operator {
        BinOp::Eq(_) => Comparison::Eq,
        BinOp::Ne(_) => Comparison::Ne,
        BinOp::Lt(_) => Comparison::Lt,
        BinOp::Le(_) => Comparison::Le,
        BinOp::Gt(_) => Comparison::Gt,
        BinOp::Ge(_) => Comparison::Ge,
        _ => return None,
    })
}

pub(super) fn translate(
    scope: &Namespace,
    whole: &ExprBinary,
    comparison: Comparison,
    guesses: &mut Guesses,
) -> Result<Constraint> {
    let (left, right) = (&*whole.left, &*whole.right);
    let mut sides = Sides {
        scope,
        subjects: Vec::new(),
    };
    sides.collect(left, 0)?;
    sides.collect(right, 0)?;
    sides.refuse_ambiguous()?;
    if let Comparison::Eq | Comparison::Ne = comparison
        && let Some(equal) = sides.equality(left, right, guesses)?
    {
        let is_eq = comparison == Comparison::Eq;
        return Ok(if is_eq { equal } else { !equal });
    }
    let name = [left, right].into_iter().find(|it| name_of(it).is_some());
    if let Some(name) = name.filter(|_| sides.subjects.is_empty()) {
        return Err(scope.unknown(name));
    }
    let compared = Constraint::Compare(sides.term(left)?, comparison, sides.term(right)?);
    if compared.can_overflow() {
        bail!(
            whole,
            "for some values this overflows the 128-bit signed integers that constraints \
             compute with; divide instead of multiplying, or name values with `matches!`"
        );
    }
    Ok(compared)
}

/// The two sides of one comparison.
struct Sides<'a> {
    scope: &'a Namespace<'a>,
    /// The factors that stand in them, each with its place.
    subjects: Vec<(Subject<'a>, &'a Expr)>,
}

impl<'a> Sides<'a> {
    fn collect(&mut self, side: &'a Expr, depth: usize) -> Result<()> {
        match peel(side) {
            _ if depth >= Constraint::MAX_DEPTH / 2 => bail!(side, "{TOO_DEEP}"),
            Expr::Binary(it) => {
                self.collect(&it.left, depth + 1)?;
                self.collect(&it.right, depth + 1)?;
            }
            Expr::Unary(it) => self.collect(&it.expr, depth + 1)?,
            Expr::Cast(it) => self.collect(&it.expr, depth + 1)?,
            _ => self
                .subjects
                .extend(self.scope.find(side).map(|subject| (subject, side))),
        }
        Ok(())
    }

    fn refuse_ambiguous(&self) -> Result<()> {
        for (owner, own_place) in &self.subjects {
            for (_, place) in &self.subjects {
                let name = name_of(place).unwrap_or_default();
                let is_other = !std::ptr::eq(*place, *own_place);
                if is_other && owner.values.iter().any(|it| it.label == name) {
                    bail!(
                        place,
                        "`{name}` is both a factor and a value of `{}`; write `\"{name}\"` for the value, or rename one",
                        owner.name
                    );
                }
            }
        }
        Ok(())
    }

    /// `left == right`, unless it takes arithmetic to decide.
    fn equality(
        &self,
        left: &Expr,
        right: &Expr,
        guesses: &mut Guesses,
    ) -> Result<Option<Constraint>> {
        let (subject, other) = match (self.scope.find(left), self.scope.find(right)) {
            (Some(left), Some(right)) => return Ok(Some(guesses.equal(left, right))),
            (Some(subject), None) if self.subjects.len() == 1 => (subject, right),
            (None, Some(subject)) if self.subjects.len() == 1 => (subject, left),
            _ => return Ok(None),
        };
        let bare = guesses.select(&Shape::of(peel(other)), subject);
        match bare.or_else(|it| guesses.select(&Shape::of(other), subject).or(Err(it))) {
            Ok(equal) => Ok(Some(equal)),
            Err(_) if matches!(peel(other), Expr::Binary(_)) && integer::of(other).is_none() => {
                Ok(None)
            }
            Err(error) => Err(self.scope.misspelt(other).unwrap_or(error)),
        }
    }

    fn term(&self, expression: &Expr) -> Result<Term> {
        let ty = self.subjects.iter().find_map(|(it, _)| it.integer_type);
        if let Some(number) = integer::beside(expression, ty) {
            return Ok(Term::Constant(number));
        }
        if let Some(subject) = self.scope.find(expression) {
            let refuse = |value| select::not_a_number(value, subject.name, expression);
            let numbers = subject
                .values
                .iter()
                .map(|it| it.shape.integer().ok_or_else(|| refuse(it)));
            let (factor, numbers) = (subject.factor, numbers.collect::<Result<_>>()?);
            return Ok(Term::Factor { factor, numbers });
        }
        match peel(expression) {
            Expr::Binary(it) => {
                let (operator, left) = (arithmetic(it)?, self.term(&it.left)?);
                Ok(Term::binary(left, operator, self.term(&it.right)?))
            }
            Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => Ok(Term::binary(
                Term::Constant(0),
                Operator::Sub,
                self.term(&it.expr)?,
            )),
            Expr::Cast(cast) => bail!(
                cast,
                "integers have no types in a constraint; remove the cast"
            ),
            _ => self.labelled_number(expression).map(Term::Constant),
        }
    }

    /// The number behind a label of one of the compared factors, as in `page < huge`.
    fn labelled_number(&self, name: &Expr) -> Result<i128> {
        let shape = Shape::of(peel(name));
        let text = shape.name();
        let values = self.subjects.iter().flat_map(|(it, _)| it.values);
        let numbers: Vec<_> = values
            .filter(|it| it.label == text)
            .map(|it| it.shape.integer())
            .collect();
        let message = match numbers[..] {
            [Some(number), ..] if numbers.iter().all(|other| *other == Some(number)) => {
                return Ok(number);
            }
            [Some(_), ..] => {
                format!("`{text}` labels different values of these factors; write the number")
            }
            _ => format!(
                "`{text}` is neither a factor nor an integer literal, and a macro sees only tokens; \
                 write the number, or name values with `matches!`"
            ),
        };
        Err(self
            .scope
            .misspelt(name)
            .unwrap_or_else(|| Error::new_spanned(name, message)))
    }
}

fn arithmetic(binary: &ExprBinary) -> Result<Operator> {
    match binary.op {
        BinOp::Div(_) | BinOp::Rem(_) if integer::of(&binary.right) == Some(0) => {
            bail!(binary, "this divides by zero")
        }
        BinOp::Add(_) => Ok(Operator::Add),
        BinOp::Sub(_) => Ok(Operator::Sub),
        BinOp::Mul(_) => Ok(Operator::Mul),
        BinOp::Div(_) => Ok(Operator::Div),
        BinOp::Rem(_) => Ok(Operator::Rem),
        _ => bail!(
            binary,
            "arithmetic on factors takes `+`, `-`, `*`, `/` and `%`"
        ),
    }
}
