//! Judges the moves by the build that followed them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use combi_core::{Limits, Model, Space};
use combi_formats::text::wording::count;

use super::files::Placed;
use crate::commands::migrate::suite::SuiteBinary;
use crate::terminal::{first_line, output};

#[derive(Clone)]
pub(super) enum MoveCheck {
    /// No test was lost. Each old test is either a combination that the planner may choose, or one
    /// that returned early and is now excluded by `forbid`.
    Whole { tests: usize, rows: usize },
    /// No binary holds it, as when it needs a feature that is off.
    NotBuilt,
    /// Why it must be put back.
    Broken(String),
}

/// Compares each moved function's plan, as compiled, with the tests that it had. The outcomes come
/// with the functions' indices.
pub(super) fn tests(
    placed: &[Placed],
    before: &[SuiteBinary],
    after: &[SuiteBinary],
    root: &Path,
) -> Result<Vec<(usize, MoveCheck)>> {
    let mut outcomes: Vec<_> = placed
        .iter()
        .map(|it| (it.index, MoveCheck::NotBuilt))
        .collect();
    for old in before {
        let new = after.iter().find(|it| it.binary.id == old.binary.id);
        let mut moved_modules = Vec::new();
        for function in new.iter().flat_map(|it| it.binary.manifest.functions()) {
            let plan = function.read()?;
            let is_here = |it: &Placed| {
                let mut source = plan.source.iter();
                source.any(|source| it.holds(&root.join(&source.file), source.line as usize))
            };
            let Some(at) = placed.iter().position(is_here) else {
                continue;
            };
            // A test's name lacks the crate's, with which the function's path starts.
            let module = function.path.split_once("::").unwrap_or_default().1;
            moved_modules.push(format!("{module}::"));

            // Two test attributes on one function register each test twice, under one name.
            let had = old.tests_in(module).collect::<HashSet<_>>().len();
            let has = new.map_or(0, |it| it.tests_in(module).count());
            let (valid, rows) = (valid_rows(&plan.model)?, plan.rows.len());
            let read = &placed[at].matrix.models[0];
            let forbidden = read.levels().iter().product::<usize>() - valid_rows(read)?;
            // A file may be compiled into several binaries. The check must pass in each, so `Whole`
            // never replaces `Broken`.
            let outcome = &mut outcomes[at].1;
            if valid + forbidden != had {
                let (had, valid) = (count(had, "test"), count(valid, "valid row"));
                *outcome = MoveCheck::Broken(format!(
                    "it had {had}, but would have {valid} and {forbidden} forbidden. Look for an \
                     attribute that adds or hides tests, and move it by hand"
                ));
            } else if has != rows {
                let (rows, has) = (count(rows, "row"), count(has, "test"));
                *outcome = MoveCheck::Broken(format!(
                    "its {rows} made {has}. Look for an attribute that adds or hides tests, and \
                     move it by hand"
                ));
            } else if let MoveCheck::NotBuilt = outcome {
                *outcome = MoveCheck::Whole { tests: had, rows };
            }
        }

        let is_unmoved = |test: &&String| !moved_modules.iter().any(|it| test.starts_with(it));
        let mut unmoved = old.tests.iter().filter(is_unmoved);
        let kept: HashSet<_> = new.iter().flat_map(|it| &it.tests).collect();
        if let Some(lost) = unmoved.find(|test| !kept.contains(test)) {
            let reason = format!("the test `{lost}` went missing. Move fewer at a time, by name");
            return Ok(placed
                .iter()
                .map(|it| (it.index, MoveCheck::Broken(reason.clone())))
                .collect());
        }
    }
    Ok(outcomes)
}

fn valid_rows(model: &Model) -> Result<usize> {
    Ok(Space::new(model.clone(), Limits::COMMAND)?.count_rows(usize::MAX))
}

/// The functions to restore after a failed build. These are the ones that an error points into;
/// failing that, all those in a file with an error; failing that, all. At least one is always
/// returned, so the caller's loop ends.
pub(super) fn blame(
    placed: &[Placed],
    errors: &[Diagnostic],
    root: &Path,
) -> Vec<(usize, MoveCheck)> {
    let broken = |it: &Placed, error: Option<&Diagnostic>| {
        let reason = match error.map(|it| first_line(&it.message)) {
            Some(said) => format!("the compiler said \"{said}\". Move it by hand, and mend that"),
            None => "cargo failed, as it says above. Mend that, and run this again".to_owned(),
        };
        (it.index, MoveCheck::Broken(reason))
    };
    let blamed = |is_at: &dyn Fn(&Placed, &Path, usize) -> bool| {
        let each = placed.iter().filter_map(|it| {
            let points_at =
                |span: &DiagnosticSpan| is_at(it, &root.join(&span.file_name), span.line_start);
            let error = errors
                .iter()
                .find(|error| spans(error).into_iter().any(points_at))?;
            Some(broken(it, Some(error)))
        });
        Some(each.collect::<Vec<_>>()).filter(|it| !it.is_empty())
    };
    blamed(&|it, file, line| it.holds(file, line))
        .or_else(|| blamed(&|it, file, _| output::is_same_file(&it.matrix.file.path, file)))
        .unwrap_or_else(|| placed.iter().map(|it| broken(it, errors.first())).collect())
}

/// The places that an error points at, and the macro calls that led there.
fn spans(error: &Diagnostic) -> Vec<&DiagnosticSpan> {
    let callers = |span| {
        std::iter::successors(Some(span), |it: &&DiagnosticSpan| {
            Some(&it.expansion.as_ref()?.span)
        })
    };
    error.spans.iter().flat_map(callers).collect()
}

impl Placed<'_> {
    fn holds(&self, file: &Path, line: usize) -> bool {
        self.lines.contains(&line) && output::is_same_file(&self.matrix.file.path, file)
    }
}
