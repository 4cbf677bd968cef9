//! Attributes that repeat a row's body or defer its failure. The row is judged once.

use budgeted_combinations::{budgeted_combinations, skip};
use proptest::test_runner::{Config, RngSeed};
use proptest::{prop_assert, prop_assume, property_test};

use crate::package::Package;
use crate::rerun::{Run, is_watched};

fn seeded() -> Config {
    Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[budgeted_combinations(xfail(a && b, "large inputs"))]
#[property_test(config = seeded())]
fn known(a: bool, b: bool, #[passthrough] input: u8) {
    prop_assume!(input.is_multiple_of(2));
    prop_assert!(!(a && b && input > 128));
}

#[budgeted_combinations]
#[property_test(config = seeded())]
fn fails(a: bool, b: bool, #[passthrough] input: u8) {
    assert!(!(a && b && input > 128 && is_watched()), "too large");
}

#[test]
fn a_row_fails_once_if_any_of_its_cases_does() {
    let run = rerun!("known").passes().says("3 of 4 pairs");
    assert_eq!(run.text.matches("row is known to fail").count(), 1);
    let run = rerun!("fails")
        .fails()
        .says("3 of 4 pairs")
        .says("input: 129");
    assert_eq!(run.text.matches("row failed: a=true b=true").count(), 1);
}

#[budgeted_combinations]
#[property_test(config = seeded())]
fn leaves(#[range(0..4)] n: u8, #[passthrough] input: u8) {
    prop_assume!(input.is_multiple_of(2));
    if n == 0 || (n == 1 && input > 100) {
        return Ok(());
    }
    if n == 2 {
        skip!("no device");
    }
    prop_assert!(n % 2 == 1);
}

#[test]
fn a_row_is_skipped_if_every_case_returns_early_or_any_calls_skip() {
    let run = rerun!("leaves").passes().says("2 of 4 values");
    let run = run.says("never run: n=0, n=2");
    assert_eq!(run.text.matches("row skipped").count(), 2);
}

const WITH_REAL_CRATES: &str = r#"#![cfg(test)] #![deny(warnings)]
    use budgeted_combinations::budgeted_combinations;
    use googletest::prelude::*;
    use proptest::{prop_assert, prop_assume};

    #[budgeted_combinations] #[gtest] #[should_panic]
    fn deferred_panic(a: bool) { expect_that!(a, eq(!a)); }

    #[budgeted_combinations(xfail(a, "deferred"))] #[gtest]
    fn deferred_xfail(a: bool) { expect_that!(a, eq(false)); }

    #[budgeted_combinations] #[googletest::test]
    fn marked_value(#[values(1, #[should_panic] 2)] n: u8) -> Result<()> { verify_that!(n, eq(1)) }

    #[budgeted_combinations] #[gtest] #[test]
    fn deferred_failure(a: bool) { expect_that!(a, eq(false)); }

    #[budgeted_combinations(xfail(a, "large inputs"))]
    #[test_strategy::proptest(failure_persistence = None, rng_seed = proptest::test_runner::RngSeed::Fixed(1))]
    fn strategy(a: bool, #[passthrough] #[strategy(0..100u8)] input: u8) {
        prop_assume!(input % 2 == 0);
        prop_assert!(!a || input < 50);
    }

    #[budgeted_combinations(xfail(n == 1, "large inputs"))]
    #[test_strategy::proptest(fork = true, failure_persistence = None)]
    fn forks(#[values(0, 1, #[should_panic] 2, 3)] n: u8, #[passthrough] input: u8) {
        if n == 3 { budgeted_combinations::skip!("no device"); }
        assert!(n == 0 || input < 128);
    }

    #[budgeted_combinations] #[test_strategy::proptest(cases = 8)]
    fn one_expression(a: bool, #[passthrough] input: u8) { drop(format!("{a} {input}")) }

    #[budgeted_combinations] #[test_strategy::proptest(cases = 8)]
    fn returns_in_a_closure(a: bool, #[passthrough] input: u8) {
        let parse = |text: &str| { if a { return "0".parse::<u8>(); } text.parse() };
        parse(&input.to_string())?;
    }

    #[budgeted_combinations] #[test_strategy::proptest(async = "tokio", cases = 8)]
    async fn waits(a: bool, #[passthrough] input: u8) {
        tokio::task::yield_now().await;
        prop_assert!(input.checked_mul(a.into()).is_some());
    }

    #[budgeted_combinations(snapshots)]
    fn globs(a: bool) { insta::glob!("*.txt", |file| insta::assert_snapshot!(format!("{a} {}", file.is_file()))); }
"#;

#[test]
#[ignore = "downloads googletest and test-strategy"]
fn googletest_test_strategy_and_insta_agree_with_the_summary() {
    let tables = "[dev-dependencies]\nbudgeted-combinations.path = 'COMBI'\n\
                  googletest = '0.14'\ntest-strategy = '0.4'\n\
                  proptest = { version = '1', default-features = false, features = ['fork'] }\n\
                  insta = { version = '1', default-features = false, features = ['glob'] }\n\
                  tokio = { version = '1', features = ['rt-multi-thread'] }";
    // Only this test builds these large crates, which is quicker without debug information.
    let large = "aho-corasick bstr globset googletest proptest regex-automata regex-syntax";
    let profile = |name| format!("\n[profile.dev.package.{name}]\ndebug = false");
    let tables = tables.to_owned() + &large.split(' ').map(profile).collect::<String>();
    let package = Package::with_manifest("real_wrappers", "2024", &tables, WITH_REAL_CRATES);
    package.write("src/input.txt", "");
    package.write("src/other.txt", "");
    let mut cargo = (*package).cargo();
    cargo.arg("test").env("INSTA_UPDATE", "always");
    Run::of(&mut cargo)
        .fails()
        .says("21 passed; 1 failed")
        .says("deferred_failure::a_true ... FAILED")
        .says("deferred_failure: 1 of 2 values")
        .says("deferred_panic: 2 of 2 values")
        .says("deferred_xfail: 1 of 2 values")
        .says("forks: 2 of 4 values")
        .says("2 rows passed, 1 known to fail, 1 skipped")
        .says("marked_value: 2 of 2 values")
        .says("strategy: 1 of 2 values")
        .says("waits: 2 of 2 values");
    for a in [false, true] {
        let snapshot = package.read(&format!(
            "src/snapshots/real_wrappers__globs@a_{a}@input.txt.snap"
        ));
        assert!(snapshot.ends_with(&format!("{a} true\n")), "{snapshot}");
    }
}
