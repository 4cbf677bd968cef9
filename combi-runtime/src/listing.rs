//! Module budgets at run time: recording them, and counting the tests that a binary really lists. A
//! module's budget is the most tests that it may hold.

use std::cmp::Reverse;
use std::collections::HashMap;

use combi_formats::records::{Manifest, ModuleBudget};
use combi_formats::text::wording::count;

use crate::{runner, session};

/// Makes known a module's use of its budget. `budget` and `strength` are the values of
/// `COMBI_BUDGET` and `COMBI_STRENGTH` that it was built with.
pub fn register_module(
    path: &str,
    limit: usize,
    used: usize,
    budget: Option<&str>,
    strength: Option<&str>,
) {
    session::register_module(module_budget(path, limit, used, [budget, strength]));
}

/// Panics if more than `limit` tests besides `own_test` are listed under the module at `path`.
#[track_caller]
pub fn assert_listed_under(
    path: &str,
    limit: usize,
    own_test: &str,
    budget: Option<&str>,
    strength: Option<&str>,
) {
    let listed = match runner::list_tests() {
        Ok(listed) => listed,
        Err(error) => panic!(
            "cannot check the budget of `{path}`: this binary cannot start itself to list its \
             tests ({error}). Under an emulator, use `#[test_budget]`, which counts when compiling"
        ),
    };
    let mut tests = tests_under(&listed, path);
    // The calling test must be in the listing. Without this check, a listing that we misread would
    // look like an empty module, and pass.
    let Some(own) = tests.iter().position(|&test| test == own_test) else {
        panic!("cannot check the budget: this binary does not list `{own_test}` under `{path}`");
    };
    tests.remove(own);

    let module = module_budget(path, limit, tests.len(), [budget, strength]);
    let holds = module.lifted || module.used <= limit;
    session::declare(Manifest::new(&[], vec![module]));
    assert!(
        holds,
        "`{path}` holds {}, over its budget of {limit}:\n{}\
         lower a function's `budget`, remove tests, or raise this budget",
        count(tests.len(), "test"),
        breakdown(&tests),
    );
}

fn module_budget(
    path: &str,
    limit: usize,
    used: usize,
    overrides: [Option<&str>; 2],
) -> ModuleBudget {
    let [budget, strength] = overrides.map(|it| it.is_some_and(|text| !text.trim().is_empty()));
    ModuleBudget {
        path: path.to_owned(),
        limit,
        used,
        lifted: budget || strength,
        lifted_by_strength: strength && !budget,
    }
}

/// The tests that are inside the module at `path`, named from there.
fn tests_under<'a>(tests: &'a [String], path: &str) -> Vec<&'a str> {
    let module = path.split_once("::").map(|(_crate, module)| module);
    let prefix = module
        .map(|module| format!("{module}::"))
        .unwrap_or_default();
    tests
        .iter()
        .filter_map(|it| it.strip_prefix(&prefix))
        .collect()
}

/// A line for each function or module that holds tests, largest first.
fn breakdown(tests: &[&str]) -> String {
    let mut holders: HashMap<&str, usize> = HashMap::new();
    for test in tests {
        let holder = test.rsplit_once("::").map_or(*test, |(parent, _)| parent);
        *holders.entry(holder).or_default() += 1;
    }
    let mut holders = Vec::from_iter(holders);
    holders.sort_unstable_by_key(|&(name, tests)| (Reverse(tests), name));
    let line = |(name, tests)| format!("{tests:>6}  {name}\n");
    holders.into_iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_does_not_count_its_sibling() {
        let tests = ["m::a", "m::f::x", "m::f::y", "m2::c"].map(str::to_owned);
        assert_eq!(tests_under(&tests, "krate::m"), ["a", "f::x", "f::y"]);
        assert_eq!(tests_under(&tests, "krate").len(), 4);
    }

    #[test]
    fn the_breakdown_starts_with_the_largest() {
        assert_eq!(breakdown(&["a", "f::x", "f::y"]), "     2  f\n     1  a\n");
    }
}
