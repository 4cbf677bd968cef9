//! Rewrites the `=> expected` part of a `#[test_matrix]` as attributes or an assertion.
//!
//! test-case checks the function's return value against what follows `=>`. Our attribute has no
//! such syntax, so the check moves into the body. With `=> 4`, a body that ends in `a + b` ends in
//! `let result: u32 = a + b; assert_eq!(result, 4);` instead, and the return type is removed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::visit::Visit;
use syn::{PatIdent, ReturnType, Stmt, Token};

use crate::commands::migrate::rewrite::Draft;
use crate::source::Edit;
use crate::source::tokens::{flatten, has_variable, is_punct, is_word};

/// The name of the new variable that holds the value which the body used to return.
const RESULT: &str = "result";

/// The tokens after `=>`, up to any `; "description"`.
pub(super) struct Expectation(Vec<TokenTree>);

impl Parse for Expectation {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut tokens = Vec::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            tokens.push(input.parse()?);
        }
        Ok(Self(tokens))
    }
}

impl Expectation {
    /// Adds the equivalent attributes and edits to `draft`, or marks it as not movable.
    pub(super) fn write_out(&self, draft: &mut Draft) {
        let file = draft.file;
        let text = |tokens: &[TokenTree]| {
            let tokens: TokenStream = tokens.iter().cloned().collect();
            file.text_of(&tokens)
        };
        // A leading `ignore` or `inconclusive`, with an optional `["reason"]`, becomes `#[ignore]`.
        let mut rest = &self.0[..];
        while let [word, after @ ..] = rest
            && (is_word(word, "ignore") || is_word(word, "inconclusive"))
        {
            rest = after;
            if let [TokenTree::Group(reason), after @ ..] = rest
                && reason.delimiter() == Delimiter::Bracket
            {
                draft.below.push(format!("#[ignore = {}]", reason.stream()));
                rest = after;
            } else {
                draft.below.push("#[ignore]".to_owned());
            }
        }

        let keyword = rest.first().map(ToString::to_string).unwrap_or_default();
        let operand = rest.get(1..).unwrap_or_default();
        let assertion = match keyword.as_str() {
            // These start test-case's own matcher syntax, such as `is less_than 3`. We do not
            // translate that.
            "is" | "it" => return refuse(draft),
            "matches" => format!("assert!(matches!({RESULT}, {}));", text(operand)),
            "using" => format!("{}({RESULT});", text(operand)),
            "with" => format!("({})({RESULT});", text(operand)),
            // With no expected value, or with `panics`, test-case ignores the return value. Discard
            // it, or `#[test]` would fail on an `Err`.
            "" | "panics" => {
                match (keyword.as_str(), operand) {
                    ("", _) => {}
                    (_, []) => draft.below.push("#[should_panic]".to_owned()),
                    _ => draft
                        .below
                        .push(format!("#[should_panic(expected = {})]", text(operand))),
                }
                if matches!(draft.function.sig.output, ReturnType::Default) {
                    return;
                }
                format!("let _ = {RESULT};")
            }
            _ => format!("assert_eq!({RESULT}, {});", text(rest)),
        };
        if append(draft, &assertion, &rest.iter().cloned().collect()).is_none() {
            refuse(draft);
        }
    }
}

fn refuse(draft: &mut Draft) {
    draft.refuse(
        "what it expects after `=>` cannot be checked at the end of its body. Assert it there by \
         hand, remove the `=>`, and run this again",
    );
}

/// Stores the body's last expression in `result`, adds `statement` after it, and removes the return
/// type.
///
/// Returns `None`, and edits nothing, if the function has no return type or final expression, or if
/// the edit could change the test. That is so if the body has a `return` or `?`, which would skip
/// `statement`; if other code may call the function and need its result; or if `expected` uses a
/// name that a parameter, a local variable or `result` would shadow.
fn append(draft: &mut Draft, statement: &str, expected: &TokenStream) -> Option<()> {
    let (file, function) = (draft.file, draft.function);
    let ReturnType::Type(_, ty) = &function.sig.output else {
        return None;
    };
    let last = match function.block.stmts.last()? {
        last @ Stmt::Expr(_, None) => last,
        last @ Stmt::Macro(call) if call.semi_token.is_none() => last,
        _ => return None,
    };
    let body = flatten(&function.block);
    let mut bound = Bindings(vec![RESULT.to_owned()]);
    bound.visit_item_fn(function);
    if body
        .iter()
        .any(|it| is_word(it, "return") || is_punct(it, '?'))
        || draft.may_be_called()
        || bound.0.iter().any(|name| has_variable(expected, name))
    {
        return None;
    }

    let last = file.range(last);
    let line_break = format!("{}{}", file.newline(), file.indentation(last.start));
    let parameters_end = file.range(&function.sig.paren_token.span.close()).end;
    draft.edits.extend([
        Edit::replace(parameters_end..file.range(ty).end, ""),
        Edit::insert(last.start, format!("let {RESULT}: {} = ", file.text_of(ty))),
        Edit::insert(last.end, format!(";{line_break}{statement}")),
    ]);
    Some(())
}

/// The variables that a function binds.
struct Bindings(Vec<String>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        let name = pattern.ident.to_string();
        // syn parses a pattern such as `None` as a variable too, so skip capitalised names.
        if !name.starts_with(char::is_uppercase) {
            self.0.push(name);
        }
    }
}
