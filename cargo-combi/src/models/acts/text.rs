//! The text format of ACTS: sections of parameters, relations, constraints and tests.

use combi_formats::table::{self, Reading, Table};
use combi_formats::text::wording::quoted;
use combi_formats::{Names, ReadError, suggestion};

use super::constraint;
use super::parameter::{self, ParameterKind, Type};
use crate::models::declarations::Declarations;
use crate::models::file::{Format, ModelFile};
use crate::models::spanned::Spanned;

const HEADINGS: [&str; 5] = ["System", "Parameter", "Relation", "Constraint", "Test Set"];

/// Whether the text starts with one of ACTS's headings, or has `[Parameter]` (index 1 of
/// `HEADINGS`) on a later line.
pub(in crate::models) fn is_acts(text: Spanned<'_>) -> bool {
    let section = |line: Spanned<'_>| heading(line).and_then(section_index);
    let mut lines = text.lines_without("--");
    lines.next().and_then(section).is_some() || lines.any(|line| section(line) == Some(1))
}

pub(in crate::models) fn read(text: Spanned<'_>) -> Result<ModelFile, ReadError> {
    let [system, parameters, relations, constraints, tests] = sections(text)?;
    if let Some(stray) = system
        .iter()
        .find(|line| line.as_str().contains("):") || line.as_str().contains(") :"))
    {
        return Err(stray.error("a parameter belongs under `[Parameter]`"));
    }
    let mut declarations = Declarations::new(Format::Acts);
    let declare = |&line| declare(line, &mut declarations);
    let kinds = parameters
        .iter()
        .map(declare)
        .collect::<Result<Vec<_>, _>>()?;

    let mut file = declarations.to_file(text)?;
    for line in relations {
        file = add_relation(file, &declarations, line)?;
    }
    file = constraint::add_all(file, &declarations, &kinds, &constraints)?;
    file.test_set = test_set(&tests, &file.names)?;
    Ok(file.isolate_negatives())
}

/// `Name (enum) : a, [base], c ; invalid`.
fn declare<'a>(
    line: Spanned<'a>,
    declarations: &mut Declarations<'a>,
) -> Result<ParameterKind, ReadError> {
    let expected = || line.error("expected a parameter, such as `Name (enum) : value, value`");
    let (head, list) = line.split_once(':').ok_or_else(expected)?;
    let (name, _) = head.split_once('(').ok_or_else(expected)?;
    let after_name = head.skip(name.as_str().len()).trim();
    let value_type = Type::named(after_name.enclosed('(', ')').ok_or_else(expected)?)?;

    let (valid, invalid) = list.split_once(';').unwrap_or((list, list.end()));
    if !invalid.is_empty() {
        let name = quoted(name.as_str());
        let note = format!("the values of {name} after `;` are read as invalid inputs");
        declarations.notes.push(note);
    }
    parameter::declare(
        name,
        value_type,
        values(valid),
        values(invalid),
        declarations,
    )
}

/// The values in a list, which may end with a comma. Square brackets around a value are dropped:
/// they mark it for ACTS's base-choice algorithm, which is all that uses them.
fn values(list: Spanned<'_>) -> impl Iterator<Item = Spanned<'_>> {
    let items = list.take(list.as_str().trim_end_matches(',').len()).items();
    items.map(|item| item.enclosed('[', ']').unwrap_or(item))
}

fn heading(line: Spanned<'_>) -> Option<Spanned<'_>> {
    line.enclosed('[', ']')
}

fn section_index(heading: Spanned<'_>) -> Option<usize> {
    let written = heading.as_str().trim_end_matches(['s', 'S']);
    HEADINGS
        .iter()
        .position(|known| known.eq_ignore_ascii_case(written))
}

/// The lines under each of [`HEADINGS`].
fn sections(text: Spanned<'_>) -> Result<[Vec<Spanned<'_>>; 5], ReadError> {
    let mut sections = [const { Vec::new() }; 5];
    // Whatever stands above the first heading is a title, like the system's name.
    let mut current = 0;
    for line in text.lines_without("--") {
        let Some(heading) = heading(line) else {
            sections[current].push(line);
            continue;
        };
        current = section_index(heading).ok_or_else(|| {
            let hint = suggestion(heading.as_str(), HEADINGS);
            heading.error(format!(
                "there is no section {}; {hint}",
                quoted(heading.as_str())
            ))
        })?;
    }
    Ok(sections)
}

/// `R1 : (A, B, C, 3)`, where the last item is the strength.
fn add_relation(
    file: ModelFile,
    declarations: &Declarations<'_>,
    line: Spanned<'_>,
) -> Result<ModelFile, ReadError> {
    let list = line.split_once(':').map_or(line, |(_, list)| list);
    let items: Vec<Spanned<'_>> = list
        .enclosed('(', ')')
        .into_iter()
        .flat_map(Spanned::items)
        .collect();
    match items.split_last() {
        Some((&strength, members)) if !members.is_empty() => {
            declarations.add_group(file, members, Some(strength))
        }
        _ => Err(line.error("expected a relation, such as `R1 : (A, B, C, 3)`")),
    }
}

fn test_set(lines: &[Spanned<'_>], names: &Names) -> Result<Table, ReadError> {
    let Some(first) = lines.first() else {
        return Ok(Table::default());
    };
    // Give the table's reader only these lines, but at their offsets in the file, with line breaks
    // as padding. The spans in its errors then fit the file.
    let file = first.file();
    let mut alone = String::with_capacity(file.len());
    for line in lines {
        alone.extend(std::iter::repeat_n('\n', line.span().start - alone.len()));
        alone.push_str(line.as_str());
    }
    let is_name = |item: Spanned<'_>| names.find_factor(item.as_str()).is_ok();
    let starts_with_value = first
        .items()
        .take(1)
        .any(|item| names.find_value(0, item.as_str()).is_ok());
    let table = if first.items().take(names.factors().len()).any(is_name) && !starts_with_value {
        table::read(&alone, names, Reading::Partial)
    } else {
        table::read_headless(&alone, names)
    };
    table.map_err(|error| ReadError::new(file, error.span, error.message))
}
