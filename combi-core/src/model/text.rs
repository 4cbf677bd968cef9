//! Writes and parses a model as one line of words, with each operator before its operands. Run
//! records store this text, so the format may gain words but must keep reading old ones.
//!
//! A list is its length and then its items: `levels 3 2 2 4 strength 2 require not in 0 1 1`.

use std::fmt::{self, Display, Formatter};
use std::str::{FromStr, SplitAsciiWhitespace};

use super::{Cell, Comparison, Constraint, Model, Operator, Term};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("eq", Comparison::Eq),
    ("ne", Comparison::Ne),
    ("lt", Comparison::Lt),
    ("le", Comparison::Le),
    ("gt", Comparison::Gt),
    ("ge", Comparison::Ge),
];

const OPERATORS: [(&str, Operator); 5] = [
    ("add", Operator::Add),
    ("sub", Operator::Sub),
    ("mul", Operator::Mul),
    ("div", Operator::Div),
    ("rem", Operator::Rem),
];

/// The deepest tree that is parsed. It is above `Constraint::MAX_DEPTH` because one level of a
/// front end's syntax, such as `if`, becomes up to three levels of the tree.
const MAX_TREE_DEPTH: usize = 4 * Constraint::MAX_DEPTH;

impl Display for Model {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "levels{} strength {}",
            CountedList(&self.levels),
            self.strength
        )?;
        for group in &self.groups {
            write!(
                f,
                " group {}{}",
                group.strength,
                CountedList(&group.factors)
            )?;
        }
        for (word, constraints) in [(" require", &*self.required), (" avoid", &self.avoided)] {
            for constraint in constraints {
                f.write_str(word)?;
                write_constraint(f, constraint)?;
            }
        }
        for (Cell { factor, value }, weight) in &self.weights {
            write!(f, " weight {factor} {value} {weight}")?;
        }
        for Cell { factor, value } in &self.masks {
            write!(f, " mask {factor} {value}")?;
        }
        Ok(())
    }
}

struct CountedList<'a, T>(&'a [T]);

impl<T: Display> Display for CountedList<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, " {}", self.0.len())?;
        self.0.iter().try_for_each(|item| write!(f, " {item}"))
    }
}

fn write_constraint(f: &mut Formatter<'_>, constraint: &Constraint) -> fmt::Result {
    let mut write_parts = |word: &str, parts: &[Constraint]| {
        write!(f, " {word} {}", parts.len())?;
        parts.iter().try_for_each(|part| write_constraint(f, part))
    };
    match constraint {
        Constraint::All(parts) => write_parts("all", parts),
        Constraint::Any(parts) => write_parts("any", parts),
        Constraint::OneOf { factor, values } => write!(f, " in {factor}{}", CountedList(values)),
        Constraint::Not(inner) => {
            f.write_str(" not")?;
            write_constraint(f, inner)
        }
        Constraint::Compare(left, comparison, right) => {
            write_binary(f, COMPARISONS[*comparison as usize].0, left, right)
        }
    }
}

fn write_binary(f: &mut Formatter<'_>, word: &str, left: &Term, right: &Term) -> fmt::Result {
    write!(f, " {word}")?;
    [left, right].into_iter().try_for_each(|term| match term {
        Term::Constant(number) => write!(f, " int {number}"),
        Term::Factor { factor, numbers } => write!(f, " of {factor}{}", CountedList(numbers)),
        Term::Binary(left, operator, right) => {
            write_binary(f, OPERATORS[*operator as usize].0, left, right)
        }
    })
}

/// The text is not what [`Model`]'s `Display` writes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseModelError;

impl Display for ParseModelError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the model's text is damaged")
    }
}

impl std::error::Error for ParseModelError {}

impl FromStr for Model {
    type Err = ParseModelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = Words(text.split_ascii_whitespace());
        words.model().ok_or(ParseModelError)
    }
}

struct Words<'a>(SplitAsciiWhitespace<'a>);

impl Words<'_> {
    fn model(&mut self) -> Option<Model> {
        self.0.next().filter(|&word| word == "levels")?;
        let mut model = Model::new(self.list(Self::number)?);
        while let Some(word) = self.0.next() {
            model = match word {
                "strength" => model.with_strength(self.number()?),
                "group" => model.group(self.number()?, self.list(Self::number)?),
                "require" => model.require(self.constraint(MAX_TREE_DEPTH)?),
                "avoid" => model.avoid(self.constraint(MAX_TREE_DEPTH)?),
                "weight" => model.weight(self.cell()?, self.number()?),
                "mask" => model.mask(self.cell()?),
                _ => return None,
            };
        }
        Some(model)
    }

    fn constraint(&mut self, depth: usize) -> Option<Constraint> {
        let depth = depth.checked_sub(1)?;
        Some(match self.0.next()? {
            "in" => Constraint::one_of(self.number()?, self.list(Self::number)?),
            "not" => Constraint::Not(Box::new(self.constraint(depth)?)),
            "all" => Constraint::All(self.list(|words| words.constraint(depth))?),
            "any" => Constraint::Any(self.list(|words| words.constraint(depth))?),
            word => {
                let &(_, comparison) = COMPARISONS.iter().find(|(name, _)| *name == word)?;
                Constraint::Compare(self.term(depth)?, comparison, self.term(depth)?)
            }
        })
    }

    fn term(&mut self, depth: usize) -> Option<Term> {
        let depth = depth.checked_sub(1)?;
        Some(match self.0.next()? {
            "int" => Term::Constant(self.number()?),
            "of" => Term::Factor {
                factor: self.number()?,
                numbers: self.list(Self::number)?,
            },
            word => {
                let &(_, operator) = OPERATORS.iter().find(|(name, _)| *name == word)?;
                Term::binary(self.term(depth)?, operator, self.term(depth)?)
            }
        })
    }

    fn cell(&mut self) -> Option<Cell> {
        Some(Cell::new(self.number()?, self.number()?))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number::<usize>()? {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }
}
