//! Structs whose fields are factors, other crates' enums, and joined lists.

use std::cmp::Ordering;
use std::io::ErrorKind;
use std::ops::Bound;
use std::path::PathBuf;

use budgeted_combinations::{Factor, budgeted_combinations, value_list};

use crate::package::Package;

#[derive(Factor, Debug, PartialEq)]
enum Codec {
    Raw,
    Lz4,
}

#[derive(Factor, Debug)]
#[factor(forbid(codec == Raw && dictionary))]
struct Config {
    codec: Codec,
    dictionary: bool,
    #[values(512, 4096)]
    page: usize,
    #[factor(default)]
    comment: String,
    #[cfg(any())]
    gone: Missing,
}

#[budgeted_combinations(budget = 99, forbid(config.page == 512 && order == Less))]
fn fields(config: Config, #[variants(Less, Equal, Greater)] order: Ordering) {
    assert!(config.comment.is_empty() && (config.codec != Codec::Raw || !config.dictionary));
    assert!(config.page != 512 || order != Ordering::Less);
    saw!(config.codec, config.dictionary, config.page, order);
}

#[test]
fn each_field_is_a_factor_under_the_structs_constraints_and_the_tests() {
    let run = rerun!("fields").passes().says("28 of 28 pairs");
    assert_eq!((run.combinations(&[0, 1, 2, 3]), run.pairs()), (15, 28));
    assert_eq!(
        run.names()[0],
        "config_codec_lz4_config_dictionary_false_config_page_4096_order_equal"
    );
}

#[derive(Factor, Debug)]
struct Retry(#[range(0..=1)] u8);

#[derive(Factor, Debug)]
#[factor(require(if r#type { inner.page > 512 }))]
struct Outer {
    r#type: bool,
    inner: Config,
    retry: Retry,
    #[values("a.txt")]
    path: PathBuf,
}

#[budgeted_combinations(budget = 99, pin(left.inner.codec = Lz4), group(strength = 3, right), require(left.retry.0 == 1))]
fn nested(left: Outer, _between: bool, right: Config) {
    assert!(!left.r#type || left.inner.page > 512);
    assert!(
        [&left.inner, &right]
            .iter()
            .all(|it| it.codec != Codec::Raw || !it.dictionary)
    );
    assert_eq!((left.retry.0, left.path), (1, "a.txt".into()));
}

#[test]
fn nested_structs_flatten_and_keep_their_constraints() {
    rerun!("nested")
        .passes()
        .says("99 passed")
        .says("left.retry.0=0")
        .says("6 of 6 triples");
}

#[budgeted_combinations(forbid(matches!(config, Some(Config { page: 4096, .. }))))]
fn optional(config: Option<Config>) {
    saw!(config.map(|it| (it.codec, it.dictionary)));
}

#[test]
fn an_optional_struct_is_none_or_any_valid_combination() {
    assert_eq!(
        rerun!("optional").passes().seen(),
        [
            "None",
            "Some((Lz4, false))",
            "Some((Lz4, true))",
            "Some((Raw, false))"
        ]
    );
}

#[test]
fn a_new_field_in_another_crate_is_tested_with_no_edit() {
    let library = |more: &str| {
        format!(
            "#![no_std] #[derive(budgeted_combinations::Factor)] #[factor(forbid(a && mode == On))] #[non_exhaustive]
            pub struct Config {{ pub a: bool, mode: Mode, {more} }}
            #[derive(budgeted_combinations::Factor)] enum Mode {{ Off, On }}"
        )
    };
    let dependency = "[dependencies]\nbudgeted-combinations.path = 'COMBI'";
    let package = Package::with_manifest("options", "2021", dependency, &library(""));
    package.write(
        "tests/outside.rs",
        "#[budgeted_combinations::budgeted_combinations(budget = 99)] fn rows(_config: options::Config) {}",
    );
    assert_eq!(package.test(&[]).passes().count_under("rows"), 3);
    package.write("src/lib.rs", &library("#[range(1..=3)] pub n: u8"));
    assert_eq!(package.test(&[]).passes().count_under("rows"), 9);
}

#[budgeted_combinations(budget = 99, require(kind == Some(NotFound) || bound == low))]
fn variants(
    #[variants(NotFound, #[cfg(any())] Gone, TimedOut, ..)] kind: Option<ErrorKind>,
    #[variants(low = Included(1), Included(9), Excluded(1), Unbounded)]
    #[except(Excluded(_))]
    bound: Bound<u8>,
) {
    saw!(kind, bound);
}

#[test]
fn variants_take_payloads_labels_and_options() {
    assert_eq!(
        rerun!("variants").passes().seen(),
        [
            "None Included(1)",
            "Some(NotFound) Included(1)",
            "Some(NotFound) Included(9)",
            "Some(NotFound) Unbounded",
            "Some(TimedOut) Included(1)"
        ]
    );
}

value_list! {
    SMALL: usize = [0, 1, 64];
    LARGE: usize = [64, huge = 1 << 20];
}

#[budgeted_combinations(require(length > 0))]
fn joined(#[values_from(SMALL, LARGE)] length: usize) {
    saw!(length);
}

#[test]
fn lists_are_joined_and_a_shared_value_counts_once() {
    assert_eq!(rerun!("joined").passes().seen(), ["1", "1048576", "64"]);
}
