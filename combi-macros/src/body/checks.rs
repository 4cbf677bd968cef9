//! Whether a piece of a test may check something, as far as its tokens tell.

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::{Expr, Stmt};

use crate::parse::attributes;
use crate::tokens::{flatten, is_punct, spacing, words};
use crate::value::peel;

/// A function or macro with one of these words in its name is a check, as `assert_eq!` is.
const CHECKING_WORDS: [&str; 8] = [
    "assert",
    "check",
    "ensure",
    "expect",
    "panic",
    "unreachable",
    "validate",
    "verify",
];

/// These fail a test if what they get is an error. They are as common in set-up as in checks.
const UNWRAPPING: [&str; 5] = ["?", "unwrap", "unwrap_err", "expect", "expect_err"];

/// Macros that are called for their effect, and yet check nothing.
#[rustfmt::skip]
const HARMLESS_MACROS: [&str; 13] = [
    "print", "println", "eprint", "eprintln", "dbg", "trace", "debug", "info", "warn", "error",
    "pin", "skip", "prop_assume",
];

const FAILING_MACROS: [&str; 6] = [
    "panic",
    "unreachable",
    "unimplemented",
    "todo",
    "bail",
    "fail",
];

/// A macro with one of these words in its name may hold a `return`, as `skip_if!` does.
const RETURNING_WORDS: [&str; 3] = ["skip", "require", "return"];

/// A method whose name starts with one of these words is set-up, as in `config.set_page(page);`.
const SETTING_WORDS: [&str; 2] = ["set", "push"];

/// What an expression is there for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Its value is kept, as in `let file = open(page);`. That is taken as set-up.
    Value,
    /// It stands alone, as in `round_trip(page);`. In a test that is usually the check.
    Effect,
}

/// Whether the expression may be one of the test's checks.
///
/// `depends_on_row` says that the expression uses the row's values, or runs only in some rows.
/// Otherwise it is the same in every row, as `init_logging();` is, and counts as a check only if it
/// calls something named like one.
pub(super) fn may_check(expression: &Expr, purpose: Purpose, depends_on_row: bool) -> bool {
    let is_check = |call: &CalledName| {
        if !call.is_macro && UNWRAPPING.contains(&call.name.as_str()) {
            depends_on_row
        } else {
            call.has_checking_name()
        }
    };
    let is_called_for_effect = purpose == Purpose::Effect && !is_harmless(expression);
    (is_called_for_effect && depends_on_row) || calls(expression).iter().any(is_check)
}

/// Whether it holds a macro such as `assert!`.
pub(super) fn asserts(expression: &Expr) -> bool {
    let calls = calls(expression);
    calls.iter().any(|it| it.is_macro && it.has_checking_name())
}

/// Whether it is what a test returns to pass, such as `Ok(())`, and not the result of any work.
pub(super) fn is_success(expression: &Expr) -> bool {
    match peel(expression) {
        Expr::Tuple(tuple) => tuple.elems.is_empty(),
        Expr::Macro(call) => is_one_of(&call.mac, &HARMLESS_MACROS),
        Expr::Path(path) => attributes::name(&path.path) == "SUCCESS",
        Expr::Call(call) => match (callee(expression).as_deref(), call.args.first()) {
            (Some("Ok"), Some(inner)) => is_success(inner),
            (Some("from"), Some(code)) => spacing::of_expression(code) == "0",
            (name, argument) => name == Some("default") && argument.is_none(),
        },
        _ => false,
    }
}

/// Whether these statements end by failing the test, as with `panic!(…)` or `Err(…)`.
pub(super) fn ends_in_failure(statements: &[Stmt]) -> bool {
    fn fails(expression: &Expr) -> bool {
        match peel(expression) {
            Expr::Block(block) => ends_in_failure(&block.block.stmts),
            Expr::Return(exit) => exit.expr.as_deref().is_some_and(fails),
            Expr::Try(attempt) => fails(&attempt.expr),
            Expr::Macro(call) => is_one_of(&call.mac, &FAILING_MACROS),
            Expr::Path(path) => attributes::name(&path.path) == "FAILURE",
            other => callee(other).is_some_and(|name| name == "Err"),
        }
    }
    match statements.last() {
        Some(Stmt::Expr(expression, _)) => fails(expression),
        Some(Stmt::Macro(call)) => is_one_of(&call.mac, &FAILING_MACROS),
        _ => false,
    }
}

/// Whether it holds a `return`, or a macro that is named as if it did.
pub(super) fn has_return(code: &impl ToTokens) -> bool {
    let is_returning = |call: &CalledName| call.is_macro && may_return(&call.name);
    words(code).iter().any(|word| word == "return") || calls(code).iter().any(is_returning)
}

/// Whether it holds any way to leave a function or a loop early.
pub(super) fn has_exit(code: &impl ToTokens) -> bool {
    has_return(code)
        || words(code)
            .iter()
            .any(|it| it == "continue" || it == "break")
}

/// Whether a macro of this name may return from the test. Our own `skip!` unwinds instead.
pub(super) fn may_return(name: &str) -> bool {
    name != "skip" && has_word(name, &RETURNING_WORDS) && !has_word(name, &CHECKING_WORDS)
}

/// Whether the condition only looks at values, and so cannot be running the code under test.
pub(super) fn is_plain(condition: &Expr) -> bool {
    let only_looks = |call: &CalledName| {
        ["is_some", "is_none", "matches"].contains(&call.name.as_str())
            || call.name.starts_with(char::is_uppercase)
    };
    calls(condition).iter().all(only_looks)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split('_').any(|word| words.contains(&word))
}

fn is_harmless(expression: &Expr) -> bool {
    match peel(expression) {
        Expr::MethodCall(call) => {
            let name = call.method.to_string();
            SETTING_WORDS.contains(&name.split('_').next().unwrap_or_default())
        }
        Expr::Assign(_) | Expr::Binary(_) | Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_harmless),
        other => is_success(other) || callee(other).is_some_and(|name| name == "drop"),
    }
}

fn is_one_of(call: &syn::Macro, names: &[&str]) -> bool {
    names.contains(&attributes::name(&call.path).as_str())
}

/// The last segment of the path that the expression calls, if it is such a call.
fn callee(expression: &Expr) -> Option<String> {
    let Expr::Call(call) = peel(expression) else {
        return None;
    };
    match peel(&call.func) {
        Expr::Path(function) => Some(attributes::name(&function.path)),
        _ => None,
    }
}

/// A call of a function, method or macro. The operator `?` counts as a method of that name.
struct CalledName {
    name: String,
    is_macro: bool,
}

impl CalledName {
    fn has_checking_name(&self) -> bool {
        has_word(&self.name, &CHECKING_WORDS)
    }
}

/// Every call in the code. It reads tokens, so that it also sees into the arguments of macros.
fn calls(code: &impl ToTokens) -> Vec<CalledName> {
    use TokenTree::{Group, Ident};

    let tokens = flatten(code.to_token_stream());
    let mut found = Vec::new();
    for start in 0..tokens.len() {
        if let Group(group) = &tokens[start] {
            found.extend(calls(&group.stream()));
        }
        let (name, is_macro) = match &tokens[start..] {
            [Ident(_) | Group(_), next, ..] if is_punct(next, '?') => ("?".to_owned(), false),
            [Ident(name), bang, Group(_), ..] if is_punct(bang, '!') => (name.to_string(), true),
            [Ident(name), Group(arguments), ..]
                if arguments.delimiter() == Delimiter::Parenthesis =>
            {
                (name.to_string(), false)
            }
            // The start of `check::<T>(…)`.
            [Ident(name), colon, _, angle, ..] if is_punct(colon, ':') && is_punct(angle, '<') => {
                (name.to_string(), false)
            }
            _ => continue,
        };
        found.push(CalledName { name, is_macro });
    }
    found
}
