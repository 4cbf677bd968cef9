//! Short budgets, ignored rows, known failures and fixed plans, under a minimum and in `isolate`.

use serde_json::json;

use crate::project::{Project, function, rows_that};

const TESTS: &str = r#"
#[budgeted_combinations(budget = 4)]
fn short(#[range(0..3)] a: u8, #[range(0..3)] _b: u8) {
    if a == 0 && std::env::var("SKIP").is_ok() { skip!("no disk") }
}

#[budgeted_combinations(budget = 2)]
#[ignore]
fn slow(_a: bool, _b: bool) {}
"#;

#[test]
fn planned_and_allow_ignored_excuse_only_what_they_name() {
    let project = Project::new("gate_planned", TESTS);
    project
        .run("cargo combi test --min-coverage planned")
        .exits(1)
        .prints("slow was not run")
        .prints("`--allow-ignored`");
    let report = |gate: &str| project.run(&format!("cargo combi report --min-coverage {gate}"));
    report("planned --allow-ignored")
        .exits(0)
        .prints("but for 2 ignored rows");
    report("44 --allow-ignored").exits(0);
    report("45 --allow-ignored").exits(1);
    report("plan").exits(2).says("`planned`");

    let gate = "--lib --allow-ignored --min-coverage planned";
    project
        .run(&format!("SKIP=1 cargo combi test {gate}"))
        .exits(1)
        .prints("below the 4 planned");
    project
        .run(&format!("cargo combi test {gate} slow"))
        .exits(1)
        .prints("short was not run");
}

#[test]
fn planned_misses_a_row_whose_pairs_other_rows_hold() {
    let tests = "#[budgeted_combinations(budget = 8, pin(a = true, b = true, c = true))]
        fn pinned(a: bool, b: bool, c: bool) { assert!(!(a && b && c)) }";
    let project = Project::new("gate_unrun", tests);
    project
        .run("cargo combi test --min-coverage planned -- --skip a_true_b_true_c_true")
        .exits(1)
        .prints("pinned did not run 1 planned row");
    project
        .run("cargo combi report --min-coverage 100")
        .exits(0);
}

const KNOWN: &str = r#"
#[budgeted_combinations(xfail(a == 2 && b == 2, "issue <7>"))]
fn known(#[range(0..3)] a: u8, #[range(0..3)] b: u8, c: bool) {
    let fault = std::env::var("FAULT").unwrap_or_default();
    assert!(!(a == 2 && b == 2) || fault == "mended");
    assert!(!(a == 2 && c && fault == "other"));
}

#[budgeted_combinations]
fn optional(#[values(1, #[ignore] 9)] n: u8, _b: bool) { assert!(n < 9) }

#[budgeted_combinations(fixed, budget = 2)]
fn golden(a: bool, _b: bool) { assert!(!a || std::env::var("FAULT").is_err()); }
"#;

#[test]
fn a_known_failure_stays_in_sight_and_in_the_total() {
    let project = Project::new("gate_known", KNOWN);
    project
        .run("cargo combi test --min-coverage planned --allow-ignored")
        .exits(0);
    project
        .run("cargo combi report --min-coverage 100")
        .exits(1)
        .prints("known passed 20 of 21");
    for (format, reason) in [
        ("text", "issue <7>"),
        ("markdown", "issue &#60;7"),
        ("html", "issue &lt;7"),
    ] {
        let report = project.run(&format!("cargo combi report --format {format}"));
        report.exits(0).prints("known to fail").prints(reason);
    }
    let report = project.report();
    let known = function(&report, "known");
    assert_eq!(known["known_to_fail"], json!([{ "a": "2", "b": "2" }]));
    assert_eq!(rows_that(known, "known_to_fail"), 1);
    assert_eq!(
        known["file"].as_str().unwrap().replace('\\', "/"),
        "src/lib.rs"
    );
    assert!(
        (4..=5).contains(&known["line"].as_u64().unwrap()),
        "{known}"
    );
    assert!(known["rows"][0]["seconds"].is_f64());
}

#[test]
fn isolate_keeps_clear_of_known_failures_and_of_fixed_functions() {
    let project = Project::new("gate_isolate", KNOWN);
    project.run("cargo combi isolate known").exits(0);
    let run = project
        .run("FAULT=other cargo combi isolate known")
        .exits(1);
    assert_eq!(
        run.prints("\na=2 c=true\n")
            .stdout
            .matches("Smallest")
            .count(),
        1
    );
    project
        .run("FAULT=mended cargo combi isolate known")
        .exits(1)
        .prints("does not fail as expected:\na=2 b=2");
    project
        .run("cargo combi replay known a=2 b=2")
        .exits(0)
        .prints("known_to_fail: ");

    project
        .run("cargo combi isolate golden")
        .exits(2)
        .says("cannot vary");
    let run = project.run("FAULT=1 cargo combi test golden").exits(1);
    let hint = run.after("to find the cause: ");
    project
        .run(&format!("FAULT=1 {hint}"))
        .exits(1)
        .prints("failed: a=true");
    let unplanned = ["true", "false"].map(|b| {
        project
            .run(&format!("cargo combi replay golden a=true _b={b}"))
            .code
    });
    assert_eq!(
        unplanned[0] + unplanned[1],
        2,
        "one is planned, and the other refused"
    );

    project
        .run("cargo combi isolate optional")
        .exits(0)
        .says("2 ignored rows");
    let run = project
        .run("cargo combi test optional -- --ignored")
        .exits(1);
    project
        .run(run.after("to find the cause: "))
        .exits(1)
        .prints("\nn=9\n");
}
