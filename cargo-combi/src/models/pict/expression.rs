//! The sides of a PICT comparison: a parameter, a literal, or arithmetic on them.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = operand {("*" | "/" | "%") operand}
//! operand = "-" operand | "(" sum ")" | "[" name "]" | number | text
//! ```

use combi_core::Operator;
use combi_formats::ReadError;

use super::comparison::{Datum, ParameterData};
use crate::models::declarations::Declarations;
use crate::models::scanner::{PRODUCTS, SUMS, Scanner};
use crate::models::spanned::{Spanned, is_line_break};

pub(super) struct Expression<'a> {
    pub(super) form: Form<'a>,
    pub(super) written: Spanned<'a>,
}

pub(super) enum Form<'a> {
    Parameter(&'a ParameterData<'a>),
    Literal(Datum),
    Binary(Box<Expression<'a>>, Operator, Box<Expression<'a>>),
}

type ParsedExpression<'a> = Result<Expression<'a>, ReadError>;

/// A scanner that knows the model's parameters.
pub(super) struct ExpressionReader<'a> {
    pub(super) scanner: Scanner<'a>,
    pub(super) declarations: &'a Declarations<'a>,
    pub(super) domains: &'a [ParameterData<'a>],
}

impl<'a> ExpressionReader<'a> {
    pub(super) fn sum(&mut self) -> ParsedExpression<'a> {
        self.chain(&SUMS, |reader| reader.chain(&PRODUCTS, Self::operand))
    }

    /// Operands joined from the left by any of `operators`.
    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> ParsedExpression<'a>,
    ) -> ParsedExpression<'a> {
        let start = self.scanner.rest();
        let mut left = operand(self)?;
        // Each operator nests the expression so far one level deeper, which counts against the
        // limit on depth. The parser's `term` restores the depth when the comparison ends.
        while let Some(operator) = self.scanner.eat_any(operators) {
            self.scanner.descend()?;
            let form = Form::Binary(Box::new(left), operator, Box::new(operand(self)?));
            left = self.since(start, form);
        }
        Ok(left)
    }

    fn operand(&mut self) -> ParsedExpression<'a> {
        let start = self.scanner.rest();
        self.scanner.descend()?;
        let form = if self.scanner.sees("[") {
            let name = self.delimited(']')?;
            Form::Parameter(self.domain(name.trim(), self.scanner.since(start))?)
        } else if self.scanner.sees("\"") {
            Form::Literal(Datum::text(&self.delimited('"')?))
        } else if let Some(number) = self.number() {
            Form::Literal(number)
        } else if self.scanner.eat("(") {
            let inner = self.sum()?;
            self.scanner.expect(")")?;
            inner.form
        } else if self.scanner.eat("-") {
            let zero = self.since(start, Form::Literal(Datum::Number(0.0)));
            Form::Binary(Box::new(zero), Operator::Sub, Box::new(self.operand()?))
        } else {
            let what =
                "a parameter in square brackets, a number, or text in straight double quotes";
            return Err(self.scanner.expected(what));
        };
        self.scanner.ascend(1);
        Ok(self.since(start, form))
    }

    fn since(&self, start: Spanned<'a>, form: Form<'a>) -> Expression<'a> {
        let written = self.scanner.since(start);
        Expression { form, written }
    }

    /// The longest number that comes next. A keyword or an operator may follow it with no space.
    fn number(&mut self) -> Option<Datum> {
        const LONGEST: usize = 100;
        let rest = self.scanner.rest().as_str();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = rest.bytes().take(LONGEST).take_while(is_part).count();
        let word = rest[..length].to_ascii_uppercase();
        // The `A` of `AND` and the `E` of `ELSE` would pass for hexadecimal digits.
        let keywords = ["AND", "ELSE"]
            .iter()
            .filter_map(|keyword| word.find(keyword));
        let mut lengths = (1..=keywords.min().unwrap_or(length)).rev();
        let (length, number) =
            lengths.find_map(|length| Some((length, Datum::number(&word[..length])?)))?;
        self.scanner.advance(length);
        Some(number)
    }

    pub(super) fn domain(
        &self,
        name: &str,
        at: Spanned<'_>,
    ) -> Result<&'a ParameterData<'a>, ReadError> {
        Ok(&self.domains[self.declarations.look_up(name, at)?])
    }

    /// Whether the parenthesis that comes next groups arithmetic, and not conditions: it holds no
    /// comparison, and an operator follows it.
    pub(super) fn opens_arithmetic(&self) -> bool {
        let mut characters = self.scanner.rest().as_str().chars();
        let (mut depth, mut in_name) = (0, false);
        while let Some(character) = characters.next() {
            match character {
                '\\' if in_name => drop(characters.next()),
                '[' | ']' => in_name = character == '[',
                _ if in_name => {}
                '=' | '<' | '>' | '"' | '{' | ';' => return false,
                '(' => depth += 1,
                ')' if depth > 1 => depth -= 1,
                ')' => {
                    let after = Scanner::new(Spanned::whole(characters.as_str()));
                    let operators = ["+", "-", "*", "/", "%", "<", ">", "=", "IN", "NOT"];
                    return operators.iter().any(|operator| after.sees(operator));
                }
                _ => {}
            }
        }
        false
    }

    /// The text from the opening mark that comes next up to `close`, with its escapes undone.
    fn delimited(&mut self, close: char) -> Result<String, ReadError> {
        let rest = self.scanner.rest();
        let mut characters = rest.as_str().char_indices().skip(1);
        let mut text = String::new();
        while let Some((at, character)) = characters.next().filter(|next| !is_line_break(next.1)) {
            if character == close {
                self.scanner.advance(at + 1);
                return Ok(text);
            }
            text.push(match character {
                '\\' => match characters.next() {
                    Some((_, escaped @ ('\\' | '"' | ']'))) => escaped,
                    _ => {
                        return Err(rest
                            .skip(at)
                            .take(1)
                            .error(r#"the escapes are `\\`, `\"` and `\]`"#));
                    }
                },
                _ => character,
            });
        }
        Err(rest
            .take(1)
            .error(format!("this is not closed by a `{close}` on its line")))
    }
}
