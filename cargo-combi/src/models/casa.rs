//! CASA's two files of numbers: the model, and its constraints.

use combi_core::{Cell, Constraint, Model};
use combi_formats::text::wording::count;
use combi_formats::{Names, ReadError};

use super::declarations::check_size;
use super::file::{Format, ModelFile};
use super::scanner::Scanner;
use super::spanned::Spanned;

/// The strength, the number of factors, and then each one's number of values.
pub(super) fn read(text: Spanned<'_>) -> Result<ModelFile, ReadError> {
    let mut scanner = Scanner::new(text);
    let written = word(&mut scanner);
    let strength = written.number("a strength")?;
    if !(1..=Model::MAX_STRENGTH).contains(&strength) {
        let most = Model::MAX_STRENGTH;
        return Err(written.error(format!(
            "a CASA model starts with its strength, from 1 to {most}"
        )));
    }
    let factors = word(&mut scanner).positive("the number of factors")?;

    let (mut levels, mut values) = (Vec::new(), 0_usize);
    while levels.len() < factors {
        let written = word(&mut scanner);
        if written.is_empty() {
            let what = format!(
                "the sizes of {}, not of {}",
                count(factors, "factor"),
                levels.len()
            );
            return Err(scanner.expected(&what));
        }
        levels.push(written.positive("a number of values")?);
        values = values.saturating_add(levels[levels.len() - 1]);
        check_size(values, written)?;
    }
    expect_end(&scanner, &count(factors, "factor"))?;

    let mut file = ModelFile::new(Format::Casa, Names::numbered(&levels));
    file.model = file.model.with_strength(strength);
    Ok(file)
}

/// Adds the clauses of a CASA constraints file to a model that has no constraints yet.
///
/// The text holds the number of clauses, and for each its length and that many signed values.
/// Values are numbered from 0, factor after factor.
pub fn read_casa_constraints(mut file: ModelFile, text: &str) -> Result<ModelFile, ReadError> {
    let levels = file.names.levels();
    let of_factor = |factor: usize| (0..levels[factor]).map(move |value| Cell::new(factor, value));
    let cells: Vec<Cell> = (0..levels.len()).flat_map(of_factor).collect();

    let mut scanner = Scanner::new(Spanned::whole(text));

    let clauses = word(&mut scanner).number("the number of clauses")?;
    for read in 0..clauses {
        let start = scanner.rest();
        if start.is_empty() {
            return Err(scanner.expected(&format!("{}, not {read}", count(clauses, "clause"))));
        }
        let length = word(&mut scanner).positive("the length of a clause")?;
        let literals = (0..length).map(|_| literal(&mut scanner, &cells));
        let clause = Constraint::any(literals.collect::<Result<Vec<_>, _>>()?);
        file = file.require(clause, scanner.since(start));
    }
    expect_end(&scanner, &count(clauses, "clause"))?;
    Ok(file)
}

/// The sign is a token of its own, since `- 0` differs from `+ 0`.
fn literal(scanner: &mut Scanner<'_>, cells: &[Cell]) -> Result<Constraint, ReadError> {
    let Some(is_held) = scanner.eat_any(&[("+", true), ("-", false)]) else {
        return Err(scanner.expected("`+` or `-`"));
    };
    let written = word(scanner);
    let Some(cell) = cells.get(written.number("the number of a value")?) else {
        let last = cells.len() - 1;
        return Err(written.error(format!("the model's values are numbered from 0 to {last}")));
    };
    let held = Constraint::is(cell.factor, cell.value);
    Ok(if is_held { held } else { !held })
}

fn word<'a>(scanner: &mut Scanner<'a>) -> Spanned<'a> {
    scanner.advance_while(|c| !c.is_whitespace())
}

fn expect_end(scanner: &Scanner<'_>, promised: &str) -> Result<(), ReadError> {
    if scanner.rest().is_empty() {
        Ok(())
    } else {
        Err(scanner.expected(&format!("the file to end after its {promised}")))
    }
}
