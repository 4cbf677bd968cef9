//! One module's part of a report.

use std::collections::BTreeMap;

use combi_core::Coverage;
use combi_formats::coverage::module_use;
use combi_formats::record::ModuleBudget;
use combi_formats::record::is_within;
use combi_formats::wording;

use super::function::{Function, package};

/// A module that holds a budgeted function or has a budget, with the sums of all that is inside.
#[derive(Default)]
pub(super) struct Module {
    /// Its path, after its package if another module has the same.
    pub(super) name: String,
    pub(super) feasible: u64,
    pub(super) planned: u64,
    pub(super) passed: u64,
    strengths: Vec<usize>,
    pub(super) budget: Option<ModuleBudget>,
}

impl Module {
    /// The `budgets` come with their packages, since many packages have a test binary `it`.
    pub(super) fn all_around(
        functions: &[Function],
        budgets: Vec<(String, &ModuleBudget)>,
    ) -> Vec<Self> {
        let mut found: BTreeMap<(&str, String), Option<&ModuleBudget>> = BTreeMap::new();
        for function in functions {
            if let Some((parent, _)) = function.path.rsplit_once("::") {
                found.insert((parent, package(function.account.plan()).to_owned()), None);
            }
        }
        for (package, budget) in budgets {
            // Counts differ by how they were taken, and between rounds. The greatest is safe.
            let known = found.entry((&budget.path, package)).or_default();
            if known.is_none_or(|known| budget.used > known.used) {
                *known = Some(budget);
            }
        }
        let module = |((path, package), budget): (&(&str, String), &Option<&ModuleBudget>)| {
            let has_twin = found.keys().any(|it| it.0 == *path && it.1 != *package);
            let name = match has_twin && !package.is_empty() {
                true => format!("[{package}] {path}"),
                false => (*path).to_owned(),
            };
            let inside = functions.iter().filter(|function| {
                is_within(&function.path, path) && self::package(function.account.plan()) == package
            });
            Self::sum(name, budget.cloned(), inside)
        };
        found.iter().map(module).collect()
    }

    fn sum<'a>(
        name: String,
        budget: Option<ModuleBudget>,
        functions: impl Iterator<Item = &'a Function>,
    ) -> Self {
        let mut module = Self {
            name,
            budget,
            ..Self::default()
        };
        for function in functions {
            let whole = &function.account.scopes()[0];
            module.feasible += whole.passed.feasible;
            module.planned += whole.planned.covered;
            module.passed += whole.passed.covered;
            module.strengths.push(whole.passed.strength);
        }
        module.strengths.dedup();
        module
    }

    /// `70 of 192 pairs (36.4%), 73 planned`, if it holds a budgeted function.
    pub(super) fn coverage(&self) -> Option<String> {
        let Self {
            feasible,
            planned,
            passed,
            ..
        } = *self;
        let passed_text = match self.strengths[..] {
            [] => return None,
            [strength] => wording::coverage(Coverage {
                strength,
                covered: passed,
                feasible,
            }),
            _ => format!(
                "{passed} of {feasible} tuples ({})",
                wording::percent(passed, feasible)
            ),
        };
        Some(if planned == passed {
            passed_text
        } else {
            format!("{passed_text}, {planned} planned")
        })
    }

    pub(super) fn budget_use(&self) -> Option<String> {
        self.budget.as_ref().map(module_use)
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.budget
            .as_ref()
            .is_some_and(|budget| !budget.lifted && budget.used > budget.limit)
    }
}
