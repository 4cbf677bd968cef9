//! Commands that the user can paste, to go on from what we printed.

use std::env;

use combi_core::{Cell, Row};

use crate::Names;
use crate::records::{Mark, Overrides, PlanRecord, outermost};
use crate::text::shell;

/// What a later command needs, besides a function's name, to build the same tests.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// Any `+toolchain`, and then the arguments for cargo and for the test binary.
    pub words: Vec<String>,
}

impl Invocation {
    /// The invocation of this process, which was given these arguments for cargo and the test
    /// binary.
    pub fn current<'a>(arguments: impl Iterator<Item = &'a str>) -> Self {
        // Repeat `+toolchain` only if it was typed. rustup applies its other overrides by itself.
        let was_typed = env::var("RUSTUP_TOOLCHAIN_SOURCE").is_ok_and(|source| source == "cli");
        let mut words = Vec::new();
        if was_typed && let Ok(toolchain) = env::var("RUSTUP_TOOLCHAIN") {
            words.push(format!("+{toolchain}"));
        }
        words.extend(arguments.map(str::to_owned));
        Self { words }
    }

    /// `cargo combi` with these words, for a plan that was made under `overrides`.
    pub fn hint(&self, overrides: Overrides, words: &[String]) -> String {
        let has_toolchain = self.words.first().is_some_and(|word| word.starts_with('+'));
        let (toolchain, arguments) = self.words.split_at(usize::from(has_toolchain));
        let [cargo, combi] = ["cargo", "combi"].map(|word| [word.to_owned()]);
        let command = shell::join(&[&cargo, toolchain, &combi, words, arguments].concat());
        shell::with_variables(&overrides.variables(), &command)
    }

    /// The command that gives `subcommand` the function called `name`, and the values of any `row`.
    pub fn hint_on_row(
        &self,
        overrides: Overrides,
        subcommand: &str,
        name: &str,
        names: &Names,
        row: Option<&Row>,
    ) -> String {
        let word = |cell: Cell| format!("{}={}", names.factor(cell.factor), names.label(cell));
        let mut words = vec![subcommand.to_owned(), name.to_owned()];
        words.extend(row.into_iter().flat_map(|row| Cell::of_row(row)).map(word));
        self.hint(overrides, &words)
    }

    /// The command that looks into the failure of `row`, in the function called `name`.
    pub fn hint_on_failure(
        mut self,
        overrides: Overrides,
        name: &str,
        plan: &PlanRecord,
        row: &[usize],
    ) -> String {
        // `isolate` leaves out the rows of an ignored value, unless it is asked for them.
        let mut marks = plan.expectations.marks.iter();
        if marks.any(|(cell, mark)| *mark == Mark::Ignore && cell.is_in(row)) {
            self.words
                .extend(["--", "--include-ignored"].map(String::from));
        }
        let (subcommand, target) = match plan.rows.iter().position(|planned| planned == row) {
            // A matrix inside another's row cannot be varied, but the outer one can.
            _ if plan.written.fixed && plan.matrix.is_some() => {
                ("isolate", outermost(name).to_owned())
            }
            // No other row of a `fixed` function may run.
            Some(place) if plan.written.fixed => {
                ("replay", format!("{name}::{}", plan.row_names[place]))
            }
            _ => ("isolate", name.to_owned()),
        };
        self.hint(overrides, &[subcommand.to_owned(), target])
    }
}
