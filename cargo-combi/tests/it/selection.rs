//! `cargo combi test --where`.

use crate::project::Project;
use crate::run::Finished;

pub(crate) const TESTS: &str = r#"
#[budgeted_combinations]
fn first(#[values("Raw", "Lz4")] codec: &str, #[values(1, 10, 100)] page: u8) { let _ = (codec, page); }

#[budgeted_combinations]
fn second(#[values("Lz4", "Zstd")] codec: &str, sync: bool) { let _ = (codec, sync); }

#[test]
fn plain() { panic!() }
"#;

/// The rows that passed in the latest run, as `function::row`.
pub(crate) fn passed(project: &Project) -> Vec<String> {
    let mut passed = Vec::new();
    for test in project.report()["tests"].as_array().unwrap() {
        let function = test["name"].as_str().unwrap().rsplit("::").next().unwrap();
        let rows = test["rows"].as_array().unwrap().iter();
        let rows = rows.filter(|row| row["outcome"] == "passed");
        passed.extend(rows.map(|row| format!("{function}::{}", row["name"].as_str().unwrap())));
    }
    passed.sort();
    passed
}

/// Checks the selections that both runners take, and gives the way to run another.
pub(crate) fn check<'a>(project: &'a Project, runner: &'a str) -> impl Fn(&str) -> Finished + 'a {
    let run = move |words: &str| project.run(&format!("cargo combi test {words}{runner}"));
    run("--where page=1").exits(0);
    assert_eq!(
        passed(project),
        ["first::codec_lz4_page_1", "first::codec_raw_page_1"]
    );
    for words in [
        "--where codec=Lz4 page=10",
        "--lib --where codec=Lz4 --where=page=10",
    ] {
        run(words).exits(0);
        assert_eq!(passed(project), ["first::codec_lz4_page_10"]);
    }
    run("--where codec=Lz4 second").exits(0);
    assert_eq!(passed(project).len(), 2);
    run
}

#[test]
fn only_the_rows_that_hold_the_values_run() {
    let project = Project::new("selection", TESTS);
    // A custom harness need not understand the names of rows.
    let manifest = project.read("Cargo.toml") + "[[test]]\nname = 'own'\nharness = false\n";
    project.write("Cargo.toml", &manifest);
    project.write(
        "tests/own.rs",
        "fn main() { assert!(std::env::args().len() < 3) }",
    );
    let run = check(&project, "");
    run("--where codec=Lz4 -- --skip page_10").exits(0);
    assert_eq!(passed(&project).len(), 1 + 2);
    run("--where codec=Lz4 --min-coverage 100").exits(1);
    run("--where sync=true -- --list")
        .exits(0)
        .prints("2 tests");

    run("--where codek=Lz4").exits(2).says("`codec`?");
    run("--where codec=Lz5").exits(2).says("`Lz4`?");
    run("--where codec").exits(2).says("`factor=value`");
    run("--where page=1 sync=true")
        .exits(2)
        .says("no planned row");
    run("--where page=1 second")
        .exits(2)
        .says("leaves out every");
}
