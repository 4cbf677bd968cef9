//! What the rows of a loop earn, by what becomes of each on its way to the loop's body.

use crate::matrix_runs::tally;
use crate::project::{Project, function, rows_that};

const LOOPS: &str = r#"
use budgeted_combinations::matrix::{Axis, Row, Rows};
use rayon::prelude::*;
use std::hint::black_box;

fn rows() -> (Rows, Axis<u8>) {
    let mut matrix = Matrix::new();
    let n = matrix.factor("n", 0..8);
    (matrix.rows(), n)
}
fn helper() -> impl Iterator<Item = u8> + Send {
    let (rows, n) = rows();
    rows.map(move |row| *row.get(&n)).map(black_box)
}
fn check(n: u8) { assert!(n != 5, "planted") }

#[test] fn loops() { for _ in helper().enumerate() {} }
#[test] fn sums() { assert_eq!(helper().sum::<u8>(), 28) }
#[test] fn each() { helper().for_each(drop) }
#[test] fn filters() { for _ in helper().filter(|n| n % 4 == 0) {} }
#[test] fn filter_maps() { for _ in helper().filter_map(|n| n.checked_sub(6)) {} }
#[test] fn steps() { for _ in helper().step_by(4) {} }
#[test] fn skips() { for _ in helper().skip(6) {} }
#[test] fn continues() { let (rows, n) = rows(); for (i, row) in rows.enumerate() { if i < 2 { row.get(&n); } } }
#[test] fn counts() { assert_eq!(helper().count(), 8) }
#[test] fn counts_later() { assert_eq!(helper().map(black_box).count(), 8) }
#[test] fn folds_a_filter() { helper().filter(|n| *n > 9).for_each(drop) }
#[test] fn collects() { let _: std::collections::HashSet<u8> = helper().collect(); }
#[test] fn collects_later() { let _: Vec<_> = helper().filter(|n| *n > 0).enumerate().collect(); }
#[test] fn filters_later() { for _ in helper().enumerate().filter(|it| it.1 > 9) {} }
#[test] fn filters_a_box() { let boxed: Box<dyn Iterator<Item = u8>> = Box::new(helper()); for _ in boxed.filter(|n| *n > 9) {} }
#[test] fn filters_a_zip() { for _ in helper().zip(0..).filter(|it| it.0 > 9) {} }
#[test] fn steps_later() { for _ in helper().map(black_box).step_by(4) {} }
#[test] fn extends() { Vec::with_capacity(8).extend(helper()) }
#[test] fn unzips() { let _: (Vec<_>, Vec<_>) = helper().enumerate().unzip(); }
#[test] fn tries() { helper().enumerate().try_for_each(|_| Some(())).unwrap() }
#[test] fn spawns() {
    let (rows, n) = rows();
    let handles = rows.map(|row| std::thread::scope(|scope| scope.spawn(|| *row.get(&n)).join().unwrap()));
    assert_eq!(handles.collect::<Vec<_>>().len(), 8);
}

#[test] fn owned() { let (rows, n) = rows(); for row in rows.collect::<Vec<Row>>() { row.get(&n); } }
#[test] fn borrowed() { let (rows, n) = rows(); for row in &rows.collect::<Vec<Row>>() { row.get(&n); } }
#[test] fn bridged() { let (rows, n) = rows(); rows.par_bridge().for_each(|row| _ = row.get(&n)) }
#[test] fn bridged_helper() { helper().par_bridge().for_each(drop) }

mod fails {
    use super::*;
    #[test] fn in_owned() { let (rows, n) = rows(); for row in rows.collect::<Vec<Row>>() { check(*row.get(&n)) } }
    #[test] fn in_bridged() { let (rows, n) = rows(); rows.par_bridge().for_each(|row| check(*row.get(&n))) }
    #[test] fn in_bridged_helper() { helper().par_bridge().for_each(check) }
    #[test] fn in_split() { let (rows, n) = rows(); rows.collect::<Vec<Row>>().par_iter().for_each(|row| check(*row.get(&n))) }
    #[test] fn in_borrowed() {
        let (rows, n) = rows();
        let rows: Vec<Row> = rows.collect();
        for (i, row) in rows.iter().enumerate() { row.get(&n); assert!(i != 2, "planted") }
    }
    #[test] fn afterwards() { let (rows, n) = rows(); let rows: Vec<Row> = rows.collect(); for row in &rows { row.get(&n); } panic!() }
    #[test] fn on_a_later_thread() {
        let mut helper = helper();
        helper.next();
        let (mut helper, _) = std::thread::spawn(|| { let n = helper.next(); (helper, n) }).join().unwrap();
        black_box(&mut helper);
        panic!("planted");
    }
}
"#;

#[test]
fn only_rows_that_reach_a_body_earn() {
    let project = Project::new("matrix_adapters", LOOPS);
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        &manifest.replace("[dev-dependencies]", "[dev-dependencies]\nrayon = '1'"),
    );
    project.run("RAYON_NUM_THREADS=3 cargo combi test").exits(1);
    let report = project.report();

    let whole = "loops sums each owned borrowed bridged bridged_helper tries spawns";
    let partial = "filters filter_maps steps skips continues steps_later";
    let none = "counts counts_later folds_a_filter collects collects_later afterwards \
        filters_later filters_a_box filters_a_zip extends unzips";
    for (names, passed) in [(whole, 8), (partial, 2), (none, 0)] {
        for name in names.split(' ') {
            assert_eq!(tally(&report, name)[..2], [passed, 0], "{name}");
        }
    }

    let failed_row = |name: &str| {
        let matrix = function(&report, name);
        assert_eq!(rows_that(matrix, "failed"), 1, "{matrix:#}");
        let rows = matrix["rows"].as_array().unwrap();
        let place = rows
            .iter()
            .position(|it| it["outcome"] == "failed")
            .unwrap();
        assert_eq!(rows[place]["message"], "planted", "{name}");
        (place, rows[place]["name"].clone())
    };
    for name in ["in_owned", "in_bridged", "in_bridged_helper", "in_split"] {
        assert_eq!(failed_row(name).1, "n=5", "{name}");
    }
    assert_eq!(failed_row("in_borrowed").0, 2);
    assert_eq!(failed_row("on_a_later_thread").0, 1);
}
