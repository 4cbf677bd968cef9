//! Comparisons in constraints: equality of any values, and order and arithmetic on integers.

use std::collections::BTreeSet;

use combi_core::{Comparison, Constraint, Operator, Term};
use syn::{BinOp, Error, Expr, ExprBinary, Result, UnOp};

use super::scope::{Scope, Subject, name_of};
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
                        self.equated.insert(format!(
                            "{} and {}",
                            cell(left, own),
                            cell(right, other)
                        ));
                    }
                    _ => {
                        self.distinguish(left, own);
                        self.distinguish(right, other);
                    }
                }
            }
            if !partners.is_empty() {
                let partners = Constraint::one_of(right.factor, partners);
                pairs.push(Constraint::all([
                    Constraint::is(left.factor, own),
                    partners,
                ]));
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
    scope: &Scope,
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
        return Ok(if comparison == Comparison::Eq {
            equal
        } else {
            !equal
        });
    }
    if sides.subjects.is_empty()
        && let Some(name) = [left, right]
            .into_iter()
            .find(|side| name_of(side).is_some())
    {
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
    scope: &'a Scope<'a>,
    /// The factors that stand in them, each with its place.
    subjects: Vec<(Subject<'a>, &'a Expr)>,
}

impl<'a> Sides<'a> {
    fn collect(&mut self, side: &'a Expr, depth: usize) -> Result<()> {
        match peel(side) {
            _ if depth >= Constraint::MAX_DEPTH / 2 => {
                return Err(Error::new_spanned(side, TOO_DEEP));
            }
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
            for (_, place) in self
                .subjects
                .iter()
                .filter(|(_, it)| !std::ptr::eq(*it, *own_place))
            {
                let name = name_of(place).unwrap_or_default();
                if owner.values.iter().any(|value| value.label == name) {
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
        match guesses.select(&Shape::of(other), subject) {
            Ok(equal) => Ok(Some(equal)),
            Err(_) if matches!(peel(other), Expr::Binary(_)) && integer::of(other).is_none() => {
                Ok(None)
            }
            Err(error) => Err(self.scope.misspelt(other).unwrap_or(error)),
        }
    }

    fn term(&self, expression: &Expr) -> Result<Term> {
        if let Some(number) = integer::of(expression) {
            return Ok(Term::Constant(number));
        }
        if let Some(Subject {
            name,
            factor,
            values,
            ..
        }) = self.scope.find(expression)
        {
            let numbers = values.iter().map(|it| {
                it.shape
                    .integer()
                    .ok_or_else(|| select::not_a_number(it, name, expression))
            });
            return Ok(Term::Factor {
                factor,
                numbers: numbers.collect::<Result<_>>()?,
            });
        }
        match peel(expression) {
            Expr::Binary(it) => {
                let operator = arithmetic(it).map_err(|message| Error::new_spanned(it, message))?;
                Ok(Term::binary(
                    self.term(&it.left)?,
                    operator,
                    self.term(&it.right)?,
                ))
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
        let shape = Shape::of(name);
        let (text, values) = (
            shape.name(),
            self.subjects.iter().flat_map(|(it, _)| it.values),
        );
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

fn arithmetic(binary: &ExprBinary) -> std::result::Result<Operator, &'static str> {
    match binary.op {
        BinOp::Div(_) | BinOp::Rem(_) if integer::of(&binary.right) == Some(0) => {
            Err("this divides by zero")
        }
        BinOp::Add(_) => Ok(Operator::Add),
        BinOp::Sub(_) => Ok(Operator::Sub),
        BinOp::Mul(_) => Ok(Operator::Mul),
        BinOp::Div(_) => Ok(Operator::Div),
        BinOp::Rem(_) => Ok(Operator::Rem),
        _ => Err("arithmetic on factors takes `+`, `-`, `*`, `/` and `%`"),
    }
}
