//! What a run-time matrix earns, given how its loop and its test end.

use serde_json::Value;

use crate::project::{Project, function, rows_that};

const ENDINGS: &str = r#"
use budgeted_combinations::matrix::{Row, Rows};

fn matrix(name: &str) -> Matrix {
    let mut matrix = Matrix::new();
    matrix.name(name).factor("n", 0..4);
    matrix
}
fn rows(name: &str) -> Rows { matrix(name).rows() }
fn is_last(row: &Row, seen: &mut usize) -> bool { *seen += 1; *seen == 4 && !row.name().is_empty() }
fn on_worker(work: fn()) {
    std::thread::Builder::new().name("worker".into()).spawn(work).unwrap().join().unwrap();
}

#[test] fn a_plain_panic() { panic!() }
#[test] fn whole() { for _ in rows("whole") {} }
#[test] fn recovers() { matrix("recovers").run(|_| drop(std::panic::catch_unwind(|| panic!()))) }
#[test] fn breaks() { let mut n = 0; for row in rows("breaks") { if is_last(&row, &mut n) { break } } }
#[test] fn panics() { let mut n = 0; for row in rows("panics") { assert!(!is_last(&row, &mut n), "planted") } }
#[test] fn skips() { for row in rows("skips") { if row.name() == "n=1" { row.skip("odd"); continue } } }
#[test] fn collects() { let _rows: Vec<Row> = rows("collects").collect(); }
#[test] fn steps_over() { for _ in rows("steps_over").skip(3) {} assert_eq!(rows("counted").count(), 4) }
#[test] fn fails_later() { let mut all = vec![]; matrix("later").run(|row| all.push(row)); assert!(all.is_empty()) }
#[test] fn fails_after_a_thread() { on_worker(|| matrix("thread").run(|_| ())); panic!() }
#[test] fn forgotten() { matrix("forgotten").budget(2); }

mod errs {
    use super::*;
    #[test] #[ignore] fn later() -> Result<(), ()> { matrix("errs").run(|_| ()); Err(()) }
    #[test] #[ignore] fn inside() -> Result<(), ()> {
        let mut n = 0;
        for row in rows("inside") { if is_last(&row, &mut n) { Err(())? } }
        Ok(())
    }
}

mod shared {
    use super::*;
    #[test] fn runs() { on_worker(|| matrix("shared").run(|_| ())) }
    #[test] fn skips_all() { on_worker(|| matrix("shared").run(|_| -> () { skip!() })) }
}
"#;

/// The rows of a matrix that passed, failed, were unconfirmed and did not run.
pub(crate) fn tally(report: &Value, name: &str) -> [usize; 4] {
    ["passed", "failed", "unconfirmed", "not_run"].map(|it| rows_that(function(report, name), it))
}

fn assert_only_finished_rows_count(report: &Value) {
    for (name, expected) in [
        ("whole", [4, 0, 0, 0]),
        ("recovers", [4, 0, 0, 0]),
        ("panics", [3, 1, 0, 0]),
        ("skips", [3, 0, 0, 0]),
        ("collects", [0, 0, 4, 0]),
        ("steps_over", [1, 0, 0, 3]),
        ("steps_over#2", [0, 0, 0, 4]),
        ("fails_later", [0, 0, 4, 0]),
    ] {
        assert_eq!(tally(report, name), expected, "{name}");
    }
    assert_eq!(function(report, "forgotten")["status"], "not_run");
}

#[test]
fn a_row_counts_only_once_its_loop_and_its_test_have_got_past_it() {
    let project = Project::new("matrix_endings", ENDINGS);
    project
        .run("cargo combi test -- --test-threads=1 --skip shared")
        .exits(1)
        .prints("combi: row failed: n=");
    let report = project.report();
    assert_only_finished_rows_count(&report);
    assert_eq!(tally(&report, "worker"), [0, 0, 4, 0]);
    assert_eq!(tally(&report, "breaks"), [3, 0, 1, 0]);

    // Without the command, a failed run does not tell which tests passed.
    project
        .run("cargo test -- --skip shared")
        .exits(101)
        .says("combi: forgotten: 0 of 4 values (0%); not run");
    let report = project.report();
    assert_eq!(tally(&report, "panics"), [3, 1, 0, 0]);
    assert_eq!(tally(&report, "whole"), [0, 0, 4, 0]);

    // Only glibc tells a process its exit code, which shows that every test passed.
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        project.run("cargo test whole").exits(0);
        project
            .run("cargo combi report --min-coverage 100")
            .exits(0);
    }
    project.run("cargo test forgotten").exits(0);
    project.run("cargo combi report --min-coverage 0").exits(1);

    project.run("cargo combi test errs -- --ignored").exits(1);
    let report = project.report();
    assert_eq!(tally(&report, "errs::later"), [0, 0, 4, 0]);
    assert_eq!(tally(&report, "errs::inside"), [0, 0, 4, 0]);

    // A run in which no matrix was reached is still the latest.
    project.run("cargo test whole").exits(0);
    project.run("cargo test a_plain_panic").exits(101);
    project.run("cargo combi report").exits(1);
}

const HELPER: &str = r#"
fn cases() -> impl Iterator<Item = [u8; 4]> {
    let mut matrix = Matrix::new();
    let axes = ["a", "b", "c", "d"].map(|name| matrix.factor(name, 0..3));
    if let Ok(file) = std::env::var("KEEP") { matrix.keep(file).budget(2); }
    matrix.name("cases").rows().map(move |row| axes.each_ref().map(|axis| *row.get(axis)))
}
#[test] fn first() { for _ in cases() {} }
#[test] fn second() { for _ in cases() {} }
#[test] fn third() { for _ in cases().take(2) {} }
"#;

fn row_names(report: &Value, name: &str) -> Vec<Value> {
    let rows = function(report, name)["rows"].as_array().unwrap();
    rows.iter().map(|row| row["name"].clone()).collect()
}

#[test]
fn the_summary_folds_the_callers_of_a_helper() {
    let project = Project::new("matrix_helper", HELPER);
    let run = project
        .run("cargo test")
        .exits(0)
        .says("combi: cases: 54 of 54 pairs (100%) over 3 callers, which ran ")
        .says("rows that no caller ran: (a=")
        .says("combi: third: 6 of 54 pairs");
    assert!(!run.stderr.contains("combi: first"), "{}", run.stderr);

    project
        .run("COMBI_STRENGTH=3 cargo test first")
        .exits(0)
        .says("108 of 108 triples");
    project
        .run("KEEP=plan.csv cargo test first")
        .exits(101)
        .prints("cargo combi freeze TEST --output plan.csv");
    project.write("plan.csv", "a,b,c,d\n0,1,1,0\n2,2,2,2\n");
    project.run("KEEP=plan.csv cargo test first").exits(0);
    let kept = ["a=0 b=1 c=1 d=0", "a=2 b=2 c=2 d=2"];
    assert_eq!(row_names(&project.report(), "first"), kept);
}

mod nextest {
    use super::*;

    #[test]
    #[ignore = "needs cargo-nextest"]
    fn matrices_keep_their_own_names_rows_and_outcomes() {
        let project = Project::new("matrix_nextest", &format!("{ENDINGS}{HELPER}"));
        project.run("cargo test first").exits(0);
        let under_cargo = row_names(&project.report(), "first");

        project
            .run("cargo combi test --nextest --no-fail-fast")
            .exits(1);
        let report = project.report();
        assert_only_finished_rows_count(&report);
        assert_eq!(row_names(&report, "first"), under_cargo);
        assert_eq!(tally(&report, "fails_after_a_thread"), [0, 0, 4, 0]);

        project.run("cargo combi test --nextest shared").exits(0);
        project
            .run("cargo combi report --min-coverage 100")
            .exits(1)
            .prints("shared::skips_all passed 0 of 4");
    }
}
