//! One comparison in a constraint, such as `codec == Raw` or `page * threads <= 4096`.
//!
//! `==` and `!=` work on any values. Order and arithmetic need integers that the macro can see.

use combi_core::{Comparison, Constraint, Operator, Term};
use syn::{BinOp, Error, Expr, ExprBinary, Result, UnOp};

use super::equality;
use super::namespace::{NamedFactor, Namespace, name_of};
use crate::parse::list::TOO_DEEP;
use crate::value::{Shape, integer, peel, select};

/// The comparison that a Rust operator makes, if it makes one.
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
) -> Result<Constraint> {
    let (left, right) = (&*whole.left, &*whole.right);
    let mut operands = Operands {
        scope,
        subjects: Vec::new(),
    };
    operands.collect(left, 0)?;
    operands.collect(right, 0)?;
    operands.refuse_ambiguous()?;
    if let Comparison::Eq | Comparison::Ne = comparison
        && let Some(equal) = operands.equality(whole)?
    {
        let is_eq = comparison == Comparison::Eq;
        return Ok(if is_eq { equal } else { !equal });
    }
    let name = [left, right].into_iter().find(|it| name_of(it).is_some());
    if operands.subjects.is_empty()
        && let Some(name) = name
    {
        return Err(scope.unknown(name));
    }
    let compared = Constraint::Compare(operands.term(left)?, comparison, operands.term(right)?);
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
struct Operands<'a> {
    scope: &'a Namespace<'a>,
    /// The factors that stand in them, each with its place.
    subjects: Vec<(NamedFactor<'a>, &'a Expr)>,
}

impl<'a> Operands<'a> {
    /// Finds the factors in one side, however deep in its arithmetic.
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

    /// In `mode == fast`, `fast` must not be both a factor and the label of a value of `mode`.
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

    /// The constraint that the sides are equal, or `None` if it takes arithmetic to decide that.
    fn equality(&self, whole: &ExprBinary) -> Result<Option<Constraint>> {
        let (left, right) = (&*whole.left, &*whole.right);
        let (subject, other) = match (self.scope.find(left), self.scope.find(right)) {
            (Some(left), Some(right)) => return equality::between(left, right, whole).map(Some),
            (Some(subject), None) if self.subjects.len() == 1 => (subject, right),
            (None, Some(subject)) if self.subjects.len() == 1 => (subject, left),
            _ => return Ok(None),
        };
        // Parentheses usually only group, but they may also be part of a value's label.
        let matching = |value| equality::matching(&Shape::of(value), subject);
        match matching(peel(other)).or_else(|error| matching(other).or(Err(error))) {
            Ok(equal) => Ok(Some(equal)),
            Err(_) if matches!(peel(other), Expr::Binary(_)) && integer::of(other).is_none() => {
                Ok(None)
            }
            Err(error) => Err(self.scope.misspelt(other).unwrap_or(error)),
        }
    }

    /// One side as integer arithmetic.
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
            let factor = subject.factor;
            let numbers = numbers.collect::<Result<_>>()?;
            return Ok(Term::Factor { factor, numbers });
        }
        match peel(expression) {
            Expr::Binary(it) => {
                let operator = arithmetic(it)?;
                let left = self.term(&it.left)?;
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
                "`{text}` is neither a factor nor an integer literal, and a macro cannot see the value of \
                 a constant; write the number, or name values with `matches!`"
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
