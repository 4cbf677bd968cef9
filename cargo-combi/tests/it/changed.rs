//! `cargo combi test --changed`.

use std::fs;

use serde_json::Value;

use crate::project::{Project, function};

/// The branch is reached by one triple, in 3 of the 81 rows.
const LIBRARY: &str = "pub const LIMIT: u8 = 200;

pub fn price(a: u8, b: u8, c: u8, d: u8) -> u8 {
    let base = a + b + c + d;
    if a == 2 && b == 1 && c == 2 {
        return base * 2;
    }
    base
}

pub fn unused() -> u8 {
    1
}
";

const TESTS: &str = "
use library::*;

#[budgeted_combinations(budget = 9, pin(a = 2, b = 1, c = 2, d = 0))]
fn prices(#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] c: u8, #[range(0..3)] d: u8) {
    assert!(price(a, b, c, d) < LIMIT, \"too dear\");
}

#[test]
fn looped() {
    let mut matrix = Matrix::new();
    let [a, d] = [\"a\", \"d\"].map(|name| matrix.factor(name, 0..3));
    matrix.seed(0).budget(3).pin([(\"a\", \"2\"), (\"d\", \"0\")]);
    matrix.run(|row| assert!(price(*row.get(&a), 1, 2, *row.get(&d)) < LIMIT));
}
";

fn extra_rows(project: &Project, name: &str) -> Vec<Value> {
    let report = project.report();
    function(&report, name)["extra_rows"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn an_extra_row_catches_what_the_plan_misses() {
    let project = Project::new("changed_rows", "");
    let tests = TESTS.replace("library", "changed_rows");
    project.write("src/lib.rs", LIBRARY);
    project.write_tests("tests/it.rs", &tests);
    let line = "cargo combi test --changed --map rows.map --min-coverage planned";
    let run_with = |library: &str| {
        project.write("src/lib.rs", library);
        project.run(line)
    };

    let remedy = "`cargo combi tune --all --check` makes a new map";
    project
        .run(line)
        .exits(0)
        .prints("it does not exist")
        .prints(remedy);
    project
        .run("cargo combi tune --all --check --map src/lib.rs")
        .exits(2)
        .says("not a map");
    project
        .run("cargo combi tune --all --check --map rows.map")
        .exits(0);

    let reworded = format!(
        "// Prices.\n\n{}",
        LIBRARY.replace("\n        ", " ").replace('\n', "\r\n")
    );
    run_with(&reworded)
        .exits(0)
        .prints("old, and no code has changed");
    assert!(extra_rows(&project, "prices").is_empty());

    let faulty = reworded.replace("base * 2", "base * 2 + d / 2 * 190");
    run_with(&faulty)
        .exits(1)
        .prints("9 rows")
        .prints("extra row failed: a=2 b=1 c=2 d=2 (too dear)")
        .prints("extra rows failed in 2 functions");
    let outcomes = |name| {
        let mut outcomes: Vec<String> = extra_rows(&project, name)
            .iter()
            .map(|it| it["outcome"].to_string())
            .collect();
        outcomes.sort();
        outcomes.concat()
    };
    assert_eq!(
        [outcomes("prices"), outcomes("looped")],
        [r#""failed""passed""#; 2]
    );
    for format in ["text", "markdown", "html"] {
        let report = project
            .run(&format!("cargo combi report --format {format}"))
            .exits(1);
        report
            .prints("pin(a = 2, b = 1, c = 2, d = 2)")
            .prints("replay it::prices a=2 b=1 c=2 d=2");
    }
    let replay = project
        .run(&format!("{line} prices --extra-rows 2"))
        .after("run it: ")
        .to_owned();
    assert!(
        !project
            .run("cargo combi report")
            .stdout
            .contains("extra row failed: a=2 d=2")
    );
    project.run(&replay).exits(1);

    // A map that an earlier build wrote, from this source, must go on working.
    fs::write(
        project.root.join("stored.map"),
        include_bytes!("../stored/prices.map"),
    )
    .unwrap();
    project
        .run("cargo combi test --changed --map stored.map")
        .exits(1)
        .prints("extra rows failed in 2 functions");

    let unplaced =
        LIBRARY.replace("200", "201").replace("    1\n", "    2\n") + "pub fn fresh() {}";
    run_with(&unplaced)
        .exits(0)
        .prints("no row of the map reaches these changes: src/lib.rs:12 (unused)")
        .prints("changed callers: src/lib.rs:14 (fresh)")
        .prints("affect: src/lib.rs:1 (LIMIT)");

    // The row that fails is no longer valid, and the map must not bring it back.
    let forbidding = tests.replace("budget = 9,", "budget = 9, forbid(c == 2 && d == 2),");
    project.write_tests("tests/it.rs", &forbidding);
    run_with(&faulty).prints("have changed since it was made: it::prices");
    assert!(extra_rows(&project, "prices").is_empty());

    let map = fs::read(project.root.join("rows.map")).unwrap();
    let later = [b"combi map 2", &map[11..]].concat();
    for (bytes, reason) in [
        (&map[..map.len() - 9], "it is damaged"),
        (&later, "it has format 2"),
    ] {
        fs::write(project.root.join("rows.map"), bytes).unwrap();
        project.run(line).exits(0).prints(reason).prints(remedy);
    }
}
