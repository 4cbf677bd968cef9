//! `cargo combi tune`, from an instrumented build to the rows that then run.

mod measuring;
mod workspace;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::project::{Project, function};

/// One row in 27 runs `rare`, which no pair of values tells of.
const CODE: &str = "
pub fn work(a: u8, b: u8, c: u8) -> u8 {
    if (a, b, c) == (2, 0, 1) { rare() } else { a + b + c }
}
fn rare() -> u8 { 9 }";

const FACTORS: &str = "#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] c: u8";

/// A package whose library is `CODE`, with an integration test.
fn project(name: &str, tests: &str) -> Project {
    let project = Project::new(name, "");
    project.write("src/lib.rs", CODE);
    project.write_tests("tests/it.rs", &format!("use {name}::*;\n{tests}"));
    project
}

/// The rows of a table, each as its cells.
fn rows_in(table: &str) -> BTreeSet<Vec<String>> {
    let cells = |line: &str| line.split(',').map(str::to_owned).collect();
    table.lines().skip(1).map(cells).collect()
}

/// The rows of a function that ran in the latest run.
fn rows_run(project: &Project, name: &str) -> BTreeSet<Vec<String>> {
    let cells = |row: &Value| {
        let values = row["values"].as_object().unwrap().values();
        values.map(|it| it.as_str().unwrap().to_owned()).collect()
    };
    let report = project.report();
    let rows = function(&report, name)["rows"].as_array().unwrap();
    rows.iter().map(cells).collect()
}

fn holds(table: &str, start: &str) -> bool {
    table.lines().any(|line| line.starts_with(start))
}

#[test]
fn exactly_the_tuned_rows_run_and_nothing_else_is_touched() {
    let tests = format!(
        "#[budgeted_combinations(budget = 5, keep = \"plan.csv\", pin(a = 1, b = 1), forbid(a == 0 && c == 0))]
         fn works({FACTORS}, _idle: bool) {{ work(a, b, c); }}"
    );
    let project = project("tune_kept", &tests);
    project.write("build.rs", "fn main() {}");
    project.write(
        "plan.csv",
        "a,b,c,_idle\n1,1,0,true\n0,0,1,false\n2,2,2,true\n2,1,0,true\n1,2,1,false\n",
    );
    project.run("cargo test --test it").exits(0);
    let before = (project.list("."), project.list("records"));

    project
        .run("COMBI_BUDGET=3 cargo combi tune works --test it --output plan.csv")
        .exits(0)
        .says("Running all 48 rows")
        .says("src/lib.rs:5 tune_kept::rare (never runs)")
        .says("(100%)")
        .says("`_idle` never changes the code that runs");
    assert_eq!((project.list("."), project.list("records")), before);
    let table = project.read("plan.csv");
    assert!(holds(&table, "2,0,1,") && holds(&table, "1,1,"), "{table}");

    project
        .run("cargo test --test it")
        .exits(0)
        .says("kept 5 rows, changed 0");
    assert_eq!(rows_run(&project, "works"), rows_in(&table));
    let again = project.run("cargo combi tune works --test it").exits(0);
    assert_eq!(again.says("Tuning gains nothing").stdout, table);
}

#[test]
fn rows_that_fail_or_hang_are_listed_and_stay_in_the_table() {
    let tests = format!(
        "#[budgeted_combinations(budget = 4)]
         fn breaks({FACTORS}) {{
             assert!(work(a, b, c) != 9, \"nine\");
             while (a, b, c) == (1, 2, 2) {{ std::thread::park(); }}
             assert!((a, b, c) != (0, 1, 0) || std::fs::File::create_new(\"tried\").is_err());
         }}"
    );
    let project = project("tune_failing", &tests);
    let tuned = project
        .run("cargo combi tune breaks --test it --timeout 2 --budget 6 --processes 2")
        .exits(1)
        .says("2 rows of the pool failed")
        .says("but passed alone, such as a=0 b=1 c=0")
        .says("a=2 b=0 c=1 (nine)")
        .says("a=1 b=2 c=2 (it hangs")
        .says("cargo combi isolate it::breaks a=")
        .says("`budget = 6`");
    assert_eq!(rows_in(&tuned.stdout).len(), 6);
    assert!(holds(&tuned.stdout, "2,0,1") && holds(&tuned.stdout, "1,2,2"));
}

#[test]
fn a_dependency_is_measured_only_when_it_is_named() {
    let tests = format!(
        "#[budgeted_combinations(budget = 4)] fn calls({FACTORS}) {{ outside::work(a, b, c); }}
         #[budgeted_combinations] fn other(_a: bool, _b: bool) {{}}"
    );
    let project = Project::new("tune_dependency", &tests);
    project.add_package("../tune_outside", "outside", "");
    project.write("../tune_outside/src/lib.rs", CODE);
    let standalone = project.read("../tune_outside/Cargo.toml") + "[workspace]\n";
    project.write("../tune_outside/Cargo.toml", &standalone);
    let manifest =
        project.read("Cargo.toml") + "[dependencies]\noutside.path = '../tune_outside'\n";
    project.write("Cargo.toml", &manifest);

    project
        .run("cargo combi tune calls")
        .exits(2)
        .says("no measured code ran")
        .says("--measure");
    let tuned = project
        .run("cargo combi tune calls --lib --measure outside")
        .exits(0);
    assert!(holds(&tuned.stdout, "2,0,1"));
    project
        .run("cargo combi tune calls --measure outsid")
        .exits(2)
        .says("names no dependency");
}

#[test]
fn a_large_product_is_sampled_and_a_time_limit_uses_what_has_run() {
    let tests = format!(
        "#[budgeted_combinations(budget = 8)]
         fn slow({FACTORS}, #[range(0..100)] _n: u8) {{
             work(a, b, c);
             std::thread::sleep(std::time::Duration::from_millis(20));
         }}"
    );
    let project = project("tune_limited", &tests);
    let tuned = project
        .run("cargo combi tune slow --pool 1000 --test it --time-limit 2 --processes 2")
        .exits(0)
        .says("Running a sample of 100")
        .says("Stopped at the --time-limit");
    assert_eq!(rows_in(&tuned.stdout).len(), 8);

    let hurried = "cargo combi tune slow --test it --time-limit 0.01 --processes 1";
    project
        .run(&format!("{hurried} --output plan.csv"))
        .exits(2)
        .says("of its 8 present rows ran within the --time-limit, so nothing is written");
    assert!(!project.root.join("plan.csv").exists());
    project
        .run(&format!("{hurried} --check"))
        .exits(1)
        .prints("not checked");
}

#[test]
fn matrices_structs_and_rows_set_apart_run_as_they_were_tuned() {
    let tests = r#"
        #[derive(Factor)]
        struct Config { #[values(0, 1, 2)] a: u8, #[values(0, 1, 2)] b: u8 }

        #[budgeted_combinations(budget = 8, keep = "marked.csv", xfail(config.a == 1 && c == 2, "known"))]
        fn marked(config: Config, #[values(0, 1, 2, #[should_panic] 255, #[ignore] 254)] c: u8) {
            assert!(c < 200 && (config.a, c) != (1, 2));
            work(config.a, config.b, c);
        }

        fn helper(_: bool) {}
        #[budgeted_combinations]
        fn helped(a: bool, _b: bool) { helper(a) }

        #[budgeted_combinations(fixed)]
        fn golden(_a: bool, _b: bool) {}

        #[test]
        fn looped() {
            let mut matrix = Matrix::new();
            let [a, b, c] = ["a", "b", "c"].map(|name| matrix.factor(name, [0, 1, 2]));
            for row in matrix.budget(4).keep("looped.csv").rows() {
                work(*row.get(&a), *row.get(&b), *row.get(&c));
            }
        }"#;
    let project = project("tune_kinds", tests);
    let tables = ["marked", "looped"].map(|name| {
        let line = format!("cargo combi tune {name} --test it --output {name}.csv");
        project.run(&line).exits(0).says("(100%)");
        (name, project.read(&format!("{name}.csv")))
    });
    project.run("cargo test --test it").exits(0);
    for (name, table) in &tables {
        assert!(holds(table, "2,0,1"), "{table}");
        assert_eq!(rows_run(&project, name), rows_in(table));
    }
    let marked = &tables[0].1;
    assert!(
        marked.contains(",255\n") && marked.contains(",254\n"),
        "{marked}"
    );
    project
        .run("cargo combi tune helped --test it")
        .exits(0)
        .says("in the test's own file");
    project
        .run("cargo combi tune golden --test it")
        .exits(2)
        .says("cannot vary");
}

#[test]
fn every_caller_of_a_matrix_counts_and_a_minimum_holds() {
    let tests = format!(
        r#"
        fn cases() -> impl Iterator<Item = [u8; 3]> {{
            let mut matrix = Matrix::new();
            let axes = ["a", "b", "c"].map(|name| matrix.factor(name, [0, 1, 2]));
            let rows = matrix.name("cases").budget(4).keep("cases.csv").rows();
            rows.map(move |row| axes.each_ref().map(|axis| *row.get(axis)))
        }}
        #[test]
        fn green() {{ for [a, b, _] in cases() {{ work(a, b, 0); }} }}
        #[test]
        fn red() {{ for [a, b, c] in cases() {{ assert!(work(a, b, c) != 6, "six"); }} }}

        #[budgeted_combinations(budget = 9, min_coverage = 100, keep = "../tune_callers/full.csv")]
        fn full({FACTORS}) {{ work(a, b, c); }}"#
    );
    let project = project("tune_callers", &tests);
    project.write("cases.csv", "a,b,c\n0,0,0\n1,1,1\n0,1,2\n2,2,2\n");
    for name in ["green", "cases --fresh"] {
        project
            .run(&format!(
                "cargo combi tune {name} --test it --output cases.csv"
            ))
            .exits(1)
            .says("a=2 b=2 c=2 (six), in it::red");
        let table = project.read("cases.csv");
        assert!(holds(&table, "2,2,2") && holds(&table, "2,0,1"), "{table}");
    }

    project
        .run("cargo combi tune full --test it --budget 8")
        .exits(2)
        .says("less than 100%");
    project
        .run("cargo combi tune full --test it --output full.csv")
        .exits(0);
    assert!(holds(&project.read("full.csv"), "2,0,1"));
    project.run("cargo test --test it full").exits(0);
    project
        .run("cargo combi tune full --test it --output ../tune_callers_plans/t.csv")
        .exits(0)
        .says(r#"`keep = "../tune_callers_plans/t.csv"`"#);
}
