//! The constraint language: Rust expressions over factors, turned into the planner's trees.

use combi_core::Constraint;
use syn::parse::ParseStream;
use syn::{BinOp, Block, Expr, ExprBinary, ExprIf, Macro, Result, Stmt, Token, UnOp};

use super::namespace::{NamedFactor, Namespace};
use super::{comparison, equality};
use crate::callback::Facts;
use crate::parse::list::{self, TOO_DEEP};
use crate::parse::{Setting, attributes};
use crate::value::{Shape, Value, peel, select};

/// `if c { a } else { b }` becomes `(c && a) || (!c && b)`, which holds `c` twice, and `==` between
/// conditions does the like. This limits how deeply those nest, since each doubles the size.
const MAX_DOUBLINGS: usize = 8;

const EXPECTED: &str = "expected a condition: a comparison, a `bool` factor, `matches!(…)` or \
                        `if a { b }`, joined by `&&`, `||` and `!`";

/// Turns the conditions that the user wrote into the planner's constraints.
pub(super) struct Translator<'a> {
    scope: &'a Namespace<'a>,
}

/// How far inside a constraint an expression stands.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    doublings: usize,
}

impl Nesting {
    fn doubled(self) -> Self {
        Self {
            doublings: self.doublings + 1,
            ..self
        }
    }
}

impl<'a> Translator<'a> {
    pub(super) fn new(scope: &'a Namespace<'a>) -> Self {
        Self { scope }
    }

    /// The one condition of a `forbid(…)` or the like. `None` if an earlier error leaves it unclear.
    pub(super) fn setting(
        &self,
        setting: &Setting,
        facts: &mut Facts,
    ) -> Result<Option<Constraint>> {
        let Some(arguments) = self.scope.prepare(setting.arguments()?) else {
            return Ok(None);
        };
        match &list::plain(arguments, facts, |it| it.parse::<Expr>())?[..] {
            [condition] => self.translate(condition).map(Some),
            _ => {
                bail!(
                    setting,
                    "expected one condition; join them with `&&` or `||`, or repeat the option"
                )
            }
        }
    }

    pub(super) fn translate(&self, condition: &Expr) -> Result<Constraint> {
        self.condition(condition, Nesting::default())
    }

    fn condition(&self, expression: &Expr, outer: Nesting) -> Result<Constraint> {
        // One level of the expression can become two levels of `Constraint`, hence half the limit.
        if outer.depth >= Constraint::MAX_DEPTH / 2 || outer.doublings > MAX_DOUBLINGS {
            bail!(expression, "{TOO_DEEP}");
        }
        let inner = Nesting {
            depth: outer.depth + 1,
            ..outer
        };
        match peel(expression) {
            Expr::Binary(binary) => self.binary(binary, inner),
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => {
                Ok(!self.condition(&it.expr, inner)?)
            }
            Expr::If(branches) => self.branches(branches, inner),
            Expr::Block(it) => self.block(&it.block, inner),
            Expr::Macro(it) if attributes::name(&it.mac.path) == "matches" => {
                self.matches(&it.mac, inner)
            }
            Expr::MethodCall(it) if it.method == "is_none" && it.args.is_empty() => {
                self.is_none(&it.receiver)
            }
            Expr::MethodCall(it) if it.method == "is_some" && it.args.is_empty() => {
                Ok(!self.is_none(&it.receiver)?)
            }
            Expr::Path(_) | Expr::Field(_) => self.flag(expression),
            Expr::Assign(_) => bail!(expression, "a comparison is written `==`"),
            _ => match Shape::of(expression).truth() {
                Some(true) => Ok(Constraint::all([])),
                Some(false) => Ok(Constraint::any([])),
                None => bail!(expression, "{EXPECTED}"),
            },
        }
    }

    fn binary(&self, binary: &ExprBinary, nesting: Nesting) -> Result<Constraint> {
        let left = &binary.left;
        let op = &binary.op;
        let right = &binary.right;
        match op {
            BinOp::And(_) => self.chain(binary, nesting).map(Constraint::all),
            BinOp::Or(_) => self.chain(binary, nesting).map(Constraint::any),
            BinOp::Eq(_) | BinOp::Ne(_) if is_condition(left) || is_condition(right) => {
                let left = self.condition(left, nesting.doubled())?;
                let right = self.condition(right, nesting.doubled())?;
                let equal = left.if_else(right.clone(), !right);
                let is_eq = matches!(op, BinOp::Eq(_));
                Ok(if is_eq { equal } else { !equal })
            }
            _ => match comparison::named(*op) {
                Some(comparison) => comparison::translate(self.scope, binary, comparison),
                None => bail!(binary, "{EXPECTED}"),
            },
        }
    }

    /// The operands of `a && b && c`, which make one level of the tree however many they are.
    fn chain(&self, mut binary: &ExprBinary, nesting: Nesting) -> Result<Vec<Constraint>> {
        let mut operands = vec![&*binary.right];
        while let Expr::Binary(earlier) = &*binary.left
            && std::mem::discriminant(&earlier.op) == std::mem::discriminant(&binary.op)
        {
            binary = earlier;
            operands.push(&binary.right);
        }
        operands.push(&binary.left);
        let operands = operands.iter().rev();
        operands.map(|it| self.condition(it, nesting)).collect()
    }

    fn branches(&self, branches: &ExprIf, nesting: Nesting) -> Result<Constraint> {
        let Some((_, otherwise)) = &branches.else_branch else {
            let condition = self.condition(&branches.cond, nesting)?;
            return Ok(condition.implies(self.block(&branches.then_branch, nesting)?));
        };
        let condition = self.condition(&branches.cond, nesting.doubled())?;
        let then = self.block(&branches.then_branch, nesting)?;
        Ok(condition.if_else(then, self.condition(otherwise, nesting)?))
    }

    fn block(&self, block: &Block, nesting: Nesting) -> Result<Constraint> {
        match &block.stmts[..] {
            [Stmt::Expr(only, None)] => self.condition(only, nesting),
            [Stmt::Macro(it)]
                if it.semi_token.is_none() && attributes::name(&it.mac.path) == "matches" =>
            {
                self.matches(&it.mac, nesting)
            }
            _ => bail!(
                block,
                "expected one condition between the braces, without a `;`"
            ),
        }
    }

    /// `matches!(factor, pattern)`, perhaps with `if guard`.
    fn matches(&self, call: &Macro, nesting: Nesting) -> Result<Constraint> {
        let arguments = |input: ParseStream| {
            let (name, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
            let (pattern, None) = select::parse_pattern(input)? else {
                return Err(input.error("no `=` belongs here"));
            };
            let guard: Option<Token![if]> = input.parse()?;
            let guard = guard.map(|_| input.parse::<Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((name, pattern, guard))
        };
        let (name, pattern, guard) = call.parse_body_with(arguments).map_err(|_| {
            error!(
                call,
                "expected a factor and its values, as in `matches!(codec, Raw | Lz4)`"
            )
        })?;
        let named = equality::matching(&pattern, self.scope.require(&name)?)?;
        Ok(match guard {
            Some(guard) => Constraint::all([named, self.condition(&guard, nesting)?]),
            None => named,
        })
    }

    /// A `bool` factor that stands alone as a condition.
    fn flag(&self, name: &Expr) -> Result<Constraint> {
        let subject = self.scope.require(name)?;

        those(subject, |value| value.shape.truth()).ok_or_else(|| {
            let factor = subject.name;
let example = &subject.values[0].label;
            error!(name, "`{factor}` is not a `bool`, so it is no condition by itself; compare it, as in `{factor} == {example}`")
        })
    }

    fn is_none(&self, name: &Expr) -> Result<Constraint> {
        let subject = self.scope.require(name)?;
        let is_none = |value: &Value| match value.shape.variant()? {
            "None" => Some(true),
            "Some" => Some(false),
            _ => None,
        };
        those(subject, is_none).ok_or_else(|| {
            error!(
                name,
                "not every value of `{}` is written as `None` or `Some(…)`", subject.name
            )
        })
    }
}

/// The constraint that the subject has a value that passes `test`. `None` if `test` cannot tell for
/// some value.
fn those(subject: NamedFactor, test: impl Fn(&Value) -> Option<bool>) -> Option<Constraint> {
    let passes: Vec<_> = subject.values.iter().map(test).collect::<Option<_>>()?;
    Some(Constraint::one_of(
        subject.factor,
        (0..passes.len()).filter(|&it| passes[it]),
    ))
}

/// Whether the expression is a condition and not a value, so that `==` on it means "if and only if".
fn is_condition(expression: &Expr) -> bool {
    match peel(expression) {
        Expr::Binary(it) => {
            matches!(it.op, BinOp::And(_) | BinOp::Or(_)) || comparison::named(it.op).is_some()
        }
        Expr::Unary(it) => matches!(it.op, UnOp::Not(_)) && !matches!(peel(&it.expr), Expr::Lit(_)),
        Expr::Macro(it) => attributes::name(&it.mac.path) == "matches",
        Expr::MethodCall(it) => it.method == "is_some" || it.method == "is_none",
        _ => false,
    }
}
