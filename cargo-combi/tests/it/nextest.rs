//! Runs under nextest, where each row is a process.

use crate::project::{Project, function, rows_that};
use crate::runs::NINE_ROWS;
use crate::selection;

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_and_its_shards_give_the_coverage_of_cargo_test() {
    let project = Project::new("nextest_shards", NINE_ROWS);
    project.run("cargo nextest run").exits(0);
    project.run("cargo nextest list").exits(0);
    project
        .run("cargo combi report --min-coverage 100")
        .exits(0)
        .prints("54 of 54 pairs");

    project
        .run("cargo nextest archive --archive-file tests.tar.zst")
        .exits(0);
    let archive = "--archive-file tests.tar.zst --workspace-remap .";
    project
        .run(&format!(
            "COMBI_DIR=one cargo nextest run {archive} --partition slice:1/2"
        ))
        .exits(0);
    project
        .run(&format!(
            "COMBI_DIR=two cargo combi test --nextest {archive} --partition slice:2/2"
        ))
        .exits(0);
    project
        .run("cargo combi report one --min-coverage 100")
        .exits(1)
        .prints("4 not run");
    project
        .run("cargo combi report one two --min-coverage 100")
        .exits(0)
        .prints("54 of 54 pairs");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_retry_does_not_hide_a_failure_nor_a_filter_a_binary() {
    let project = Project::new("nextest_retries", NINE_ROWS);
    project.write_tests("tests/it.rs", &NINE_ROWS.replace("fn nine", "fn other"));
    project
        .run("FAULT=first-try cargo combi test --nextest --retries 1 ::a_")
        .exits(1);
    assert_eq!(rows_that(function(&project.report(), "nine"), "failed"), 1);

    project
        .run("FAULT=abort cargo combi test --nextest --no-fail-fast nine")
        .exits(1);
    let report = project.report();
    assert_eq!(rows_that(function(&report, "nine"), "crashed"), 1);
    assert_eq!(rows_that(function(&report, "nine"), "passed"), 8);
    assert_eq!(rows_that(function(&report, "other"), "not_run"), 9);
    project
        .run("cargo combi test --nextest -E kind(lib) --min-coverage 100")
        .exits(1)
        .prints("other was not run");
    project
        .run("cargo combi test --nextest --no-such-flag")
        .exits(2);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn neither_a_default_filter_nor_a_narrowed_rerun_hides_a_function() {
    let project = Project::new("nextest_reruns", NINE_ROWS);
    project.write_tests("tests/it.rs", &NINE_ROWS.replace("fn nine", "fn other"));
    project.write(
        ".config/nextest.toml",
        "[profile.unit]\ndefault-filter = 'kind(lib)'",
    );
    project
        .run("cargo combi test --nextest --profile unit --min-coverage 100")
        .exits(1)
        .prints("other was not run");

    project.write(
        "user.toml",
        "[experimental]\nrecord = true\n[record]\nenabled = true",
    );
    let recorded = format!(
        "NEXTEST_STATE_DIR={} cargo combi test --nextest --user-config-file user.toml",
        project.root.join("state").display()
    );
    project
        .run(&format!("FAULT=fail {recorded} --no-fail-fast"))
        .exits(1);
    project
        .run(&format!("{recorded} -R latest nine"))
        .exits(1)
        .says("outstanding")
        .prints("1 row passed");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn where_selects_the_same_rows_within_the_users_filtersets() {
    let project = Project::new("nextest_where", selection::TESTS);
    let run = selection::check(&project, " --nextest");
    run("--where codec=Lz4 -E test(page_100) -E test(true)").exits(0);
    assert_eq!(
        selection::passed(&project),
        ["first::codec_lz4_page_100", "second::codec_lz4_sync_true"]
    );
}
