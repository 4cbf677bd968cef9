//! `--pin`: adding the failing combinations to the source, so that every later plan has them.

use std::fs;

use anyhow::Result;
use combi_core::Cell;
use combi_formats::records::Overrides;
use combi_formats::test_plan::Planner;

use crate::cargo::{self, Binary};
use crate::function::{Function, pin};
use crate::shrink::Cause;
use crate::source::{AttributeEditor, ConditionalCode};
use crate::terminal::{first_line, output};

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
    let root = workspace.workspace_root.as_std_path();
    let path = root.join(&place.file);
    let original = fs::read_to_string(&path);
    let mut editor = AttributeEditor::new(root);
    let conditional = ConditionalCode::around(package, Some(&place.file));
    let mut spec = function.spec()?;
    if plan.written.keep.is_some() {
        spec.options.kept = plan.rows.iter().map(|row| Cell::of_row(row)).collect();
    }

    let mut added = Vec::new();
    for cells in pins {
        let values = plan.names.cells(cells);
        let is_same =
            |pin: &Vec<Cell>| pin.len() == cells.len() && pin.iter().all(|it| cells.contains(it));
        if spec.options.pins.iter().any(is_same) {
            output::note(format!("{values} is pinned already"));
            continue;
        }
        // Plan with the new pin first. If the planner refuses, the test would no longer compile.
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
            Some(_) => editor.add_call_after_factors(place, &pin::call(&plan.names, cells)),
            None => editor.add_option(&function.path, place, &pin::option(&plan.names, cells)),
        };
        if let Err(manual) = edit {
            output::note(manual);
            continue;
        }
        spec = pinned;
        added.push(cells);
    }
    if added.is_empty() {
        return Ok(());
    }

    // The planner alone cannot tell whether a longer plan still fits its module's budget.
    output::status("Checking", "that the tests still build");
    if let Some(error) = first_build_error(function)? {
        output::save(&path, &original?)?;
        output::warn(format!(
            "nothing was pinned, since the tests would not build: {error}"
        ));
        return Ok(());
    }
    for cells in added {
        let values = plan.names.cells(cells);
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
    if plan.written.keep.is_some() {
        output::note("a pin may change a kept row; `cargo combi freeze --all` updates the file");
    }
    Ok(())
}

/// Builds the tests as every day, without the `COMBI_` variables that lift budgets.
fn first_build_error(function: &Function) -> Result<Option<String>> {
    let mut build = function.binary.build.clone();
    for (name, _) in function.plan.overrides.variables() {
        build = build.env(name, "");
    }
    Ok(Binary::try_build_all(&build)?.err().map(|errors| {
        let message = errors.first().map_or("cargo failed", |it| &it.message);
        first_line(message).trim_end_matches(':').to_owned()
    }))
}
