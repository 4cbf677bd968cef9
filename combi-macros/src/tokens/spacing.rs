//! Tokens as text, spaced much as rustfmt would.
//!
//! The compiler's own rendering follows the source's spacing and changes between releases, while
//! a label must stay the same.

use proc_macro2::{Delimiter, Group, Spacing, TokenTree};
use quote::ToTokens;

use super::{flatten, is_punct};

const LONG_OPERATORS: [&str; 13] = [
    "..=", "..", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
];

const KEYWORDS: [&str; 9] = [
    "as", "const", "dyn", "else", "if", "in", "match", "move", "mut",
];

pub(crate) fn of_expression(tokens: &impl ToTokens) -> String {
    render(flatten(tokens.to_token_stream()), false)
}

pub(crate) fn of_type(tokens: &impl ToTokens) -> String {
    render(flatten(tokens.to_token_stream()), true)
}

fn render(tokens: Vec<TokenTree>, in_type: bool) -> String {
    let mut line = SpacedText {
        in_type,
        ..SpacedText::default()
    };
    let mut rest = &tokens[..];
    while let [token, ..] = rest {
        let mut length = 1;
        match token {
            TokenTree::Group(group) => line.group(group),
            TokenTree::Punct(_) => {
                let closes = line.open_angles > 0 && is_punct(token, '>');
                let operator = operator_at(if closes { &rest[..1] } else { rest });
                line.operator(&operator);
                length = operator.len();
            }
            TokenTree::Ident(name) => line.word(name.to_string().trim_start_matches("r#")),
            TokenTree::Literal(literal) => line.word(&literal.to_string()),
        }
        rest = &rest[length..];
    }
    line.text
}

/// The operator that the tokens begin with, which has a token for each of its characters.
fn operator_at(tokens: &[TokenTree]) -> String {
    let mut run = String::new();
    while let Some(TokenTree::Punct(punct)) = tokens.get(run.len()) {
        run.push(punct.as_char());
        if punct.spacing() == Spacing::Alone || run.len() == 3 {
            break;
        }
    }
    let long = LONG_OPERATORS.iter().find(|long| run.starts_with(**long));
    run.truncate(long.map_or(1, |operator| operator.len()));
    run
}

/// The text so far, and what decides whether a space comes next.
#[derive(Default)]
struct SpacedText {
    text: String,
    last: Last,
    open_angles: usize,
    in_closure_head: bool,
    in_type: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// Something that no space follows, such as `.` or a unary `-`.
    #[default]
    Prefix,
    /// A binary operator, a separator or a keyword.
    Infix,
    Operand,
    /// An operand in camel case, after which `<` opens arguments.
    TypeName,
    Lifetime,
}

impl SpacedText {
    fn after_operand(&self) -> bool {
        matches!(self.last, Last::Operand | Last::TypeName)
    }

    fn push(&mut self, spaced: bool, text: &str, kind: Last) {
        if spaced && self.last != Last::Prefix {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.last = kind;
    }

    fn word(&mut self, word: &str) {
        let kind = if self.last == Last::Prefix && self.text.ends_with('\'') {
            Last::Lifetime
        } else if KEYWORDS.contains(&word) {
            Last::Infix
        } else if word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) {
            Last::TypeName
        } else {
            Last::Operand
        };
        self.push(true, word, kind);
    }

    fn group(&mut self, group: &Group) {
        let mut tokens = flatten(group.stream());
        let is_comma = |token: &&TokenTree| is_punct(token, ',');
        let is_single = group.delimiter() == Delimiter::Parenthesis
            && !self.after_operand()
            && tokens.iter().filter(is_comma).count() == 1;
        if !is_single && tokens.last().filter(is_comma).is_some() {
            tokens.pop();
        }
        let inner = render(tokens, self.in_type || self.open_angles > 0);
        let (spaced, text) = match group.delimiter() {
            Delimiter::Brace if inner.is_empty() => (true, "{}".to_owned()),
            Delimiter::Brace => (true, format!("{{ {inner} }}")),
            Delimiter::Bracket => (!self.after_operand(), format!("[{inner}]")),
            _ => (!self.after_operand(), format!("({inner})")),
        };
        self.push(spaced, &text, Last::Operand);
    }

    fn operator(&mut self, operator: &str) {
        let binary = self.after_operand();
        let (spaced, kind) = match operator {
            "," | ";" | ":" => (false, Last::Infix),
            "." | "::" | ".." | "..=" | "!" => (!binary, Last::Prefix),
            "?" if binary => (false, Last::Operand),
            "<" if self.in_type || self.open_angles > 0 || self.last != Last::Operand => {
                self.open_angles += 1;
                (!binary, Last::Prefix)
            }
            ">" if self.open_angles > 0 => {
                self.open_angles -= 1;
                (false, Last::Operand)
            }
            "|" if self.in_closure_head || !binary => {
                self.in_closure_head = !self.in_closure_head;
                if self.in_closure_head {
                    (true, Last::Prefix)
                } else {
                    (false, Last::Infix)
                }
            }
            "-" | "*" | "&" | "&&" | "?" | "#" | "$" if !binary => (true, Last::Prefix),
            "'" => (true, Last::Prefix),
            _ => (true, Last::Infix),
        };
        self.push(spaced, operator, kind);
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    #[test]
    fn expressions_are_spaced_one_way_however_they_were_typed() {
        for (typed, label) in [
            ("1<<20", "1 << 20"),
            ("- 7", "-7"),
            ("1*-2", "1 * -2"),
            ("vec! [1 ,2,]", "vec![1, 2]"),
            ("& mut [0u8;4] [..]", "&mut [0u8; 4][..]"),
            ("Vec :: < Vec<u8> > :: new ( )", "Vec::<Vec<u8>>::new()"),
            ("<u8 as Default>::default()", "<u8 as Default>::default()"),
            ("|a,b|a|b", "|a, b| a | b"),
            ("(1,)", "(1,)"),
            ("f(a,) . g() ?", "f(a).g()?"),
            ("A{x:N<2,..d()}", "A { x: N < 2, ..d() }"),
            ("1 ..= 4", "1..=4"),
        ] {
            assert_eq!(
                super::of_expression(&typed.parse::<TokenStream>().unwrap()),
                label
            );
        }
    }

    #[test]
    fn types_keep_their_angle_brackets_tight() {
        for label in [
            "Vec<Vec<u8>>",
            "&'static [u8]",
            "(u8, IO<T>)",
            "impl 'a + Fn(&'a u8)",
            "Box<dyn Fn(u8) -> u8 + Send>",
        ] {
            assert_eq!(
                super::of_type(&label.parse::<TokenStream>().unwrap()),
                label
            );
        }
    }
}
