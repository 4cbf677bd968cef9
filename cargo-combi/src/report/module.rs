//! One module's part of a report.

use std::collections::{BTreeMap, BTreeSet};

use combi_core::Coverage;
use combi_formats::coverage::module_use;
use combi_formats::records::{ModuleBudget, is_within};
use combi_formats::text::wording;

use super::function::{FunctionReport, package};

/// A module that holds a budgeted function or has a budget.
pub(super) struct Module {
    /// Its path, with `[package]` in front if another module has the same path.
    pub(super) name: String,
    /// The functions in it and in the modules inside it.
    pub(super) sum: Sum,
    pub(super) budget: Option<ModuleBudget>,
}

impl Module {
    /// Every module that directly holds one of `functions`, or has one of `budgets`. Each budget
    /// comes with its package's name, since a path alone is ambiguous: many packages have a test
    /// binary called `it`.
    pub(super) fn all_around(
        functions: &[FunctionReport],
        budgets: Vec<(String, &ModuleBudget)>,
    ) -> Vec<Self> {
        let package_of = |function: &FunctionReport| package(function.coverage().plan()).to_owned();
        let mut found: BTreeMap<(&str, String), Option<&ModuleBudget>> = BTreeMap::new();
        for function in functions {
            if let Some((parent, _)) = function.path.rsplit_once("::") {
                found.insert((parent, package_of(function)), None);
            }
        }
        for (package, budget) in budgets {
            // A module may be recorded several times, with different counts of the rows that it
            // used, as in different rounds. Keep the greatest, so that no overrun is missed.
            let known = found.entry((&budget.path, package)).or_default();
            if known.is_none_or(|known| budget.used > known.used) {
                *known = Some(budget);
            }
        }
        let module = |((path, package), budget): (&(&str, String), &Option<&ModuleBudget>)| {
            let has_twin = found.keys().any(|it| it.0 == *path && it.1 != *package);
            let is_inside =
                |it: &&FunctionReport| is_within(&it.path, path) && package_of(it) == *package;
            Self {
                name: if has_twin && !package.is_empty() {
                    format!("[{package}] {path}")
                } else {
                    (*path).to_owned()
                },
                sum: Sum::of(functions.iter().filter(is_inside)),
                budget: budget.cloned(),
            }
        };
        found.iter().map(module).collect()
    }

    pub(super) fn budget_use(&self) -> Option<String> {
        self.budget.as_ref().map(module_use)
    }

    pub(super) fn is_over_budget(&self) -> bool {
        let budget = self.budget.as_ref();
        budget.is_some_and(|budget| !budget.lifted && budget.used > budget.limit)
    }
}

/// The tuples of several functions, added up.
#[derive(Default)]
pub(super) struct Sum {
    pub(super) feasible: u64,
    pub(super) planned: u64,
    pub(super) passed: u64,
    strengths: BTreeSet<usize>,
}

impl Sum {
    pub(super) fn of<'a>(functions: impl IntoIterator<Item = &'a FunctionReport>) -> Self {
        let mut sum = Self::default();
        for function in functions {
            let whole = &function.coverage().scopes()[0];
            sum.feasible += whole.passed.feasible;
            sum.planned += whole.planned.covered;
            sum.passed += whole.passed.covered;
            sum.strengths.insert(whole.passed.strength);
        }
        sum
    }

    /// `70 of 192 pairs (36.4%), 73 planned`, unless there are no functions.
    pub(super) fn describe(&self) -> Option<String> {
        let (covered, feasible) = (self.passed, self.feasible);
        let mut text = match (*self.strengths.first()?, self.strengths.len()) {
            (strength, 1) => wording::coverage(Coverage {
                strength,
                covered,
                feasible,
            }),
            _ => {
                let percent = wording::percent(covered, feasible);
                format!("{covered} of {feasible} tuples ({percent})")
            }
        };
        if self.planned != self.passed {
            text += &format!(", {} planned", self.planned);
        }
        Some(text)
    }
}
