//! The command on run-time matrices.

use serde_json::json;

use crate::project::{Project, function, rows_that};
use crate::run::Finished;

const HELPER: &str = r#"
fn configurations() -> impl Iterator<Item = [u8; 4]> {
    let mut matrix = Matrix::new();
    matrix.name("handshake");
    if let Ok(file) = std::env::var("KEEP") { matrix.keep(file); }
    let axes = ["a", "b", "c", "d"].map(|name| matrix.factor(name, [0_u8, 1, 2]));
    matrix.rows().map(move |row| axes.each_ref().map(|axis| *row.get(axis)))
}

#[test] fn connects() { for _ in configurations() {} }
#[test] fn closes() { for _ in configurations() {} }

#[test]
fn resumes() {
    for _ in configurations() {}
    for [a, b, ..] in configurations() {
        assert!(!(std::env::var("FAULT").is_ok() && a == 1 && b == 2), "planted");
    }
}
"#;

#[test]
fn a_helper_is_totalled_over_its_callers() {
    let project = Project::new("matrices_total", HELPER);
    let run = project.run("cargo combi test --min-coverage 100").exits(0);
    let run = run.prints("matrix handshake: 54 of 54 pairs (100%) over 4 callers");
    let run = run.prints("rows that no caller ran");
    assert!(!run.stdout.contains("::connects"), "{}", run.stdout);
    project
        .run("cargo combi report --full")
        .prints("::connects");

    let report = project.report();
    let tests = report["tests"].as_array().unwrap().iter();
    let rows = tests.flat_map(|test| test["rows"].as_array().unwrap());
    let mut distinct: Vec<String> = rows.map(|row| row["values"].to_string()).collect();
    distinct.sort();
    distinct.dedup();
    let total = &report["matrices"][0];
    assert_eq!(
        json!([total["name"], total["distinct_rows"], total["valid_rows"]]),
        json!(["handshake", distinct.len(), 81])
    );
    let never_run = total["rows_never_run"].as_array().unwrap();
    assert_eq!(never_run.len(), 81 - distinct.len());
    assert!(
        never_run
            .iter()
            .all(|row| !distinct.contains(&row.to_string()))
    );

    project.run("cargo combi test --where a=1").exits(0);
    let report = project.report();
    assert_eq!(rows_that(function(&report, "connects"), "passed"), 3);
    assert_eq!(
        report["matrices"][0]["values_never_run"],
        json!([{ "a": "0" }, { "a": "2" }])
    );
    project
        .run("cargo combi test --where a=7")
        .exits(2)
        .says("no value");
}

#[test]
fn a_matrix_is_isolated_replayed_and_frozen() {
    let project = Project::new("matrices_isolate", HELPER);
    let run = project.run("FAULT=1 cargo combi test").exits(1);
    let hint = run.after("to find the cause: ");
    assert!(hint.contains("resumes#2"), "{hint}");
    for name in ["resumes#2", "resumes", "handshake"] {
        project
            .run(&format!("FAULT=1 cargo combi isolate {name}"))
            .exits(1)
            .prints("\na=1 b=2\n  failure: planted\n")
            .prints(r#"matrix.pin([("a", "1"), ("b", "2")]);"#);
    }
    project.run("FAULT=1 cargo combi isolate connects").exits(0);

    let replay = |words: &str| project.run(&format!("FAULT=1 cargo combi replay {words}"));
    replay("resumes#2 a=1 b=2 c=0 d=0")
        .exits(1)
        .prints("failed: a=1 b=2 c=0 d=0");
    replay("resumes#2 a=1 b=1")
        .exits(0)
        .prints("passed: a=1 b=1");
    replay("resumes a=1 b=2").exits(0);
    replay("handshake").exits(2).says("::connects");
    replay("handshak").exits(2).says("did you mean `handshake`");

    let freeze = |words: &str| project.run(&format!("KEEP=kept.csv cargo combi freeze {words}"));
    freeze("--check").exits(1);
    freeze("--all").exits(0);
    freeze("--check").exits(0);
    assert_eq!(freeze("closes").exits(0).stdout, project.read("kept.csv"));

    let pin = || project.run("FAULT=1 cargo combi isolate resumes --pin");
    pin().exits(1).says("Pinned");
    pin().exits(1).says("a=1 b=2 is pinned already");
}

#[test]
fn a_check_fails_on_a_failed_test_and_reaches_an_ignored_one_on_request() {
    let tests = r#"
        #[test] #[ignore] fn kept() {
            std::env::var("DATABASE").unwrap();
            let mut matrix = Matrix::new();
            let _ = ["a", "b"].map(|name| matrix.factor(name, [0, 1]));
            matrix.keep("kept.csv").run(|_| {});
        }"#;
    let project = Project::new("matrices_unreached", tests);
    project.write("kept.csv", "a,b\n0,0\n");
    let check = "cargo combi freeze --check -- --include-ignored";
    project.run(check).exits(1).says("did not reach");
    project
        .run(&format!("DATABASE=1 {check}"))
        .exits(1)
        .says("kept.csv does not hold the present rows");
}

#[test]
fn a_matrix_is_found_on_another_thread_and_inside_another() {
    let tests = r#"
        fn check(name: &str, values: &[u8], fails: bool) {
            let mut matrix = Matrix::new();
            matrix.name(name);
            let [a, b] = ["a", "b"].map(|name| matrix.factor(name, values.to_vec()));
            matrix.run(|row| assert!(!(fails && *row.get(&a) == 2)));
        }
        #[test] fn narrow() { check("shared", &[2, 1], false) }
        #[test] fn spawns() { std::thread::spawn(|| check("shared", &[0, 1, 2], true)).join().unwrap() }
        #[test] fn nests() {
            let mut matrix = Matrix::new();
            let [x, _y] = ["x", "y"].map(|name| matrix.factor(name, [false, true]));
            matrix.run(|row| check("inner", &[2], *row.get(&x)));
        }"#;
    let project = Project::new("matrices_places", tests);
    let run = project.run("cargo combi test --full").exits(1);
    let run = run.prints("matrix shared: ");
    let hints = run
        .stdout
        .lines()
        .filter_map(|line| line.split_once("cargo combi isolate "));
    let mut causes = Vec::new();
    for (_, name) in hints {
        let mut isolate = project.command("cargo combi isolate");
        let run = Finished::of(isolate.arg(name.trim_matches('\''))).exits(1);
        causes.push(run.after("keep it: ").to_owned());
    }
    causes.sort();
    causes.dedup();
    assert_eq!(
        causes,
        [
            r#"matrix.pin([("a", "2")]);"#,
            r#"matrix.pin([("x", "true")]);"#
        ]
    );
    project.run("cargo combi replay spawns a=2").exits(1);
}
