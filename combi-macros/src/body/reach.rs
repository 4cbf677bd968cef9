//! Which rows reach a place in the body, as a condition that could go in a `forbid(…)`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, ExprUnary, FnArg, Pat, Signature, UnOp, parse_quote};

use super::checks;
use crate::tokens::{is_punct, refill, spacing, words};
use crate::value::{Kind, Shape, peel};

/// What is known at one place in the body.
#[derive(Clone)]
pub(super) struct BodyPlace {
    /// Whether the place is inside an `if` or the like, so that some rows may not get there.
    pub(super) is_conditional: bool,
    /// Whether it is inside a closure, an async block or a loop.
    pub(super) is_nested: bool,
    /// The conditions that all hold at this place, in terms of the parameters. `None` if they
    /// cannot be determined.
    conditions: Option<Vec<Expr>>,
    /// The local variables so far, each with what it stands for in terms of the parameters, if known.
    locals: Vec<(Ident, Option<Expr>)>,
    /// The parameters, and the variables that may have been computed from them.
    row_variables: Vec<Ident>,
}

impl BodyPlace {
    /// The start of the body, which every row reaches.
    pub(super) fn start(signature: &Signature) -> Self {
        let types = signature.generics.type_params().map(|it| it.ident.clone());
        let constants = signature.generics.const_params().map(|it| it.ident.clone());
        let mut reach = Self {
            is_conditional: false,
            is_nested: false,
            conditions: Some(Vec::new()),
            locals: Vec::new(),
            row_variables: types.chain(constants).collect(),
        };
        for input in &signature.inputs {
            if let FnArg::Typed(parameter) = input {
                reach.row_variables.extend(variables(&parameter.pat));
                if is_mutable(&parameter.pat) {
                    reach.bind(&parameter.pat, None);
                }
            }
        }
        reach
    }

    /// All the conditions joined by `&&`. `None` if there are none, or they cannot be determined.
    pub(super) fn condition(&self) -> Option<Expr> {
        self.conditions.clone()?.into_iter().reduce(and)
    }

    /// Whether the row's values alone decide that it gets here, with nothing called to tell.
    pub(super) fn has_plain_condition(&self) -> bool {
        self.condition().is_some_and(|it| checks::is_plain(&it))
    }

    /// Marks the conditions for reaching this place as unknown.
    pub(super) fn forget_conditions(&mut self) {
        self.conditions = None;
    }

    /// Whether the code may see the row's values, which includes `"{page}"` in a format string.
    pub(super) fn uses_row(&self, code: &impl ToTokens) -> bool {
        let words = words(code);
        let text = code.to_token_stream().to_string();
        let is_used = |name| words.contains(name) || text.contains(&format!("{{{name}"));
        self.row_variables.iter().any(is_used)
    }

    /// Takes note of `let pattern = value;`.
    pub(super) fn bind(&mut self, pattern: &Pat, value: Option<&Expr>) {
        if is_mutable(pattern) || value.is_none_or(|value| self.uses_row(value)) {
            self.row_variables.extend(variables(pattern));
        }
        let untyped = match pattern {
            Pat::Type(typed) => &typed.pat,
            other => other,
        };
        let meaning = match (untyped, value) {
            (Pat::Ident(_), Some(value)) if !is_mutable(pattern) => self.resolve(value),
            _ => None,
        };
        let names = variables(pattern).into_iter();
        self.locals
            .extend(names.map(|name| (name, meaning.clone())));
    }

    /// Takes note of the variables that any `let` in the condition of a `while` declares.
    pub(super) fn bind_variables_of(&mut self, condition: &Expr) {
        self.enter(condition);
    }

    /// The places where `condition` holds, and where it does not.
    pub(super) fn split(&self, condition: &Expr) -> (Self, Self) {
        let mut inside = self.clone();
        let holds = inside.enter(condition);
        let outside = self.given(holds.clone().map(not));
        (inside.given(holds), outside)
    }

    /// The place inside the last of these arms of a `match` on `value`.
    pub(super) fn arm(&self, value: &Expr, patterns: &[&Pat]) -> Self {
        let (own, earlier) = patterns.split_last().expect("there is an arm to be in");
        let mut reach = self.clone();
        for pattern in earlier.iter().filter(|it| !are_disjoint(it, own)) {
            let is_taken = self.clone().enter_pattern(pattern, value);
            reach = reach.given(is_taken.map(not));
        }
        let matches = reach.enter_pattern(own, value);
        reach.given(matches)
    }

    /// This place, further narrowed by a condition that may be unknown.
    fn given(&self, condition: Option<Expr>) -> Self {
        let mut reach = self.clone();
        reach.is_conditional = true;
        match (&mut reach.conditions, condition) {
            (_, Some(condition)) if is_true(&condition) => {}
            (Some(all), Some(condition)) => all.push(condition),
            _ => reach.forget_conditions(),
        }
        reach
    }

    /// The condition of an `if`, in terms of the parameters. The variables of any `let` in it are
    /// added to this place.
    fn enter(&mut self, condition: &Expr) -> Option<Expr> {
        match peel(condition) {
            Expr::Let(test) => self.enter_pattern(&test.pat, &test.expr),
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                let left = self.enter(&both.left);
                let right = self.enter(&both.right);
                Some(and(left?, right?))
            }
            other => self.resolve(other),
        }
    }

    /// The condition that `value` matches `pattern`, whose variables it binds.
    fn enter_pattern(&mut self, pattern: &Pat, value: &Expr) -> Option<Expr> {
        if let Pat::Guard(guarded) = pattern {
            let matches = self.enter_pattern(&guarded.pat, value);
            let guard = self.enter(&guarded.guard);
            return Some(and(matches?, guard?));
        }
        let matches = self.resolve(value).and_then(|it| matching(pattern, &it));
        self.bind(pattern, Some(value));
        matches
    }

    /// The expression with each local variable replaced by what it stands for.
    fn resolve(&self, expression: &Expr) -> Option<Expr> {
        let local = |name: &Ident| self.locals.iter().rfind(|(own, _)| own == name);
        let mut resolved = peel(expression).clone();
        match &mut resolved {
            Expr::Binary(binary) => {
                *binary.left = self.resolve(&binary.left)?;
                *binary.right = self.resolve(&binary.right)?;
            }
            Expr::Unary(unary) => *unary.expr = self.resolve(&unary.expr)?,
            // A pattern matches `&codec` as it does `codec`.
            Expr::Reference(reference) => return self.resolve(&reference.expr),
            Expr::Path(path) => {
                if let Some((_, meaning)) = path.path.get_ident().and_then(local) {
                    return meaning.clone();
                }
            }
            other if words(other).iter().any(|word| local(word).is_some()) => return None,
            _ => {}
        }
        Some(resolved)
    }
}

/// The simplest constraint which says that `value` matches `pattern`.
fn matching(pattern: &Pat, value: &Expr) -> Option<Expr> {
    let open = without_variables(pattern.to_token_stream());
    match (pattern, value, spacing::of_expression(&open).as_str()) {
        (.., "_") => Some(parse_quote!(true)),
        (.., "true") => Some(value.clone()),
        (.., "false") => Some(not(value.clone())),
        (.., "None") => syn::parse2(quote!(#value.is_none())).ok(),
        (.., "Some(_)") => syn::parse2(quote!(#value.is_some())).ok(),
        (Pat::Tuple(patterns), Expr::Tuple(values), _)
            if patterns.elems.len() == values.elems.len() =>
        {
            let mut parts = patterns.elems.iter().zip(&values.elems);
            parts.try_fold(parse_quote!(true), |all, (pattern, value)| {
                Some(and(all, matching(pattern, value)?))
            })
        }
        _ => Some(parse_quote!(matches!(#value, #open))),
    }
}

/// Whether no value matches both, so that the earlier arm need not be mentioned.
fn are_disjoint(earlier: &Pat, later: &Pat) -> bool {
    let shape = |pattern: &Pat| match pattern {
        Pat::Guard(guarded) => Shape::of_pattern(&guarded.pat),
        other => Shape::of_pattern(other),
    };
    let (earlier, later) = (shape(earlier), shape(later));
    match (
        &earlier.kind,
        &later.kind,
        earlier.variant(),
        later.variant(),
    ) {
        (Kind::Literal(earlier), Kind::Literal(later), ..) => earlier != later,
        (.., Some(earlier), Some(later)) => earlier != later,
        _ => false,
    }
}

fn and(left: Expr, right: Expr) -> Expr {
    if is_true(&left) {
        return right;
    }
    if is_true(&right) {
        return left;
    }
    // syn adds the parentheses that a tree needs, which pasting tokens together would not.
    Expr::Binary(ExprBinary {
        attrs: Vec::new(),
        left: Box::new(left),
        op: parse_quote!(&&),
        right: Box::new(right),
    })
}

fn not(condition: Expr) -> Expr {
    match condition {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => *unary.expr,
        Expr::MethodCall(mut call) if call.method == "is_some" => {
            call.method = parse_quote!(is_none);
            Expr::MethodCall(call)
        }
        other => Expr::Unary(ExprUnary {
            attrs: Vec::new(),
            op: parse_quote!(!),
            expr: Box::new(other),
        }),
    }
}

fn is_true(condition: &Expr) -> bool {
    Shape::of(condition).truth() == Some(true)
}

fn is_mutable(pattern: &Pat) -> bool {
    words(pattern).iter().any(|word| word == "mut")
}

/// The words in a pattern that may be variables, which by convention are those in lower case.
fn variables(pattern: &Pat) -> Vec<Ident> {
    let mut words = match pattern {
        Pat::Type(typed) => words(&typed.pat),
        other => words(other),
    };
    words.retain(is_variable);
    words
}

fn is_variable(word: &Ident) -> bool {
    let word = word.to_string();
    !word.starts_with(char::is_uppercase) && !["true", "false", "_", "mut", "ref"].contains(&&*word)
}

/// Turns `Zstd(level)` into `Zstd(_)`.
fn without_variables(pattern: TokenStream) -> TokenStream {
    let tokens: Vec<_> = pattern.into_iter().collect();
    let open = |(index, token): (usize, &TokenTree)| {
        // A word before a colon names a field or a module.
        let is_name = tokens.get(index + 1).is_some_and(|it| is_punct(it, ':'));
        match token {
            TokenTree::Group(group) => refill(group, without_variables(group.stream())),
            TokenTree::Ident(word) if is_variable(word) && !is_name => {
                Ident::new("_", word.span()).into()
            }
            other => other.clone(),
        }
    };
    tokens.iter().enumerate().map(open).collect()
}
