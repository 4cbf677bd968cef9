//! `cargo combi freeze`, and plans that are kept.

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
