//! Finding the function, and perhaps the row, that the user named.

use anyhow::{Result, bail, ensure};
use combi_core::{Cell, Row};
use combi_formats::record::without_crate;
use combi_formats::{nearest, wording};

use super::binary::Binary;
use super::build::Build;
use super::function::Function;

/// What a name stands for.
pub(crate) struct Found {
    pub(crate) function: Function,
    /// The planned row, if the name was a row's.
    pub(crate) row: Option<Row>,
}

impl Function {
    /// Builds the tests, and finds the function that `wanted` names.
    pub(crate) fn find(wanted: &str, build: &Build) -> Result<Self> {
        Ok(Found::search(wanted, build)?.function)
    }
}

impl Found {
    /// Builds the tests, and finds the function or the row that `wanted` names.
    pub(crate) fn search(wanted: &str, build: &Build) -> Result<Self> {
        let query = Query::parse(wanted);
        let mut functions = Function::all_in(&Binary::build_all(build)?)?;
        functions.retain(|function| query.is_in_place(function));
        let (index, row) = match query.matches(&functions)[..] {
            [only] => only,
            [] => bail!(query.not_found(&functions)),
            ref several => bail!(query.ambiguous(several.iter().map(|it| &functions[it.0]))),
        };
        let function = functions.swap_remove(index);
        ensure!(
            !function.plan.rows.is_empty(),
            "COMBI_BUDGET or COMBI_ROUND asks too much of `{}`, so it has no rows",
            function.name()
        );
        let row = row.map(|row| function.plan.rows[row].clone());
        Ok(Self { function, row })
    }

    /// The row that was named, changed by these `factor=value` words. There is none if the user
    /// gave neither.
    pub(crate) fn row_with(&self, words: &[String]) -> Result<Option<Row>> {
        let mut cells = self.function.cells(words)?;
        for named in self.row.iter().flat_map(|row| Cell::of_row(row)) {
            if cells.iter().all(|cell| cell.factor != named.factor) {
                cells.push(named);
            }
        }
        let row = (!cells.is_empty()).then(|| self.function.row_holding(&cells));
        row.transpose()
    }
}

/// A name as a report or a test runner prints it.
struct Query {
    /// What stands before the path: a report's `[package]`, or nextest's id of a binary.
    place: Option<String>,
    path: String,
}

impl Query {
    fn parse(wanted: &str) -> Self {
        let wanted = wanted.trim().trim_end_matches(" - should panic");
        let (place, path) = match wanted.strip_prefix('[') {
            Some(rest) => rest.split_once("] "),
            None => wanted.split_once(' '),
        }
        .map_or((None, wanted), |(place, path)| (Some(place), path));
        Self {
            place: place.map(str::to_owned),
            path: plain(path.trim()),
        }
    }

    fn is_in_place(&self, function: &Function) -> bool {
        let is_at = |place: &String| {
            // A library's id is its package's name, as is the origin of its functions.
            *place == function.plan.origin || *place == function.nextest_id()
        };
        self.place.as_ref().is_none_or(is_at)
    }

    /// The functions that fit under the strictest reading that fits any, each with any row named.
    fn matches(&self, functions: &[Function]) -> Vec<(usize, Option<usize>)> {
        let (parent, last) = self.path.rsplit_once("::").unwrap_or(("", &self.path));
        let reading = |function: &Function| {
            let path = plain(&function.path);
            let row = function.plan.row_names.iter().position(|name| name == last);
            if path == self.path {
                Some((Reading::WholePath, None))
            } else if row.is_some() && without_crate(&path) == parent {
                Some((Reading::TestName, row))
            } else if ends_with(&path, &self.path) {
                Some((Reading::EndOfPath, None))
            } else if row.is_some() && (parent.is_empty() || ends_with(&path, parent)) {
                Some((Reading::EndOfTestName, row))
            } else {
                None
            }
        };
        let readings: Vec<_> = functions.iter().map(reading).collect();
        let strictest = readings.iter().flatten().map(|(reading, _)| *reading).min();
        let fitting = readings.into_iter().enumerate().filter_map(|(index, it)| {
            let (reading, row) = it?;
            (Some(reading) == strictest).then_some((index, row))
        });
        fitting.collect()
    }

    fn ambiguous<'a>(&self, functions: impl Iterator<Item = &'a Function>) -> String {
        let line = |it: &Function| format!("\n  {} (in {})", plain(&it.path), it.plan.origin);
        format!(
            "`{}` is ambiguous; give more of the path, or pick with `-p`, `--lib`, `--bin` or \
             `--test`:{}",
            self.path,
            functions.map(line).collect::<String>()
        )
    }

    fn not_found(&self, functions: &[Function]) -> String {
        let (parent, last) = self.path.rsplit_once("::").unwrap_or(("", &self.path));
        let paths: Vec<String> = functions.iter().map(|it| plain(&it.path)).collect();
        if let Some(path) = paths.iter().find(|path| ends_with(path, parent)) {
            return format!(
                "`{path}` has no row called {}; give the features, COMBI_ROUND and COMBI_BUDGET \
                 of the run that printed it, or its values as `factor=value`",
                wording::quoted(last)
            );
        }
        let endings: Vec<&str> = paths.iter().filter_map(|p| p.rsplit("::").next()).collect();
        let advice = match nearest(last, &endings) {
            Some(near) => format!("did you mean `{near}`?"),
            None if paths.is_empty() => {
                "these targets hold none; try `--workspace`, `-p NAME` or `--features`".to_owned()
            }
            None => format!(
                "with these features, these targets hold {}",
                wording::list(&paths, 10)
            ),
        };
        let wanted = wording::quoted(&self.path);
        format!("no budgeted function is called {wanted}; {advice}")
    }
}

/// The ways in which a name can fit a function, the strictest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    WholePath,
    /// A row's test, exactly as the runner prints it.
    TestName,
    EndOfPath,
    EndOfTestName,
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

/// A path without the marks of raw identifiers.
fn plain(path: &str) -> String {
    path.replace("r#", "")
}
