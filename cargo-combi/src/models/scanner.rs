//! Stepping through the tokens of a constraint, within limits on its depth and cost.

use combi_core::{Constraint, Operator};
use combi_formats::ReadError;
use combi_formats::text::wording::quoted;

use super::spanned::{Spanned, is_line_break};

/// How many values all the comparisons of one file may look at.
const MAX_WORK: usize = 100_000_000;

/// How deep a constraint may nest. `(a AND b OR c)` takes two levels of a [`Constraint`] for one
/// parenthesis, so this is half of that type's limit.
const MAX_DEPTH: usize = Constraint::MAX_DEPTH / 2;

pub(super) const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Sub)];
pub(super) const PRODUCTS: [(&str, Operator); 3] = [
    ("*", Operator::Mul),
    ("/", Operator::Div),
    ("%", Operator::Rem),
];

pub(super) struct Scanner<'a> {
    rest: Spanned<'a>,
    last: Spanned<'a>,
    depth: usize,
    work: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: Spanned<'a>) -> Self {
        let mut scanner = Self {
            rest: text,
            last: text.take(0),
            depth: 0,
            work: 0,
        };
        scanner.advance(0);
        scanner
    }

    /// Starts on the file's next constraint. The work counted so far stays.
    pub(super) fn restart(&mut self, text: Spanned<'a>) {
        *self = Self {
            work: self.work,
            ..Self::new(text)
        };
    }

    /// The text from the next token on.
    pub(super) fn rest(&self) -> Spanned<'a> {
        self.rest
    }

    /// From `start` to the end of the last token.
    pub(super) fn since(&self, start: Spanned<'a>) -> Spanned<'a> {
        start.to(self.last)
    }

    /// Takes `bytes` as a token, and moves past the spaces and `#` comment lines after it.
    pub(super) fn advance(&mut self, bytes: usize) -> Spanned<'a> {
        self.last = self.rest.take(bytes);
        self.rest = self.rest.skip(bytes);
        loop {
            let space = self.rest.take_while(char::is_whitespace).as_str();
            self.rest = self.rest.skip(space.len());
            if !(space.contains(is_line_break) && self.rest.as_str().starts_with('#')) {
                return self.last;
            }
            let comment = self.rest.take_while(|c| !is_line_break(c));
            self.rest = self.rest.skip(comment.as_str().len());
        }
    }

    /// Takes the longest token in which every character `fits`. It may be empty.
    pub(super) fn advance_while(&mut self, fits: impl Fn(char) -> bool) -> Spanned<'a> {
        match self.rest.take_while(fits) {
            token if token.is_empty() => token,
            token => self.advance(token.as_str().len()),
        }
    }

    /// Whether `token` comes next, in any letter case.
    pub(super) fn sees(&self, token: &str) -> bool {
        let next = self.rest.as_str().get(..token.len());
        next.is_some_and(|next| next.eq_ignore_ascii_case(token))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.advance(token.len());
        }
        seen
    }

    /// Takes the first of the tokens in `table` that comes next, and gives its meaning.
    pub(super) fn eat_any<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table
            .iter()
            .find(|entry| self.eat(entry.0))
            .map(|entry| entry.1)
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(&quoted(token)))
        }
    }

    /// The error for finding something other than `what` here.
    pub(super) fn expected(&self, what: &str) -> ReadError {
        match self.rest.take_while(|c| !c.is_whitespace()) {
            found if found.is_empty() => self.last.end().error(format!("expected {what}")),
            found => found.error(format!("expected {what}, found {}", quoted(found.as_str()))),
        }
    }

    /// Goes one level down, as a parenthesis or an operator does.
    pub(super) fn descend(&mut self) -> Result<(), ReadError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message =
                format!("this is nested over the limit of {MAX_DEPTH} deep; split the constraint");
            return Err(self.last.error(message));
        }
        Ok(())
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn ascend(&mut self, levels: usize) {
        self.depth -= levels;
    }

    /// Counts `values` against [`MAX_WORK`], so that a small file cannot take long to read.
    pub(super) fn charge(&mut self, values: usize) -> Result<(), ReadError> {
        self.work = self.work.saturating_add(values);
        if self.work > MAX_WORK {
            let message = "the constraints up to here compare too many values; use fewer of either";
            return Err(self.last.error(message));
        }
        Ok(())
    }
}
