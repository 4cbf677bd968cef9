//! What test-case expects of every result, after `=>`. It becomes an attribute or an assertion.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::visit::Visit;
use syn::{PatIdent, ReturnType, Stmt, Token};

use crate::commands::migrate::rewrite::Draft;
use crate::source::Edit;
use crate::source::tokens::{flatten, has_variable, is_punct, is_word};

/// The variable that takes the body's last expression.
const RESULT: &str = "result";

/// The tokens up to any `; "description"`.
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
    pub(super) fn write_out(&self, draft: &mut Draft) {
        let file = draft.file;
        let text = |tokens: &[TokenTree]| {
            let tokens: TokenStream = tokens.iter().cloned().collect();
            file.text_of(&tokens)
        };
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
            "is" | "it" => return refuse(draft),
            "matches" => format!("assert!(matches!({RESULT}, {}));", text(operand)),
            "using" => format!("{}({RESULT});", text(operand)),
            "with" => format!("({})({RESULT});", text(operand)),
            // test-case drops the result of these two, and `#[test]` would judge it.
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

/// Binds the body's last expression, and ends the body with `statement` instead. That is the same
/// test only if the body has no other way out and no other caller, and binds no name that `expected` uses.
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
        // To syn, a pattern such as `None` is a binding too.
        if !name.starts_with(char::is_uppercase) {
            self.0.push(name);
        }
    }
}
