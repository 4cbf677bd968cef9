use budgeted_combinations::budgeted_combinations;

const LAST: u8 = 4;

#[budgeted_combinations]
fn empty(#[values()] _a: u8, #[range(3..3)] _b: u8, #[values(#[cfg(any())] 1)] _c: u8) {}

#[budgeted_combinations]
fn repeated(#[values(1, 1)] _a: u8, #[values("x", x = "y")] _b: &str) {}

#[budgeted_combinations]
fn ranges(#[range(1..=LAST)] _a: u8, #[range(0..1 << 40)] _b: u64) {}

#[budgeted_combinations]
fn unlisted<T>(_a: u8, _b: &str, _c: Option<Vec<bool>>, _d: T) {}

#[budgeted_combinations]
fn misplaced<#[values(u8)] T, #[except(u8)] U>(#[types(u8)] _a: u8, #[value(1)] _b: u8, #[values(1)] #[range(2..3)] _c: u8) {}

#[budgeted_combinations]
fn narrowed(#[except(true, false)] _a: bool, #[values(1, 2)] #[except(3)] _b: u8) {}

#[budgeted_combinations]
fn weighted(#[weights(true = 0)] _a: bool, #[weights(true)] _b: bool, #[weights(true = 2, true = 3)] _c: bool) {}

#[budgeted_combinations]
fn malformed(#[values] _a: u8, #[values(1 2)] _b: u8, #[except(true = 2)] _c: bool) {}

#[budgeted_combinations]
fn range_as_a_value(#[values(1..10)] _a: u8, #[values(0, 5..=7)] _b: i64, #[values(1..10)] _c: std::ops::Range<u8>) {}

budgeted_combinations::value_list! { SMALL: u8 = [1..10]; }

#[budgeted_combinations]
fn several_as_a_value(#[values('a'..='c')] _a: char, #[values([1, 2])] _b: u8, #[range(1, 9)] _c: u8) {}

fn main() {}
