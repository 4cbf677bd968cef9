//! What a test binary prints under plain `cargo test`.

use crate::project::{Project, function, rows_that};

const OUTCOMES: &str = r#"
use std::process::ExitCode;

#[budgeted_combinations]
fn returns_err(a: bool, b: bool) -> Result<(), String> {
    if a && b { Err("both".into()) } else { Ok(()) }
}

#[budgeted_combinations]
fn returns_code(a: bool, b: bool) -> ExitCode {
    ExitCode::from(u8::from(a && b))
}

#[budgeted_combinations]
fn skips(a: bool, b: bool) {
    if a && b { skip!("no {}", "device") }
}

#[budgeted_combinations]
fn swallows_its_skip(a: bool, _b: bool) {
    let _ = std::panic::catch_unwind(|| if a { skip!() });
}

#[budgeted_combinations]
#[should_panic(expected = "boom")]
fn expects_a_panic(a: bool, b: bool) {
    match (a, b) {
        (true, true) => panic!("a {}", "boom".to_owned()),
        (true, false) => panic!("another message"),
        (false, true) => skip!(),
        (false, false) => {}
    }
}

#[budgeted_combinations]
#[ignore]
fn is_ignored(_a: bool, _b: bool) {}

#[test]
#[should_panic(expected = "works only in a row")]
fn skips_outside_a_row() { skip!() }
"#;

#[test]
fn only_rows_that_passed_earn_coverage() {
    let project = Project::new("summary_outcomes", OUTCOMES);
    let run = project
        .run("cargo test")
        .exits(101)
        .prints("17 passed; 4 failed; 4 ignored")
        .prints("combi: row failed: a=true b=true")
        .says("combi: returns_err: 3 of 4 pairs (75%), 4 planned; 3 rows passed, 1 failed\n")
        .says("suspects: (a=true b=true)\n")
        .says("cargo combi isolate summary_outcomes::returns_err\n")
        .says("combi: returns_code: 3 of 4 pairs")
        .says("combi: skips: 3 of 4 pairs (75%), 4 planned; 3 rows passed, 1 skipped\n")
        .says("combi: swallows_its_skip: 2 of 4 pairs")
        .says("expects_a_panic: 1 of 4 pairs (25%), 4 planned; 1 row passed, 2 failed, 1 skipped");
    assert!(!run.stderr.contains("is_ignored"), "{}", run.stderr);

    let report = project.report();
    assert_eq!(rows_that(function(&report, "is_ignored"), "not_run"), 4);
    project
        .run("cargo combi report")
        .exits(1)
        .prints("skipped: a=true b=true (no device)");
}

const PLANS: &str = r#"
#[budgeted_combinations(budget = 25)]
fn short(#[range(0..32)] _a: u8, #[range(0..6)] _b: u8, #[range(0..3)] _c: u8, #[range(0..3)] _d: u8) {}

#[budgeted_combinations(strength = 1, budget = 8, group(strength = 3, a, b, c), forbid(d))]
fn grouped(a: bool, b: bool, c: bool, d: bool) { let _ = (a, b, c, d); }

#[test_budget(6)]
mod limited {
    #[budgeted_combinations::budgeted_combinations]
    fn inside(_a: bool, _b: bool) {}

    #[test]
    fn plain() {}
}

mod listed {
    budgeted_combinations::assert_test_budget!(3);

    #[test]
    fn plain() {}
}
"#;

#[test]
fn the_summary_accounts_for_shortfalls_groups_and_module_budgets() {
    let project = Project::new("summary_plans", PLANS);
    let run = project
        .run("cargo test")
        .exits(0)
        .says("combi: short: 120 of 429 pairs (27.9%) in 25 rows\n")
        .says("120 pairs are the most possible in 25 rows; 192 rows would be complete\n")
        .says("combi: grouped: 7 of 7 values (100%) in 8 rows, the fewest possible\n")
        .says("combi: grouped, group(a, b, c): 8 of 8 triples (100%)\n")
        .says("impossible under the constraints: d=true\n")
        .says("combi: mod limited: 5 of 6 tests\n")
        .says("combi: mod listed: 1 of 3 tests\n");
    let never_run = run
        .stderr
        .lines()
        .find(|line| line.contains("never run"))
        .unwrap();
    assert_eq!(never_run.matches("a=").count(), 7, "{never_run}");

    project
        .run("cargo combi report")
        .exits(0)
        .prints("limited: 4 of 4 pairs (100%); budget: 5 of 6");
    project
        .run("COMBI_BUDGET=complete cargo test")
        .exits(0)
        .says("combi: short: 429 of 429 pairs (100%) in 192 rows, the fewest possible\n")
        .says("COMBI_BUDGET=complete replaces the written budget")
        .says("combi: mod limited: 5 of 6 tests; COMBI_BUDGET lifted this budget\n");
}

const MATRIX: &str = r#"
#[test]
fn loops() {
    let mut matrix = Matrix::new();
    let a = matrix.factor("a", 0..6);
    let b = matrix.factor("b", "u v w x y z".split(' '));
    matrix.budget(10).run(|row| assert!(std::env::var("FAIL").is_err() || (*row.get(&a), *row.get(&b)) != (5, "z")));
}
"#;

#[test]
fn a_run_time_matrix_has_the_same_summary_overrides_and_records() {
    let project = Project::new("summary_matrix", MATRIX);
    project
        .run("cargo test -- --test-threads=1")
        .exits(0)
        .says("combi: loops: 10 of 36 pairs");
    project
        .run("COMBI_ROUND=x cargo test")
        .exits(101)
        .prints("COMBI_ROUND is `x`");
    for round in 0..4 {
        let line = format!("COMBI_ROUND={round} COMBI_DIR=round-{round} cargo test");
        project
            .run(&line)
            .exits(0)
            .says(&format!("COMBI_ROUND={round} replays it"));
    }
    // Only glibc tells a process its exit code. Elsewhere the rows stay unconfirmed.
    let is_confirmed = cfg!(all(target_os = "linux", target_env = "gnu"));
    project
        .run("cargo combi report round-0 round-1 round-2 round-3 --min-coverage 100")
        .exits(if is_confirmed { 0 } else { 1 });

    project
        .run("FAIL=1 COMBI_BUDGET=all cargo test")
        .exits(101)
        .prints("1 of 36 rows failed:\n    a=5 b=z")
        .says("combi: loops: 35 of 36 pairs");
    assert_eq!(rows_that(function(&project.report(), "loops"), "failed"), 1);
}
