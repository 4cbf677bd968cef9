//! DIMACS CNF, in which feature models of real systems are published.
//!
//! Each variable is on or off. A clause ends with 0, and says that at least one of its variables is
//! on, or off where it has a minus. This one says that `Tls` needs `Net`:
//!
//! ```text
//! c 1 Net
//! c 2 Tls
//! p cnf 2 1
//! -2 1 0
//! ```

mod comments;

use std::collections::HashSet;

use combi_core::Constraint;
use combi_formats::text::wording::{count, quoted};
use combi_formats::{Names, ReadError};

use super::declarations::check_size;
use super::file::{Format, ModelFile};
use super::spanned::Spanned;

/// Whether the first line that is not a comment starts with `p cnf`.
pub(super) fn is_dimacs(text: Spanned<'_>) -> bool {
    statements(text).next().is_some_and(|line| {
        let mut words = line.as_str().split_whitespace();
        let mut next_is = |word| words.next().is_some_and(|it| it.eq_ignore_ascii_case(word));
        next_is("p") && next_is("cnf")
    })
}

pub(super) fn read(text: Spanned<'_>) -> Result<ModelFile, ReadError> {
    let mut lines = statements(text);
    let header = lines.next().unwrap_or(text);
    let [_, _, variables, clauses] = header.words().collect::<Vec<_>>()[..] else {
        return Err(header.error("expected `p cnf` and the numbers of variables and of clauses"));
    };
    let variables = variables.positive("the number of variables")?;
    check_size(variables.saturating_mul(2), header)?;
    let promised = clauses.number("the number of clauses")?;

    let mut file = declare(text, variables, promised);
    // SATLIB's files end with a line `%`, after which nothing counts.
    let lines = lines.take_while(|line| line.as_str() != "%");
    let mut words = lines.flat_map(Spanned::words).peekable();
    while let Some(&first) = words.peek() {
        let (mut literals, mut written) = (Vec::new(), first);
        while let Some(word) = words.next_if(|word| word.as_str() != "0") {
            literals.push(literal(word, variables)?);
            written = first.to(word);
        }
        if words.next().is_none() {
            let note = "the last clause does not end with 0; check that the file is whole";
            file.notes.push(note.to_owned());
        }
        file = file.require(Constraint::any(literals), written);
    }

    let found = file.constraints.len();
    if found != promised {
        let promised = count(promised, "clause");
        return Err(clauses.error(format!(
            "this promises {promised}, but the file has {found}"
        )));
    }
    Ok(file)
}

/// The lines that are neither blank nor comments.
fn statements(text: Spanned<'_>) -> impl Iterator<Item = Spanned<'_>> {
    text.lines()
        .filter(|line| !line.as_str().starts_with(['c', 'C']))
}

fn literal(word: Spanned<'_>, variables: usize) -> Result<Constraint, ReadError> {
    match word.as_str().parse::<isize>() {
        Ok(number) if (1..=variables).contains(&number.unsigned_abs()) => Ok(Constraint::is(
            number.unsigned_abs() - 1,
            usize::from(number > 0),
        )),
        _ => Err(word.error(format!(
            "expected a variable from 1 to {variables}, its negative, or 0; found {}",
            quoted(word.as_str())
        ))),
    }
}

/// A factor for each variable, named by its comment or else `x1`, `x2` and so on.
fn declare(text: Spanned<'_>, variables: usize, clauses: usize) -> ModelFile {
    let given = comments::names(text, variables, clauses);
    let (mut factors, mut notes, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for (number, given) in (1..).zip(given) {
        let mut name = given.map_or_else(|| format!("x{number}"), str::to_owned);
        while !taken.insert(name.clone()) {
            let shown = quoted(&name);
            name = format!("{name}#{number}");
            let renamed = quoted(&name);
            notes.push(format!(
                "two variables are called {shown}, so the second is {renamed}"
            ));
        }
        factors.push((name, vec!["0".to_owned(), "1".to_owned()]));
    }
    let mut file = ModelFile::new(Format::Dimacs, Names::new(factors));
    file.notes = notes;
    file
}
