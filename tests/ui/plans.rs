use budgeted_combinations::budgeted_combinations;

#[budgeted_combinations(require(a && !a))]
fn contradiction(_a: bool) {}

#[budgeted_combinations(require(a), forbid(c), require(if a { b }), forbid(b))]
fn conflict(_a: bool, _b: bool, _c: bool) {}

#[budgeted_combinations(forbid(a && b), pin(a = true, b = true))]
fn forbidden_pin(_a: bool, _b: bool) {}

#[budgeted_combinations(budget = 1, pin(a = true), pin(a = false))]
fn one_pin_too_many(_a: bool) {}

#[budgeted_combinations(budget = 4, min_coverage = 90)]
fn short(#[range(0..3)] _a: u8, #[range(0..3)] _b: u8) {}

#[budgeted_combinations]
fn too_many_rows(#[range(0..40)] _a: u8, #[range(0..40)] _b: u8) {}

#[budgeted_combinations(budget = 25, strength = 3)]
fn too_many_tuples(#[range(0..400)] _a: u16, #[range(0..400)] _b: u16, #[range(0..400)] _c: u16) {}

#[budgeted_combinations(budget = 1, pin(a = 1), pin(a = 2))]
fn pins_beside_a_mark(#[values(1, 2, #[ignore] 3)] _a: u8) {}

fn main() {}
