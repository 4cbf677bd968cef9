// The library that made the run beside this file, with version 0.1.0. Neither may change.
//
//     COMBI_STRENGTH=3 COMBI_ROUND=1 COMBI_TIMEOUT_MS=2000 cargo combi test --lib -- --test-threads 1

#![cfg(test)]

use budgeted_combinations::*;

const PAGE: u64 = 4096;

#[test_budget(4)]
mod limited {
    #[super::budgeted_combinations(budget = 5, pin(a = true, c = false))]
    fn short(a: bool, _b: bool, c: bool) {
        if a && !c {
            super::skip!("no disk");
        }
    }
}

#[budgeted_combinations(fixed, budget = 3, keep = "kept.csv")]
fn kept(a: bool, b: bool) {
    assert!(!(a && b), "two\nlines");
}

#[budgeted_combinations(candidates = "candidates.csv")]
#[ignore]
fn chosen(a: bool, b: bool) {
    let _ = (a, b);
}

#[budgeted_combinations(fixed, xfail(n == 1 && on, "a known bug"))]
fn expects(#[values(1, 2, #[should_panic = "zero"] 0, #[ignore] 9)] n: u8, on: bool) {
    assert!(n != 0, "zero");
    assert!(!(n == 1 && on));
}

#[budgeted_combinations(fixed, forbid(a == b))]
fn guesses(#[values(PAGE, 512)] a: u64, #[values(PAGE, 64)] b: u64) {
    assert_ne!(a, b);
}

#[budgeted_combinations(fixed, budget = 2)]
fn generic<
    #[values(1, 2, 3, 4, 5, 6, 7, 8, 9)] const M: usize,
    #[values(1, 2, 3, 4, 5, 6, 7, 8, 9)] const N: usize,
>() {
}

#[test]
fn matrix() {
    std::env::set_var("COMBI_BUDGET", "3");
    let mut matrix = Matrix::new();
    let size = matrix.factor("size", [1, 2, 3]);
    matrix.factor("on", [true, false]);
    for row in matrix.name("sizes").seed(0).rows() {
        if *row.get(&size) == 3 {
            break;
        }
    }
}

#[budgeted_combinations(fixed, budget = 1)]
fn waits_forever(_on: bool) {
    loop {
        std::thread::park();
    }
}
