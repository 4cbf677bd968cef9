use budgeted_combinations::budgeted_combinations;

const ROWS: usize = 25;

#[budgeted_combinations(budgte = 25, strength = 7, seed = -1, ordered, ordered, 25)]
fn all_at_once(_a: bool) {}

#[budgeted_combinations(budget = 0)]
fn zero(_a: bool) {}

#[budgeted_combinations(budget = ROWS, min_coverage = 101, seed = 1 << 70)]
fn numbers(_a: bool) {}

#[budgeted_combinations(effort = "thorugh", keep = plans, forbid = _a, pin(), #[inline] seed = 1)]
fn spellings(_a: bool) {}

#[budgeted_combinations(candidates = "missing.csv", algorithm = "random", keep = "plans/missing.csv")]
fn files(_a: bool) {}

#[budgeted_combinations(budget = all, min_coverage = 0.9, seed = "7")]
fn near_misses(_a: bool) {}

#[budgeted_combinations(crate = 7, name = "rows", algorithm = "best")]
fn paths(_a: bool) {}

fn main() {}
