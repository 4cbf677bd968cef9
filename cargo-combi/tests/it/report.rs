//! `cargo combi test` and `report`: the formats, the minimum, merging, and damaged records.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, function};
use crate::runs::NINE_ROWS;

pub(crate) const AWKWARD: &str = r#"
#[budgeted_combinations(budget = 7, forbid(n == 3 && flag))]
fn labels(
    #[values("</td><script>alert(1)</script>", "a|b `c`", "tab\there", "")] text: &str,
    #[values(1, 2, 3)] n: u8,
    flag: bool,
) {
    assert!(!(text.contains("script") && std::env::var("FAULT").is_ok()), "<img src=x> {n} {flag}");
}
"#;

/// The distinct pairs in a function's rows that had one of these outcomes.
fn recount(function: &Value, outcomes: &[&str]) -> usize {
    let mut pairs = BTreeSet::new();
    for row in function["rows"].as_array().unwrap() {
        let cells: Vec<String> = row["values"]
            .as_object()
            .unwrap()
            .iter()
            .map(|cell| format!("{cell:?}"))
            .collect();
        if outcomes.contains(&row["outcome"].as_str().unwrap()) {
            for (index, first) in cells.iter().enumerate() {
                pairs.extend(
                    cells[..index]
                        .iter()
                        .map(|second| format!("{first}{second}")),
                );
            }
        }
    }
    pairs.len()
}

#[test]
fn every_format_tells_the_same_truth_and_keeps_labels_as_text() {
    let project = Project::new("report_formats", AWKWARD);
    project.run("FAULT=1 cargo combi test").exits(1);
    let report = project.report();
    let labels = function(&report, "labels");
    let passed = recount(labels, &["passed"]);
    assert_eq!(
        (&report["format"], &report["whole"]),
        (&json!(1), &json!(true))
    );
    assert_eq!(
        (&labels["strength"], &labels["feasible"]),
        (&json!(2), &json!(12 + 8 + 5))
    );
    assert_eq!(labels["planned"], recount(labels, &["passed", "failed"]));
    assert_eq!(labels["passed"], passed);
    assert_eq!(labels["missing"].as_array().unwrap().len(), 25 - passed);
    assert!(
        labels["rows"]
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["values"]["text"] == "tab\there")
    );

    let figure = format!("{passed} of 25 pairs");
    project.run("cargo combi report").exits(1).prints(&figure);
    for format in ["markdown", "html"] {
        project
            .run(&format!(
                "cargo combi report --format {format} --output out/page"
            ))
            .exits(1);
        let page = project.read("out/page");
        assert!(
            page.contains(&figure) && page.contains("alert(1)"),
            "{page}"
        );
        assert!(
            !page.contains("<script>alert") && !page.contains("<img"),
            "{page}"
        );
    }
}

#[test]
fn a_minimum_applies_to_each_function_and_group_unrounded() {
    let small = "#[budgeted_combinations(budget = 6, group(strength = 3, a, b, c))]
        fn grouped(a: bool, b: bool, c: bool) { let _ = (a, b, c); }
        #[budgeted_combinations(budget = 7)]
        fn short(#[range(0..3)] _a: u8, #[range(0..3)] _b: u8) {}";
    let project = Project::new("report_minimum", &format!("{NINE_ROWS}{small}"));
    project
        .run("cargo combi report --min-coverage 0")
        .exits(1)
        .prints("holds no run records");
    project
        .run("cargo combi test --lib --min-coverage 75")
        .exits(0);
    let run = project
        .run("cargo combi report --min-coverage 77.77")
        .exits(1);
    assert!(
        !run.prints("group(a, b, c) passed 6 of 8 triples")
            .stdout
            .contains("short passed")
    );
    project
        .run("cargo combi report --min-coverage 77.78")
        .exits(1)
        .prints("short passed 7 of 9");
    project
        .run("cargo combi test nine --min-coverage=1")
        .exits(1)
        .prints("short was not run");

    project
        .run("cargo combi test --lib --min-coverage 101")
        .exits(2)
        .says("from 0 to 100");
    project.run("cargo combi test --no-such-flag").exits(2);
    project
        .run("cargo combi report nowhere")
        .exits(2)
        .says("nowhere is not a directory");
}

#[test]
fn shards_add_up_unless_one_is_lost_or_of_another_model() {
    let project = Project::new("report_shards", NINE_ROWS);
    project.run("COMBI_DIR=one cargo combi test a_0").exits(0);
    project
        .run("COMBI_DIR=two cargo combi test -- --skip a_0")
        .exits(0);
    project
        .run("cargo combi report one --min-coverage 100")
        .exits(1)
        .prints("18 of 54 pairs");
    project
        .run("cargo combi report one two --min-coverage 100")
        .exits(0)
        .prints("54 of 54 pairs");
    project.write("lost/empty", "");
    project
        .run("cargo combi report one two lost --min-coverage 1")
        .exits(1)
        .prints("incomplete");

    project
        .run("COMBI_DIR=red FAULT=fail cargo test")
        .exits(101);
    project
        .run("cargo combi report red one two")
        .exits(1)
        .prints("48 of 54 pairs");

    project.write_tests(
        "src/lib.rs",
        &NINE_ROWS.replace("#[range(0..3)] _d", "#[range(1..4)] _d"),
    );
    project.run("COMBI_DIR=edited cargo test").exits(0);
    project
        .run("cargo combi report one edited")
        .exits(2)
        .says("nine` has different models");
}

#[test]
fn rounds_add_up() {
    let tests = "#[budgeted_combinations(budget = 10)]
        fn wide(#[range(0..6)] _a: u8, #[range(0..6)] _b: u8, _c: bool) {}";
    let project = Project::new("report_rounds", tests);
    for round in 0..4 {
        let line = format!("COMBI_ROUND={round} COMBI_DIR=r{round} cargo test");
        project
            .run(&line)
            .exits(0)
            .says(&format!("round {round} is step {} of 4", round + 1));
    }
    project
        .run("cargo combi report r0 r1 r2 --min-coverage 100")
        .exits(1);
    project
        .run("cargo combi report r0 r1 r2 r3 --min-coverage 100")
        .exits(0)
        .prints("60 of 60 pairs")
        .prints("rounds 0, 1, 2, 3, together");
}

#[test]
fn a_function_with_too_many_rows_is_not_left_out() {
    let huge = "#[budgeted_combinations(budget = 5)]
        fn huge(#[range(0..30)] _a: u8, #[range(0..30)] _b: u8, #[range(0..30)] _c: u8) {}";
    let project = Project::new("report_too_many", &format!("{NINE_ROWS}{huge}"));
    project.run("COMBI_BUDGET=all cargo test").exits(101);
    for format in ["json", "html"] {
        project
            .run(&format!(
                "cargo combi report --format {format} --min-coverage 1"
            ))
            .exits(1)
            .says("huge was not run");
    }
    project
        .run("COMBI_BUDGET=all cargo combi freeze huge")
        .exits(2)
        .says("has no rows");
}

#[test]
fn a_damaged_record_is_named() {
    let project = Project::new("report_damage", NINE_ROWS);
    project.run("cargo test").exits(0);
    let files = project.list(&project.list("records")[0]);
    assert_eq!(files.len(), 3);
    for file in files {
        let (text, name) = (
            fs::read_to_string(&file).unwrap(),
            file.file_name().unwrap(),
        );
        let mut damages = vec![String::new(), text[..text.len() - 3].to_owned()];
        damages.extend([text.clone() + "noise\n", text.replacen("\t1\n", "\t2\n", 1)]);
        damages.extend(text.contains("0,").then(|| text.replacen("0,", "7,", 1)));
        for damaged in damages {
            fs::write(&file, damaged).unwrap();
            project
                .run("cargo combi report records")
                .exits(2)
                .says(name.to_str().unwrap());
        }
        fs::remove_file(&file).unwrap();
        assert_ne!(
            project
                .run("cargo combi report records --min-coverage 0")
                .code,
            0,
            "{name:?}"
        );
        // Git may check a stored record out with CRLF.
        fs::write(&file, text.replace('\n', "\r\n")).unwrap();
    }
    project
        .run("cargo combi report records --min-coverage 100")
        .exits(0);

    let stamp = project.list("records")[0].join("run.stamp");
    fs::write(stamp, "noise").unwrap();
    project.run("cargo test").exits(0);
    project
        .run("cargo combi report --min-coverage 100")
        .exits(0);
}
