//! The XML that ACTS's editor saves. Its values and constraints mean what they do in the text format.

use std::ops::Range;

use combi_core::Cell;
use combi_formats::table::Table;
use combi_formats::text::wording::{count, quoted};
use combi_formats::{Names, ReadError};
use roxmltree::{Document, Node};

use super::constraint;
use super::parameter::{self, ParameterKind, Type};
use crate::models::declarations::Declarations;
use crate::models::file::{Format, ModelFile};
use crate::models::spanned::Spanned;

pub(in crate::models) fn read(text: Spanned<'_>) -> Result<ModelFile, ReadError> {
    // By default the parser refuses a DOCTYPE, and so no entity is ever declared or fetched.
    let document = Document::parse(text.as_str()).map_err(|error| malformed(text, &error))?;
    let system = Element {
        node: document.root_element(),
        document: text,
    };
    if !system.is("System") {
        let root = quoted(system.node.tag_name().name());
        let message =
            format!("the only XML that is read is ACTS's, whose root is `System`, not {root}");
        return Err(system.error(message));
    }

    let mut declarations = Declarations::new(Format::Acts);
    let mut kinds = Vec::new();
    for parameter in system.list("Parameters", "Parameter")? {
        kinds.push(declare(parameter, &mut declarations)?);
    }
    let mut file = declarations.to_file(text)?;
    for relation in system.list("Relations", "Relation")? {
        file = add_relation(file, &declarations, relation)?;
    }
    let constraints = system.list("Constraints", "Constraint")?;
    let constraints = constraints.iter().map(|it| it.attribute("text"));
    let constraints = constraints.collect::<Result<Vec<_>, _>>()?;
    file = constraint::add_all(file, &declarations, &kinds, &constraints)?;
    // ACTS saves its last result, with statistics, beside the model. It may predate a constraint.
    if system.children().any(|it| it.is("Stat-Data")) {
        let note =
            "the rows that ACTS generated are ignored; to hold to them, export them for `--pin`";
        file.notes.push(note.to_owned());
    } else {
        file.test_set = test_set(system, &file.names)?;
    }

    // Report any other element, or the constraints in a misspelt or misplaced section would be lost
    // without a word.
    const SECTIONS: [&str; 7] = [
        "Parameters",
        "OutputParameters",
        "Relations",
        "Constraints",
        "Testset",
        "Header",
        "Stat-Data",
    ];
    for unknown in system
        .children()
        .filter(|it| !SECTIONS.iter().any(|name| it.is(name)))
    {
        let name = quoted(unknown.node.tag_name().name());
        file.notes.push(format!(
            "the element {name} is not one of ACTS's sections, and is ignored"
        ));
    }
    Ok(file.isolate_negatives())
}

fn malformed(text: Spanned<'_>, error: &roxmltree::Error) -> ReadError {
    if matches!(error, roxmltree::Error::DtdDetected) {
        let at = text.as_str().find("<!DOCTYPE").unwrap_or(0);
        return text
            .skip(at)
            .take(1)
            .error("a model may not have a DOCTYPE; remove it");
    }
    let (row, column) = (error.pos().row as usize, error.pos().col as usize);
    let lines = text.as_str().split_inclusive('\n');
    let line = text.skip(lines.take(row.saturating_sub(1)).map(str::len).sum());
    let characters = line.as_str().chars().take(column.saturating_sub(1));
    let at = line.skip(characters.map(char::len_utf8).sum());
    at.take(0)
        .error(format!("this is not well-formed XML: {error}"))
}

fn declare<'a>(
    element: Element<'a>,
    declarations: &mut Declarations<'a>,
) -> Result<ParameterKind, ReadError> {
    let written_type = element.attribute("type")?;
    let value_type = match written_type.as_str() {
        "0" => Type::Int,
        "1" => Type::Enum,
        "2" => Type::Boolean,
        _ => Type::named(written_type)?,
    };
    let values = element.list("values", "value")?;
    let invalid = element.children().filter(|it| it.is("invalidValues"));
    let invalid = invalid.flat_map(Element::children).map(Element::text);
    parameter::declare(
        element.attribute("name")?,
        value_type,
        values.into_iter().map(Element::text),
        invalid,
        declarations,
    )
}

/// The default relation gives the model's strength. Any other is a group.
fn add_relation(
    mut file: ModelFile,
    declarations: &Declarations<'_>,
    relation: Element<'_>,
) -> Result<ModelFile, ReadError> {
    let strength = relation.attribute("Strength")?;
    if relation
        .find_attribute("Default")
        .is_some_and(|it| it.as_str().eq_ignore_ascii_case("true"))
    {
        file.model = file.model.with_strength(strength.strength()?);
        return Ok(file);
    }
    let members = relation.children().map(|member| member.attribute("name"));
    let members = members.collect::<Result<Vec<_>, _>>()?;
    if members.is_empty() {
        return Err(relation.error("this relation has no parameters"));
    }
    declarations.add_group(file, &members, Some(strength))
}

fn test_set(system: Element<'_>, names: &Names) -> Result<Table, ReadError> {
    let mut table = Table::default();
    let cases = system.list("Testset", "Testcase")?;
    let Some(&first) = cases.first() else {
        return Ok(table);
    };
    let columns = columns(system, first, names)?;
    for case in cases {
        let values: Vec<Spanned<'_>> = case.children().map(Element::text).collect();
        if values.len() != columns.len() {
            let expected = count(columns.len(), "value");
            return Err(case.error(format!("expected {expected}, found {}", values.len())));
        }
        let mut cells = Vec::new();
        for (&factor, written) in columns.iter().zip(values) {
            let Some(factor) = factor else { continue };
            match names.find_value(factor, written.as_str()) {
                Ok(value) => cells.push(Cell::new(factor, value)),
                Err(_) if matches!(written.as_str(), "" | "*") => {}
                Err(unknown) => return Err(written.error(unknown)),
            }
        }
        cells.sort_unstable();
        table.push(cells, case.span());
    }
    Ok(table)
}

/// The factor that each value of a test case belongs to. ACTS puts the case's number first and its
/// outputs last, and names the columns in a header, which other writers leave out.
fn columns(
    system: Element<'_>,
    case: Element<'_>,
    names: &Names,
) -> Result<Vec<Option<usize>>, ReadError> {
    let outputs = system.children().filter(|it| it.is("OutputParameters"));
    let outputs: Vec<Element<'_>> = outputs.flat_map(Element::children).collect();
    let header = system.list("Header", "Value")?;
    if header.is_empty() {
        let factors = (0..names.factors().len()).map(Some);
        let mut columns: Vec<_> = factors.chain(outputs.iter().map(|_| None)).collect();
        if case.children().count() > columns.len() {
            columns.insert(0, None);
        }
        return Ok(columns);
    }
    let outputs: Vec<_> = outputs
        .iter()
        .filter_map(|it| it.find_attribute("name"))
        .collect();
    let is_output = |name: &str| {
        outputs
            .iter()
            .any(|it| it.as_str().eq_ignore_ascii_case(name))
    };
    let column = |name: Spanned<'_>| match names.find_factor(name.as_str()) {
        Ok(factor) => Ok(Some(factor)),
        Err(_) if name.is_empty() || is_output(name.as_str()) => Ok(None),
        Err(unknown) => Err(name.error(unknown)),
    };
    header.into_iter().map(Element::text).map(column).collect()
}

/// An element whose text and attributes know their place. Names match in any letter case.
#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    document: Spanned<'a>,
}

impl<'a> Element<'a> {
    fn is(self, name: &str) -> bool {
        self.node.tag_name().name().eq_ignore_ascii_case(name)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let nodes = self.node.children().filter(Node::is_element);
        nodes.map(move |node| Self { node, ..self })
    }

    /// The elements within the children called `list`, which must all be called `item`.
    fn list(self, list: &str, item: &str) -> Result<Vec<Self>, ReadError> {
        let lists = self.children().filter(|child| child.is(list));
        let items: Vec<Self> = lists.flat_map(Self::children).collect();
        match items.iter().find(|found| !found.is(item)) {
            Some(stray) => Err(stray.error(format!("expected `{item}` within `{list}`"))),
            None => Ok(items),
        }
    }

    fn find_attribute(self, name: &str) -> Option<Spanned<'a>> {
        let mut attributes = self.node.attributes();
        let attribute = attributes.find(|it| it.name().eq_ignore_ascii_case(name))?;
        Some(self.place(attribute.range_value(), attribute.value()))
    }

    fn attribute(self, name: &str) -> Result<Spanned<'a>, ReadError> {
        self.find_attribute(name)
            .ok_or_else(|| self.error(format!("this element needs the attribute `{name}`")))
    }

    fn text(self) -> Spanned<'a> {
        let mut texts = self
            .node
            .children()
            .filter(Node::is_text)
            .filter_map(|it| it.text());
        let text = texts.find(|text| !text.trim().is_empty());
        self.place(self.node.range(), text.unwrap_or_default())
    }

    fn span(self) -> Range<usize> {
        self.place(self.node.range(), "").span()
    }

    fn error(self, message: impl ToString) -> ReadError {
        self.place(self.node.range(), "").error(message)
    }

    fn place(self, range: Range<usize>, decoded: &'a str) -> Spanned<'a> {
        let written = self.document.take(range.end).skip(range.start);
        written.standing_for(decoded).trim()
    }
}
