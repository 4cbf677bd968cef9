//! The pin that keeps a failing combination in every later plan: its text, and adding it.

use anyhow::Result;
use combi_core::Cell;
use combi_formats::Names;
use combi_formats::records::{Overrides, PlanRecord};
use combi_formats::test_plan::Planner;

use crate::cargo;
use crate::function::Function;
use crate::shrink::Cause;
use crate::source::{AttributeEditor, ConditionalCode};
use crate::terminal::output;

/// Plans drop the `r#` that a parameter with one of these names has in the source.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The attribute's option, or the matrix's call, that always runs these cells.
pub(super) fn source(plan: &PlanRecord, cells: &[Cell]) -> String {
    match plan.matrix {
        Some(_) => format!("matrix.{};", call(&plan.names, cells)),
        None => option(&plan.names, cells),
    }
}

/// Adds a pin for each cause to the function's source, unless that would stop it from compiling.
pub(super) fn add_all(function: &Function, causes: &[Cause]) -> Result<()> {
    let (plan, package) = (&function.plan, &function.binary.package_dir);
    let pins = causes.iter().map(|cause| &cause.cells);
    let pins: Vec<&Vec<Cell>> = pins.filter(|cells| !cells.is_empty()).collect();
    let Some(place) = plan.source.as_ref().filter(|_| !pins.is_empty()) else {
        output::note("there is no combination to pin");
        return Ok(());
    };
    let workspace = cargo::metadata(Some(&package.join("Cargo.toml")))?;
    let mut editor = AttributeEditor::new(workspace.workspace_root.as_std_path());
    let conditional = ConditionalCode::around(package, Some(&place.file));
    let mut spec = function.spec()?;
    if plan.written.keep.is_some() {
        spec.options.kept = plan.rows.iter().map(|row| Cell::of_row(row)).collect();
    }

    for cells in pins {
        let values = plan.names.cells(cells);
        let is_same =
            |pin: &Vec<Cell>| pin.len() == cells.len() && pin.iter().all(|it| cells.contains(it));
        if spec.options.pins.iter().any(is_same) {
            output::note(format!("{values} is pinned already"));
            continue;
        }
        let mut pinned = spec.clone();
        pinned.options.pins.push(cells.clone());
        if let Err(refusal) =
            Planner::new(pinned.clone(), Overrides::default()).and_then(|it| it.plan())
        {
            output::warn(format!(
                "{values} was not pinned, since the test could not be planned: {refusal}"
            ));
            continue;
        }
        let edit = match plan.matrix {
            Some(_) => editor.add_call(place, &call(&plan.names, cells)),
            None => editor.add_option(&function.path, place, &option(&plan.names, cells)),
        };
        if let Err(manual) = edit {
            output::note(manual);
            continue;
        }
        spec = pinned;
        output::status("Pinned", format!("{values} in {}", place.file));
        for &cell in cells {
            let mut others = plan.names.labels(cell.factor).to_vec();
            if conditional.has_value(&others.remove(cell.value), &others) {
                let value = plan.names.cell(cell);
                output::warn(format!(
                    "{value} seems to be under a `#[cfg]`; if so, give the pin the same one"
                ));
            }
        }
    }
    if plan.written.keep.is_some() && spec.options.pins != plan.written.pins {
        output::note("a pin may change a kept row; `cargo combi freeze --all` updates the file");
    }
    Ok(())
}

fn call(names: &Names, cells: &[Cell]) -> String {
    let pair = |&cell: &Cell| (names.factor(cell.factor), names.label(cell));
    let pairs: Vec<(&str, &str)> = cells.iter().map(pair).collect();
    format!("pin({pairs:?})")
}

fn option(names: &Names, cells: &[Cell]) -> String {
    let entry = |&cell: &Cell| {
        format!(
            "{} = {}",
            as_parameter(names.factor(cell.factor)),
            as_value(names.label(cell))
        )
    };
    format!(
        "pin({})",
        cells.iter().map(entry).collect::<Vec<_>>().join(", ")
    )
}

/// A parameter's name, or the path of one of its fields.
fn as_parameter(name: &str) -> String {
    let identifier = |word: &str| {
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == word);
        format!("{}{word}", if is_keyword { "r#" } else { "" })
    };
    let identifiers: Vec<String> = name.split('.').map(identifier).collect();
    identifiers.join(".")
}

/// A string names any value by its label. Variants, integers and bools read better bare.
fn as_value(label: &str) -> String {
    let is_variant = label.starts_with(|c: char| c.is_ascii_uppercase())
        && label.chars().all(|c| c.is_ascii_alphanumeric())
        && label != "Self";
    let is_integer = label
        .parse::<i64>()
        .is_ok_and(|number| number.to_string() == label);
    if is_variant || is_integer || label.parse::<bool>().is_ok() {
        label.to_owned()
    } else {
        format!("{label:?}")
    }
}
