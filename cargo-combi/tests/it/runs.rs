//! Which rows belong to a run, and what becomes of its records.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::project::{Project, function, rows_that};
use crate::run::Finished;

pub(crate) const NINE_ROWS: &str = r#"
#[budgeted_combinations]
fn nine(#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] _c: u8, #[range(0..3)] _d: u8) {
    let fault = std::env::var("FAULT").unwrap_or_default();
    match (a, b, fault.as_str()) {
        (1, 1, "fail") => panic!("planted"),
        (1, 1, "abort") => std::process::abort(),
        (1, 1, "first-try") => assert_ne!(std::env::var("NEXTEST_ATTEMPT").unwrap(), "1"),
        (1, 1, "wait") => drop(std::io::stdin().read_line(&mut String::new())),
        _ => {}
    }
}
"#;

fn passed(project: &Project) -> u64 {
    function(&project.report(), "nine")["passed"]
        .as_u64()
        .unwrap()
}

#[test]
fn a_filtered_run_counts_only_its_own_rows() {
    let project = Project::new("runs_filtered", NINE_ROWS);
    project.run("cargo test").exits(0);
    assert_eq!(passed(&project), 54);
    project.run("cargo test -- --list").exits(0);
    project
        .run("cargo combi test -- --list")
        .exits(0)
        .prints("9 tests");
    assert_eq!(passed(&project), 54);
    project
        .run("cargo test a_1_b_1")
        .exits(0)
        .says("6 of 54 pairs");
    assert_eq!(passed(&project), 6);
    project.run("cargo test matches_nothing").exits(0);
    project
        .run("cargo combi report --min-coverage 0")
        .exits(1)
        .prints("not run");

    // Twice from one parent, as from a shell.
    let binary = project.binary();
    for (filter, pairs) in [("nine", 54), ("a_1_b_1", 6)] {
        Finished::of(project.prepare(Command::new(&binary).arg(filter))).exits(0);
        assert_eq!(passed(&project), pairs);
    }
}

#[test]
fn a_later_report_remembers_that_another_test_failed() {
    let tests = format!("{NINE_ROWS} #[test] fn plain() {{ panic!() }}");
    let project = Project::new("runs_plain_failure", &tests);
    project.run("cargo combi test").exits(1);
    project
        .run("cargo combi report --output report.json")
        .exits(1)
        .says("the test run did");
    assert!(project.read("report.json").contains(r#""success": false"#));
    project
        .run("cargo combi test --budget 5")
        .exits(2)
        .says("COMBI_BUDGET");
    project
        .run("cargo combi report --min-coverage 0.9")
        .exits(2)
        .says("not a fraction");
    project
        .run("FAULT=fail COMBI_BUDGET=all cargo test")
        .exits(101)
        .says(if cfg!(windows) {
            "$env:COMBI_BUDGET"
        } else {
            "COMBI_BUDGET=all cargo combi isolate"
        });
}

#[test]
fn an_abort_is_a_crash_and_a_later_pass_in_the_run_does_not_hide_a_failure() {
    let project = Project::new("runs_failures", NINE_ROWS);
    project
        .run("FAULT=abort cargo combi test -- --test-threads=1")
        .exits(1)
        .prints("1 crashed");
    assert_eq!(rows_that(function(&project.report(), "nine"), "crashed"), 1);

    project
        .run("COMBI_RUN=../ci/7 FAULT=fail cargo test")
        .exits(101);
    project.run("COMBI_RUN=../ci/7 cargo test").exits(0);
    project
        .run("cargo combi report")
        .exits(1)
        .prints("48 of 54 pairs")
        .prints("(planted)");
}

#[test]
fn one_run_spans_a_workspace_and_a_relative_directory_is_one_place() {
    let project = Project::new("runs_workspace", NINE_ROWS);
    project.write(
        "Cargo.toml",
        &(project.read("Cargo.toml") + "members = ['other']\n"),
    );
    project.add_package("other", "runs_other", "");
    project.write_tests("tests/it.rs", NINE_ROWS);
    let limited = format!("{NINE_ROWS} assert_test_budget!(12);");
    project.write_tests("other/tests/it.rs", &limited);

    project
        .run("COMBI_DIR=here cargo test --workspace")
        .exits(0);
    assert!(!project.root.join("other/here").exists());
    project
        .run("COMBI_DIR=here cargo combi report --min-coverage 100")
        .exits(0)
        .prints("3 functions: 27 rows passed")
        .prints("[runs_other, test] it::nine: 54 of 54")
        .prints("mod [runs_other] it: 54 of 54 pairs (100%); budget: 9 of 12 tests\n")
        .prints("mod [runs_workspace] it: 54 of 54 pairs (100%)\n")
        .prints("cannot know that the run is whole");

    project
        .run("FAULT=fail cargo test -p runs_other")
        .exits(101)
        .says("cargo combi isolate it::nine -p runs_other\n");

    // Cargo stops at the first binary that fails. The command knows of the others.
    let run = project
        .run("FAULT=fail cargo combi test --workspace")
        .exits(1);
    assert!(
        !run.prints("8 rows passed, 1 failed, 18 not run")
            .stdout
            .contains("cannot know")
    );
    project
        .run("cargo combi isolate it::nine --workspace")
        .exits(2)
        .says("(in runs_other, test)");
}

#[test]
fn a_run_that_fails_outside_its_rows_never_looks_good() {
    let project = Project::new("runs_outside", NINE_ROWS);
    assert_eq!(project.report()["success"], false);
    project.write_tests("tests/it.rs", "#[test] fn plain() { panic!() }");
    let run = project.run("cargo combi test --min-coverage 100").exits(1);
    let run = run.prints("no row failed, but the test run did");
    assert!(!run.stdout.contains("reaches the minimum"));
    assert_eq!(passed(&project), 54);

    project.write_tests("tests/it.rs", "no Rust");
    project.run("cargo combi test").exits(2);
    project
        .run("cargo combi report")
        .exits(1)
        .prints("no records");
}

#[test]
fn a_directory_that_cannot_be_written_costs_one_warning() {
    let project = Project::new("runs_unwritable", NINE_ROWS);
    let run = project
        .run("COMBI_DIR=Cargo.toml/x cargo test")
        .exits(0)
        .says("54 of 54 pairs");
    assert_eq!(
        run.stderr.matches("combi: warning").count(),
        1,
        "{}",
        run.stderr
    );
    project
        .run("COMBI_DIR=Cargo.toml/x cargo combi test --min-coverage 100")
        .exits(0)
        .says("will not be kept");
}

#[test]
fn old_runs_are_pruned_but_not_one_in_progress_nor_foreign_files() {
    let project = Project::new("runs_pruned", NINE_ROWS);
    let binary = project.binary();
    let start = |name: &str| {
        let mut command = Command::new(&binary);
        project
            .prepare(&mut command)
            .env("COMBI_RUN", name)
            .stdout(Stdio::null());
        command
    };
    let run_named = |name: &str| {
        let mut runs = project.list("records").into_iter();
        runs.find(|run| run.file_name().unwrap().to_str().unwrap().contains(name))
    };
    project.write("records/run-of-theirs/notes.journal.txt", "");
    Finished::of(&mut start("annotated")).exits(0);
    fs::write(run_named("annotated").unwrap().join("notes.txt"), "").unwrap();
    let mut slow = start("slow")
        .env("FAULT", "wait")
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while run_named("slow").is_none() && slow.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }

    for number in 0..12 {
        Finished::of(&mut start(&format!("quick{number}"))).exits(0);
    }
    assert_eq!(project.list("records").len(), 5 + 3);
    assert_eq!(project.list(run_named("annotated").unwrap()).len(), 1);
    assert!(slow.wait().unwrap().success());
    assert_eq!(passed(&project), 54);
    assert_eq!(project.list(run_named("slow").unwrap()).len(), 3);
}
