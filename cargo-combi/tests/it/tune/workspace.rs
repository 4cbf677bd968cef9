//! `tune --all` and `tune --check`, through the life of a workspace.

use super::{CODE, FACTORS, holds, project, rows_in};

/// The row that `COLD` names takes a branch the first time that it runs, as with a cold cache.
const TIMING: &str = r#"
pub fn once(row: String) {
    let is_named = std::env::var("COLD").unwrap_or_default() == row;
    let file = ["", &row][usize::from(is_named)];
    if std::fs::File::create_new(file).is_ok() {
        std::hint::black_box(0);
    }
}"#;

const NEW_BRANCH: &str = "{ if (a, b, c) == (1, 2, 0) { return 7 } a + b + c }";

fn tests() -> String {
    format!(
        r#"
#[budgeted_combinations(budget = 6, /* stays */ forbid(a == 2 && b == 2))]
fn works({FACTORS}) {{ work(a, b, c); once(format!("{{a}}-{{b}}-{{c}}")); }}

#[budgeted_combinations(budget = 3, pin(a = 2, b = 0, c = 1), pin(a = 1, b = 2, c = 0))]
fn enough({FACTORS}) {{ work(a, b, c); }}

#[budgeted_combinations(fixed)]
fn golden(_a: bool, _b: bool) {{}}

#[budgeted_combinations]
fn elsewhere(_a: bool, _b: bool) {{}}

#[test]
fn shifting() {{
    let mut matrix = Matrix::new();
    matrix.factor("process", [std::process::id()]);
    matrix.factor("b", [true, false]);
    matrix.run(|_| ());
}}

#[test]
fn looped() {{
    let mut matrix = Matrix::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| matrix.factor(name, [0, 1, 2]));
    for row in matrix.budget(5).keep("looped.csv").rows() {{
        if row.get(&a) == &0 && row.get(&b) == &0 {{ continue; }}
        work(*row.get(&a), *row.get(&b), *row.get(&c));
    }}
}}"#
    )
}

#[test]
fn one_command_tunes_a_workspace_and_another_says_when_that_has_gone_stale() {
    let project = project("tune_all", &tests());
    project.write("src/lib.rs", &[CODE, TIMING].concat());
    let looped = "a,b,c,note\n0,0,0,\n2,0,1,\n1,1,1,once hung\n0,2,2,\n1,2,0,\n";
    project.write("looped.csv", looped);
    let (source, check) = (
        project.read("tests/it.rs"),
        "cargo combi tune --all --check",
    );

    project
        .run(check)
        .exits(1)
        .says("`it::works` misses code that tuning would reach")
        .says("src/lib.rs:5 tune_all::rare (never runs)")
        .says("none of the measured code runs:\n  a=0 b=0 c=0")
        .says("out of date for 2 functions; run: cargo combi tune --all");
    assert_eq!(project.read("tests/it.rs"), source);
    assert_eq!(project.read("looped.csv"), looped);

    project
        .run("cargo combi tune --all")
        .exits(0)
        .prints("passed over: it tests no code of the workspace")
        .prints("it is `fixed`")
        .prints("passed over: the matrix did not run the row")
        .prints("added `keep`");
    let with_keep = source.replace("b == 2))]", r#"b == 2), keep = "plans/works.csv")]"#);
    assert_eq!(project.read("tests/it.rs"), with_keep);
    assert_eq!(project.list("plans").len(), 1);
    assert_eq!(changed_lines(looped, &project.read("looped.csv")), [1]);

    project.run(check).exits(0);

    // One row that is not planned now takes a branch, but not when it runs again.
    let rows = "a,b,c,note\n2,0,1,\n0,1,1,a bug\n0,0,0,\n1,1,2,\n0,2,1,\n1,0,0,\n";
    project.write("plans/works.csv", rows);
    project.run(&format!("COLD=2-1-1 {check}")).exits(0);
    assert!(project.root.join("2-1-1").exists());

    let code = CODE.replace("{ a + b + c }", NEW_BRANCH);
    project.write("src/lib.rs", &[&code, TIMING].concat());
    project
        .run(check)
        .exits(1)
        .says("src/lib.rs:3 tune_all::work (");
    project.run("cargo combi tune --all").exits(0);
    let retuned = project.read("plans/works.csv");
    assert_eq!(changed_lines(rows, &retuned).len(), 1);
    assert!(holds(&retuned, "1,2,0") && holds(&retuned, "0,1,1,a bug"));

    // Each side of a merge has a row that the other lacks.
    let theirs = retuned.replace("2,0,1", "2,1,0");
    let (ours, theirs) = (
        &rows["a,b,c,note\n".len()..],
        &theirs["a,b,c,note\n".len()..],
    );
    let conflict = format!("a,b,c,note\n<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> branch\n");
    project.write("plans/works.csv", &conflict);
    project.run("cargo combi tune --all").exits(0);
    let merged = project.read("plans/works.csv");
    assert_eq!(rows_in(&merged).len(), 6);
    assert!(rows_in(&merged).is_subset(&rows_in(&conflict)), "{merged}");
    assert!(holds(&merged, "1,2,0") && holds(&merged, "2,0,1") && holds(&merged, "0,1,1,a bug"));

    project.run("cargo combi tune --all --fresh").exits(0);
    assert!(holds(&project.read("plans/works.csv"), "0,1,1,a bug"));
    project.run(check).exits(0);
}

/// The indices of the lines that differ between two texts of one length.
fn changed_lines(old: &str, new: &str) -> Vec<usize> {
    assert_eq!(old.lines().count(), new.lines().count(), "{new}");
    let pairs = old.lines().zip(new.lines()).enumerate();
    pairs
        .filter(|(_, (old, new))| old != new)
        .map(|it| it.0)
        .collect()
}
