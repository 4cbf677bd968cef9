//! `cargo combi migrate`, on packages of rstest's and test-case's matrices.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::Project;
use crate::run::Finished;

const MATRIX: &str = "#[rstest::rstest]
fn cube(#[values(1, 2, 3)] a: u8, #[values(1, 2, 3)] b: u8, #[values(1, 2, 3)] c: u8) {}
";

fn entry<'a>(listing: &'a Value, name: &str) -> &'a Value {
    let mut matrices = listing["matrices"].as_array().unwrap().iter();
    let found = matrices.find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {listing:#}"))
}

fn git(project: &Project, arguments: &[&str]) {
    let mut git = Command::new("git");
    // A hook that runs these tests would otherwise have them edit its own repository.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    Finished::of(git.args(arguments).current_dir(&project.root)).exits(0);
}

#[test]
fn the_listing_needs_no_build_and_writing_needs_a_way_back() {
    let project = Project::new("migrate_listing", "");
    project.write("tests/it/main.rs", &format!("\n{MATRIX}"));
    project.write("tests/broken.rs", "fn broken( {");
    project.write("tests/other/Cargo.toml", "");
    project.write("tests/other/src/lib.rs", MATRIX);
    project.write(
        "src/lib.rs",
        "#[test_matrix([1, 2], [3, 4])] fn square(a: u8, b: u8) {}",
    );

    let listed = project.run("cargo combi migrate --offline --format json");
    let listing = listed.exits(0).says("broken.rs:1 does not parse").json();
    let cube = json!({
        "name": "cube", "package": "migrate_listing", "file": "tests/it/main.rs", "line": 3,
        "tests": 27, "rows": 9, "movable": true, "moved": false,
    });
    assert_eq!(listing["matrices"][0], cube);
    assert_eq!(listing["matrices"].as_array().unwrap().len(), 2);
    project
        .run("cargo combi migrate")
        .prints("31     13  in all")
        .prints("saves 18 tests");
    project
        .run("cargo combi migrate square")
        .prints("not worth combi's build time");
    project
        .run("cargo combi migrate --write cub")
        .exits(2)
        .says("`cube`");

    git(&project, &["init"]);
    project
        .run("cargo combi migrate --write")
        .exits(2)
        .says("--allow-dirty")
        .says("main.rs");
    git(&project, &["add", "."]);
    project.write("tests/it/main.rs", MATRIX);
    project
        .run("cargo combi migrate --write")
        .exits(2)
        .says("--allow-dirty");

    project.write("Cargo.toml", "[package]\nname = 'bare'\n[workspace]");
    let refused = project.run("cargo combi migrate --write --allow-dirty");
    refused
        .exits(2)
        .says("cargo add --dev budgeted-combinations -p bare");
    assert_eq!(project.read("tests/it/main.rs"), MATRIX);
}

#[test]
fn moved_tests_pass_and_the_others_are_put_back() {
    let project = Project::new("migrate_writing", "");
    let manifest = project.read("Cargo.toml").replace(
        "[dev-dependencies]",
        "[dev-dependencies]
        rstest = { version = '0.26', default-features = false }
        test-case = '3'
        same_name = { package = 'migrate_writing', path = 'older' }
        tokio = { version = '1', features = ['macros', 'rt'] }",
    );
    project.write("Cargo.toml", &format!("{manifest}exclude = ['older']"));
    let older = "[package]\nname = 'migrate_writing'\nversion = '0.0.1'\nedition = '2024'";
    project.write("older/Cargo.toml", older);
    project.write("older/src/lib.rs", "");
    project.write("src/lib.rs", include_str!("suite.rs.txt"));
    project.write("src/elsewhere.rs", MATRIX);
    git(&project, &["init"]);
    git(&project, &["add", "src"]);

    let predicted = project.run("cargo combi migrate --format json").json();
    let written = project.run("cargo combi migrate --time --write --format json");
    let listing = written.exits(1).json();
    let text = project.read("src/lib.rs");
    let ran = project.run("cargo test").exits(0);
    let passed = |name: &str| ran.stdout.matches(&format!("::{name}::")).count();
    for (name, tests) in [
        ("fixtures", 12),
        ("futures", 8),
        ("guarded", 18),
        ("expects", 18),
    ] {
        assert_eq!(entry(&predicted, name)["rows"], passed(name));
        let entry = entry(&listing, name);
        assert_eq!(
            (&entry["moved"], &entry["tests"]),
            (&json!(true), &json!(tests)),
            "{entry}"
        );
        assert_eq!(entry["rows"], passed(name));
        assert!(passed(name) < tests);
        let line = text
            .lines()
            .nth(entry["line"].as_u64().unwrap() as usize - 1);
        assert!(line.unwrap().contains(&format!("fn {name}(")));
        assert!(entry["seconds_after"].as_f64() < entry["seconds"].as_f64());
    }
    assert!(text.contains("forbid(on && n == 0)"), "{text}");

    for (name, tests, reason) in [
        ("captures", 8, "cannot find value `a`"),
        (
            "miscounted",
            8,
            "it had 8 tests, but would have 6 valid rows and 3 forbidden",
        ),
        ("not_built", 0, "this build does not have it"),
    ] {
        let entry = entry(&listing, name);
        assert!(
            entry["reason"].as_str().unwrap().contains(reason),
            "{entry}"
        );
        assert_eq!(passed(name), tests);
    }
    assert_eq!(passed("no_smaller"), 4);
    assert_eq!(passed("cube"), 9);
    assert!(entry(&listing, "cube")["seconds"].is_f64());
    assert_eq!(text.matches("#[budgeted_combinations").count(), 4, "{text}");
}

/// In place of cargo stands a script, which interrupts the command during the build that follows
/// the edit.
#[cfg(unix)]
#[test]
fn a_signal_puts_every_file_back() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new("migrate_interrupted", "");
    project.write("src/lib.rs", MATRIX);
    let script = r#"#!/bin/sh
        [ "$1" = metadata ] && exec "$REAL_CARGO" "$@"
        grep -q budgeted src/lib.rs || exit 0
        exec 2>&-
        kill -$SIGNAL $PPID
        while kill -0 $PPID; do sleep 0.1; done"#;
    project.write("cargo.sh", script);
    let script = project.root.join("cargo.sh");
    fs::set_permissions(&script, Permissions::from_mode(0o755)).unwrap();

    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let mut command = project.command("cargo combi migrate --write --allow-dirty");
        command
            .env("CARGO", &script)
            .env("REAL_CARGO", env!("CARGO"))
            .env("SIGNAL", signal);
        Finished::of(&mut command)
            .exits(code)
            .says("every file is as it was");
        assert_eq!(project.read("src/lib.rs"), MATRIX);
    }
}
