use budgeted_combinations::{budgeted_combinations, value_list};

const PAGE: usize = 4096;
const USUAL: Option<usize> = Some(1);

#[budgeted_combinations(require(a == b))]
fn constant(#[values(512, PAGE)] _a: usize, #[values(512, 4096)] _b: usize) {}

#[budgeted_combinations(forbid(a == b))]
fn labels(
    #[values(small = PAGE / 8, big = PAGE)] _a: usize,
    #[values(small = PAGE / 64, big = PAGE / 8)] _b: usize,
) {
}

mod disk {
    const PAGE: usize = 512;
    super::value_list! { pub SIZES: usize = [1, PAGE]; }
}

#[budgeted_combinations(forbid(a != b))]
fn scopes(#[values_from(disk::SIZES)] _a: usize, #[values(1, PAGE)] _b: usize) {}

#[budgeted_combinations(require(a == Some(_)), forbid(matches!(b, Some(1..=9))))]
fn patterns(
    #[values(None, Some(2), USUAL)] _a: Option<usize>,
    #[values(Some(2), Some(PAGE))] _b: Option<usize>,
) {
}

fn main() {}
