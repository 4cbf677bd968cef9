//! Matrices inside a `macro_rules!` or a macro call, which can be listed but not moved.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::source::tokens::{has_word, is_punct, is_word};

/// The name and line of each function in the tokens that looks like a matrix.
pub(super) fn matrices(tokens: &TokenStream) -> Vec<(String, usize)> {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let mut found = Vec::new();
    // Where the attributes of the next function start.
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            found.extend(matrices(&group.stream()));
            if group.delimiter() == Delimiter::Brace {
                start = at + 1;
            }
        } else if is_word(token, "fn") {
            let has = |word| tokens[start..at].iter().any(|it| has_word(it, word));
            let signature = &tokens[at + 1..];
            let parameters = signature.iter().find(|it| is_parenthesised(it));
            let has_values = parameters.is_some_and(|it| has_word(it, "values"));
            if has("test_matrix") || (has("rstest") && has_values) {
                found.push((name(signature), token.span().start().line));
            }
        }
    }
    found
}

fn is_parenthesised(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
}

/// The name that starts a signature, such as `reads` or `$name`.
fn name(signature: &[TokenTree]) -> String {
    match signature {
        [dollar, name, ..] if is_punct(dollar, '$') => format!("${name}"),
        [name, ..] => name.to_string(),
        [] => String::new(),
    }
}
