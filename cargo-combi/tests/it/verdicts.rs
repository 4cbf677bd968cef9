//! The test runner has the last word on each test, and says which did not run.

use crate::matrix_runs::tally;
use crate::project::{Project, function, rows_that};

const GATE: &str = "cargo combi test --min-coverage planned";

const TESTS: &str = r#"
fn run(name: &str) {
    let mut matrix = Matrix::new();
    let n = matrix.name(name).factor("n", 0..4);
    matrix.run(|row| assert!(*row.get(&n) < 4));
}
fn is_set(name: &str) -> bool { std::env::var(name).is_ok() }

#[test] fn catches() { run("catches"); std::panic::catch_unwind(|| panic!()).unwrap_err(); }
#[test] fn spawns() { std::thread::spawn(|| run("spawns")).join().unwrap() }
#[test] #[should_panic] fn panics() { panic!() }
#[test] fn errs() -> Result<(), ()> { run("errs"); if is_set("ERR") { Err(()) } else { Ok(()) } }
#[test] #[ignore] fn ignored() { run("ignored"); assert!(!is_set("ERR")) }
#[test] fn exits() { if is_set("EXIT") { std::process::exit(0) } }
"#;

/// What must hold on every system, with the runner that `line` names.
fn check_the_gate(project: &Project, line: &str) {
    let gate = |words: &str| project.run(format!("{line} {words}").trim_end());
    gate("")
        .exits(1)
        .prints("did not run 1 test that may call one: ignored; `--allow-ignored`");
    gate("--allow-ignored")
        .exits(0)
        .prints("but for 1 ignored test");
    assert_eq!(tally(&project.report(), "catches"), [4, 0, 0, 0]);
    gate("-- --include-ignored").exits(0);
    gate("--allow-ignored -- --skip errs")
        .exits(1)
        .prints("may call one: errs");

    project
        .run(&format!("ERR=1 {line} --no-fail-fast"))
        .exits(1);
    let report = project.report();
    assert_eq!(tally(&report, "errs"), [0, 0, 4, 0]);
    assert_eq!(tally(&report, "catches"), [4, 0, 0, 0]);
}

#[test]
fn libtest_settles_each_matrix_and_tells_which_tests_did_not_run() {
    let project = Project::new("verdicts_libtest", TESTS);
    check_the_gate(&project, GATE);
    let gate = format!("{GATE} --allow-ignored");
    for format in [
        "-q",
        "-- --nocapture --test-threads=1",
        "-- --color always --show-output",
    ] {
        let run = project.run(&format!("{gate} {format}")).exits(0);
        assert!(!run.stdout.contains("combi begin"), "{}", run.stdout);
    }
    project
        .run(&format!("EXIT=1 {gate}"))
        .exits(1)
        .prints("not known to have run");

    // Shards may each leave tests out, so long as one runs them.
    project.run("COMBI_DIR=one cargo combi test errs").exits(0);
    project
        .run("COMBI_DIR=two cargo combi test -- --skip errs --include-ignored")
        .exits(0);
    project
        .run("cargo combi report two --min-coverage 100")
        .exits(1);
    project
        .run("cargo combi report one two --min-coverage 100")
        .exits(0);
}

#[test]
fn without_glibc_the_gate_is_the_same_and_plain_cargo_claims_nothing() {
    let project = Project::with_own_target("verdicts_without_glibc", TESTS);
    project.write(
        ".cargo/config.toml",
        "build.rustflags = ['--cfg', 'combi_without_glibc']",
    );
    check_the_gate(&project, GATE);
    project.run("ERR=1 cargo test").exits(101).says(
        "combi: errs: 4 of 4 values (100%) in 4 rows, the fewest possible, if the tests passed",
    );
    project.run("cargo combi report").exits(0);
    project
        .run("cargo combi report --min-coverage 100")
        .exits(1);
}

#[test]
fn a_failed_row_is_no_failure_if_its_test_passes() {
    let tests = r#"
        #[test] #[should_panic] fn refuses() {
            let mut matrix = Matrix::new();
            let n = matrix.factor("n", 0..2);
            matrix.run(|row| assert_eq!(*row.get(&n), 0));
        }"#;
    let project = Project::new("verdicts_overruled", tests);
    project
        .run("cargo combi test")
        .exits(0)
        .prints("its test passed, but the row failed");
    assert_eq!(tally(&project.report(), "refuses"), [1, 0, 1, 0]);
    project.run(GATE).exits(1);
}

#[test]
fn planned_fails_on_a_value_that_is_in_no_row() {
    let short = |n| {
        format!(
            "#[budgeted_combinations(budget = 3)] fn short{n}(#[range(0..3)] _a: u8, _b: bool) {{}}"
        )
    };
    let tests = "#[derive(Factor)] enum Codec { A, B, C, D }
        #[budgeted_combinations(budget = 3)] fn wide(_codec: Codec, _b: bool) {}";
    let project = Project::new(
        "verdicts_unused",
        &((0..12).map(short).collect::<String>() + tests),
    );
    let remedy = "a budget of 4 runs every value";
    project
        .run(GATE)
        .exits(1)
        .prints("wide has no row with _codec=")
        .prints(remedy);
    project
        .run(&format!("{GATE} --lib --allow-unused-values"))
        .exits(0)
        .prints(remedy);

    let markdown = project
        .run("cargo combi report --format markdown")
        .exits(0)
        .stdout;
    assert!(
        markdown.split("<details>").next().unwrap().contains(remedy),
        "{markdown}"
    );
    project
        .run("cargo combi report --format html")
        .prints("1 value in no row");
    let unused = &function(&project.report(), "wide")["unused_values"].clone();
    assert_eq!(unused.as_array().unwrap().len(), 1);
}

#[test]
fn planned_fails_in_a_round_that_has_no_room_for_a_value() {
    let tests = "#[test] fn pinned() {
        let mut matrix = Matrix::new();
        let _ = [\"a\", \"b\"].map(|name| matrix.factor(name, 0..3));
        matrix.budget(3).pin([(\"a\", \"2\"), (\"b\", \"0\")]).run(|_| {});
    }";
    let project = Project::new("verdicts_rounds", tests);
    project.run(GATE).exits(0);
    let round = |round| {
        let run = project.run(&format!("COMBI_ROUND={round} {GATE}"));
        let lacks_a_value = run.stdout.contains("in no row (round 0 runs every value)");
        run.exits(i32::from(lacks_a_value));
        lacks_a_value
    };
    assert!((1..=4).any(round));
    project
        .run("cargo combi report --min-coverage planned --allow-unused-values")
        .exits(0);
}

const NESTED: &str = r#"
#[budgeted_combinations]
fn outer(sync: bool) {
    let mut matrix = Matrix::new();
    let codec = matrix.factor("codec", ["raw", "lz4"]);
    if sync { std::fs::write("sync", "").unwrap() }
    matrix.run(|row| if *row.get(&codec) == "raw" { std::fs::write("raw", "").unwrap() } else { assert!(!sync) });
}

#[test]
fn waits() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let mut matrix = Matrix::new();
    let page = matrix.factor("page", [1, 2]);
    matrix.run(|row| sender.send(*row.get(&page)).unwrap());
    receiver.recv().unwrap();
}
"#;

fn check_where(project: &Project, runner: &str) {
    let run = |words: &str| project.run(&format!("cargo combi test --where {words}{runner}"));
    run("codec=lz4 sync=false").exits(0);
    for unwanted in ["sync", "raw"] {
        assert!(!project.root.join(unwanted).exists(), "{unwanted} ran");
    }
    run("codec=lz4").exits(1).prints("failed: codec=lz4");
    run("codec=raw").exits(0);
    run("page=2").exits(0);
    assert_eq!(tally(&project.report(), "waits"), [1, 0, 0, 1]);
    assert_eq!(
        rows_that(function(&project.report(), "outer"), "not_run"),
        2
    );
    run("page=2 codec=raw").exits(2).says("no planned row");
}

#[test]
fn where_reaches_a_matrix_inside_a_row_and_leaves_none_empty() {
    check_where(&Project::new("verdicts_where", NESTED), "");
}

mod nextest {
    use super::*;

    #[test]
    #[ignore = "needs cargo-nextest"]
    fn nextest_settles_each_matrix_and_tells_which_tests_did_not_run() {
        let project = Project::new("verdicts_nextest", TESTS);
        let gate = format!("{GATE} --nextest");
        check_the_gate(&project, &gate);
        let gate = format!("{gate} --allow-ignored");
        let run = project.run(&format!("{gate} --no-capture")).exits(0);
        assert!(!run.stdout.contains("\"type\""), "{}", run.stdout);
        project.run(&format!("{gate} -E test(s)")).exits(0);
        project
            .run(&format!("{gate} -E test(ca)"))
            .exits(1)
            .prints("may call one: errs");

        let json =
            format!("NEXTEST_EXPERIMENTAL_LIBTEST_JSON=1 {gate} --message-format libtest-json");
        let run = project.run(&json).exits(0).says("every function");
        assert!(
            run.stdout
                .lines()
                .all(|line| line.parse::<serde_json::Value>().is_ok())
        );
        assert!(run.stdout.contains("errs"));

        project
            .run("cargo nextest archive --archive-file tests.tar.zst")
            .exits(0);
        let archive = format!("{gate} --archive-file tests.tar.zst --workspace-remap .");
        project.run(&archive).exits(0);
        project
            .run(&format!("{archive} exits"))
            .exits(1)
            .prints("may call one: catches");
    }

    #[test]
    #[ignore = "needs cargo-nextest"]
    fn a_timeout_that_passes_fails_nothing_and_earns_nothing() {
        let tests = "#[budgeted_combinations]
            fn slow(hangs: bool) { while hangs { std::thread::park() } }";
        let project = Project::new("verdicts_timeout", tests);
        let timeout = "{ period = '3s', terminate-after = 1, on-timeout = 'pass' }";
        project.write(
            ".config/nextest.toml",
            &format!("profile.default.slow-timeout = {timeout}"),
        );
        project
            .run("cargo combi test --nextest --min-coverage 50")
            .exits(0);
        assert_eq!(tally(&project.report(), "slow"), [1, 0, 1, 0]);
    }

    #[test]
    #[ignore = "needs cargo-nextest"]
    fn where_reaches_a_matrix_inside_a_row() {
        check_where(
            &Project::new("verdicts_where_nextest", NESTED),
            " --nextest",
        );
    }
}
