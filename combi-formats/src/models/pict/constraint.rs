//! The syntax of PICT's constraints.
//!
//! ```text
//! constraint = ("IF" or "THEN" or ["ELSE" or] | or) ";"
//! or         = and {"OR" and}
//! and        = unary {"AND" unary}
//! unary      = "NOT" unary | "(" or ")" | ("IsNegative" | "IsPositive") "(" [name] ")" | term
//! term       = parameter (relation | ["NOT"] "LIKE") (literal | parameter)
//!            | parameter ["NOT"] "IN" "{" literal {"," literal} "}"
//! ```

use combi_core::{Comparison, Constraint};

use super::comparison::{Datum, Domain, Relation};
use crate::ReadError;
use crate::models::ModelFile;
use crate::models::declarations::Declarations;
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

pub(super) fn add_all(
    mut file: ModelFile,
    declarations: &Declarations<'_>,
    text: Spanned<'_>,
) -> Parsed<ModelFile> {
    let parameters = declarations.parameters.iter().enumerate();
    let domains: Vec<Domain<'_>> = parameters
        .map(|(f, parameter)| Domain::new(f, parameter))
        .collect();
    let mut parser = Parser {
        scanner: Scanner::new(text),
        declarations,
        domains: &domains,
        notes: Vec::new(),
    };
    while !parser.scanner.rest().is_empty() {
        let start = parser.scanner.rest();
        let constraint = parser
            .constraint()
            .map_err(|error| misplaced(start).unwrap_or(error))?;
        file = file.require(constraint, parser.scanner.since(start));
    }
    file.notes.append(&mut parser.notes);
    Ok(file)
}

/// A better error than the parser's, if the line from `start` is no constraint at all.
fn misplaced(start: Spanned<'_>) -> Option<ReadError> {
    let line = start.take_while(|c| !is_line_break(c));
    if line.as_str().starts_with('#') {
        Some(line.error("a comment needs a line of its own"))
    } else if !super::opens_constraint(line) && line.as_str().contains([':', '{']) {
        Some(line.error(
            "expected a constraint; parameters come first, then sub-models, then constraints",
        ))
    } else {
        None
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    declarations: &'a Declarations<'a>,
    domains: &'a [Domain<'a>],
    notes: Vec<String>,
}

impl<'a> Parser<'a> {
    fn constraint(&mut self) -> Parsed {
        let constraint = if self.scanner.eat("IF") {
            self.conditional()?
        } else {
            self.or()?
        };
        self.scanner.expect(";")?;
        Ok(constraint)
    }

    fn conditional(&mut self) -> Parsed {
        let condition = self.or()?;
        self.scanner.expect("THEN")?;
        let then = self.or()?;
        if self.scanner.eat("ELSE") {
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
        if !self.scanner.sees(by) {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.scanner.eat(by) {
            items.push(item(self)?);
        }
        Ok(join(items))
    }

    fn unary(&mut self) -> Parsed {
        self.scanner.descend()?;
        let constraint = if self.scanner.eat("NOT") {
            !self.unary()?
        } else if self.scanner.eat("(") {
            let inner = self.or()?;
            self.scanner.expect(")")?;
            inner
        } else if self.scanner.eat("IsNegative") {
            self.is_negative()?
        } else if self.scanner.eat("IsPositive") {
            !self.is_negative()?
        } else {
            self.term()?
        };
        self.scanner.ascend(1);
        Ok(constraint)
    }

    /// The argument of either function. Without one, they speak of every parameter.
    fn is_negative(&mut self) -> Parsed {
        self.scanner.expect("(")?;
        let name = self
            .scanner
            .advance_while(|c| c != ')' && !is_line_break(c))
            .trim();
        self.scanner.expect(")")?;
        let name = name.enclosed('[', ']').unwrap_or(name);
        let domains = match name.as_str() {
            "" => self.domains,
            written => std::slice::from_ref(self.domain(written, name)?),
        };
        self.scanner
            .charge(domains.iter().map(|domain| 10 + domain.data.len()).sum())?;
        Ok(Constraint::any(domains.iter().map(Domain::is_negative)))
    }

    fn term(&mut self) -> Parsed {
        let left = self.parameter()?;
        if let Some(comparison) = self.scanner.eat_any(&RELATIONS) {
            return self.right_side(left, Relation::Order(comparison));
        }
        let is_negated = self.scanner.eat("NOT");
        let constraint = if self.scanner.eat("LIKE") {
            self.right_side(left, Relation::Like)?
        } else if self.scanner.eat("IN") {
            self.scanner.expect("{")?;
            let is_member =
                |parser: &mut Self| parser.against_literal(left, Relation::Order(Comparison::Eq));
            let members = self.joined(",", is_member, Constraint::any)?;
            self.scanner.expect("}")?;
            members
        } else {
            return Err(self
                .scanner
                .expected("`=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`"));
        };
        Ok(if is_negated { !constraint } else { constraint })
    }

    fn right_side(&mut self, left: &Domain<'_>, relation: Relation) -> Parsed {
        if !self.scanner.sees("[") {
            return self.against_literal(left, relation);
        }
        let start = self.scanner.rest();
        let right = self.parameter()?;
        self.scanner
            .charge(relation.cost(&left.data, &right.data))?;
        left.relate(relation, right, self.scanner.since(start))
    }

    fn against_literal(&mut self, left: &Domain<'_>, relation: Relation) -> Parsed {
        let start = self.scanner.rest();
        let literal = self.literal()?;
        let at = self.scanner.since(start);
        self.scanner
            .charge(relation.cost(&left.data, std::slice::from_ref(&literal)))?;
        let constraint = left.select(relation, &literal, at)?;
        if matches!(relation, Relation::Order(Comparison::Eq | Comparison::Ne)) {
            self.notes.extend(left.check_named(&literal, at)?);
        }
        Ok(constraint)
    }

    fn literal(&mut self) -> Parsed<Datum> {
        if self.scanner.sees("\"") {
            return Ok(Datum::text(&self.delimited('"')?));
        }
        // A keyword may follow a number with no space between them.
        let word = self
            .scanner
            .rest()
            .take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let upper = word.as_str().to_ascii_uppercase();
        let keywords = ["AND", "OR", "THEN", "ELSE"]
            .iter()
            .filter_map(|keyword| upper.find(keyword));
        let length = keywords.min().unwrap_or(upper.len());
        let Some(number) = Datum::number(&upper[..length]) else {
            return Err(self
                .scanner
                .expected("a number, or text in straight double quotes"));
        };
        self.scanner.advance(length);
        Ok(number)
    }

    fn parameter(&mut self) -> Parsed<&'a Domain<'a>> {
        let start = self.scanner.rest();
        if !self.scanner.sees("[") {
            return Err(self.scanner.expected("a parameter in square brackets"));
        }
        let name = self.delimited(']')?;
        self.domain(name.trim(), self.scanner.since(start))
    }

    fn domain(&self, name: &str, at: Spanned<'_>) -> Parsed<&'a Domain<'a>> {
        Ok(&self.domains[self.declarations.look_up(name, at)?])
    }

    /// The text from the opening mark that comes next up to `close`, with its escapes undone.
    fn delimited(&mut self, close: char) -> Parsed<String> {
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
