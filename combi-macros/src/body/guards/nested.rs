//! Guards inside a closure, an async block or a loop, as in `block_on(async { if a { return; } … })`.
//!
//! Leaving one of those is often part of the test's work, as in `loop { if is_done() { break; } }`.
//! So there it is a guard only if the row's values alone decide it, and nothing is called to do so.

use std::mem;

use syn::Expr;

use super::{BodyPlace, Checking, GuardFinder, Purpose, checks};

impl GuardFinder<'_> {
    /// Marks the code inside `expression`, if that has a guard. Otherwise it changes nothing.
    pub(super) fn nested(&mut self, expression: &mut Expr, reach: &BodyPlace) -> Option<Checking> {
        let mut around = expression.clone();
        let mut inner = mem::replace(inner_code(&mut around)?, syn::parse_quote!(()));
        // In `encode(codec, |chunk| …).unwrap()`, the call is a check whatever its closure does.
        if checks::may_check(&around, Purpose::Value, reach.uses_row(&around)) {
            return None;
        }
        let guards = self.guards.len();
        self.enter(&mut inner, reach.clone());
        (self.guards.len() > guards).then(|| {
            *inner_code(expression).expect("its copy has some") = inner;
            Checking::InBranches
        })
    }

    fn enter(&mut self, code: &mut Expr, mut reach: BodyPlace) {
        reach.is_nested = true;
        let block = match code {
            Expr::Closure(closure) => {
                closure.inputs.iter().for_each(|it| reach.bind(it, None));
                self.expression(&mut closure.body, &reach, Purpose::Effect);
                return;
            }
            Expr::Async(future) => &mut future.block,
            Expr::Loop(repeat) => &mut repeat.body,
            Expr::ForLoop(repeat) if is_set_up(&repeat.expr, &reach) => {
                reach.bind(&repeat.pat, None);
                &mut repeat.body
            }
            Expr::While(repeat) if is_set_up(&repeat.cond, &reach) => {
                reach.bind_variables_of(&repeat.cond);
                &mut repeat.body
            }
            _ => return,
        };
        self.block(&mut block.stmts, reach, Purpose::Effect);
    }
}

fn is_set_up(head: &Expr, reach: &BodyPlace) -> bool {
    !checks::may_check(head, Purpose::Value, reach.uses_row(head))
}

/// The loop that the expression is, or the last closure or async block that its calls are given.
fn inner_code(expression: &mut Expr) -> Option<&mut Expr> {
    match expression {
        Expr::Closure(_) | Expr::Async(_) | Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => {
            Some(expression)
        }
        Expr::Call(call) => call.args.iter_mut().rev().find_map(inner_code),
        Expr::MethodCall(call) => {
            let mut parts = call.args.iter_mut().rev().chain([&mut *call.receiver]);
            parts.find_map(inner_code)
        }
        Expr::Await(wait) => inner_code(&mut wait.base),
        Expr::Try(attempt) => inner_code(&mut attempt.expr),
        _ => None,
    }
}
