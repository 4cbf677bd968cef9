//! The lines that a test binary prints after the harness's own result.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use combi_core::Row;
use combi_formats::coverage::{CallerTotal, CoverageReport, Note, module_use};
use combi_formats::hint::Invocation;
use combi_formats::records::{
    Declared, Journal, Manifest, Outcome, PlanRecord, is_within, unraw, without_crate,
};
use combi_formats::text::wording;

use crate::runner;

const TUPLES_SHOWN: usize = 5;
const REASONS_SHOWN: usize = 3;

/// What a process knows, at its exit, of how its tests ended. It has at most its exit code, since
/// libtest does not tell it the result of each test. This matters because a matrix's rows count as
/// coverage only if the test that ran them passed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TestsEnded {
    AllPassed,
    /// Some test failed or cut the run short, and it could be any.
    Badly,
    /// The system does not tell a process its own exit code.
    Unknown,
}

/// The outcome of each row of a function. A row that has several keeps the greatest in `Outcome`'s
/// order, so a failure outweighs a pass.
type Outcomes<'a> = HashMap<&'a Row, Outcome>;

/// For each function, the different reasons for which its rows neither passed nor failed.
type Reasons<'a> = HashMap<&'a str, BTreeSet<(Outcome, &'a str)>>;

/// Describes each function that ran, each matrix, and the module budgets around them.
pub(crate) fn render(manifests: &[Manifest], journal: &Journal, ended: TestsEnded) -> String {
    let mut outcomes: HashMap<&str, Outcomes<'_>> = HashMap::new();
    let mut awaiting = HashSet::new();
    let mut reasons = Reasons::new();
    for row in &journal.rows {
        let mut outcome = row.outcome;
        if row.awaits_test {
            // Count the row as passed for now. If its test may have failed, the figures are
            // withheld or qualified below.
            outcome = Outcome::Passed;
            awaiting.insert(&*row.key.path);
        } else if matches!(outcome, Outcome::Skipped | Outcome::Unconfirmed) {
            reasons
                .entry(&row.key.path)
                .or_default()
                .insert((outcome, &row.note));
        }
        let of_function = outcomes.entry(&row.key.path).or_default();
        let greatest = of_function.entry(&row.key.values).or_default();
        *greatest = outcome.max(*greatest);
    }

    // Hide a function with no outcome, since it was filtered out. Always show a matrix, since it is
    // declared only when its test runs.
    let (mut shown, idle): (Vec<_>, Vec<_>) = (manifests.iter().flat_map(Manifest::functions))
        .partition(|it| outcomes.contains_key(it.path) || it.is_matrix());
    shown.sort_by_key(|function| function.path);

    let mut text = String::new();
    let (mut reports, mut unconfirmed) = (Vec::new(), Vec::new());
    let is_in_doubt = |it: &Declared<'_>| ended == TestsEnded::Badly && awaiting.contains(it.path);
    for function in &shown {
        let name = without_crate(function.path);
        match report(
            *function,
            &outcomes.remove(function.path).unwrap_or_default(),
        ) {
            Ok(report) if is_in_doubt(function) && !report.failed() => {
                unconfirmed.push(name.to_owned());
            }
            Ok(report) => reports.push((function.path, report)),
            Err(error) => text += &format!("combi: {name}: cannot count its coverage: {error}\n"),
        }
    }
    text += &describe_all(&reports, &reasons, ended);
    if !unconfirmed.is_empty() {
        text += &format!(
            "combi: the rows of {} are unconfirmed, since a test failed; \
             `cargo combi test` learns which\n",
            wording::list(&unconfirmed, TUPLES_SHOWN)
        );
    }
    text + &describe_modules(manifests, &shown, &idle)
}

fn report(function: Declared<'_>, outcomes: &Outcomes<'_>) -> Result<CoverageReport, String> {
    let plan = function.read().map_err(|error| error.to_string())?;
    let outcome = |row| outcomes.get(row).copied().unwrap_or_default();
    let outcomes = plan.rows.iter().map(outcome).collect();
    CoverageReport::new(plan, outcomes).map_err(|error| error.to_string())
}

/// Describes each function, then totals each matrix that several tests call. If all the rows of one
/// such test passed, it appears only in the total.
fn describe_all(
    reports: &[(&str, CoverageReport)],
    reasons: &Reasons<'_>,
    ended: TestsEnded,
) -> String {
    let totals = CallerTotal::all(reports.iter().map(|(_, report)| report));
    let mut text = String::new();
    for (place, (path, report)) in reports.iter().enumerate() {
        let all_passed =
            report.ran() && report.rows_that(Outcome::Passed) == report.outcomes().len();
        if !all_passed || !totals.iter().any(|total| total.callers.contains(&place)) {
            text += &describe(path, report, ended);
            let reasons = reasons.get(path).into_iter().flatten().take(REASONS_SHOWN);
            let note = |&(outcome, reason): &(Outcome, &str)| {
                Note::naming(outcome.name(), reason.to_owned())
            };
            text += &indented(reasons.map(note));
        }
    }
    for total in &totals {
        text += &format!(
            "combi: {}: {}{}\n",
            total.name,
            total.headline(),
            condition(&total.report, ended)
        );
        text += &indented(total.notes(TUPLES_SHOWN));
    }
    text
}

/// The caveat to print after a matrix's figures when it is unknown whether its tests passed.
/// Otherwise empty.
fn condition(report: &CoverageReport, ended: TestsEnded) -> &'static str {
    let is_matrix = report.plan().matrix.is_some();
    if ended == TestsEnded::Unknown && is_matrix && report.ran() && !report.failed() {
        ", if the tests passed"
    } else {
        ""
    }
}

fn describe(path: &str, report: &CoverageReport, ended: TestsEnded) -> String {
    let mut text = String::new();
    for scope in report.scopes() {
        let title = scope.title(without_crate(path));
        text += &format!(
            "combi: {title}: {}{}\n",
            report.headline(scope),
            condition(report, ended)
        );
    }
    let notes = report.notes(TUPLES_SHOWN).into_iter();
    let plan = report.plan();
    let hint = report.unexpected_failures().first().map(|row| {
        let command = invocation(plan).hint_on_failure(plan.overrides, &unraw(path), plan, row);
        Note::naming("to find the cause", command)
    });
    text + &indented(notes.chain(hint))
}

/// The arguments that cargo needs to build this function from the workspace's root: `-p` for a
/// member package, and `--all-targets` for an example or a benchmark.
fn invocation(plan: &PlanRecord) -> Invocation {
    let mut words = Vec::new();
    if runner::is_in_member_package() {
        words.extend(["-p".to_owned(), plan.origin.package.clone()]);
    }
    let mut folders = plan.source.iter().flat_map(|it| it.file.split(['/', '\\']));
    if folders.any(|folder| folder == "examples" || folder == "benches") {
        words.push("--all-targets".to_owned());
    }
    Invocation { words }
}

fn indented(notes: impl IntoIterator<Item = Note>) -> String {
    notes.into_iter().map(|it| format!("    {it}\n")).collect()
}

/// A line for each module budget, unless a filter left out all the module's functions.
fn describe_modules(
    manifests: &[Manifest],
    shown: &[Declared<'_>],
    idle: &[Declared<'_>],
) -> String {
    // A module may be counted twice: by the macro from its source, and later at run time from the
    // binary's list of tests. The later count replaces the earlier.
    let mut modules = BTreeMap::new();
    for module in manifests.iter().flat_map(|manifest| &manifest.modules) {
        modules.insert(&module.path, module);
    }
    let mut text = String::new();
    for (path, module) in modules {
        let holds_any = |all: &[Declared<'_>]| all.iter().any(|it| is_within(it.path, path));
        if holds_any(shown) || !holds_any(idle) {
            text += &format!(
                "combi: mod {}: {}\n",
                without_crate(path),
                module_use(module)
            );
        }
    }
    text
}
