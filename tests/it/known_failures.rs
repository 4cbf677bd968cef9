//! `xfail`, marks on one value, and values that fail before the body.

use std::fmt::Debug;

use budgeted_combinations::{Factor, budgeted_combinations, test_budget};

use crate::package::Package;
use crate::rerun::is_watched;

#[budgeted_combinations(xfail(a == 2 && b == 2, "carries twice"))]
fn known(#[range(0..3)] a: u8, #[range(0..3)] b: u8, c: bool) {
    assert!(a != 2 || b != 2);
    saw!(a, b, c);
}

#[test]
fn a_known_failure_runs_once_and_other_rows_cover_the_rest() {
    let run = rerun!("known")
        .passes()
        .says("20 of 21 pairs")
        .says("carries twice");
    assert_eq!((run.pairs(), run.names().len() - run.seen().len()), (20, 1));
}

#[budgeted_combinations(budget = 3, xfail(a, "first"), xfail(b, "second"))]
fn fixed_since(a: bool, b: bool) {
    assert!(!b && (!a || is_watched()));
}

#[test]
fn each_known_failure_has_a_row_of_its_own_that_fails_once_it_is_fixed() {
    rerun!("fixed_since")
        .fails()
        .says("2 passed; 1 failed")
        .says("a_true_b_false ... FAILED");
}

#[budgeted_combinations(budget = 7, xfail(n > 0, "all but zero"), pin(n = 3, flag = true))]
fn mostly_failing(#[range(0..4)] n: u8, flag: bool) -> Result<(), bool> {
    if n > 0 { Err(flag) } else { Ok(()) }
}

#[test]
fn a_budget_is_spent_and_a_pin_runs_even_among_known_failures() {
    rerun!("mostly_failing")
        .passes()
        .says("7 passed")
        .says("n_3_flag_true")
        .says("2 of 8 pairs");
}

#[test_budget(6, share)]
mod sharing {
    #[super::budgeted_combinations(xfail(a == 0, "zero"), xfail(b == 0, "zero too"))]
    fn rows(#[range(0..4)] a: u8, #[range(0..4)] b: u8) {
        assert!(a * b > 0);
    }
}

#[test]
fn known_failures_count_toward_a_share() {
    rerun!("sharing")
        .passes()
        .says("6 passed")
        .says("4 of 16 pairs");
}

#[test]
fn a_kept_known_failure_stays_and_overrides_leave_room_for_it() {
    let library = r#"#![cfg(test)]
        #[budgeted_combinations::budgeted_combinations(budget = 3, keep = "rows.csv", xfail(a == 1, "one"))]
        fn rows(#[range(0..3)] a: u8, #[range(0..3)] _b: u8) { assert_ne!(a, 1) }"#;
    let package = Package::new("kept_failure", library);
    package.write("rows.csv", "a,_b\n0,0\n1,2\n2,1\n");
    let run = package.test(&[]).passes().says("kept 3 rows, changed 0");
    assert_eq!(
        run.names(),
        ["rows::a_0_b_0", "rows::a_1_b_2", "rows::a_2_b_1"]
    );
    assert_eq!(
        package
            .test(&[("COMBI_BUDGET", "1")])
            .passes()
            .says("rows::a_1_")
            .names()
            .len(),
        1
    );
    assert_eq!(
        package
            .test(&[("COMBI_BUDGET", "all")])
            .passes()
            .names()
            .len(),
        9
    );
}

#[budgeted_combinations]
fn marked(#[values(1, 2, #[should_panic(expected = "divide by zero")] 0)] n: u8, a: bool, b: bool) {
    let quotient = 8 / n;
    saw!(quotient, a, b);
}

#[test]
fn a_value_may_panic_and_other_rows_cover_what_it_hides() {
    let run = rerun!("marked").passes().says("16 of 16 pairs");
    assert_eq!(run.pairs(), 12);
}

#[derive(Factor)]
struct Job {
    #[values(1, #[ignore = "slow"] 1000)]
    size: u32,
}

#[budgeted_combinations]
fn ignoring(job: Job, #[values(1, #[should_panic] 0)] n: u32, flag: bool) {
    saw!(job.size / n, flag);
}

#[test]
fn an_ignored_value_costs_only_its_own_pairs() {
    let run = rerun!("ignoring")
        .passes()
        .says("ignored, slow")
        .says("8 of 12 pairs");
    assert_eq!(run.seen(), ["1 false", "1 true"]);
}

#[budgeted_combinations(budget = 7)]
fn two_marks(
    #[values(1, #[should_panic] 0)] m: u8,
    #[values(1, #[should_panic] 0)] n: u8,
    flag: bool,
) {
    saw!(1 / m + 1 / n, flag);
}

#[test]
fn two_marked_values_meet_in_a_row_of_their_own() {
    let run = rerun!("two_marks").passes().says("12 of 12 pairs");
    let both = run
        .names()
        .iter()
        .filter(|it| it.starts_with("m_0_n_0"))
        .count();
    assert_eq!((run.names().len(), both), (7, 1));
}

#[budgeted_combinations(require((n == 0) == (x == 9 && y)))]
fn tied(#[values(1, 2, #[should_panic] 0)] n: u8, #[values(7, 9)] x: u8, y: bool) {
    saw!(x / n, y);
}

#[test]
fn a_pair_that_only_a_marked_row_can_hold_is_covered_by_one() {
    rerun!("tied").passes().says("(100%)");
}

#[budgeted_combinations]
#[case(1)]
#[should_panic(expected = "two")]
#[case::wrong(2)]
#[ignore]
#[case(3)]
#[should_panic]
#[case::calm(4)]
fn cases(#[case] n: u8) {
    assert!(n != 2, "two");
    assert!(n != 4 || is_watched());
}

#[test]
fn an_attribute_above_a_case_applies_to_it_alone() {
    rerun!("cases")
        .fails()
        .says("2 passed; 1 failed; 1 ignored")
        .says("n_calm ... FAILED");
}

fn load(name: &str) -> u8 {
    assert!(name != "missing" || !is_watched(), "no such file");
    1
}

#[budgeted_combinations]
#[should_panic]
fn bad_value(#[values(load("present"), load("missing"))] _n: u8) {
    panic!();
}

#[budgeted_combinations]
#[should_panic]
#[tokio::test]
async fn bad_generic_value(#[values(load("present"), load("missing"))] _n: impl Debug) {
    panic!();
}

#[budgeted_combinations(xfail(n == missing, "broken"))]
fn bad_known_value(#[values(present = 2, missing = load("missing"))] n: u8) {
    assert_eq!(n, 2);
}

#[test]
fn a_value_that_panics_fails_its_row_whatever_the_body_should_do() {
    for run in [
        rerun!("bad_value"),
        rerun!("bad_generic_value"),
        rerun!("bad_known_value"),
    ] {
        run.fails().says("1 passed; 1 failed").says("1 of 2 values");
    }
}

#[budgeted_combinations]
fn closures_are_inferred(
    #[values(length = |text| text.len(), zero = |_| 0)] measure: impl Fn(&str) -> usize,
) {
    assert!(measure("ab") <= 2);
}
