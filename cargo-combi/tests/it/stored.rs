//! Files that version 0.1 wrote, which every later version must open.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use combi_formats::records::{Journal, Manifest};
use serde_json::{Value, json};

use crate::project::{Project, function, rows_that};
use crate::run::{Finished, combi};

/// Holds one run, which has every keyword of format 1. Beside it are its source and its report.
const EVERY_KEYWORD: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/stored/every_keyword/records"
);

/// The keywords that version 0.1 could write.
const KEYWORDS: &str = "\
    combi_stamp written writer parent end \
    combi_manifest module x_lifted_by_strength function plan model factor row origin x_source \
    most_possible x_fewest_rows complete_budget kept ignored_column budget round x_strength cycle \
    compiled_in run_time x_helper x_test x_written_budget x_keep x_pin x_candidates x_fixed \
    x_ignored x_equated x_distinguished x_expect_failure x_expect_panic x_expect_ignored \
    combi_journal x_package x_arguments manifest started passed failed skipped x_result whole \
    run_failed timed_out";

/// The text of each file of that run whose name ends with `suffix`, in the order of their names.
fn files(suffix: &str) -> Vec<String> {
    let entries = |directory| {
        fs::read_dir(directory)
            .unwrap()
            .map(|it| it.unwrap().path())
    };
    let paths: BTreeSet<_> = entries(PathBuf::from(EVERY_KEYWORD))
        .flat_map(entries)
        .collect();
    let wanted = paths
        .iter()
        .filter(|it| it.to_string_lossy().ends_with(suffix));
    wanted.map(|it| fs::read_to_string(it).unwrap()).collect()
}

/// A plan's lines in a fixed order, without the header, whose fingerprint depends on their order.
fn sorted_lines(plan: &str) -> Vec<&str> {
    let mut lines: Vec<_> = plan.lines().skip(1).collect();
    lines.sort_unstable();
    lines
}

/// Asserts that `now` has all that `then` has. It may have gained keys.
#[track_caller]
fn assert_has_all_of(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            for (key, value) in fields {
                assert_has_all_of(&now[key], value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(items), Value::Array(earlier)) if items.len() == earlier.len() => {
            for (index, (item, value)) in items.iter().zip(earlier).enumerate() {
                assert_has_all_of(item, value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "at {place}"),
    }
}

#[test]
fn the_stored_run_has_every_keyword() {
    let text = files("").concat();
    let found: BTreeSet<_> = text
        .lines()
        .filter_map(|it| it.split('\t').next())
        .collect();
    assert_eq!(found, KEYWORDS.split(' ').collect());
    assert_eq!(found.iter().filter(|it| it.starts_with("x_")).count(), 20);
}

/// A reader skips an `x_` line that it does not know, so opening without an error proves little.
#[test]
fn every_line_of_a_stored_manifest_is_understood() {
    let mut plans = 0;
    for text in files(".manifest") {
        let manifest: Manifest = text.parse().unwrap();
        assert_eq!(manifest.to_string(), text);
        for function in manifest.functions() {
            let written_again = function.read().unwrap().to_string();
            assert_eq!(sorted_lines(&written_again), sorted_lines(function.plan));
            plans += 1;
        }
    }
    assert_eq!(plans, 15);
}

#[test]
fn the_stored_journals_say_how_the_run_went() {
    let journals = files(".journal");
    let command: Journal = journals[0].parse().unwrap();
    assert_eq!(command.arguments.unwrap(), ["--lib"]);
    assert!(command.whole && command.run_failed && command.closed);
    let tests: Journal = journals[1].parse().unwrap();
    assert!(tests.timed_out && !tests.whole);
    assert_eq!(tests.manifests.len(), 2);
}

#[test]
fn the_stored_run_is_reported_as_version_0_1_reported_it() {
    let report = Finished::of(combi().args(["report", "--format", "json", EVERY_KEYWORD]));
    let now = report.exits(1).json();
    let then = include_str!("../stored/every_keyword/report.json");
    let then: Value = serde_json::from_str(then).unwrap();
    for key in ["success", "whole", "modules", "matrices", "tests"] {
        assert_has_all_of(&now[key], &then[key], key);
    }
}

#[test]
fn a_run_of_format_1_is_reported() {
    let records = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/records");
    let report = Finished::of(combi().args(["report", "--format", "json", records]));
    let report = report.exits(1).json();

    let stores = function(&report, "stores");
    let counts = json!([stores["feasible"], stores["planned"], stores["passed"]]);
    assert_eq!(counts, json!([20, 19, 16]));
    assert_eq!(stores["groups"][0]["feasible"], 15);
    assert_eq!(
        stores["suspects"],
        json!([{ "codec": "Lz4", "name": "日本" }])
    );
    assert_eq!(stores["rows"][2]["values"]["name"], "a,b\tc");
    assert_eq!(stores["rows"][7]["message"], "two\nlines");
    assert_eq!(rows_that(stores, "skipped"), 1);
    assert_eq!(function(&report, "ignored")["status"], "not_run");
    assert_eq!(report["modules"][0]["budget"]["used"], 12);
    assert_eq!(report["whole"], true);
}

#[test]
fn a_kept_plan_gives_the_same_rows_and_names() {
    let project = Project::new("stored", include_str!("../stored/source.rs"));
    project.write("plan.csv", include_str!("../stored/plan.csv"));
    let listing = project
        .run("cargo test stores -- --list")
        .exits(0)
        .prints("8 tests")
        .stdout;

    let manifest = include_str!("../stored/records/run-format-1/3a6a5709be0135c7.manifest");
    let names: Vec<&str> = manifest
        .split(['\t', '\n'])
        .filter(|field| field.starts_with("codec_"))
        .collect();
    assert_eq!(names.len(), 8);
    for name in names {
        assert!(
            listing.contains(&format!("::{name}: test")),
            "no {name} in:\n{listing}"
        );
    }
}
