//! Finds the guards in a body: each `return` that a row can take before it has checked anything.
//!
//! Such a row passes without having tested its values, so it must not count as coverage. Whether a
//! row has checked anything depends on the branches that it took. So calls are inserted that tell
//! the runtime of each check and each guard:
//!
//! ```text
//! if strict { check_begins(); assert!(valid(page)); }
//! if a && b { return returns_early(0); }
//! check_begins();
//! round_trip(a, b, page);
//! ```
//!
//! The walk follows `let`, `if`, `match` and plain blocks, and ends at the first check on each path.
//! It also enters closures and loops, by the stricter rule in `nested`. It cannot see into a macro,
//! so one that is named like `skip_if!` is taken to return unless the body gets past it.

mod nested;
#[cfg(test)]
mod tests;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{
    Attribute, Block, Expr, ExprIf, ExprMacro, ExprMatch, ExprReturn, Local, Pat, Result, Stmt,
    StmtMacro, Token,
};

use super::checks::{self, Purpose, ends_in_failure, has_return};
use super::own_block;
use super::reach::BodyPlace;
use crate::callback::enclosed;
use crate::parse::{AnnotatedFunction, attributes};
use crate::tokens::{is_punct, protect, words};

/// A `return` that can come before any check.
pub(crate) struct Guard {
    pub(crate) keyword: Token![return],
    /// The condition that is true in exactly the rows that return here, if it can be determined.
    pub(crate) condition: Option<Expr>,
}

/// Marks the guards and the checks in the body, if it has any guard. Each guard passes the runtime
/// its index in the list that this gives.
pub(super) fn mark(function: &mut AnnotatedFunction, private: &TokenStream) -> Vec<Guard> {
    let mut walk = GuardFinder {
        private,
        guards: Vec::new(),
    };
    if checks::has_exit(&function.body) {
        let start = BodyPlace::start(&function.signature);
        own_block::edit(function, |body| walk.body(body, start));
    }
    walk.guards
}

/// How much a statement checks.
#[derive(Clone, Copy, PartialEq)]
enum Checking {
    Nothing,
    /// Some of its branches check something, and they have been marked.
    InBranches,
    /// It is a check as a whole, and has yet to be marked.
    Whole,
}

/// One way through an `if`, a `match` or a `let … else`.
struct Branch {
    reach: BodyPlace,
    statements: Vec<Stmt>,
}

struct GuardFinder<'a> {
    private: &'a TokenStream,
    guards: Vec<Guard>,
}

impl GuardFinder<'_> {
    /// The marked body. `None` if it has no guard, or does not parse because it is half typed.
    fn body(&mut self, body: TokenStream, start: BodyPlace) -> Option<TokenStream> {
        let parser =
            |input: ParseStream| Ok((Attribute::parse_inner(input)?, Block::parse_within(input)?));
        let (attributes, mut statements) = parser.parse2(protect(body)).ok()?;
        self.block(&mut statements, start, Purpose::Effect);
        (!self.guards.is_empty()).then(|| quote!(#(#attributes)* #(#statements)*))
    }

    /// Walks statements up to the first check. `purpose` is that of the block's last expression.
    fn block(
        &mut self,
        statements: &mut Vec<Stmt>,
        mut reach: BodyPlace,
        purpose: Purpose,
    ) -> Checking {
        // In `if got == wanted { return; } panic!(…)`, the `if` is the check.
        let verdict = match statements.split_last() {
            Some((_, earlier)) if ends_in_failure(statements) => {
                earlier.iter().rposition(has_return)
            }
            _ => None,
        };
        let mut checking = Checking::Nothing;
        for index in 0..statements.len() {
            let is_last = index + 1 == statements.len();
            let own = match &mut statements[index] {
                _ if verdict == Some(index) => Checking::Whole,
                Stmt::Expr(tail, None) if is_last => self.expression(tail, &reach, purpose),
                Stmt::Expr(expression, _) => self.expression(expression, &reach, Purpose::Effect),
                Stmt::Local(local) => self.local(local, &mut reach),
                Stmt::Macro(call) if is_returning(call) => {
                    statements[index] = self.returning_macro(call);
                    Checking::Nothing
                }
                Stmt::Macro(call) => {
                    let mut call = Expr::Macro(ExprMacro {
                        attrs: Vec::new(),
                        mac: call.mac.clone(),
                    });
                    self.expression(&mut call, &reach, Purpose::Effect)
                }
                Stmt::Item(_) => Checking::Nothing,
            };
            match own {
                Checking::Nothing => {}
                Checking::InBranches => {
                    // Suggest no `forbid` for a later guard. It would also remove rows that ran a
                    // check in this statement.
                    reach.forget_conditions();
                    checking = own;
                }
                Checking::Whole => {
                    statements.insert(index, self.check_begins());
                    return Checking::InBranches;
                }
            }
        }
        checking
    }

    fn local(&mut self, local: &mut Local, reach: &mut BodyPlace) -> Checking {
        let Some(init) = &mut local.init else {
            reach.bind(&local.pat, None);
            return Checking::Nothing;
        };
        let value = init.expr.clone();
        let checking = if let Some((_, otherwise)) = &mut init.diverge {
            let matched = reach.arm(&value, &[&local.pat]);
            let unmatched = reach.arm(&value, &[&local.pat, &syn::parse_quote!(_)]);
            let mut branches = [Branch::of(otherwise, unmatched), Branch::empty(matched)];
            let checking = self.branches(&value, &mut branches, reach, Purpose::Effect);
            **otherwise = branches[0].to_expression();
            checking
        } else if matches!(&local.pat, Pat::Wild(_)) || is_unit(&local.pat) {
            self.expression(&mut init.expr, reach, Purpose::Effect)
        } else {
            self.expression(&mut init.expr, reach, Purpose::Value)
        };
        let is_certain = !local.attrs.iter().any(|it| it.path().is_ident("cfg"));
        reach.bind(&local.pat, is_certain.then_some(&*value));
        checking
    }

    fn expression(
        &mut self,
        expression: &mut Expr,
        reach: &BodyPlace,
        purpose: Purpose,
    ) -> Checking {
        let mut reach = reach.clone();
        if has_cfg(expression) {
            reach.is_conditional = true;
            reach.forget_conditions();
        }
        match expression {
            Expr::Group(group) => self.expression(&mut group.expr, &reach, purpose),
            Expr::Paren(paren) => self.expression(&mut paren.expr, &reach, purpose),
            Expr::Block(block) => self.block(&mut block.block.stmts, reach, purpose),
            Expr::Unsafe(block) => self.block(&mut block.block.stmts, reach, purpose),
            Expr::If(choice) => self.if_else(choice, &reach, purpose),
            Expr::Match(choice) => self.arms(choice, &reach, purpose),
            Expr::Return(exit) => self.exit(exit, &reach),
            Expr::Continue(exit) => {
                let keyword = exit.continue_token.span;
                self.loop_exit(expression, keyword, &reach)
            }
            Expr::Break(exit) if exit.expr.is_none() => {
                let keyword = exit.break_token.span;
                self.loop_exit(expression, keyword, &reach)
            }
            other => {
                if purpose == Purpose::Effect
                    && let Some(checking) = self.nested(other, &reach)
                {
                    return checking;
                }
                let depends_on_row = reach.is_conditional || reach.uses_row(other);
                if checks::may_check(other, purpose, depends_on_row) {
                    Checking::Whole
                } else {
                    Checking::Nothing
                }
            }
        }
    }

    fn if_else(&mut self, choice: &mut ExprIf, reach: &BodyPlace, purpose: Purpose) -> Checking {
        let (holds, fails) = reach.split(&choice.cond);
        let then = Branch {
            reach: holds,
            statements: choice.then_branch.stmts.clone(),
        };
        let otherwise = match &choice.else_branch {
            Some((_, otherwise)) => Branch::of(otherwise, fails),
            None => Branch::empty(fails),
        };
        let mut branches = [then, otherwise];
        let checking = self.branches(&choice.cond, &mut branches, reach, purpose);
        let [then, otherwise] = branches;
        choice.then_branch.stmts = then.statements;
        if let Some((_, written)) = &mut choice.else_branch {
            **written = otherwise.to_expression();
        }
        checking
    }

    fn arms(&mut self, choice: &mut ExprMatch, reach: &BodyPlace, purpose: Purpose) -> Checking {
        let mut patterns = Vec::new();
        let mut branches = Vec::new();
        for arm in &choice.arms {
            patterns.push(&arm.pat);
            branches.push(Branch::of(&arm.body, reach.arm(&choice.expr, &patterns)));
        }
        if choice.arms.iter().any(has_cfg) {
            branches
                .iter_mut()
                .for_each(|it| it.reach.forget_conditions());
        }
        let checking = self.branches(&choice.expr, &mut branches, reach, purpose);
        for (arm, branch) in choice.arms.iter_mut().zip(&branches) {
            *arm.body = branch.to_expression();
        }
        checking
    }

    /// Walks the branches that `head` chooses between.
    fn branches(
        &mut self,
        head: &Expr,
        branches: &mut [Branch],
        reach: &BodyPlace,
        purpose: Purpose,
    ) -> Checking {
        // If one branch fails the test, the choice is itself a check: a row that takes another
        // branch has passed it.
        let is_a_test = branches.iter().any(Branch::fails);
        let is_check = if branches.iter().any(Branch::leaves) {
            // In `match parse(text) { Ok(_) => return, Err(error) => panic!(…) }`, every branch
            // ends the test. The `return` skips nothing, so the `match` is a check and not a guard.
            let ends_here = branches.iter().all(|it| it.fails() || it.leaves());
            checks::asserts(head) || (is_a_test && ends_here)
        } else {
            is_a_test || checks::may_check(head, Purpose::Value, reach.uses_row(head))
        };
        if is_check {
            return Checking::Whole;
        }
        let mut checking = Checking::Nothing;
        for branch in branches {
            let own = if is_a_test && !branch.leaves() {
                branch.begin_with(self.check_begins());
                Checking::InBranches
            } else {
                self.block(&mut branch.statements, branch.reach.clone(), purpose)
            };
            if own != Checking::Nothing {
                checking = own;
            }
        }
        checking
    }

    fn exit(&mut self, exit: &mut ExprReturn, reach: &BodyPlace) -> Checking {
        if !exit.expr.as_deref().is_none_or(checks::is_success) {
            // As in `return round_trip(page);`.
            return Checking::Whole;
        }
        if reach.is_conditional && (!reach.is_nested || reach.has_plain_condition()) {
            let call = self.add_guard(exit.return_token.span, reach.condition());
            exit.expr = Some(Box::new(Expr::Verbatim(match &exit.expr {
                Some(value) => quote!({ #call; #value }),
                None => call,
            })));
        }
        Checking::Nothing
    }

    /// Marks a `continue` or a `break`, if it is a guard.
    fn loop_exit(&mut self, exit: &mut Expr, keyword: Span, reach: &BodyPlace) -> Checking {
        if reach.has_plain_condition() {
            let call = self.add_guard(keyword, reach.condition());
            *exit = Expr::Verbatim(quote!({ #call; #exit }));
        }
        Checking::Nothing
    }

    /// The macro as a guard that is taken beforehand, and given back if the body goes on.
    fn returning_macro(&mut self, call: &StmtMacro) -> Stmt {
        let (private, guard) = (self.private, self.add_guard(call.mac.bang_token.span, None));
        let marked = quote!(#guard; #call #[allow(unreachable_code)] let () = #private::goes_on());
        Stmt::Expr(Expr::Verbatim(marked), Some(Default::default()))
    }

    /// Lists a guard, and gives the call which says that a row takes it.
    fn add_guard(&mut self, place: Span, condition: Option<Expr>) -> TokenStream {
        let (private, index) = (self.private, self.guards.len());
        let keyword = Token![return](place);
        self.guards.push(Guard { keyword, condition });
        quote!(#private::returns_early(#index))
    }

    fn check_begins(&self) -> Stmt {
        let private = self.private;
        Stmt::Expr(
            Expr::Verbatim(quote!(#private::check_begins())),
            Some(Default::default()),
        )
    }
}

impl Branch {
    fn of(expression: &Expr, reach: BodyPlace) -> Self {
        let statements = vec![Stmt::Expr(expression.clone(), None)];
        Self { reach, statements }
    }

    fn empty(reach: BodyPlace) -> Self {
        let statements = Vec::new();
        Self { reach, statements }
    }

    fn begin_with(&mut self, statement: Stmt) {
        match &mut self.statements[..] {
            // Around the user's braces, a second pair would draw the lint `unused_braces`.
            [Stmt::Expr(Expr::Block(only), None)] => only.block.stmts.insert(0, statement),
            _ => self.statements.insert(0, statement),
        }
    }

    fn fails(&self) -> bool {
        ends_in_failure(&self.statements)
    }

    /// Whether it may return without failing.
    fn leaves(&self) -> bool {
        !self.fails() && self.statements.iter().any(has_return)
    }

    fn to_expression(&self) -> Expr {
        match &self.statements[..] {
            [Stmt::Expr(only, None)] => only.clone(),
            statements => Expr::Verbatim(quote!({ #(#statements)* })),
        }
    }
}

fn is_returning(call: &StmtMacro) -> bool {
    call.semi_token.is_some() && checks::may_return(&attributes::name(&call.mac.path))
}

fn is_unit(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Tuple(tuple) if tuple.elems.is_empty())
}

/// Whether the code starts with a `#[cfg(…)]`.
fn has_cfg(code: &impl ToTokens) -> bool {
    let mut tokens = code.to_token_stream().into_iter();
    while tokens.next().is_some_and(|it| is_punct(&it, '#')) {
        if words(&tokens.next()).first().is_some_and(|it| it == "cfg") {
            return true;
        }
    }
    false
}

/// Guards travel as tokens from the attribute to the pass that knows the factors.
impl ToTokens for Guard {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { keyword, condition } = self;
        tokens.extend(quote!(#keyword (#condition)));
    }
}

impl Parse for Guard {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self {
            keyword: input.parse()?,
            condition: syn::parse2(enclosed(input)?).ok(),
        })
    }
}
