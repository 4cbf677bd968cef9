//! The syntax of PICT's constraints.
//!
//! ```text
//! constraint = ("IF" or "THEN" or ["ELSE" or] | or) ";"
//! or         = and {"OR" and}
//! and        = unary {"AND" unary}
//! unary      = "NOT" unary | "(" or ")" | ("IsNegative" | "IsPositive") "(" [name] ")" | term
//! term       = sum (relation | ["NOT"] "LIKE") sum | sum ["NOT"] "IN" "{" sum {"," sum} "}"
//! ```

use std::collections::BTreeSet;

use combi_core::{Comparison, Constraint};
use combi_formats::ReadError;

use super::arithmetic;
use super::comparison::{Datum, ParameterData, Relation};
use super::expression::{Expression, ExpressionReader, Form};
use crate::models::declarations::Declarations;
use crate::models::file::ModelFile;
use crate::models::scanner::Scanner;
use crate::models::spanned::{Spanned, is_line_break};

const RELATIONS: [(&str, Comparison); 6] = [
    ("<>", Comparison::Ne),
    ("<=", Comparison::Le),
    (">=", Comparison::Ge),
    ("<", Comparison::Lt),
    (">", Comparison::Gt),
    ("=", Comparison::Eq),
];

type Parsed<T = Constraint> = Result<T, ReadError>;

/// Whether `line` starts a constraint. A PICT file has no headings, so this must be told from the
/// line itself. Its first letters are not enough: the parameters `Iface`, `Notes` and `2D` start
/// like `IF`, `NOT` and a number.
pub(super) fn opens(line: Spanned<'_>) -> bool {
    let mut scanner = Scanner::new(line);
    let is_sentence = scanner.sees("IF ") && line.as_str().ends_with(';');
    while ["(", "IF", "NOT"].iter().any(|opener| scanner.eat(opener)) {}
    let calls_function = scanner.eat("IsNegative") || scanner.eat("IsPositive");
    if scanner.rest().is_empty() {
        return true;
    }
    if !calls_function {
        scanner.advance_while(|c| c.is_ascii_digit() || " .+-*/%()<>=".contains(c));
    }
    is_sentence || scanner.sees(if calls_function { "(" } else { "[" })
}

pub(super) fn add_all(
    mut file: ModelFile,
    declarations: &Declarations<'_>,
    text: Spanned<'_>,
) -> Parsed<ModelFile> {
    let parameters = declarations.parameters.iter().enumerate();
    let domains: Vec<ParameterData<'_>> = parameters
        .map(|(f, parameter)| ParameterData::new(f, parameter))
        .collect();
    let mut parser = PictParser {
        reader: ExpressionReader {
            scanner: Scanner::new(text),
            declarations,
            domains: &domains,
        },
        notes: BTreeSet::new(),
    };
    while !parser.reader.scanner.rest().is_empty() {
        let start = parser.reader.scanner.rest();
        let constraint = parser
            .constraint()
            .map_err(|error| misplaced(start).unwrap_or(error))?;
        file = file.require(constraint, parser.reader.scanner.since(start));
    }
    file.notes.extend(parser.notes);
    Ok(file)
}

/// A better error than the parser's, if the line from `start` is no constraint at all.
fn misplaced(start: Spanned<'_>) -> Option<ReadError> {
    let line = start.take_while(|c| !is_line_break(c));
    if line.as_str().starts_with('#') {
        Some(line.error("a comment needs a line of its own"))
    } else if !opens(line) && line.as_str().contains([':', '{']) {
        Some(line.error(
            "expected a constraint; parameters come first, then sub-models, then constraints",
        ))
    } else {
        None
    }
}

struct PictParser<'a> {
    reader: ExpressionReader<'a>,
    notes: BTreeSet<String>,
}

impl<'a> PictParser<'a> {
    fn constraint(&mut self) -> Parsed {
        let constraint = if self.reader.scanner.eat("IF") {
            self.conditional()?
        } else {
            self.or()?
        };
        self.reader.scanner.expect(";")?;
        Ok(constraint)
    }

    fn conditional(&mut self) -> Parsed {
        let condition = self.or()?;
        self.reader.scanner.expect("THEN")?;
        let then = self.or()?;
        if self.reader.scanner.eat("ELSE") {
            Ok(condition.if_else(then, self.or()?))
        } else {
            Ok(condition.implies(then))
        }
    }

    fn or(&mut self) -> Parsed {
        self.joined("OR", Self::and, Constraint::any)
    }

    fn and(&mut self) -> Parsed {
        self.joined("AND", Self::unary, Constraint::all)
    }

    fn joined(
        &mut self,
        by: &str,
        item: impl Fn(&mut Self) -> Parsed,
        join: fn(Vec<Constraint>) -> Constraint,
    ) -> Parsed {
        let first = item(self)?;
        if !self.reader.scanner.sees(by) {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.reader.scanner.eat(by) {
            items.push(item(self)?);
        }
        Ok(join(items))
    }

    fn unary(&mut self) -> Parsed {
        self.reader.scanner.descend()?;
        let constraint = if self.reader.scanner.eat("NOT") {
            !self.unary()?
        } else if self.reader.scanner.sees("(") && !self.reader.opens_arithmetic() {
            self.reader.scanner.expect("(")?;
            let inner = self.or()?;
            self.reader.scanner.expect(")")?;
            inner
        } else if self.reader.scanner.eat("IsNegative") {
            self.is_negative()?
        } else if self.reader.scanner.eat("IsPositive") {
            !self.is_negative()?
        } else {
            self.term()?
        };
        self.reader.scanner.ascend(1);
        Ok(constraint)
    }

    /// Reads the argument of `IsNegative` or `IsPositive`. Without one, it stands for every parameter.
    fn is_negative(&mut self) -> Parsed {
        self.reader.scanner.expect("(")?;
        let name = self
            .reader
            .scanner
            .advance_while(|c| c != ')' && !is_line_break(c))
            .trim();
        self.reader.scanner.expect(")")?;
        let name = name.enclosed('[', ']').unwrap_or(name);
        let domains = match name.as_str() {
            "" => self.reader.domains,
            written => std::slice::from_ref(self.reader.domain(written, name)?),
        };
        self.reader
            .scanner
            .charge(domains.iter().map(|domain| 10 + domain.data.len()).sum())?;
        Ok(Constraint::any(
            domains.iter().map(ParameterData::is_negative),
        ))
    }

    fn term(&mut self) -> Parsed {
        let depth = self.reader.scanner.depth();
        let left = self.reader.sum()?;
        let constraint = match self.reader.scanner.eat_any(&RELATIONS) {
            Some(comparison) => self.compare(&left, Relation::Order(comparison))?,
            None if self.reader.scanner.eat("NOT") => !self.like_or_in(&left)?,
            None => self.like_or_in(&left)?,
        };
        let levels = self.reader.scanner.depth() - depth;
        self.reader.scanner.ascend(levels);
        Ok(constraint)
    }

    fn like_or_in(&mut self, left: &Expression<'a>) -> Parsed {
        if self.reader.scanner.eat("LIKE") {
            return self.compare(left, Relation::Like);
        }
        if !self.reader.scanner.eat("IN") {
            return Err(self
                .reader
                .scanner
                .expected("`=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`"));
        }
        self.reader.scanner.expect("{")?;
        let is_member = |parser: &mut Self| parser.compare(left, Relation::Order(Comparison::Eq));
        let members = self.joined(",", is_member, Constraint::any)?;
        self.reader.scanner.expect("}")?;
        Ok(members)
    }

    /// Reads the right side, and relates `left` to it.
    fn compare(&mut self, left: &Expression<'a>, relation: Relation) -> Parsed {
        let right = self.reader.sum()?;
        let at = right.written;
        match (&left.form, relation, &right.form) {
            (Form::Parameter(left), _, Form::Parameter(right)) => {
                self.reader
                    .scanner
                    .charge(relation.cost(&left.data, &right.data))?;
                self.notes
                    .extend(left.misorders_versions(relation, right.labelled()));
                left.relate(relation, right, at)
            }
            (Form::Parameter(left), _, Form::Literal(literal)) => {
                self.reader
                    .scanner
                    .charge(relation.cost(&left.data, std::slice::from_ref(literal)))?;
                let constraint = left.select(relation, literal, at)?;
                if matches!(relation, Relation::Order(Comparison::Eq | Comparison::Ne)) {
                    self.notes.extend(left.check_named(literal, at)?);
                }
                let label = at.enclosed('"', '"').unwrap_or(at).as_str();
                self.notes
                    .extend(left.misorders_versions(relation, vec![(label, literal)]));
                Ok(constraint)
            }
            (Form::Literal(_), _, Form::Literal(_)) | (Form::Literal(Datum::Text(_)), ..) => {
                Err(left
                    .written
                    .error("expected a parameter in square brackets"))
            }
            (_, Relation::Like, _) => Err(left.written.to(at).error("`LIKE` is for text")),
            (_, Relation::Order(comparison), _) => {
                self.reader
                    .scanner
                    .charge(arithmetic::cost(left) + arithmetic::cost(&right))?;
                arithmetic::compare(left, comparison, &right)
            }
        }
    }
}
