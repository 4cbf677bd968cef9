//! `cargo combi freeze`, and plans that are kept.

use std::fs::File;
use std::time::SystemTime;

use crate::project::Project;

fn tests(options: &str, values: &str) -> String {
    format!(
        "#[budgeted_combinations(budget = 12, {options})]
         fn kept(#[values({values})] _text: &str, #[range(0..3)] _n: u8, _flag: bool) {{}}"
    )
}

#[test]
fn frozen_rows_outlast_another_seed_and_are_repaired_after_an_edit() {
    let values = r#""=1+1", "a,b", "plain""#;
    let project = Project::new("freeze_kept", &tests(r#"keep = "plans/kept.csv""#, values));
    project
        .run("cargo combi freeze kept --lib --output plans/kept.csv")
        .exits(0)
        .says("12 rows");
    let frozen = project.read("plans/kept.csv");
    assert_eq!(frozen.lines().count(), 1 + 12);
    assert!(!project.root.join("records").exists());

    let options = r#"keep = "plans/kept.csv", seed = 99"#;
    project.write_tests("src/lib.rs", &tests(options, values));
    project
        .run("cargo test")
        .exits(0)
        .says("kept 12 rows, changed 0");
    assert_eq!(
        project.run("cargo combi freeze kept").exits(0).stdout,
        frozen
    );

    project.write_tests(
        "src/lib.rs",
        &tests(options, &format!(r#"{values}, "new""#)),
    );
    project
        .run("cargo test")
        .exits(0)
        .says("26 of 26 pairs")
        .says("kept 9 rows, changed 3");

    project.write_tests("src/lib.rs", &tests(options, r#""x", "y", "z""#));
    project
        .run("cargo test")
        .says("kept 0 rows, changed 12")
        .says("`_text==1+1`, `_text=a,b`, `_text=plain`");
}

#[test]
fn all_rewrites_what_check_finds_and_keeps_the_users_columns() {
    let source = |values: &str| {
        let other = "#[budgeted_combinations(keep = \"other.tsv\")] fn other(_a: bool, _b: bool) {}
                     #[budgeted_combinations] fn loose(_a: bool) {}";
        tests(r#"keep = "kept.csv""#, values) + other
    };
    let project = Project::new("freeze_all", &source(r#""a", "b", "c""#));
    let freeze = |words: &str| project.run(&format!("cargo combi freeze {words}"));
    freeze("--check").exits(1).says("other.tsv");
    assert!(!project.root.join("other.tsv").exists());
    freeze("--lib --all").exits(0);

    let frozen = project.read("kept.csv");
    let owned: String = frozen.lines().map(|it| format!("{it},Owner\r\n")).collect();
    project.write("kept.csv", &owned);
    freeze("--all --check").exits(0);

    project.write_tests("src/lib.rs", &source(r#""a", "b", "c", "d""#));
    freeze("--check").exits(1).says("kept.csv does not hold");
    freeze("other --check").exits(0);
    assert_eq!(project.read("kept.csv"), owned);
    freeze("--all").exits(0);
    freeze("--check").exits(0);
    let before: Vec<&str> = frozen.lines().collect();
    for line in project.read("kept.csv").lines() {
        let (row, owner) = line.rsplit_once(',').unwrap();
        assert_eq!(owner == "Owner", before.contains(&row), "{line}");
    }

    project.write("model.txt", "os: linux, mac\narch: x86, arm\n");
    freeze("kept --output model.txt").exits(2).says("a model");
    freeze("kept --output src/lib.rs").exits(2).says("refusing");
    freeze("loose --check").exits(2).says("no `keep` file");
    freeze("--all kept").exits(2).says("not both");
    let rotated = project.run("COMBI_ROUND=1 cargo combi freeze --all");
    rotated.exits(2).says("unset it");
}

#[test]
fn a_failed_freeze_leaves_the_file_as_it_was() {
    let project = Project::new("freeze_broken", &tests("", "does not compile"));
    project.write("plan.csv", "old");
    project
        .run("cargo combi freeze kept --output plan.csv")
        .exits(2);
    assert_eq!(project.read("plan.csv"), "old");
}

#[test]
fn no_row_of_a_file_is_lost_to_a_stale_build_a_merge_or_a_missing_feature() {
    let tests = r#"
        #[derive(Factor)] enum Codec { Raw, Lz4, #[cfg(feature = "zstd")] Zstd }
        #[budgeted_combinations(budget = 3, keep = "edited.csv")]
        fn edited(#[range(0..3)] a: u8, #[range(0..3)] b: u8) { let _ = (a, b); }
        #[budgeted_combinations(keep = "merged.csv")]
        fn merged(a: bool, b: bool, c: bool) { let _ = (a, b, c); }
        #[budgeted_combinations(budget = 5, keep = "codecs.csv")]
        fn codecs(codec: Codec, #[values(1, 2, #[cfg(feature = "zstd")] 19)] level: u8, on: bool) {
            let _ = (codec, level, on);
        }
        #[budgeted_combinations(keep = "secure.csv")]
        fn secure(#[cfg(feature = "zstd")] _tls: bool, _on: bool) {}
        #[budgeted_combinations(keep = "wide.csv", #[cfg(not(feature = "zstd"))] forbid(_on && _big))]
        fn wide(_on: bool, _big: bool) {}
        #[test] fn window() {
            let mut matrix = Matrix::new();
            #[cfg(feature = "zstd")] matrix.factor("_tls", [true, false]);
            matrix.keep("window.csv").factor("_on", [true, false]);
            matrix.run(|_| {});
        }
        #[test] #[ignore] fn keeps_nothing() {}
        #[budgeted_combinations(budget = 1, candidates = "candidates.csv")]
        fn chosen(a: bool) { let _ = a; }"#;
    let project = Project::new("freeze_losses", tests);
    project.write(
        "Cargo.toml",
        &(project.read("Cargo.toml") + "\n[features]\nzstd = []\n"),
    );
    project.write("candidates.csv", "a\ntrue\nfalse\n");
    let codecs =
        "codec,level,on\nZstd,19,true\nRaw,1,false\nZstd,2,false\nLz4,19,false\nLz4,2,true\n";
    project.write("codecs.csv", codecs);
    let secure = "_tls,_on\ntrue,true\nfalse,true\ntrue,false\nfalse,false\n";
    project.write("secure.csv", secure);
    project.write("window.csv", secure);
    let wide = secure.replace("_tls", "_big");
    project.write("wide.csv", &wide);
    let freeze = |words: &str| project.run(&format!("cargo combi freeze {words} --lib"));
    freeze("--all").exits(0).says("`codec=Zstd`, `level=19`");
    assert_eq!(project.read("codecs.csv"), codecs);
    assert_eq!(project.read("secure.csv"), secure);
    assert_eq!(project.read("window.csv"), secure);
    assert_eq!(project.read("wide.csv"), wide);

    // The build above did not have this file, and the next one gets it with an old time.
    for rows in ["a,b\n2,1\n1,0\n0,2\n", "a,b\n2,0\n1,2\n0,1\n"] {
        project.write("edited.csv", rows);
        let file = File::options()
            .append(true)
            .open(project.root.join("edited.csv"));
        file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        freeze("--all").exits(0);
        assert_eq!(project.read("edited.csv"), rows);
    }
    freeze("--check").exits(0);
    for (words, reason) in [
        ("chosen --output candidates.csv", "`candidates` of"),
        ("merged --output edited.csv", "the rows that"),
        ("wide --output window.csv", "uses for its rows"),
    ] {
        freeze(words).exits(2).says(reason);
    }

    let ours = "false,false,false,\nfalse,true,true,\ntrue,false,true,\ntrue,true,false,\n";
    let theirs = "true,true,true,\ntrue,false,false,bug 12\nfalse,true,false,\nfalse,false,true,\n";
    let conflict =
        format!("a,b,c,why\n<<<<<<< HEAD\n{ours}||||||| base\n=======\n{theirs}>>>>>>> b\n");
    project.write("merged.csv", &conflict);
    project.write("edited.csv", "a,b,why\n0,0,\n1,1,\n2,2,\n0,1,bug 7\n");
    project.write(
        "codecs.csv",
        &codecs.replace("true", "Yes").replace("false", "No"),
    );
    freeze("--check")
        .exits(1)
        .says("has a merge conflict")
        .says("`on=No`, `on=Yes`")
        .says("kept 0 rows, changed 5")
        .says("cargo combi freeze --all --lib");
    project
        .run("cargo test --lib")
        .exits(101)
        .says("merge conflict");
    freeze("--all").exits(0);
    assert_eq!(project.read("merged.csv"), format!("a,b,c,why\n{theirs}"));
    let edited = project.read("edited.csv");
    assert!(
        edited.contains("\n0,1,bug 7\n") && edited.lines().count() == 4,
        "{edited}"
    );
    freeze("--check").exits(0);
}

#[test]
fn kept_matrices_are_found_by_a_real_run_that_ends() {
    let tests = r#"
        fn rows(file: &str, values: u8, body: impl Fn(u8)) {
            let mut matrix = Matrix::new();
            let a = matrix.factor("a", 0..values);
            matrix.name(file).keep(file).run(|row| body(*row.get(&a)));
        }
        fn is_set(name: &str) -> bool { std::env::var(name).is_ok() }
        #[test] fn waits() {
            let (sender, receiver) = std::sync::mpsc::channel();
            rows("first.csv", 2, |a| sender.send(a).unwrap());
            receiver.recv().unwrap();
            assert_eq!(std::env::var("INSTA_UPDATE").unwrap(), "no");
            rows("after.csv", 2, |_| {});
            if is_set("CRASH") { std::process::exit(0) }
        }
        #[test] #[ignore] fn slow() { rows("slow.csv", 2, |_| {}) }
        #[test] fn nests() { rows("outer.csv", 2, |_| rows("inner.csv", 2, |_| {})); }
        #[test] fn differs() { rows("first.csv", if is_set("MORE") { 3 } else { 2 }, |_| {}); }
        #[budgeted_combinations] fn attribute(_b: bool) { rows("in_row.csv", 2, |_| {}); }"#;
    let project = Project::new("freeze_matrices", tests);
    let freeze =
        |before: &str, words: &str| project.run(&format!("{before}cargo combi freeze {words}"));
    freeze("CRASH=1 ", "--all")
        .exits(2)
        .says("stopped before their end");
    assert!(!project.root.join("first.csv").exists());
    freeze("", "--all").exits(0).says("1 ignored test");
    freeze("", "--check").exits(1).says("names: slow;");
    freeze("", "--check --allow-ignored").exits(0);
    freeze("", "--check -- --skip slow").exits(0);
    freeze("", "--check -- --include-ignored")
        .exits(1)
        .says("slow.csv does not hold");

    let hidden = ["after.csv", "inner.csv", "in_row.csv"];
    hidden.iter().for_each(|file| project.write(file, "a\n0\n"));
    let mut check = freeze("", "--check").exits(1);
    for file in hidden {
        check = check.says(&format!("{file} does not hold"));
    }
    for words in ["--all", "waits --output first.csv"] {
        let refused = freeze("MORE=1 ", words).exits(2);
        refused
            .says("::differs`")
            .says("::waits`")
            .says("different values");
    }
    assert_eq!(project.read("after.csv"), "a\n0\n");
}
