//! Other crates' harnesses and snapshots, and the options that hold rows and names still.

mod wrappers;

use std::fs;

use budgeted_combinations::{budgeted_combinations, row_name};

use crate::package::Package;

#[budgeted_combinations(names = "values", budget = 99, require(page == 512 || codec == Some("lz4")))]
fn short(
    #[values(None, Some("lz4"))] codec: Option<&str>,
    #[values(512, huge = 1 << 20)] page: u32,
    #[values(true)] sync: bool,
) {
    saw!(row_name(), codec.is_some(), page, sync);
}

#[budgeted_combinations(names = "values")]
fn lone(#[values("type", "self", "7", "plain")] word: &str) {
    assert!(row_name().contains(word));
}

#[test]
fn names_can_leave_out_all_factors_but_bools() {
    let run = rerun!("short")
        .passes()
        .says("saw: \"none_512_sync_true\" false 512");
    assert_eq!(
        run.names(),
        [
            "none_512_sync_true",
            "some_lz4_512_sync_true",
            "some_lz4_huge_sync_true"
        ]
    );
    assert_eq!(
        rerun!("lone").passes().names(),
        ["_7", "plain", "self_", "type_"]
    );
}

mod registered {
    use tokio::test as task;

    #[super::budgeted_combinations(test = task)]
    #[task]
    async fn rows(a: bool, b: bool) {
        saw!(a, b);
    }
}

#[test]
fn an_attribute_of_any_name_can_register_the_rows() {
    let run = rerun!("registered::rows").passes().says("4 of 4 pairs");
    assert_eq!((run.names().len(), run.seen().len()), (4, 4));
}

#[test]
fn without_the_option_the_error_names_it() {
    let tables = "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\n\
                  tokio = { version = '1', features = ['macros', 'rt'] }";
    let library = "#![cfg(test)] use tokio::test as task;
        #[budgeted_combinations::budgeted_combinations] #[task] async fn rows(_a: bool, _b: bool) {}";
    let run = Package::with_manifest("undeclared", "2024", tables, library)
        .test(&[])
        .fails();
    assert_eq!(run.text.matches("say so with `test = task`").count(), 1);
}

#[test]
fn each_row_has_snapshots_of_its_own_in_any_order() {
    let package = Package::with_manifest(
        "snapshots",
        "2024",
        "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\n\
         insta = { version = '1', default-features = false }\ntokio = { version = '1', features = ['macros', 'rt'] }",
        r#"#![cfg(test)] use budgeted_combinations::budgeted_combinations;
        #[budgeted_combinations(snapshots, budget = 3)]
        fn plain(a: bool, b: bool) {
            insta::assert_snapshot!(format!("{a} {b}"));
            insta::assert_snapshot!("the same in every row", @"the same in every row");
            insta::assert_snapshot!(format!("second {a} {b}"));
            insta::assert_snapshot!("named", format!("{b} {a}"));
            insta::with_settings!({snapshot_suffix => "own"}, { insta::assert_snapshot!(a) });
            use insta::assert_snapshot as renamed;
            renamed!(1, @"1");
        }
        #[budgeted_combinations(snapshots)] #[tokio::test]
        async fn waits(a: bool) {
            tokio::task::yield_now().await;
            ::insta::assert_debug_snapshot!(async { 1 }.await, @"1");
            insta::assert_debug_snapshot!(a)
        }"#,
    );
    let run = package.test(&[("INSTA_UPDATE", "always")]).passes();
    assert_eq!(
        fs::read_dir(package.root.join("src/snapshots"))
            .unwrap()
            .count(),
        14
    );
    assert!(
        package
            .read("src/snapshots/snapshots__waits@a_true.snap")
            .ends_with("true\n")
    );
    // A process for each row, as under nextest.
    for name in run.names() {
        package
            .cargo(&["test", "--", "--exact", name], &[("INSTA_UPDATE", "no")])
            .passes()
            .says("1 passed");
    }
    let nightly = package.test(&[
        ("INSTA_UPDATE", "no"),
        ("COMBI_BUDGET", "all"),
        ("COMBI_ROUND", "1"),
    ]);
    assert_eq!(nightly.passes().names(), run.names());
}

#[test]
#[ignore = "downloads divan"]
fn divan_runs_each_row_as_a_benchmark() {
    let tables = "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\ndivan = '0.1'\n\
                  [[bench]]\nname = 'fill'\nharness = false";
    let package = Package::with_manifest("timed", "2024", tables, "");
    package.write(
        "benches/fill.rs",
        "fn main() { divan::main() }
        #[budgeted_combinations::budgeted_combinations(budget = 3, test = divan::bench)]
        #[divan::bench]
        fn fills(#[passthrough] bencher: divan::Bencher, #[values(1, 64)] n: usize, zero: bool) {
            bencher.bench(|| vec![u8::from(!zero); n]);
        }",
    );
    let run = crate::rerun::Run::of((*package).cargo().args(["test", "--bench", "fill"]));
    assert_eq!(
        run.passes()
            .says("3 of 4 pairs")
            .text
            .matches("─ n_")
            .count(),
        3
    );
}
