//! Valid Rust that is easy to misread.

use std::collections::HashMap;
use std::ptr::null_mut;

use budgeted_combinations::budgeted_combinations;

use crate::package::Package;

#[budgeted_combinations(forbid(matches!(n, (1 | 2))), forbid(matches!(pair, (1 | 2, _) | (_, (4 | 5)))))]
fn alternatives(#[range(1..=3)] n: u8, #[values((1, 0), (2, 0), (3, 0), (0, 4))] pair: (u8, u8)) {
    saw!(n, pair);
}

#[budgeted_combinations(require(n == (1 | 2)), require(matches!(bit, 1 << 1 | 1 << 2)))]
fn arithmetic(#[range(1..=3)] n: u8, #[values(1, 1 << 1, 4, 6)] bit: u8) {
    saw!(n, bit);
}

#[test]
fn a_bar_is_a_choice_in_a_pattern_and_arithmetic_in_an_expression() {
    assert_eq!(rerun!("alternatives").passes().seen(), ["3 (3, 0)"]);
    assert_eq!(rerun!("arithmetic").passes().seen(), ["3 2", "3 4"]);
}

const N: u8 = 4;

#[budgeted_combinations]
fn blocks(
    #[values({ N } + 1, const { N } * 2, if N < 5 { 1 } else { 2 } + 1, match N { 4 => 7, _ => 0 } - 1)]
    n: u8,
) {
    saw!(n);
}

#[test]
fn a_value_may_begin_with_a_block() {
    assert_eq!(rerun!("blocks").passes().seen(), ["2", "5", "6", "8"]);
    let library = "#![cfg(test)] static mut N: u8 = 1;
        #[budgeted_combinations::budgeted_combinations]
        fn rows(#[values(unsafe { N } + 1, 0)] n: u8) { println!(\"\\nsaw: {n}\") }";
    assert_eq!(
        Package::new("unsafe_value", library)
            .test(&[])
            .passes()
            .seen(),
        ["0", "2"]
    );
}

#[budgeted_combinations]
fn commas(
    #[values(null_mut::<u8>() as *mut *mut HashMap<u8, u8>, null_mut())] pointer: *mut *mut HashMap<
        u8,
        u8,
    >,
    #[values(N < 5, N > 5, <Result<u8, u8>>::Ok(1).is_ok())] truth: bool,
    #[values(|a, b| a | b, |a: u8, b: u8| -> u8 { a & b })] join: fn(u8, u8) -> u8,
) {
    saw!(pointer, truth, join(1, 2));
}

#[test]
fn only_a_comma_between_values_parts_them() {
    rerun!("commas").passes().says("16 of 16 pairs");
}

#[test]
fn rows_inside_a_function_fail_the_build_with_one_error() {
    for (name, library) in [
        (
            "in_function",
            "pub fn outer() { #[budgeted_combinations] fn t(_a: bool) {} }",
        ),
        (
            "in_test",
            "#[test] fn outer() { #[budgeted_combinations] fn t(_a: bool) {} }",
        ),
        (
            "in_inner_module",
            "#[test] fn outer() { mod m { #[super::budgeted_combinations] fn t(_a: bool) {} } }",
        ),
    ] {
        let library =
            format!("#![cfg(test)] use budgeted_combinations::budgeted_combinations; {library}");
        let run = Package::new(name, &library).test(&[]).fails();
        let run = run
            .says("`t` is inside a function, where tests never run")
            .says("due to 1 previous error");
        assert!(!run.text.contains("__combi"), "{}", run.text);
    }
}
