//! A name as the user typed it, or pasted it from a report or a test runner.

use combi_core::Row;
use combi_formats::nearest;
use combi_formats::records::{Origin, outermost, unraw, without_crate};
use combi_formats::text::wording;

use super::built::Function;
use super::row_name::row_called;
use crate::cargo::Binary;

pub(super) struct Query {
    /// What stands before the path: a report's `[package]`, or nextest's id of a binary.
    place: Option<String>,
    path: String,
    /// Rows that `path` could name although they are in no present plan. `finds_any` fills this in.
    unplanned: Vec<UnplannedRow>,
}

struct UnplannedRow {
    function: (String, Origin),
    name: String,
    row: Row,
}

/// The ways in which a name can fit a function, the strictest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholePath,
    /// A row's test, exactly as the runner prints it.
    RowTest,
    EndOfPath,
    EndOfRowTest,
    /// The test that calls a matrix.
    Caller,
    /// A matrix's own name, which all its callers share.
    Matrix,
}

/// A function, and any row of it that was named.
pub(super) type Match = (Function, Option<Row>);

impl Query {
    /// Takes a bare path, a report's `[package] path`, or nextest's `binary-id path`.
    pub(super) fn parse(wanted: &str) -> Self {
        let wanted = wanted.trim().trim_end_matches(" - should panic");
        let split = match wanted.strip_prefix('[') {
            Some(rest) => rest.split_once("] "),
            None => wanted.split_once(' ').filter(|(id, test)| {
                !id.contains('=') && (test.contains("::") || test.contains('='))
            }),
        };
        let (place, path) = split.map_or((None, wanted), |(place, path)| (Some(place), path));
        Self {
            place: place.map(str::to_owned),
            path: unraw(outermost(path).trim()),
            unplanned: Vec::new(),
        }
    }

    /// Whether the query fits any of `functions`. If it fits neither a function nor a planned row,
    /// it may name a row from another run's plan. Such rows are looked up and stored in
    /// `unplanned`, so that later calls match them too.
    pub(super) fn finds_any(&mut self, functions: &[Function]) -> bool {
        if self.strictest(functions).is_none() {
            let rows = functions.iter().filter_map(|it| self.unplanned_row(it));
            self.unplanned = rows.collect();
        }
        self.strictest(functions).is_some()
    }

    fn unplanned_row(&self, function: &Function) -> Option<UnplannedRow> {
        let (parent, name) = self.path.rsplit_once("::").unwrap_or(("", &self.path));
        let is_named = ends_with(&unraw(&function.path), parent);
        if !is_named && !parent.is_empty() {
            return None;
        }
        let mut row = row_called(&function.plan, name);
        if row.is_none() && is_named {
            let mut past = function.rows_in_any_run().into_iter();
            row = past.find(|past| past.name == name).map(|past| past.row);
        }
        Some(UnplannedRow {
            row: row?,
            function: (function.path.clone(), function.plan.origin.clone()),
            name: name.to_owned(),
        })
    }

    pub(super) fn fits(&self, function: &Function) -> bool {
        self.fit(function).is_some()
    }

    /// Whether the query could name a matrix that `test` calls. A matrix has its test's path, with
    /// `#2`, `#3` and so on added if the test calls more than one.
    pub(super) fn may_be_in(&self, binary: &Binary, test: &str) -> bool {
        let path = self.path.split('#').next().unwrap_or_default();
        test == self.path || ends_with(&unraw(&format!("{}::{test}", binary.crate_name)), path)
    }

    fn fit(&self, function: &Function) -> Option<(Fit, Option<Row>)> {
        let is_at = |place: &String| {
            [&function.plan.origin.to_string(), &function.binary.id].contains(&place)
        };
        if !self.place.as_ref().is_none_or(is_at) {
            return None;
        }
        let path = unraw(&function.path);
        let caller = function.caller.as_ref();
        let caller = caller.map(|test| unraw(&format!("{}::{test}", function.binary.crate_name)));
        let matrix = function.plan.matrix.as_ref();

        if path == self.path {
            Some((Fit::WholePath, None))
        } else if let Some(row) = self.row_of(function, |parent| parent == without_crate(&path)) {
            Some((Fit::RowTest, Some(row)))
        } else if ends_with(&path, &self.path) {
            Some((Fit::EndOfPath, None))
        } else if let Some(row) = self.row_of(function, |it| it.is_empty() || ends_with(&path, it))
        {
            Some((Fit::EndOfRowTest, Some(row)))
        } else if caller.is_some_and(|caller| ends_with(&caller, &self.path)) {
            Some((Fit::Caller, None))
        } else {
            let is_named = matrix.is_some_and(|call| call.helper == self.path);
            is_named.then_some((Fit::Matrix, None))
        }
    }

    /// The row of `function` whose name is the last part of the query. `is_parent` must accept the
    /// path before that name, which may be empty.
    fn row_of(&self, function: &Function, is_parent: impl Fn(&str) -> bool) -> Option<Row> {
        let is_named = |row: &String| match self.path.strip_suffix(row) {
            Some("") => is_parent(""),
            start => start
                .and_then(|it| it.strip_suffix("::"))
                .is_some_and(&is_parent),
        };
        let plan = &function.plan;
        let is_its =
            |it: &&UnplannedRow| it.function.0 == function.path && it.function.1 == plan.origin;
        let unplanned = self
            .unplanned
            .iter()
            .filter(is_its)
            .map(|it| (&it.name, &it.row));
        let mut rows = plan.row_names.iter().zip(&plan.rows).chain(unplanned);
        rows.find(|(name, _)| is_named(name))
            .map(|(_, row)| row.clone())
    }

    fn strictest(&self, functions: &[Function]) -> Option<Fit> {
        let fits = functions.iter().filter_map(|function| self.fit(function));
        fits.map(|(fit, _)| fit).min()
    }

    /// Removes from `functions` those with the strictest `Fit`, and returns them.
    pub(super) fn take_best(&self, functions: &mut Vec<Function>) -> Vec<Match> {
        let strictest = self.strictest(functions);
        let is_best = |it: &mut Function| self.fit(it).is_some_and(|it| Some(it.0) == strictest);
        let with_row = |function: Function| {
            let row = self.fit(&function).and_then(|(_, row)| row);
            (function, row)
        };
        functions.extract_if(.., is_best).map(with_row).collect()
    }

    /// Whether the query means all of `functions`, and so is not ambiguous. It does if it names a test
    /// and they are that test's matrices, or if it names a matrix and they are its callers.
    pub(super) fn names_all_of(&self, functions: &[Function]) -> bool {
        let test = |it: &Function| Some((it.binary.id.clone(), it.caller.clone()?));
        let share_a_test = functions
            .iter()
            .all(|it| test(it).is_some() && test(it) == test(&functions[0]));
        let names_no_row = |it: &Function| self.fit(it).is_some_and(|(_, row)| row.is_none());
        let is_matrix_name = self.strictest(functions) == Some(Fit::Matrix);
        is_matrix_name || (share_a_test && functions.iter().all(names_no_row))
    }

    pub(super) fn ambiguous(&self, matches: &[Match]) -> String {
        let line = |(it, _): &Match| format!("\n  {} (in {})", unraw(&it.path), it.plan.origin);
        format!(
            "`{}` is ambiguous; name one of these, or pick with `-p`, `--lib`, `--bin` or `--test`:{}",
            self.path,
            matches.iter().map(line).collect::<String>()
        )
    }

    pub(super) fn not_found(&self, functions: &[Function]) -> String {
        let (parent, last) = self.path.rsplit_once("::").unwrap_or(("", &self.path));
        let paths: Vec<String> = functions.iter().map(|it| unraw(&it.path)).collect();
        if let Some(place) = &self.place
            && !functions
                .iter()
                .any(|it| [&it.plan.origin.to_string(), &it.binary.id].contains(&place))
        {
            return format!("`{place}` is not among these targets; try `--workspace` or `-p NAME`");
        } else if let Some(path) = paths.iter().find(|path| ends_with(path, parent)) {
            return format!(
                "`{path}` has no row called {}; give the features of the run that printed it, or \
                 its values as `factor=value`",
                wording::quoted(last)
            );
        }
        let matrices = functions.iter().filter_map(|it| it.plan.matrix.as_ref());
        let endings = paths.iter().filter_map(|path| path.rsplit("::").next());
        let names: Vec<&str> = endings.chain(matrices.map(|it| &*it.helper)).collect();
        let advice = match nearest(last, &names) {
            Some(near) if near != last => format!("did you mean `{near}`?"),
            _ if paths.is_empty() => {
                "these targets hold none; try `--workspace`, `-p NAME` or `--features`".to_owned()
            }
            _ => format!(
                "with these features, these targets hold {}",
                wording::list(&paths, 10)
            ),
        };
        let wanted = wording::quoted(&self.path);
        format!("no budgeted function is called {wanted}; {advice}")
    }
}

/// Whether `path` ends in `end`, counting only whole segments between `::`.
fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with("::"))
}
