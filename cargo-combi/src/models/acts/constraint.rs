//! The syntax of ACTS's constraints, one to a line.
//!
//! From loosest to tightest: `=>`, `||`, `&&`, comparisons, `+ -`, `* / %`, and `!` or a sign.

use combi_core::{Comparison, Constraint, Operator, Term};
use combi_formats::ReadError;

use super::operand::{Meaning, Operand, Types};
use super::parameter::ParameterKind;
use crate::models::declarations::Declarations;
use crate::models::file::ModelFile;
use crate::models::scanner::{PRODUCTS, SUMS, Scanner};
use crate::models::spanned::Spanned;

const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", Comparison::Eq),
    ("!=", Comparison::Ne),
    ("<=", Comparison::Le),
    (">=", Comparison::Ge),
    ("=", Comparison::Eq),
    ("<", Comparison::Lt),
    (">", Comparison::Gt),
];

/// How often a constraint may compare two conditions, as in `(A > 1) = (B > 1)`. Each time can
/// double its size.
const MOST_EQUIVALENCES: usize = 8;

type ParsedOperand<'a> = Result<Operand<'a>, ReadError>;

pub(super) fn add_all(
    mut file: ModelFile,
    declarations: &Declarations<'_>,
    kinds: &[ParameterKind],
    lines: &[Spanned<'_>],
) -> Result<ModelFile, ReadError> {
    let Some(&first) = lines.first() else {
        return Ok(file);
    };
    let names = file.names.clone();
    let mut parser = ActsParser {
        scanner: Scanner::new(first),
        types: Types {
            names: &names,
            kinds,
            declarations,
        },
        equivalences: 0,
    };
    for &line in lines {
        file = file.require(parser.constraint(line)?, line);
    }
    Ok(file)
}

struct ActsParser<'a> {
    scanner: Scanner<'a>,
    types: Types<'a>,
    equivalences: usize,
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

impl<'a> ActsParser<'a> {
    fn constraint(&mut self, line: Spanned<'a>) -> Result<Constraint, ReadError> {
        let label = line
            .split_once(':')
            .filter(|(label, _)| label.as_str().chars().all(is_word_character));
        self.scanner.restart(label.map_or(line, |(_, rest)| rest));
        self.equivalences = 0;
        let operand = self.implication()?;
        if !self.scanner.rest().is_empty() {
            return Err(self.scanner.expected("an operator or the end of the line"));
        }
        self.types.condition(operand)
    }

    fn since(&self, start: Spanned<'a>, meaning: Meaning<'a>) -> Operand<'a> {
        let written = self.scanner.since(start);
        Operand { meaning, written }
    }

    fn implication(&mut self) -> ParsedOperand<'a> {
        let start = self.scanner.rest();
        let left = self.or()?;
        if !self.scanner.eat("=>") {
            return Ok(left);
        }
        let (condition, right) = (self.types.condition(left)?, self.or()?);
        if self.scanner.sees("=>") {
            let message = "tools disagree on how a chain of `=>` groups; add parentheses";
            return Err(self.scanner.rest().take(2).error(message));
        }
        let implication = condition.implies(self.types.condition(right)?);
        Ok(self.since(start, Meaning::Condition(implication)))
    }

    fn or(&mut self) -> ParsedOperand<'a> {
        self.joined("||", Self::and, Constraint::any)
    }

    fn and(&mut self) -> ParsedOperand<'a> {
        self.joined("&&", Self::comparison, Constraint::all)
    }

    fn joined(
        &mut self,
        by: &str,
        item: fn(&mut Self) -> ParsedOperand<'a>,
        join: fn(Vec<Constraint>) -> Constraint,
    ) -> ParsedOperand<'a> {
        let start = self.scanner.rest();
        let first = item(self)?;
        if !self.scanner.sees(by) {
            return Ok(first);
        }
        let mut items = vec![self.types.condition(first)?];
        while self.scanner.eat(by) {
            let next = item(self)?;
            items.push(self.types.condition(next)?);
        }
        Ok(self.since(start, Meaning::Condition(join(items))))
    }

    fn comparison(&mut self) -> ParsedOperand<'a> {
        let start = self.scanner.rest();
        let left = self.sum()?;
        if self.scanner.sees("=>") {
            return Ok(left);
        }
        let Some(comparison) = self.scanner.eat_any(&COMPARISONS) else {
            return Ok(left);
        };
        let right = self.sum()?;
        self.charge(&left, &right)?;
        let constraint = match comparison {
            Comparison::Eq => self.types.equal(left, right)?,
            Comparison::Ne => self.types.unequal(left, right)?,
            _ => self.types.ordered(left, comparison, right)?,
        };
        Ok(self.since(start, Meaning::Condition(constraint)))
    }

    /// Counts an operator between `left` and `right` against the limits.
    fn charge(&mut self, left: &Operand<'a>, right: &Operand<'a>) -> Result<(), ReadError> {
        let is_literal = |side: &Operand<'_>| matches!(side.meaning, Meaning::Word(_));
        let sides = [left, right];
        if sides.into_iter().any(Types::is_compound) && !sides.into_iter().any(is_literal) {
            self.equivalences += 1;
        }
        if self.equivalences > MOST_EQUIVALENCES {
            let message =
                format!("a constraint may compare conditions at most {MOST_EQUIVALENCES} times");
            return Err(left.written.to(right.written).error(message));
        }
        let level = |side: &Operand<'_>| match side.meaning {
            Meaning::Parameter(factor) => self.types.names.labels(factor).len(),
            _ => 1,
        };
        self.scanner
            .charge(level(left).saturating_mul(level(right)))
    }

    fn sum(&mut self) -> ParsedOperand<'a> {
        self.arithmetic(&SUMS, Self::product)
    }

    fn product(&mut self) -> ParsedOperand<'a> {
        self.arithmetic(&PRODUCTS, Self::unary)
    }

    fn arithmetic(
        &mut self,
        operators: &[(&str, Operator)],
        item: fn(&mut Self) -> ParsedOperand<'a>,
    ) -> ParsedOperand<'a> {
        let start = self.scanner.rest();
        let mut left = item(self)?;
        // Each operator nests the expression so far one level deeper, which counts against the
        // limit on depth. The depth is reset only when the next line starts.
        while let Some(operator) = self.scanner.eat_any(operators) {
            self.scanner.descend()?;
            let right = item(self)?;
            self.charge(&left, &right)?;
            let term = Term::binary(
                self.types.number(left)?,
                operator,
                self.types.number(right)?,
            );
            left = self.since(start, Meaning::Number(term));
        }
        Ok(left)
    }

    fn unary(&mut self) -> ParsedOperand<'a> {
        let start = self.scanner.rest();
        self.scanner.descend()?;
        let meaning = if self.scanner.eat("!") {
            let inner = self.unary()?;
            Meaning::Condition(!self.types.condition(inner)?)
        } else if self.scanner.eat("-") {
            let inner = self.unary()?;
            Meaning::Number(match self.types.number(inner)? {
                Term::Constant(number) => Term::Constant(-number),
                term => Term::binary(Term::Constant(0), Operator::Sub, term),
            })
        } else if self.scanner.eat("(") {
            let inner = self.implication()?;
            self.scanner.expect(")")?;
            inner.meaning
        } else {
            self.atom()?
        };
        self.scanner.ascend(1);
        Ok(self.since(start, meaning))
    }

    fn atom(&mut self) -> Result<Meaning<'a>, ReadError> {
        let rest = self.scanner.rest();
        if self.scanner.sees("\"") {
            let Some((text, _)) = rest.as_str()[1..].split_once('"') else {
                return Err(rest
                    .take(1)
                    .error("this is not closed by a `\"` on its line"));
            };
            self.scanner.advance(text.len() + 2);
            return Ok(Meaning::Text(text));
        }
        let word = self.scanner.advance_while(is_word_character).as_str();
        if word.is_empty() {
            return Err(self
                .scanner
                .expected("a parameter, a number, or text in straight double quotes"));
        }
        Ok(match (word.parse(), self.types.declarations.find(word)) {
            (Ok(number), _) => Meaning::Number(Term::Constant(number)),
            (_, Some(factor)) => Meaning::Parameter(factor),
            _ => Meaning::Word(word),
        })
    }
}
