use budgeted_combinations::budgeted_combinations;

#[budgeted_combinations(xfail(a), xfail(c, "why"))]
fn malformed(_a: bool) {}

#[budgeted_combinations(forbid(a), xfail(a, "why"))]
fn never_runs(_a: bool) {}

#[budgeted_combinations(budget = 1, xfail(a, "one"), xfail(b, "two"))]
fn no_room(_a: bool, _b: bool) {}

#[budgeted_combinations(xfail(a && b, "why"), min_coverage = 100)]
fn stays_in_the_total(_a: bool, _b: bool) {}

#[budgeted_combinations]
fn marks(#[values(#[inline] 1)] _a: u8, #[values(#[should_panic(7)] 1)] _b: u8, #[should_panic] _c: bool) {}

fn main() {}
