//! The one function that `isolate`, `replay` and `freeze` work on.

use anyhow::{Context, Result, bail, ensure};
use combi_core::{Constraint, Limits, Space};
use combi_formats::record::{Declared, PlanRecord};
use combi_formats::{nearest, wording};
use combi_runtime::account::without_crate;

use super::{CargoArguments, build};
use crate::shrink::cells::{cells_of, holding};

pub(crate) struct Function {
    /// From the crate's name on.
    pub(crate) path: String,
    pub(crate) plan: PlanRecord,
    pub(super) fingerprint: String,
    /// What cargo needs to run this function's binary as it was built.
    pub(super) arguments: CargoArguments,
}

impl Function {
    /// Builds the tests, and finds the function whose path is `wanted` or ends with it.
    pub(crate) fn find(
        wanted: &str,
        arguments: &CargoArguments,
        variables: &[(&str, &str)],
    ) -> Result<Self> {
        let mut functions = Vec::new();
        for binary in build(arguments, variables)? {
            let mut arguments = arguments.without_targets();
            arguments.cargo.extend(binary.selector);
            for declared in binary.manifest.functions() {
                functions.push(Self::read(declared, arguments.clone())?);
            }
        }
        functions.sort_by(|a, b| a.path.cmp(&b.path));
        let chosen = choose(&functions, &plain(wanted))?;
        let function = functions.swap_remove(chosen);
        ensure!(
            !function.plan.rows.is_empty(),
            "COMBI_BUDGET or COMBI_ROUND asks too much of `{}`, so it has no rows",
            function.name()
        );
        Ok(function)
    }

    fn read(declared: Declared<'_>, arguments: CargoArguments) -> Result<Self> {
        let path = declared.path.to_owned();
        let plan = declared
            .read()
            .with_context(|| format!("cannot read the plan of `{path}`"))?;
        Ok(Self {
            path,
            plan,
            fingerprint: declared.fingerprint().to_owned(),
            arguments,
        })
    }

    /// Its path as a user types it.
    pub(crate) fn name(&self) -> String {
        plain(&self.path)
    }

    pub(crate) fn space(&self) -> Result<Space> {
        Ok(Space::new(self.plan.model.clone(), Limits::NONE)?)
    }

    /// The rows that the binary can run: those whose types and consts were compiled together.
    pub(crate) fn runnable(&self) -> Constraint {
        let compiled = |row| holding(&cells_of(row, &self.plan.compiled_in));
        Constraint::any(self.plan.rows.iter().map(compiled))
    }

    /// The name under which the test harness knows a planned row.
    pub(super) fn test_name(&self, row: usize) -> String {
        format!(
            "{}::{}",
            without_crate(&self.path),
            self.plan.row_names[row]
        )
    }

    /// Whether `wanted` is the whole name of one of its rows, as copied from a failure.
    fn has_row(&self, wanted: &str) -> bool {
        wanted.rsplit_once("::").is_some_and(|(function, row)| {
            ends_with(&self.name(), function) && self.plan.row_names.iter().any(|name| name == row)
        })
    }
}

fn choose(functions: &[Function], wanted: &str) -> Result<usize> {
    let tests: [&dyn Fn(&Function) -> bool; 3] = [
        &|function| function.name() == wanted,
        &|function| ends_with(&function.name(), wanted),
        &|function| function.has_row(wanted),
    ];
    for fits in tests {
        let matches: Vec<usize> = (0..functions.len())
            .filter(|&i| fits(&functions[i]))
            .collect();
        match matches[..] {
            [] => {}
            [only] => return Ok(only),
            _ => {
                let line = |&i: &usize| {
                    format!(
                        "\n  {} (in {})",
                        functions[i].name(),
                        functions[i].plan.origin
                    )
                };
                let lines: String = matches.iter().map(line).collect();
                bail!(
                    "`{wanted}` is ambiguous; give more of the path, or pick with `-p`, `--lib`, `--bin` or `--test`:{lines}"
                );
            }
        }
    }
    bail!(
        "no budgeted function is called {}; {}",
        wording::quoted(wanted),
        hint(functions, wanted)
    )
}

fn hint(functions: &[Function], wanted: &str) -> String {
    let names: Vec<String> = functions.iter().map(Function::name).collect();
    let last = |path| str::rsplit(path, "::").next().unwrap_or_default();
    let endings: Vec<&str> = names.iter().map(|name| last(name)).collect();
    match nearest(last(wanted), &endings) {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => {
            "these targets hold none; try `--workspace`, `-p NAME` or `--features`".into()
        }
        None => format!(
            "with these features, these targets hold {}",
            wording::list(&names, 10)
        ),
    }
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

/// A path without the marks of raw identifiers.
fn plain(path: &str) -> String {
    path.replace("r#", "")
}
