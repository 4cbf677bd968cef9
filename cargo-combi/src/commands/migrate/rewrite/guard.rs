//! Turns `if condition { return; }` at the top of a body into `forbid(condition)`.
//!
//! Such a statement is called a guard. When every combination runs, a test that returns early only
//! wastes time. When only some run, that test may be the only one with some other pair of values,
//! which would then never be tested.

use combi_core::Constraint;
use syn::{Expr, ExprIf, ItemFn, Stmt};

use super::{Draft, condition, name_of};
use crate::source::attribute::last_word;
use crate::source::tokens::has_variable;

pub(super) struct GuardClause {
    /// As it was written.
    pub(super) condition: String,
    /// The lines of comment above it and inside it, which move with it.
    pub(super) comments: Vec<String>,
    pub(super) constraint: Constraint,
}

/// Returns the guards at the top of the body, up to the first whose condition cannot be evaluated.
/// Each is also removed from the body where that is safe.
pub(super) fn take(draft: &mut Draft) -> Vec<GuardClause> {
    let (file, function) = (draft.file, draft.function);
    let statements = &function.block.stmts;
    let certain = statements.iter().map_while(|statement| {
        let guard = as_guard(statement)?;
        Some((guard, condition::constraint(draft, &guard.cond)?))
    });
    let certain: Vec<_> = certain.collect();
    let rest = &statements[certain.len()..];

    let mut guards = Vec::new();
    let mut start = file.range(&function.block).start + 1;
    for ((guard, constraint), statement) in certain.into_iter().zip(statements) {
        let range = file.range(statement);
        let condition = file.range(&guard.cond);
        // Without the guard, the compiler would warn of a parameter that only it uses.
        let mut names = draft.parameters().into_iter().map(name_of);
        let leaves_unused = names.any(|name| {
            has_variable(&guard.cond, &name) && !rest.iter().any(|it| has_variable(it, &name))
        });

        let mut comments = Vec::new();
        // Another caller may pass forbidden values, and still needs the guard.
        if !leaves_unused && !draft.may_be_called() {
            // Start on the next line, since a comment after the previous statement or the opening
            // brace is not about this guard.
            let own = file.next_line_start(start).min(range.start)..range.end;
            let mut found = file.comments(own, statement);
            found.retain(|comment| !condition.contains(&comment.start));
            let first = found
                .first()
                .map_or(range.start, |it| it.start.min(range.start));
            let lines = found.into_iter().flat_map(|it| file.text[it].lines());
            comments.extend(lines.map(|line| line.trim().to_owned()));

            let mut removal = file.removal(first..range.end);
            let next_line = file.next_line_start(removal.range.end);
            if file.text[removal.range.end..next_line].trim().is_empty() {
                removal.range.end = next_line;
            }
            draft.edits.push(removal);
        }
        start = range.end;
        guards.push(GuardClause {
            condition: file.text[condition].to_owned(),
            comments,
            constraint,
        });
    }
    guards
}

/// Whether a guard stands anywhere after the `taken` ones.
pub(super) fn has_more(function: &ItemFn, taken: usize) -> bool {
    let mut rest = function.block.stmts[taken..].iter();
    rest.any(|statement| as_guard(statement).is_some())
}

/// An `if` with no `else`, which does nothing but perhaps print, and then ends the test as passed.
fn as_guard(statement: &Stmt) -> Option<&ExprIf> {
    let Stmt::Expr(Expr::If(guard), _) = statement else {
        return None;
    };
    let [before @ .., Stmt::Expr(Expr::Return(exit), _)] = &guard.then_branch.stmts[..] else {
        return None;
    };
    let prints = |statement: &Stmt| match statement {
        Stmt::Macro(call) => ["println", "eprintln"].contains(&&*last_word(&call.mac.path)),
        _ => false,
    };
    let passes = match &exit.expr {
        None => true,
        Some(value) => quote::quote!(#value).to_string() == "Ok (())",
    };
    let is_plain = guard.attrs.is_empty() && guard.else_branch.is_none();
    (is_plain && passes && before.iter().all(prints)).then_some(guard)
}
