//! Lets constraints use names that are not valid Rust expressions: keywords, and types such as
//! `Vec<u8>`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::LitStr;

use super::listed::Value;
use super::shape::{Kind, Literal};
use crate::tokens::{flatten, refill, spacing};

/// Words that mean something in a constraint, or that cannot be raw identifiers.
const RESERVED: [&str; 9] = [
    "if", "else", "true", "false", "_", "self", "Self", "super", "crate",
];

/// The names and labels of a function's factors that may need escaping before syn can read them.
#[derive(Default)]
pub(crate) struct OddNames<'a> {
    words: Vec<&'a str>,
    /// The text of each token of a listed type, and its label.
    types: Vec<(Vec<String>, &'a str)>,
}

impl<'a> OddNames<'a> {
    pub(crate) fn add(&mut self, factor: &'a str, values: &'a [Value]) {
        self.words.extend(factor.split('.'));
        for value in values {
            self.words.push(&value.label);
            let is_type = matches!(&value.shape.bare().kind, Kind::Literal(Literal::Other(it)) if *it == spacing::of_type(&value.build));
            if is_type {
                self.types
                    .push((texts(&flatten(value.build.clone())), &value.label));
            }
        }
    }

    /// Rewrites `type == async` as `r#type == r#async`, and `T == Vec<u8>` as `T == "Vec<u8>"`.
    pub(crate) fn escape(&self, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut output = TokenStream::new();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            // In `Some(u8)`, the brackets belong to the call and are not the listed type `(u8)`.
            let is_call = matches!(tokens[..at].last(), Some(TokenTree::Ident(_)));
            let ty = if is_call {
                None
            } else {
                self.longest_type(&tokens[at..])
            };
            match (ty, token) {
                (Some((_, label)), _) => LitStr::new(label, token.span()).to_tokens(&mut output),
                (None, TokenTree::Group(group)) => {
                    refill(group, self.escape(group.stream())).to_tokens(&mut output)
                }
                (None, TokenTree::Ident(word)) if self.is_keyword(word) => {
                    Ident::new_raw(&word.to_string(), word.span()).to_tokens(&mut output);
                }
                (None, _) => token.to_tokens(&mut output),
            }
            at += ty.map_or(1, |(length, _)| length);
        }
        output
    }

    fn is_keyword(&self, word: &Ident) -> bool {
        let text = word.to_string();
        syn::parse2::<Ident>(word.to_token_stream()).is_err()
            && !RESERVED.contains(&text.as_str())
            && self.words.contains(&text.as_str())
    }

    /// The longest listed type that the tokens start with: its length in tokens, and its label.
    fn longest_type(&self, tokens: &[TokenTree]) -> Option<(usize, &str)> {
        let starts = |ty: &[String]| {
            tokens
                .get(..ty.len())
                .is_some_and(|start| texts(start) == ty)
        };
        let found = self.types.iter().filter(|(ty, _)| starts(ty));
        found.map(|(ty, label)| (ty.len(), *label)).max()
    }
}

fn texts(tokens: &[TokenTree]) -> Vec<String> {
    tokens.iter().map(spacing::of_type).collect()
}
