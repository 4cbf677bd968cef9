//! Habits of rstest that carry over unchanged, and rstest itself filling parameters.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use budgeted_combinations::budgeted_combinations;
use rstest::{fixture, rstest};

use crate::rerun::is_watched;

type Text = &'static str;

#[budgeted_combinations]
fn strings_are_parsed(
    #[values("127.0.0.1:80", "[::1]:80")] address: SocketAddr,
    #[values("a.txt", PathBuf::from("b.txt"))] path: PathBuf,
    #[notrace]
    #[values("kept")]
    text: Text,
) {
    assert!(address.ip().is_loopback());
    assert_eq!(path.extension().unwrap(), "txt");
    assert_eq!(text, "kept");
}

#[budgeted_combinations(forbid(word == "abc" && upper))]
#[case("a", 1)]
#[case::longer("abc", 3)]
fn cases(#[case] word: &str, upper: bool, #[case] length: usize) {
    assert_eq!(word.len(), length);
    assert!(length == 1 || !upper);
    assert!(length == 1 || !is_watched());
}

#[test]
fn cases_are_one_factor() {
    let run = rerun!("cases")
        .fails()
        .says("word_length=longer upper=false");
    assert_eq!(
        run.names(),
        [
            "word_length_a_1_upper_false",
            "word_length_a_1_upper_true",
            "word_length_longer_upper_false"
        ]
    );
}

#[fixture]
fn base() -> u8 {
    40
}

#[fixture]
fn scaled(#[default(1)] by: u8) -> u8 {
    by * 10
}

#[budgeted_combinations]
#[rstest]
fn fixtures(
    #[passthrough] base: u8,
    #[values(1, 2)] n: u8,
    #[passthrough]
    #[from(scaled)]
    #[with(2)]
    more: u8,
    flag: bool,
) {
    saw!(base + more + n, flag);
}

#[budgeted_combinations]
#[rstest]
#[tokio::test]
async fn async_fixtures(#[passthrough] base: u8, flag: bool) {
    saw!(base, flag);
}

#[test]
fn rstest_fills_the_passthrough_parameters_of_each_row() {
    let run = rerun!("fixtures").passes().says("4 of 4 pairs");
    assert_eq!(run.seen(), ["61 false", "61 true", "62 false", "62 true"]);
    assert_eq!(run.names().len(), 4);
    assert_eq!(
        rerun!("async_fixtures").passes().seen(),
        ["40 false", "40 true"]
    );
}

#[budgeted_combinations]
#[rstest]
#[timeout(Duration::from_secs(if is_watched() { 1 } else { 600 }))]
fn timed(hangs: bool) {
    while hangs && is_watched() {
        std::thread::park();
    }
}

#[test]
fn a_row_that_rstest_times_out_earns_nothing() {
    rerun!("timed")
        .fails()
        .says("1 passed; 1 failed")
        .says("1 of 2 values");
}
